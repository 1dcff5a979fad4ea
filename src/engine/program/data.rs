//! The data files of a program: files that are no sources, and that it opens as it runs.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::base::files::{self, RealPath};
use crate::base::model::MIB;
use crate::base::text;
use crate::platform;

/// Signs that a source opens files, perhaps by names that it works out.
#[rustfmt::skip]
const OPENS_FILES: [&str; 14] = [
    "open(", "fstream", "File(", "FileReader", "FileInputStream", "Files.", "getResource",
    "pathlib", "import os", "pandas", "numpy", "read_text(", "readFile", "fs::",
];
/// Each data file is copied for each run, so those that no source names are limited.
const MAX_UNNAMED_FILES: usize = 100;
const MAX_UNNAMED_BYTES: u64 = 4 * MIB;
#[rustfmt::skip]
const CASE_WORDS: [&str; 9] =
    ["in", "inp", "input", "out", "output", "ans", "answer", "expected", "txt"];

/// The files of a project that its program may open.
#[derive(Default)]
pub(super) struct DataFiles {
    pub given: Vec<PathBuf>,
    /// Files such as `input.txt`. They are usually its author's own test, and
    /// many programs read them in place of standard input whenever they exist.
    pub like_cases: Vec<PathBuf>,
    /// Whether a source names any of `given`.
    pub has_named: bool,
    /// A file that a source names in a way that only Windows or macOS understands.
    pub misnamed: Option<PathBuf>,
}

pub(super) fn is_named_like_case(path: &Path) -> bool {
    let is_case_word = |word: &String| CASE_WORDS.contains(&&**word) || word.parse::<u32>().is_ok();
    ["in", "out", "ans"].contains(&files::extension(path).as_str())
        || (text::words(&files::name(path)).iter().all(is_case_word)
            && files::name(path).contains(char::is_alphabetic)
            && !files::stem(path).bytes().all(|byte| byte.is_ascii_digit()))
}

/// The files among `others` that `sources` may open.
pub(super) fn among<'a>(others: impl Iterator<Item = &'a Path>, sources: &[&[u8]]) -> DataFiles {
    let mentions = |word: &str| sources.iter().any(|source| source.contains_str(word));
    let opens_files = OPENS_FILES.into_iter().any(mentions);
    let (mut found, mut unnamed, mut bytes) = (DataFiles::default(), 0, 0);
    let lower_case = LazyCell::new(|| sources.concat().to_ascii_lowercase());
    for path in others {
        let name = files::name(path);
        let is_named = path.extension().is_some() && mentions(&name);
        if opens_files && path.extension().is_some() && found.misnamed.is_none() {
            let has_other_case = !is_named && lower_case.contains_str(name.to_ascii_lowercase());
            let has_backslash = is_named && mentions(&format!("\\{name}"));
            found.misnamed = (has_other_case || has_backslash).then(|| path.to_owned());
        }
        if !(is_named || opens_files) || platform::is_machine_code(path) {
            continue;
        }
        let size = path.metadata().map_or(0, |file| file.len());
        if !is_named {
            if unnamed >= MAX_UNNAMED_FILES || bytes + size > MAX_UNNAMED_BYTES {
                continue;
            }
            (unnamed, bytes) = (unnamed + 1, bytes + size);
        }
        if is_named_like_case(path) {
            found.like_cases.push(path.to_owned());
        } else {
            found.has_named |= is_named;
            found.given.push(path.to_owned());
        }
    }
    found
}

/// The files that `source` names, and that lie at or below `folder`. This does not list the
/// folder, which may hold a great many cases.
pub(super) fn named_in(source: &[u8], folder: &Path) -> Vec<PathBuf> {
    let words = source.fields_with(|c| !c.is_alphanumeric() && !"_-./".contains(c));
    let names: BTreeSet<_> = words.flat_map(|word| word.to_path()).collect();
    let names = names.into_iter().filter(|name| name.extension().is_some());
    let paths = names.filter(|name| files::stays_inside(name)).map(|name| folder.join(name));
    let is_inside = |path: &PathBuf| path.real_path().is_ok_and(|real| real.starts_with(folder));
    let paths = paths.filter(|path| path.is_file() && is_inside(path) && !is_named_like_case(path));
    paths.map(|path| files::normalize(&path)).collect()
}

/// The names by which a program in `folder` may open the file at `path`. Its author may have
/// started it in any folder from there up to `home`.
pub(super) fn working_names<'a>(
    path: &'a Path,
    folder: &'a Path,
    home: &'a Path,
) -> impl Iterator<Item = PathBuf> {
    let levels = folder.ancestors().take_while(move |level| level.starts_with(home));
    levels.filter_map(|level| Some(path.strip_prefix(level).ok()?.to_owned()))
}

/// Its name on Java's class path, if it lies in one of the usual folders for that.
pub(super) fn resource_name(path: &Path, home: &Path) -> Option<PathBuf> {
    let is_root = |folder: &&Path| {
        folder.starts_with(home)
            && ["resources", "res", "java", "src"].contains(&files::name(folder).as_str())
    };
    Some(path.strip_prefix(path.ancestors().find(is_root)?).ok()?.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_usual_names_of_inputs_and_outputs_are_like_cases() {
        for name in ["input.txt", "in1.txt", "a.in", "expected_output.txt", "OUT.TXT"] {
            assert!(is_named_like_case(Path::new(name)), "{name}");
        }
        for name in ["words.txt", "1.txt", "inventory.txt", "input_config.json"] {
            assert!(!is_named_like_case(Path::new(name)), "{name}");
        }
    }
}
