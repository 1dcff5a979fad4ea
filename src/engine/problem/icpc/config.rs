//! `problem.yaml`, as it is written.

use std::path::Path;
use std::time::Duration;

use super::domjudge::Ini;
use super::words::Words;
use crate::base::error::Result;
use crate::base::model::Time;
use crate::base::yaml::Node;

pub(super) struct Config {
    pub version: String,
    pub kind: Words,
    /// In English where there is a choice.
    pub name: String,
    pub source: String,
    pub validation: Words,
    pub validator_flags: Words,
    pub is_minimised: bool,
    pub time_limit: Option<Time>,
    pub passes: Option<u32>,
    /// The map that holds those two, and all other limits.
    pub limits: Node,
    pub languages: Words,
    /// Each placeholder, with what replaces it.
    pub constants: Vec<(String, String)>,
    /// One for each key that no version defines.
    pub warnings: Vec<String>,
}

#[rustfmt::skip]
const KEYS: [&str; 22] = [
    "problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source",
    "source_url", "license", "rights_owner", "embargo_until", "keywords", "limits", "validation",
    "validator_flags", "grading", "scoring", "languages", "allow_file_writing", "constants",
    "libraries",
];

#[rustfmt::skip]
const LIMIT_KEYS: [&str; 14] = [
    "time_limit", "time_multiplier", "time_safety_margin", "time_multipliers", "time_resolution",
    "memory", "output", "code", "compilation_time", "compilation_memory", "validation_time",
    "validation_memory", "validation_output", "validation_passes",
];

impl Config {
    /// What DOMjudge makes of a package that has only its ini.
    pub fn complete_from(&mut self, ini: &Ini, root: &Path) {
        const DEFAULT_TIME: Time = Time(Duration::from_secs(10));
        self.name = ini.get("name").unwrap_or_default().to_owned();
        self.time_limit.get_or_insert(DEFAULT_TIME);
        let has_validator =
            ["output_validators", "output_validator"].iter().any(|name| root.join(name).is_dir());
        if has_validator || ini.get("special_compare").is_some() {
            self.validation.0.push("custom".to_owned());
        }
        if ini.get("special_run").is_some() {
            self.validation.0.push("interactive".to_owned());
        }
    }

    pub fn of(top: &Node) -> Result<Self> {
        let words = |key| Words::under(top, &[key]).map(Option::unwrap_or_default);
        let text =
            |node: Option<&Node>| node.and_then(Node::as_text).unwrap_or_default().to_owned();
        let name = top.get("name").map(|name| {
            let in_any_language = name.entries().first().map(|(_, name)| name);
            name.get("en").or(in_any_language).unwrap_or(name)
        });
        let limits = top.get("limits").cloned().unwrap_or_default();
        let objective =
            top.any(&["grading", "scoring"]).and_then(|grading| grading.get("objective"));
        Ok(Self {
            version: text(top.get("problem_format_version")),
            kind: words("type")?,
            name: text(name),
            source: text(top.get("source").map(|source| source.get("name").unwrap_or(source))),
            validation: words("validation")?,
            validator_flags: words("validator_flags")?,
            is_minimised: text(objective) == "min",
            time_limit: limits.parsed("time_limit")?,
            passes: limits.parsed("validation_passes")?,
            languages: words("languages")?,
            constants: top.get("constants").map(constants).unwrap_or_default(),
            warnings: [
                top.unknown_keys("problem.yaml", &KEYS),
                limits.unknown_keys("problem.yaml", &LIMIT_KEYS),
            ]
            .concat(),
            limits,
        })
    }
}

fn constants(declared: &Node) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for (name, node) in declared.entries() {
        let plain = node.get("value").unwrap_or(node);
        let variants = node.entries().iter().map(|(variant, value)| (format!(".{variant}"), value));
        for (variant, value) in
            [(String::new(), plain), (".value".into(), plain)].into_iter().chain(variants)
        {
            let value = value.as_text().unwrap_or_default().to_owned();
            pairs.push((format!("{{{{{name}{variant}}}}}"), value));
        }
    }
    pairs
}
