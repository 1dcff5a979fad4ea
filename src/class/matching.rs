//! Deciding which of a student's files is their answer to a problem. Where that is in doubt, the
//! submission is called ambiguous: a guess would be a silent wrong grade.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use bstr::ByteSlice;

use super::intake::{Handed, Student, without_repeat_mark};
use crate::model::SourceSpec;
use crate::program::{Language, Settings, has_main_function, imported_names};
use crate::{files, text};

pub(super) struct Choice {
    pub source: SourceSpec,
    /// Other sources that might have been meant.
    pub passed_over: Option<String>,
}

/// Lower-case runs of letters and of digits, so that `Two Sum2.py` is the problem `two-sum-2`.
fn words(name: &str) -> Vec<String> {
    let characters: Vec<_> = name.to_lowercase().chars().collect();
    let runs = characters
        .chunk_by(|a, b| (a.is_alphabetic() && b.is_alphabetic()) || (a.is_numeric() && b.is_numeric()));
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

fn is_named_exactly(file: &Handed, id: &str) -> bool {
    let names = [files::name(&file.name), without_repeat_mark(&files::name(&file.name))];
    names.iter().any(|name| words(&files::stem(Path::new(name))).concat() == words(id).concat())
}

/// The problem that a file is for. A folder with just that name decides; then a file with just that
/// name; then the nearest name that holds an id, and the longest such id.
fn problem_of<'a>(file: &Handed, problems: &'a [String]) -> Option<&'a String> {
    let folders: Vec<_> =
        files::parent(&file.name).iter().rev().map(|folder| words(&folder.to_string_lossy())).collect();
    let own = words(&files::stem(&file.name));
    let rank = |id: &String| {
        let wanted = words(id);
        let holds_id = |name: &Vec<String>| name.windows(wanted.len().max(1)).any(|part| part == wanted);
        let rank = match folders.iter().position(|folder| folder.concat() == wanted.concat()) {
            Some(place) => (0, place),
            None if is_named_exactly(file, id) => (1, 0),
            None => (2, [&own].into_iter().chain(&folders).position(holds_id)?),
        };
        Some((rank, std::cmp::Reverse(id.len())))
    };
    problems.iter().filter_map(|id| Some((rank(id)?, id))).min().map(|(_, id)| id)
}

fn is_executable(file: &Handed) -> bool {
    let is_marked = file.path.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0);
    let is_part = ["o", "so"].contains(&files::extension(&file.path).as_str());
    (files::starts_with(&file.path, b"\x7fELF") && !is_part)
        || (is_marked && files::starts_with(&file.path, b"#!"))
}

fn names(files: &[&Handed]) -> String {
    text::some_of(&files.iter().map(|file| file.name.display().to_string()).collect::<Vec<_>>())
}

/// A source, read.
struct Candidate<'a> {
    file: &'a Handed,
    language: &'a Language,
    content: Vec<u8>,
}

/// The student's submission for `problem`, or why there is none.
pub(super) fn choose(
    student: &Student,
    problem: &String,
    problems: &[String],
    settings: &Settings,
) -> Result<Choice, String> {
    let having =
        |owner| student.files.iter().filter(|file| problem_of(file, problems) == owner).collect::<Vec<_>>();
    let (named, unclaimed) = (having(Some(problem)), having(None));
    let pool = [&named[..], if problems.len() == 1 { &unclaimed } else { &[] }].concat();
    let mut sources: Vec<_> =
        pool.iter().copied().filter(|file| settings.by_extension(&file.path).is_some()).collect();
    // A build script or a unit test beside the sources is not a second submission.
    let is_aside = |file: &&Handed| {
        files::extension(&file.path) == "sh"
            || words(&files::stem(&file.path)).iter().any(|word| word == "test")
    };
    if !sources.iter().all(is_aside) {
        sources.retain(|file| !is_aside(file) || is_named_exactly(file, problem));
    }
    let found = if sources.is_empty() {
        pool.iter().copied().filter(|file| is_executable(file)).collect()
    } else {
        sources
    };
    if found.is_empty() {
        return Err(match (&student.faults[..], &student.files[..], &pool[..]) {
            ([_, ..], ..) => format!("unreadable: {}", student.faults.join("; ")),
            (_, [], _) => "missing: nothing was handed in".to_owned(),
            (_, all, []) => format!(
                "missing: no file is named for {problem}; found {}",
                names(&all.iter().collect::<Vec<_>>())
            ),
            _ => format!("missing: no source in a known language among {}", names(&pool)),
        });
    }

    let near = found.iter().chain(unclaimed.iter().filter(|_| problems.len() > 1));
    let read = |file: &&'_ Handed| {
        Some((settings.by_extension(&file.path)?, files::read(&file.path).unwrap_or_default()))
    };
    let candidates: Vec<_> = near
        .filter_map(|file| read(file).map(|(language, content)| Candidate { file, language, content }))
        .collect();
    let mut starts = starts(&found, &candidates);
    if starts.iter().any(|file| is_named_exactly(file, problem)) {
        starts.retain(|file| is_named_exactly(file, problem));
    }
    let [main] = starts[..] else { return Err(format!("ambiguous: could be any of {}", names(&found))) };

    let helpers = helpers(main, &candidates, &found);
    let folder = files::parent(&main.path);
    let mut source = SourceSpec {
        path: main.path.clone(),
        label: main.name.display().to_string(),
        home: Some(main.home.clone()),
        ..SourceSpec::default()
    };
    match folder.ancestors().find(|shared| helpers.iter().all(|file| file.path.starts_with(shared))) {
        Some(shared) if shared != folder => source.path = shared.to_owned(),
        _ => {
            source.companions =
                helpers.iter().flat_map(|file| file.path.strip_prefix(folder).map(Path::to_owned)).collect()
        }
    }
    let others: Vec<_> = found
        .iter()
        .copied()
        .filter(|file| file.path != main.path && !helpers.iter().any(|helper| helper.path == file.path))
        .collect();
    Ok(Choice {
        passed_over: (!others.is_empty())
            .then(|| format!("graded {}, and not {}", source.label, names(&others))),
        source,
    })
}

/// Those of `found` that a program could start in, whatever their language.
fn starts<'a>(found: &[&'a Handed], candidates: &[Candidate]) -> Vec<&'a Handed> {
    let could_start = |file: &&Handed| {
        let Some(own) = candidates.iter().find(|candidate| candidate.file.path == file.path) else {
            return true;
        };
        let is_peer = |other: &&Candidate| {
            other.language.id == own.language.id
                && other.file.home == file.home
                && found.iter().any(|file| file.path == other.file.path)
        };
        let peers: Vec<_> = candidates
            .iter()
            .filter(is_peer)
            .map(|peer| (peer.file.path.as_path(), &peer.content[..]))
            .collect();
        own.language.starts(&peers).iter().any(|index| peers[*index].0 == file.path)
    };
    const MAX_SOURCES: usize = 200;
    found.iter().copied().filter(|file| found.len() > MAX_SOURCES || could_start(file)).collect()
}

/// The other sources that `main` needs: the scripts that it imports, or the units that have no
/// `main` of their own and belong to this problem or are mentioned.
fn helpers<'a>(main: &Handed, candidates: &[Candidate<'a>], found: &[&Handed]) -> Vec<&'a Handed> {
    let Some(start) = candidates.iter().find(|candidate| candidate.file.path == main.path) else {
        return Vec::new();
    };
    let language = start.language;
    let is_free = |other: &&Candidate| {
        let is_program = !language.is_script() && has_main_function(&other.content);
        other.language.id == language.id
            && other.file.home == main.home
            && other.file.path != main.path
            && !is_program
    };
    let mut free: Vec<_> = candidates.iter().filter(is_free).collect();
    let (mut helpers, mut unread) = (Vec::new(), vec![start]);
    while let Some(reader) = unread.pop() {
        let imports = imported_names(&reader.content);
        let is_needed = |other: &mut &Candidate| {
            let (path, stem) = (&other.file.path, files::stem(&other.file.path));
            if language.is_script() {
                return imports.contains(&stem.as_str())
                    || (stem == "__init__" && imports.contains(&files::name(files::parent(path)).as_str()));
            }
            let is_included =
                candidates.iter().any(|any| any.content.contains_str(format!("{}\"", files::name(path))));
            !is_included
                && (reader.content.contains_str(&stem) || found.iter().any(|file| file.path == *path))
        };
        for helper in free.extract_if(.., is_needed) {
            helpers.push(helper.file);
            unread.push(helper);
        }
    }
    helpers
}
