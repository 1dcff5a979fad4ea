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
