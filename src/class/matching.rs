//! Deciding which of a student's files is their answer to a problem.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::intake::{Handed, Student, without_repeat_mark};
use crate::model::SourceSpec;
use crate::program::Settings;
use crate::{files, text};

/// Lower-case words, so that `Two Sum.py` is the problem `two-sum`.
fn words(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!(" {} ", words.join(" ").to_lowercase())
}

/// The problem that a file is named for, or lies in a folder named for. A whole name beats a part,
/// a file's name its folder's, and a longer id a shorter.
fn problem_of<'a>(file: &Handed, problems: &'a [String]) -> Option<&'a String> {
    let own = [files::name(&file.name), without_repeat_mark(&files::name(&file.name))]
        .map(|name| files::stem(Path::new(&name)));
    let folders = files::parent(&file.name).iter().rev().map(|folder| folder.to_string_lossy().into_owned());
    let names: Vec<_> = own.into_iter().chain(folders).map(|name| words(&name)).collect();
    let rank = |id: &String| {
        let wanted = words(id);
        let whole = names
            .iter()
            .position(|name| name.replace(' ', "") == wanted.replace(' ', ""))
            .map(|place| (0, place));
        let (kind, place) =
            whole.or_else(|| names.iter().position(|name| name.contains(&wanted)).map(|place| (1, place)))?;
        Some((kind, place, std::cmp::Reverse(id.len())))
    };
    problems.iter().filter_map(|id| Some((rank(id)?, id))).min().map(|(_, id)| id)
}

fn is_executable(file: &Handed) -> bool {
    let is_marked = file.path.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0);
    let is_part = ["o", "so"].contains(&files::extension(&file.path).as_str());
    (files::starts_with(&file.path, b"\x7fELF") && !is_part)
        || (is_marked && files::starts_with(&file.path, b"#!"))
}

fn content(file: &Handed) -> Vec<u8> {
    files::read(&file.path).unwrap_or_default()
}

fn has_main(file: &Handed) -> bool {
    let source = content(file);
    ["main", "__main__"].contains(&files::stem(&file.path).to_lowercase().as_str())
        || [" main(", " main (", "\nmain(", "__main__"].iter().any(|sign| source.contains_str(sign))
}

/// The student's submission for `problem`, or why there is none.
pub(super) fn choose(
    student: &Student,
    problem: &String,
    problems: &[String],
    settings: &Settings,
) -> Result<SourceSpec, String> {
    let language = |file: &Handed| settings.by_extension(&file.path).map(|language| &language.id);
    let names = |files: &[&Handed]| {
        text::some_of(&files.iter().map(|file| file.name.display().to_string()).collect::<Vec<_>>())
    };
    let (named, others): (Vec<_>, Vec<_>) =
        student.files.iter().partition(|file| problem_of(file, problems) == Some(problem));
    let unclaimed: Vec<_> = others.into_iter().filter(|file| problem_of(file, problems).is_none()).collect();
    let pools = [&named[..], if problems.len() == 1 { &unclaimed } else { &[] }];
    let sources = pools
        .iter()
        .map(|pool| pool.iter().copied().filter(|file| language(file).is_some()).collect::<Vec<_>>());
    let executables =
        pools.iter().map(|pool| pool.iter().copied().filter(|file| is_executable(file)).collect());
    let Some(mut found) = sources.chain(executables).find(|found| !found.is_empty()) else {
        return Err(match (&student.faults[..], &named[..], &unclaimed[..]) {
            ([_, ..], ..) => format!("unreadable: {}", student.faults.join("; ")),
            (_, [], []) => "missing: nothing was handed in".to_owned(),
            (_, [], _) if problems.len() > 1 => {
                format!("missing: no file is named for {problem}; found {}", names(&unclaimed))
            }
            _ => format!("missing: no source in a known language among {}", names(&pools.concat())),
        });
    };
    // A build script beside the sources is not a second submission.
    if found.iter().any(|file| language(file).is_some_and(|id| id != "shell")) {
        found.retain(|file| language(file).is_some_and(|id| id != "shell"));
    }
    let mains: Vec<_> = if found.len() == 1 {
        found.clone()
    } else {
        found.iter().copied().filter(|file| has_main(file)).collect()
    };
    let is_helper_of = |main: &Handed, file: &Handed| {
        file.home == main.home && file.path != main.path && language(file) == language(main)
    };
    let main = match mains[..] {
        [main] if found.iter().all(|file| file.path == main.path || is_helper_of(main, file)) => main,
        _ => return Err(format!("ambiguous: could be any of {}", names(&found))),
    };
    let label = main.name.display().to_string();
    let folder = files::parent(&main.path);
    let spec =
        SourceSpec { path: main.path.clone(), label, home: Some(main.home.clone()), ..SourceSpec::default() };
    if let Some(shared) = folder
        .ancestors()
        .find(|shared| found.iter().all(|file| file.path.starts_with(shared)))
        .filter(|shared| *shared != folder)
    {
        return Ok(SourceSpec { path: shared.to_owned(), ..spec });
    }
    // A helper is taken along if the program, or another helper, mentions it.
    let mut candidates: Vec<_> = found
        .iter()
        .chain(&unclaimed)
        .copied()
        .filter(|file| language(file).is_some() && is_helper_of(main, file) && !has_main(file))
        .collect();
    let (mut companions, mut unread): (Vec<PathBuf>, _) = (Vec::new(), vec![main]);
    while let Some(reader) = unread.pop().filter(|_| !candidates.is_empty()) {
        let source = content(reader);
        let is_needed = |file: &mut &Handed| {
            let is_included = source.contains_str(format!("{}\"", files::name(&file.path)));
            !is_included
                && (source.contains_str(files::stem(&file.path))
                    || (found.len() > 1 && named.iter().any(|own| own.path == file.path)))
        };
        for file in candidates.extract_if(.., is_needed) {
            companions.extend(file.path.strip_prefix(folder).map(Path::to_owned));
            unread.push(file);
        }
    }
    companions.sort();
    companions.dedup();
    Ok(SourceSpec { companions, ..spec })
}
