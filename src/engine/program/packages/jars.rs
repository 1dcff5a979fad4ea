//! The jars on a Java program's class path. They are read in place.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::error::{Context, Result};
use crate::base::files::{self, RealPath};

const FOLDERS: [&str; 2] = ["lib", "libs"];
const MAX_DEPTH: usize = 3;
const MAX_JARS: usize = 500;

pub(in crate::engine::program) fn is_jar(path: &Path) -> bool {
    files::extension(path) == "jar" && path.is_file()
}

/// The jars in the `lib` of each of `levels`. No link is followed, as it could lead to an answer.
pub(in crate::engine::program) fn in_projects(levels: &[PathBuf]) -> Vec<PathBuf> {
    let folders = levels.iter().flat_map(|level| FOLDERS.map(|name| level.join(name)));
    let walk =
        |it| WalkDir::new(it).follow_root_links(false).max_depth(MAX_DEPTH).sort_by_file_name();
    let files = folders.flat_map(walk).flatten().filter(|entry| entry.file_type().is_file());
    let paths = files.map(|entry| entry.into_path());
    let is_library = |path: &PathBuf| is_jar(path) && !files::is_junk(&files::name(path));
    paths.filter(is_library).take(MAX_JARS).collect()
}

/// Takes a class path out of the compiler's `flags`, because the program needs it when it runs too.
pub(in crate::engine::program) fn take_from(flags: &mut Vec<String>) -> Vec<PathBuf> {
    let is_flag = |flag: &String| ["-cp", "-classpath", "--class-path"].contains(&flag.as_str());
    let mut paths = Vec::new();
    while let Some(place) = flags.iter().position(is_flag).filter(|it| it + 1 < flags.len()) {
        for path in std::env::split_paths(&flags[place + 1]) {
            match path.ends_with("*") {
                true => paths.extend(files::children(files::parent(&path)).unwrap_or_default()),
                false => paths.push(path),
            }
        }
        flags.drain(place..place + 2);
    }
    paths.iter().flat_map(|path| path.real_path()).collect()
}

pub(in crate::engine::program) fn class_path<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<OsString> {
    std::env::join_paths(paths).context("cannot make a class path")
}

/// Puts jars before and after the class path of a `java` command.
pub(in crate::engine::program) fn extend_class_path(
    words: &mut [OsString],
    before: &[PathBuf],
    after: &[PathBuf],
) -> Result<()> {
    let class_path_word = words.iter_mut().skip_while(|word| *word != "-cp").nth(1);
    if let Some(word) = class_path_word.filter(|_| !(before.is_empty() && after.is_empty())) {
        let own: Vec<_> = std::env::split_paths(word).collect();
        *word = class_path(before.iter().chain(&own).chain(after))?;
    }
    Ok(())
}
