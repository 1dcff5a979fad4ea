//! For formats whose descriptor lists the files of its cases, perhaps in several groups.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::case::Case;
use crate::base::error::Result;
use crate::base::files;
use crate::base::yaml::Node;

/// Cases with distinct names, of which equal ones are one.
#[derive(Default)]
pub(super) struct CaseList {
    pub cases: Vec<Case>,
    places: HashMap<String, usize>,
    names: HashSet<String>,
}

/// The names that cases have taken.
pub(super) struct Names {
    taken: HashSet<String>,
    /// The last number that was put after each stem.
    counts: HashMap<String, usize>,
}

impl Names {
    pub fn of(cases: &[Case]) -> Self {
        Self { taken: cases.iter().map(|case| case.name.clone()).collect(), counts: HashMap::new() }
    }

    /// Returns whether it was free.
    pub fn add(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_owned())
    }

    /// Takes the next free name such as `stem-2`.
    pub fn numbered(&mut self, stem: &str) -> String {
        loop {
            let count = self.counts.entry(stem.to_owned()).and_modify(|it| *it += 1).or_insert(1);
            let name = format!("{stem}-{count}");
            if self.add(&name) {
                return name;
            }
        }
    }

    /// Takes `name`, with a number after it if it is not free.
    pub fn unique(&mut self, name: String) -> String {
        if self.add(&name) { name } else { self.numbered(&name) }
    }
}

impl CaseList {
    /// Returns its index.
    pub fn add(&mut self, mut case: Case) -> usize {
        let index = *self.places.entry(format!("{case:?}")).or_insert(self.cases.len());
        if index == self.cases.len() {
            while !self.names.insert(case.name.clone()) {
                case.name += &format!("-{}", index + 1);
            }
            self.cases.push(case);
        }
        index
    }
}

/// The file that `name` gives, in the first of `folders` that has it.
pub(super) fn file(name: &Node, folders: &[&Path]) -> Result<PathBuf> {
    let text = name.text()?;
    if !files::stays_inside(Path::new(text)) {
        return Err(name.mistake(format_args!("`{text}` lies outside the problem")));
    }
    let found = folders.iter().map(|folder| folder.join(text)).find(|path| path.is_file());
    found.ok_or_else(|| name.mistake(format_args!("there is no file `{text}`")))
}

/// `1` for `1.in`, but `in.1` for `in.1`.
pub(super) fn case_name(input: &Path) -> String {
    match files::extension(input).as_str() {
        "in" | "txt" => files::stem(input),
        _ => files::name(input),
    }
}
