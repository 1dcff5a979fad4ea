//! Telling a person's own work from what their editor, build tool or package manager put beside it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use walkdir::{DirEntry, WalkDir};

use crate::base::files::{self, RealPath};

pub(crate) const MAX_OWN_FILES: usize = 10_000;

/// Folders that never hold anyone's own work.
#[rustfmt::skip]
const INSTALLED_FOLDERS: [&str; 8] = [
    "site-packages", "node_modules", "bower_components", "vcpkg_installed", "CMakeFiles",
    "_deps", "DerivedData", "nbproject",
];
/// What marks such a folder, whatever its name.
const INSTALLED_MARKS: [&str; 3] = ["conda-meta", "CACHEDIR.TAG", "CMakeCache.txt"];
/// The parts of a virtual environment, beside which people do keep their sources.
const ENVIRONMENT_PARTS: [&str; 8] =
    ["python", "bin", "scripts", "lib", "lib64", "include", "share", "etc"];
const ENVIRONMENT_MARK: &str = "pyvenv.cfg";
/// PyCharm shows this folder like any other, so beginners save their programs in it.
pub(super) const HIDDEN_ENVIRONMENT: &str = ".venv";
/// A tool may also have been run in the project's own folder.
const PROJECT_MARKS: [&str; 8] = [
    "src",
    "CMakeLists.txt",
    "Cargo.toml",
    "pom.xml",
    "build.gradle",
    "package.json",
    "main.py",
    "go.mod",
];

/// These usually hold products or other people's code, but anyone may name a folder so.
#[rustfmt::skip]
const OUTPUT_FOLDERS: [&str; 14] = [
    "build", "out", "bin", "obj", "target", "dist", "debug", "release", "x64", "gradle", "vendor",
    "third_party", "external", "googletest",
];
#[rustfmt::skip]
const SIDE_FOLDERS: [&str; 11] = [
    "test", "tests", "__tests__", "spec", "unittests", "docs", "backup", "bak", "old", "venv",
    HIDDEN_ENVIRONMENT,
];
/// What unit tests hold.
#[rustfmt::skip]
const SIDE_SIGNS: [&str; 9] = [
    "gtest/gtest.h", "<check.h>", "<CUnit/", "<cmocka.h>", "<criterion/", "<catch2/",
    "<boost/test/", "unity.h\"", "import org.junit",
];
/// What the programs print that editors put into a new project, in lower case and without signs.
const GREETINGS: [&str; 4] = ["helloworld", "helloandwelcome", "printhi", "helloreplit"];
/// No such program has more lines of code, and none of them reads input.
const STARTER_LINES: usize = 16;
const READING_SIGNS: [&str; 9] =
    ["input", "stdin", "scan", "cin", "read", "getc", "gets", "system.in", "argv"];
#[rustfmt::skip]
const PRODUCT_EXTENSIONS: [&str; 16] = [
    "o", "obj", "a", "lib", "d", "exe", "dll", "pdb", "idb", "ilk", "pch", "ipch", "gch", "tlog",
    "class", "jar",
];
/// Sources that tools write or read, in lower case.
const TOOL_FILES: [&str; 6] =
    ["setup.py", "conftest.py", "build.rs", "module-info.java", "package-info.java", "__init__.py"];
const TOOL_NAME_PARTS: [&str; 4] = ["tempcoderunnerfile", ".config.", ".spec.", "moc_"];

/// A file of someone's work.
#[derive(Clone)]
pub(crate) struct ProjectFile {
    /// Its path within the work.
    pub name: PathBuf,
    pub path: PathBuf,
    /// The folder that holds only this person's files; the file itself if there is none.
    pub home: PathBuf,
}

#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<ProjectFile>,
    /// What could not be taken, each with the reason.
    pub faults: Vec<(PathBuf, &'static str)>,
    pub is_too_large: bool,
}

fn is_junk(name: &str) -> bool {
    files::is_junk(name) && name != HIDDEN_ENVIRONMENT
}

/// `exists` says whether there is anything at a path.
fn is_installed(folder: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    let (name, parent) = (files::name(folder), files::parent(folder));
    let is_in_environment = || {
        ["venv", HIDDEN_ENVIRONMENT].iter().any(|usual| parent.ends_with(usual))
            || exists(&parent.join(ENVIRONMENT_MARK))
    };
    INSTALLED_FOLDERS.contains(&name.as_str())
        || name.starts_with("cmake-build-")
        || (ENVIRONMENT_PARTS.contains(&name.to_lowercase().as_str()) && is_in_environment())
}

/// Whether a tool has marked the folder as its own.
fn is_marked(folder: &Path, exists: impl Fn(&Path) -> bool) -> bool {
    let holds = |mark: &str| exists(&folder.join(mark));
    INSTALLED_MARKS.into_iter().any(holds)
        && !PROJECT_MARKS.into_iter().any(holds)
        && !holds(ENVIRONMENT_MARK)
}

/// Whether a build tool or a package manager has filled the folder.
pub(crate) fn is_tools_folder(folder: &Path) -> bool {
    is_installed(folder, Path::exists) || is_marked(folder, Path::exists)
}

fn folders_among(name: &Path, known: &[&str]) -> usize {
    let folders = files::parent(name).iter();
    folders.filter(|folder| known.iter().any(|known| folder.eq_ignore_ascii_case(known))).count()
}

pub(super) fn is_in_output_folder(name: &Path) -> bool {
    folders_among(name, &OUTPUT_FOLDERS) > 0
}

/// How many of its folders are named like those of tests, copies or products.
pub(super) fn folders_aside(name: &Path) -> usize {
    folders_among(name, &OUTPUT_FOLDERS) + folders_among(name, &SIDE_FOLDERS)
}

/// Whether a source is named like a unit test or like a tool's file.
pub(super) fn is_named_aside(name: &Path) -> bool {
    let (stem, lower) = (files::stem(name), files::name(name).to_lowercase());
    let is_test_word = |word: &str| {
        ["test", "tests", "unittest"].iter().any(|test| word.eq_ignore_ascii_case(test))
    };
    stem.split(|c: char| !c.is_alphabetic()).any(is_test_word)
        || stem.ends_with("Test")
        || stem.ends_with("Tests")
        || stem.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        || is_called_a_copy(&lower)
        || lower.ends_with(".sh")
        || TOOL_FILES.contains(&lower.as_str())
        || TOOL_NAME_PARTS.iter().any(|part| lower.contains(part))
}

/// `a - Copy.c`. A browser's `a (1).c` may well be the later version.
fn is_called_a_copy(name: &str) -> bool {
    let letters = |name: &str| name.chars().filter(|c| c.is_alphabetic()).count();
    letters(&files::without_copy_mark(name)) < letters(name)
}

/// Whether a source's text shows it to be no part of the program.
pub(super) fn reads_as_aside(name: &Path, source: &[u8]) -> bool {
    SIDE_SIGNS.iter().any(|sign| source.contains_str(sign)) || is_starter(name, source)
}

/// Whether it is the greeting or the empty `main` that an editor wrote, left as it was.
pub(crate) fn is_starter(name: &Path, source: &[u8]) -> bool {
    if source.trim_ascii().is_empty() {
        return files::stem(name).eq_ignore_ascii_case("main");
    }
    let is_code = |line: &&[u8]| !matches!(line, [] | [b'#' | b'/' | b'*', ..]);
    let code = source.lines().map(<[u8]>::trim_ascii).filter(is_code);
    let code: Vec<_> = code.take(STARTER_LINES + 1).collect();
    let text = code.join(&b'\n').to_ascii_lowercase();
    let letters: Vec<_> = text.iter().copied().filter(u8::is_ascii_alphabetic).collect();
    code.len() <= STARTER_LINES
        && GREETINGS.iter().any(|greeting| letters.contains_str(greeting))
        && !READING_SIGNS.iter().any(|sign| text.contains_str(sign))
}

fn is_product(name: &Path) -> bool {
    is_in_output_folder(name) && PRODUCT_EXTENSIONS.contains(&files::extension(name).as_str())
}

/// Whether its entries show the folder to be one project.
pub(crate) fn is_project(folder: &Path) -> bool {
    PROJECT_MARKS.iter().chain(&["Makefile"]).any(|mark| folder.join(mark).exists())
}

/// For each of an archive's entries, whether [`list`] could take it.
pub(crate) fn own_entries(names: &[&Path]) -> Vec<bool> {
    let names: Vec<_> = names.iter().map(|name| files::normalize(name)).collect();
    let present: BTreeSet<_> = names.iter().flat_map(|name| name.ancestors()).collect();
    let exists = |path: &Path| present.contains(path.strip_prefix(".").unwrap_or(path));
    let folders = present.iter().copied().filter(|path| path.file_name().is_some());
    let is_left_out = |path: &&Path| is_junk(&files::name(path)) || is_installed(path, exists);
    let left_out: BTreeSet<_> = folders.clone().filter(is_left_out).collect();
    let marked: BTreeSet<_> = folders.filter(|path| is_marked(path, exists)).collect();
    // A marked folder may be a student's own, so the files at its top are left for `list` to judge.
    let is_own = |name: &PathBuf| {
        !is_product(name)
            && !name.ancestors().any(|part| left_out.contains(part))
            && !name.ancestors().skip(2).any(|part| marked.contains(part))
    };
    names.iter().map(is_own).collect()
}

/// The files below `home`, which is canonical. Links to folders are not followed: one could lead to
/// the answers, or around the whole disk.
pub(crate) fn list(home: &Path) -> Listing {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !(is_junk(&name) || (!entry.file_type().is_file() && is_tools_folder(entry.path())))
    };
    let relative = |path: &Path| path.strip_prefix(home).unwrap_or(path).to_owned();
    let (mut listing, mut own_count, mut aside_count) = (Listing::default(), 0, 0);
    for entry in
        WalkDir::new(home).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) => {
                listing.faults.push((relative(error.path().unwrap_or(home)), "cannot be read"));
                continue;
            }
        };
        let name = relative(&path);
        if !path.real_path().is_ok_and(|real| real.starts_with(home)) {
            listing.faults.push((name, "a link that leads out of the submission"));
        } else if path.is_file() && !is_product(&name) {
            let count = if folders_aside(&name) == 0 { &mut own_count } else { &mut aside_count };
            *count += 1;
            if *count <= MAX_OWN_FILES {
                listing.files.push(ProjectFile { name, path, home: home.to_owned() });
            }
        }
        if own_count > MAX_OWN_FILES {
            return Listing { is_too_large: true, ..Listing::default() };
        }
    }
    listing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_starter_greets_and_reads_nothing() {
        let is = |name: &str, source: &str| is_starter(Path::new(name), source.as_bytes());
        assert!(is("a.c", "int main() { puts(\"Hello, World!\"); }") && is("main.py", "\n"));
        assert!(!is("a.py", "print('Hello world', input())") && !is("__init__.py", ""));
        assert!(!is("a.py", "# Hello, world\nprint(42)"));
    }

    #[test]
    fn tests_tools_and_copies_are_known_by_their_names() {
        for name in ["test_a.py", "ShapeTest.java", "TestShape.java", "setup.py", "a - Kopie.c"] {
            assert!(is_named_aside(Path::new(name)), "{name}");
        }
        for name in ["contest.py", "Testament.java", "a (1).c", "copy.c"] {
            assert!(!is_named_aside(Path::new(name)), "{name}");
        }
    }

    #[test]
    fn an_archives_installed_packages_and_products_are_left_out() {
        let own = ["main.py", ".venv/lab.py", "src/a.c", "build/notes.c"];
        let others = [".git/HEAD", ".venv/lib/x.py", "node_modules/x/i.js", "build/a.o"];
        let names: Vec<_> = own.iter().chain(&others).map(Path::new).collect();
        assert_eq!(own_entries(&names), [[true; 4], [false; 4]].concat());
    }
}
