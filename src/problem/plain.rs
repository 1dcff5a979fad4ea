//! Plain folders of cases, in any of the usual layouts. Files pair up when they differ only in
//! their in/out marker.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Answer, Case, CaseSettings, Input, Problem};
use crate::error::{Result, bail};
use crate::{files, text};

/// Among several answers for one input, the earliest kind wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer,
    Output,
}

const MARKERS: [(&str, Role); 10] = [
    ("inputs", Role::Input),
    ("input", Role::Input),
    ("in", Role::Input),
    ("answers", Role::Answer),
    ("answer", Role::Answer),
    ("ans", Role::Answer),
    ("expected", Role::Answer),
    ("outputs", Role::Output),
    ("output", Role::Output),
    ("out", Role::Output),
];

fn marker(word: &str) -> Option<Role> {
    MARKERS.iter().find(|(marker, _)| word.eq_ignore_ascii_case(marker)).map(|(_, role)| *role)
}

fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A file's role by its name alone, and the name without the marker.
fn classify_name(name: &str) -> (Option<Role>, String) {
    let mut parts: Vec<_> = name.split('.').collect();
    if parts.len() > 1 && parts.last().is_some_and(|last| last.eq_ignore_ascii_case("txt")) {
        parts.pop();
    }
    // `task.in.3a` has its marker in the middle; `1.in.bak` is no case.
    let is_ending =
        |place: &usize| parts[place + 1..].iter().all(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    if let Some(place) =
        (1..parts.len()).rev().filter(is_ending).find(|place| marker(parts[*place]).is_some())
    {
        return (marker(parts.remove(place)), parts.join("."));
    }
    match parts[..] {
        ["I" | "i", number] if is_number(number) => return (Some(Role::Input), number.to_owned()),
        ["O" | "o", number] if is_number(number) => return (Some(Role::Output), number.to_owned()),
        [number, "a" | "A"] if is_number(number) => return (Some(Role::Answer), number.to_owned()),
        [word, number] if is_number(number) && marker(word).is_some() => {
            return (marker(word), number.to_owned());
        }
        [stem] => {
            let lower = stem.to_ascii_lowercase();
            // The marker is a whole word anywhere in the name: `input1`, `1_in`, `sample_input_1`.
            for (word, role) in MARKERS {
                let mut splits = lower
                    .rmatch_indices(word)
                    .map(|(start, _)| (&stem[..start], &stem[start + word.len()..]));
                let is_word = |(before, after): &(&str, &str)| {
                    !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic)
                };
                // A short word between two others is just a word, as in `fill-in-blanks`.
                let is_marker = |(before, after): &(&str, &str)| {
                    word.len() > 3 || before.is_empty() || !after.contains(char::is_alphabetic)
                };
                if let Some((before, after)) = splits.find(|split| is_word(split) && is_marker(split)) {
                    const SEPARATORS: [char; 3] = ['_', '-', ' '];
                    return (
                        Some(role),
                        format!("{}{after}", before.trim_end_matches(SEPARATORS))
                            .trim_matches(SEPARATORS)
                            .to_owned(),
                    );
                }
            }
        }
        _ => {}
    }
    (None, parts.join("."))
}

/// `sample`, `examples`, `sample-2` or `example_a`, but not `sampled` or `example-problem`: students
/// are shown all of a sample.
fn names_a_sample(name: &str) -> bool {
    let name = name.to_lowercase();
    let rest = ["samples", "sample", "examples", "example"].iter().find_map(|word| name.strip_prefix(word));
    rest.is_some_and(|rest| {
        !rest.starts_with(char::is_alphabetic) && rest.matches(char::is_alphabetic).count() <= 1
    })
}

struct Found {
    role: Role,
    /// The folders that are not markers, then the name.
    name: Vec<String>,
    path: PathBuf,
}

fn classify(root: &Path, path: &Path, has_polygon_answers: bool) -> Option<Found> {
    let mut name = Vec::new();
    let mut folder_role = None;
    for folder in path.parent()?.iter().map(|folder| folder.to_string_lossy()) {
        match marker(&folder) {
            Some(role) => folder_role = Some(role),
            None => name.push(folder.into_owned()),
        }
    }
    let (name_role, stem) = classify_name(&files::name(path));
    let is_data = !stem.contains('.') || files::extension(path) == "txt";
    let is_polygon_input = has_polygon_answers && is_number(&files::name(path));
    let role = name_role.or(folder_role.filter(|_| is_data)).or(is_polygon_input.then_some(Role::Input))?;
    name.push(if stem.is_empty() { "input".to_owned() } else { stem });
    let path = root.join(path);
    (files::name(&path) != "a.out" || !files::starts_with(&path, b"\x7fELF")).then_some(Found {
        role,
        name,
        path,
    })
}

pub(super) struct Scan {
    pub cases: Vec<Case>,
    /// The deepest folder that holds them all.
    pub folder: PathBuf,
    pub warnings: Vec<String>,
}

pub(super) fn scan(root: &Path, settings: &Arc<CaseSettings>) -> Result<Scan> {
    let mut paths = files::walk(root)?;
    // Problems that lie inside the folder keep their cases to themselves.
    let inner: Vec<_> = paths
        .iter()
        .filter(|path| path.components().count() > 1 && super::locate::is_descriptor(path))
        .map(|path| files::parent(path).to_owned())
        .collect();
    paths.retain(|path| !inner.iter().any(|problem| path.starts_with(problem)));
    let has_polygon_answers =
        paths.iter().any(|path| files::extension(path) == "a" && is_number(&files::stem(path)));
    let found = paths.iter().filter_map(|path| classify(root, path, has_polygon_answers));
    let (inputs, answer_files): (Vec<_>, Vec<_>) = found.partition(|file| file.role == Role::Input);
    let mut answers: BTreeMap<String, Vec<Found>> = BTreeMap::new();
    let uses_out =
        !answer_files.is_empty() && answer_files.iter().all(|file| files::extension(&file.path) == "out");
    for answer in answer_files {
        answers.entry(answer.name.join("/").to_lowercase()).or_default().push(answer);
    }

    let first = inputs.first().map_or(&[][..], |first| &first.name[..first.name.len() - 1]);
    let is_shared = |depth: &usize| {
        inputs.iter().all(|input| input.name[..input.name.len() - 1].starts_with(&first[..*depth]))
    };
    let shared = (0..=first.len()).rev().find(is_shared).unwrap_or(0);
    let folder = root.join(first[..shared].join("/"));
    let exact_names: BTreeMap<_, _> = inputs.iter().map(|input| (&input.name, &input.path)).collect();
    let mut cases = Vec::new();
    let mut unused: BTreeMap<_, _> =
        answers.iter().map(|(key, files)| (key.clone(), &files[0].path)).collect();
    for input in &inputs {
        if *exact_names[&input.name] != input.path {
            bail!(
                "{} and {} are both the input of one case; remove one",
                input.path.display(),
                exact_names[&input.name].display()
            );
        }
        let key = input.name.join("/").to_lowercase();
        unused.remove(&key);
        // `A.ans` is the answer to `a.in` only if there is no `A.in`.
        let candidates = answers
            .get(&key)
            .into_iter()
            .flatten()
            .filter(|answer| answer.name == input.name || !exact_names.contains_key(&answer.name));
        let answer = match candidates.min_by_key(|answer| (answer.role, answer.name != input.name)) {
            Some(answer) => Answer::Stored(answer.path.clone()),
            None => Answer::Missing(answer_path(root, input, if uses_out { "out" } else { "ans" })),
        };
        cases.push(Case {
            name: input.name[shared..].join("/"),
            sample: input.name[shared.saturating_sub(1)..].iter().any(|part| names_a_sample(part)),
            input: Input::Stored(input.path.clone()),
            answer,
            settings: settings.clone(),
        });
    }
    cases.sort_by(|a, b| {
        b.sample.cmp(&a.sample).then_with(|| alphanumeric_sort::compare_str(&a.name, &b.name))
    });

    let unpaired: Vec<_> =
        unused.values().map(|path| path.strip_prefix(root).unwrap_or(path).display().to_string()).collect();
    let mut warnings = Vec::from_iter(
        (!unpaired.is_empty()).then(|| format!("no input pairs with {}", text::some_of(&unpaired))),
    );
    if let (Some(problem), true) = (inner.first(), cases.is_empty()) {
        warnings.push(format!("{} is a problem of its own", files::shown(&root.join(problem))));
    }
    Ok(Scan { cases, folder: if folder.is_dir() { folder } else { root.to_owned() }, warnings })
}

/// A place for a new answer that pairs with `input`: its twin in the same layout, where it has one.
fn answer_path(root: &Path, input: &Found, extension: &str) -> PathBuf {
    let name = files::name(&input.path);
    let (stem, lower) = (&input.name[input.name.len() - 1], name.to_ascii_lowercase());
    let twin = match lower.find("input") {
        Some(start) if !lower.contains(".in") => {
            format!("{}output{}", &name[..start], &name[start + "input".len()..])
        }
        _ if is_number(&name) => format!("{name}.a"),
        _ if classify_name(&name).0.is_none() => name,
        _ => format!("{stem}.{extension}"),
    };
    let folders = files::parent(input.path.strip_prefix(root).unwrap_or(&input.path)).iter();
    let swapped =
        folders.map(|folder| match folder.to_str().filter(|folder| marker(folder) == Some(Role::Input)) {
            Some(folder) => folder.to_lowercase().replacen("in", "out", 1).into(),
            None => folder.to_owned(),
        });
    files::normalize(&root.join(swapped.collect::<PathBuf>()).join(twin))
}

pub(super) fn load(root: &Path, id: &str) -> Result<Problem> {
    let problem = Problem::new(root, id);
    let Scan { cases, folder, warnings } = scan(root, &problem.settings)?;
    Ok(Problem { cases, case_folder: Some(folder), warnings, ..problem })
}
