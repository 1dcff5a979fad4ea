//! Adding a case to a descriptor's groups, with the rest of its text left as it is.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::base::error::{Context, Result};
use crate::base::{files, text};

#[derive(Deserialize)]
struct Descriptor {
    #[serde(default)]
    group: Vec<GroupTable>,
}

#[derive(Deserialize)]
struct GroupTable {
    name: String,
    cases: Vec<Spanned<String>>,
}

pub(crate) fn add_to_groups(path: &Path, case: &str, groups: &[&str]) -> Result<()> {
    if groups.is_empty() {
        return Ok(());
    }
    let (saved, mut source) = (files::read(path)?, String::new());
    text::decoded(&saved[..]).read_to_string(&mut source).at(path)?;
    let descriptor: Descriptor = files::parse_toml(path, &source)?;
    // From the end, so that the places of the others still hold.
    for GroupTable { name, cases } in descriptor.group.iter().rev() {
        if groups.contains(&name.as_str())
            && let Some(last) = cases.last()
        {
            source.insert_str(last.span().end, &format!(", {}", toml::Value::from(case)));
        }
    }
    let mark = "\u{feff}";
    if saved.starts_with(mark.as_bytes()) {
        source.insert_str(0, mark);
    }
    files::rewrite(path, source)
}
