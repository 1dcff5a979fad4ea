//! The usual names of inputs and answers, which make a file a case's even where it has no partner.

use std::path::{Path, PathBuf};

use crate::base::{files, text};
use crate::engine::program::language_of_extension;
use crate::platform;

/// Among several answers for one input, the earliest kind wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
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

pub(super) fn marker(word: &str) -> Option<Role> {
    MARKERS.iter().find(|(marker, _)| word.eq_ignore_ascii_case(marker)).map(|(_, role)| *role)
}

pub(super) fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// A file's role by its name alone, and the name without the marker.
pub(super) fn classify_name(name: &str) -> (Option<Role>, String) {
    let mut parts: Vec<_> = name.split('.').collect();
    if parts.len() > 1 && parts.last().is_some_and(|last| last.eq_ignore_ascii_case("txt")) {
        parts.pop();
    }
    // `task.in.3a` has its marker in the middle; `1.in.bak` is no case.
    let is_ending = |place: &usize| {
        parts[place + 1..].iter().all(|part| part.starts_with(|c: char| c.is_ascii_digit()))
    };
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
        [stem] if let Some((role, name)) = marked_by_word(stem) => return (Some(role), name),
        _ => {}
    }
    (None, parts.join("."))
}

/// The marker is a whole word anywhere in the name: `input1`, `1_in`, `testInput1`.
fn marked_by_word(stem: &str) -> Option<(Role, String)> {
    const SEPARATORS: [char; 3] = ['_', '-', ' '];
    let lower = stem.to_ascii_lowercase();
    MARKERS.into_iter().find_map(|(word, role)| {
        let mut splits = lower
            .rmatch_indices(word)
            .map(|(start, _)| (&stem[..start], &stem[start + word.len()..]));
        let is_word = |(before, after): &(&str, &str)| {
            let is_capital = word.len() > 3
                && before.ends_with(char::is_lowercase)
                && stem[before.len()..].starts_with(char::is_uppercase);
            (is_capital || !before.ends_with(char::is_alphabetic))
                && !after.starts_with(char::is_alphabetic)
        };
        // A short word between two others is just a word, as in `fill-in-blanks`.
        let stands_out = |(before, after): &(&str, &str)| {
            word.len() > 3 || before.is_empty() || !after.contains(char::is_alphabetic)
        };
        let (before, after) = splits.find(|split| is_word(split) && stands_out(split))?;
        let name = format!("{}{after}", before.trim_end_matches(SEPARATORS));
        Some((role, name.trim_matches(SEPARATORS).to_owned()))
    })
}

/// `sample`, `examples`, `sample-2` or `example_a`, but not `sampled` or `example-problem`:
/// students are shown all of a sample.
pub(crate) fn names_a_sample(name: &str) -> bool {
    let name = name.to_lowercase();
    let rest = ["samples", "sample", "examples", "example"]
        .iter()
        .find_map(|word| name.strip_prefix(word));
    rest.is_some_and(|rest| {
        !rest.starts_with(char::is_alphabetic) && rest.matches(char::is_alphabetic).count() <= 1
    })
}

const HIDDEN_WORDS: [&str; 3] = ["secret", "hidden", "private"];

/// Whether one part of a case's name, such as `hidden_tests`, keeps the case from students.
pub(crate) fn names_hidden_cases(name: &str) -> bool {
    let is_hidden = |word: &String| HIDDEN_WORDS.iter().any(|start| word.starts_with(start));
    text::words(name).iter().any(is_hidden)
}

/// Whether the folder of all cases marks them as hidden. A problem called `secret-santa` does not.
pub(super) fn is_hidden_folder(folder: &Path) -> bool {
    let is_about_cases = |word: &String| {
        ["test", "tests", "cases", "testcases", "data"].contains(&&**word)
            || HIDDEN_WORDS.contains(&&**word)
    };
    let name = files::name(folder);
    names_hidden_cases(&name) && text::words(&name).iter().all(is_about_cases)
}

pub(super) fn names_a_checker(path: &Path) -> bool {
    const STEMS: [&str; 5] = ["checker", "check", "chk", "spj", "interactor"];
    let stem = path.file_stem().unwrap_or_default();
    let is_source = || {
        matches!(
            language_of_extension(&files::extension(path)),
            Some("c" | "cpp" | "python" | "pascal")
        )
    };
    (STEMS.iter().any(|name| stem.eq_ignore_ascii_case(name)) && is_source())
        || ["output_validator", "output_validators"].iter().any(|folder| path.starts_with(folder))
}

pub(super) struct Found {
    pub role: Role,
    /// The folders that are not markers, then the name.
    pub name: Vec<String>,
    pub path: PathBuf,
}

impl Found {
    pub fn folders(&self) -> &[String] {
        &self.name[..self.name.len() - 1]
    }

    /// What an input and its answer have in common.
    pub fn key(&self) -> String {
        self.name.join("/").to_lowercase()
    }
}

pub(super) fn classify(root: &Path, path: &Path, has_polygon_answers: bool) -> Option<Found> {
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
    let role = match (name_role, folder_role) {
        (Some(role), _) => role,
        (_, Some(role)) if is_data => role,
        _ if is_polygon_input => Role::Input,
        _ => return None,
    };
    name.push(if stem.is_empty() { "input".to_owned() } else { stem });
    let path = root.join(path);
    let is_program = files::name(&path) == "a.out" && platform::is_machine_code(&path);
    (!is_program).then_some(Found { role, name, path })
}
