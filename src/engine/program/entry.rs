//! Telling which of several source files a program starts in.

use std::path::Path;

use bstr::ByteSlice;

use super::language::Language;
use crate::base::{files, text};

pub(super) const USUAL_NAMES: [&str; 3] = ["__main__", "grader", "main"];

/// The words of each line that brings in another file, in any of the built-in languages.
pub(super) fn imported_names(source: &[u8]) -> Vec<&str> {
    let is_import = |line: &&str| {
        let starts = ["import ", "from ", "mod ", "pub mod ", "source ", ". ", "require_relative "];
        starts.iter().any(|start| line.trim_start().starts_with(start)) || line.contains("require(")
    };
    let lines = source.lines().filter_map(|line| line.to_str().ok()).filter(is_import);
    let words = lines.flat_map(|line| {
        line.split(" #")
            .next()
            .unwrap_or_default()
            .split(|c: char| !c.is_alphanumeric() && !"_-".contains(c))
    });
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether a script runs another by a name that it works out.
pub(super) fn loads_code(source: &[u8]) -> bool {
    ["importlib", "runpy", "__import__", "exec(", "require(", "source "]
        .iter()
        .any(|sign| source.contains_str(sign))
}

/// How many of `names` the source seems to define as a function or a class.
pub(super) fn defined_among(names: &[String], source: &[u8]) -> usize {
    let is_definition = |name: &str, start: usize| {
        let (before, after) = (source[..start].trim_ascii_end(), &source[start + name.len()..]);
        let follows_type = before.len() < start
            && before.last().is_some_and(|it| it.is_ascii_alphanumeric() || b"]>*&".contains(it));
        let line = after.lines().next().unwrap_or_default().trim_ascii();
        // A call or a prototype ends with a semicolon.
        (follows_type || before.ends_with(b"*"))
            && !before.ends_with(b"return")
            && !after.first().is_some_and(|it| it.is_ascii_alphanumeric() || *it == b'_')
            && (!line.ends_with(b";") || line.starts_with(b"="))
    };
    names.iter().filter(|name| source.find_iter(name).any(|at| is_definition(name, at))).count()
}

fn has_main_function(source: &[u8]) -> bool {
    let is_definition = |start: usize| {
        source[..start].last().is_none_or(u8::is_ascii_whitespace)
            && source[start + 4..].trim_ascii_start().starts_with(b"(")
    };
    source.find_iter("main").any(is_definition)
}

impl Language {
    /// Whether its files are run as they are, with no `main` function to look for.
    pub fn is_script(&self) -> bool {
        self.run.0.iter().any(|word| word.contains("{main}"))
    }

    pub fn has_start(&self, source: &[u8]) -> bool {
        match &self.start {
            Some(pattern) => pattern.0.is_match(&source.to_str_lossy()),
            None => has_main_function(source),
        }
    }

    /// Whether the file could be a whole program by itself.
    pub fn can_start_in(&self, path: &Path) -> bool {
        self.is_script()
            || files::read(path).is_ok_and(|source| self.has_start(&text::unix(&source)))
    }

    /// The indices of the files that could be the start: scripts that no other imports, or sources
    /// with a `main` function. One with a usual name beats the rest.
    pub fn starts(&self, sources: &[(&Path, &[u8])]) -> Vec<usize> {
        let stem = |index: usize| files::stem(sources[index].0);
        let imports: Vec<_> = sources.iter().map(|(_, source)| imported_names(source)).collect();
        let could_start = |&index: &usize| {
            if !self.is_script() {
                return self.has_start(sources[index].1);
            }
            let stem = stem(index);
            let mut others = imports.iter().enumerate().filter(|(other, _)| *other != index);
            let is_imported = others.any(|(_, names)| names.contains(&stem.as_str()));
            USUAL_NAMES.contains(&stem.to_lowercase().as_str())
                || (!is_imported && stem != "__init__")
        };
        let mut starts: Vec<_> = (0..sources.len()).collect();
        if starts.len() > 1 {
            starts.retain(could_start);
        }
        for usual in USUAL_NAMES {
            let is_named = |index: &usize| stem(*index).eq_ignore_ascii_case(usual);
            if starts.iter().any(is_named) {
                starts.retain(is_named);
                break;
            }
        }
        starts
    }
}
