//! A package while it is put together: its files, and what could not go into it.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::base::model::Data;
use crate::base::suggestion::Note;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    Legacy,
    V2025,
}

pub(super) struct Package {
    pub version: Version,
    /// By path, with `/` between names.
    pub files: BTreeMap<String, File>,
    pub losses: Vec<Note>,
}

pub(super) struct File {
    pub data: Data,
    pub is_executable: bool,
}

impl Package {
    pub fn new(version: Version) -> Self {
        Self { version, files: BTreeMap::new(), losses: Vec::new() }
    }

    pub fn is_legacy(&self) -> bool {
        self.version == Version::Legacy
    }

    /// Whichever of two things its version calls for.
    pub fn pick<T>(&self, legacy: T, newer: T) -> T {
        if self.is_legacy() { legacy } else { newer }
    }

    pub fn add(&mut self, path: String, data: Data) {
        self.files.insert(path, File { data, is_executable: false });
    }

    pub fn add_text(&mut self, path: String, text: impl Into<Vec<u8>>) {
        self.add(path, text.into().into());
    }

    pub fn add_script(&mut self, path: String, lines: &str) {
        let data = format!("#!/bin/sh\n{lines}").into_bytes().into();
        self.files.insert(path, File { data, is_executable: true });
    }

    /// DOMjudge refuses a file with no keys, so none is written.
    pub fn add_yaml(&mut self, path: String, keys: &Value) {
        if let Some(keys) = keys.as_object().filter(|keys| !keys.is_empty()) {
            self.add_text(path, yaml(keys, ""));
        }
    }

    /// Names something that the package lacks, or has otherwise than the problem.
    pub fn lose(&mut self, what: impl Into<String>) {
        let note = Note::new(what);
        if !self.losses.contains(&note) {
            self.losses.push(note);
        }
    }

    /// A path for `name` in `folder`, with a number if that is taken.
    pub fn free_path(&self, folder: &str, name: &str) -> String {
        let is_free = |path: &String| {
            let below = format!("{path}/");
            !self.files.keys().any(|it| it == path || it.starts_with(&below))
        };
        let name = portable(name);
        let numbered = (2..).map(|number| format!("{folder}/{number}-{name}"));
        [format!("{folder}/{name}")].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }
}

/// A value in JSON is one in YAML too, so only the maps are laid out here.
fn yaml(keys: &Map<String, Value>, margin: &str) -> String {
    let line = |(key, value): (&String, &Value)| match value {
        Value::Object(inner) => format!("{margin}{key}:\n{}", yaml(inner, &format!("{margin}  "))),
        _ => format!("{margin}{key}: {value}\n"),
    };
    keys.iter().map(line).collect()
}

/// A name that the format allows. Any other would be passed over in silence.
pub(super) fn portable(name: &str) -> String {
    let allowed = |letter: char| {
        if letter.is_ascii_alphanumeric() || "_.-".contains(letter) { letter } else { '_' }
    };
    let name: String = name.chars().take(200).map(allowed).collect();
    if name.is_empty() || name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}

/// A group's name as validators are told it, since the legacy version splits flags at blanks.
pub(super) fn group_word(name: &str) -> String {
    name.replace(char::is_whitespace, "%20")
}
