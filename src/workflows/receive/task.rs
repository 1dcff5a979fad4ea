//! A problem as the extension sends it, and the descriptor that says the same.

use std::path::Path;

use serde::Deserialize;

use crate::base::files;
use crate::base::model::{Bytes, Time};
use crate::base::suggestion::{Note, Suggestion};
use crate::engine::problem::descriptor::INTERACTIVE_COMMENT;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Task {
    pub name: String,
    #[serde(default)]
    pub url: String,
    #[serde(default)]
    pub interactive: bool,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<Test>,
    #[serde(default)]
    input: Stream,
    #[serde(default)]
    output: Stream,
}

#[derive(Deserialize)]
pub(super) struct Test {
    pub input: String,
    pub output: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: String,
    pattern: String,
}

impl Stream {
    /// The file's name; for a pattern, the simplest that fits it.
    fn name(&self) -> Option<String> {
        let name = match self.kind.as_str() {
            "file" => self.file_name.clone(),
            "regex" => {
                let plain = self
                    .pattern
                    .replace(".*", "")
                    .replace(".+", "a")
                    .replace(['[', ']', '\\', '^', '$'], "");
                regex_lite::Regex::new(&self.pattern).ok()?.is_match(&plain).then_some(plain)?
            }
            _ => return None,
        };
        files::stays_inside(Path::new(&name)).then(|| files::name(Path::new(&name)))
    }
}

impl Task {
    pub fn descriptor(&self) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let mut text = format!(
            "version = 1\ntitle = {}\nsource = {}\n\n[limits]\n",
            quoted(&self.name),
            quoted(&self.url)
        );
        if let Some(ms) = self.time_limit.filter(|ms| Time::from_seconds(ms / 1000.0).is_ok()) {
            text += &format!("time = \"{ms}ms\"\n");
        }
        if let Some(mib) = self.memory_limit.filter(|mib| Bytes::from_mib(*mib).is_ok()) {
            text += &format!("memory = \"{mib}MiB\"\n");
        }
        let mut named = String::new();
        for (key, stream) in [("input", &self.input), ("output", &self.output)] {
            if let Some(name) = stream.name() {
                named += &format!("{key} = {}\n", quoted(&name));
            }
        }
        // Such a judge takes an uploaded output, however it was made.
        if self.input.kind == "regex" && self.output.name().is_some() {
            named += "allow_stdout = true\n";
        }
        if !named.is_empty() {
            text += &format!("\n[io]\n{named}");
        }
        if self.interactive {
            text += &format!(
                "\n{INTERACTIVE_COMMENT} Write an interactor, and name it here:\n\
                 # [interactor]\n# program = \"interactor.cpp\"\n"
            );
        }
        text
    }

    /// What a descriptor cannot say.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        if self.interactive {
            let text = "it is interactive, and the extension sends no interactor";
            notes.push(Note::new(text).with(Suggestion::NameInteractor));
        }
        if self.input.kind == "regex" && self.input.name().is_none() {
            notes.push(Note::new(
                "no file name fits the problem's pattern for its input file, so the input comes \
                 on standard input",
            ));
        }
        notes
    }
}
