//! Adding cases to a descriptor's groups, with the rest of its text left as it is.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::error::{Context, Result};
use crate::{files, text};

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

/// Each of `members` is a case's name and that of a group.
pub(crate) fn add_to_groups(path: &Path, members: &[(&str, &str)]) -> Result<()> {
    if members.is_empty() {
        return Ok(());
    }
    let mut source = String::new();
    text::decoded(&files::read(path)?[..]).read_to_string(&mut source).at(path)?;
    let descriptor: Descriptor = files::parse_toml(path, &source)?;
    // From the end, so that the places of the others still hold.
    for GroupTable { name, cases } in descriptor.group.iter().rev() {
        let joining = members.iter().filter(|(_, group)| group == name);
        let added: String =
            joining.map(|(case, _)| format!(", {}", toml::Value::from(*case))).collect();
        if let Some(last) = cases.last() {
            source.insert_str(last.span().end, &added);
        }
    }
    files::write(path, source)
}
