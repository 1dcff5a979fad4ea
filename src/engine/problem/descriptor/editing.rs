//! Adding to a descriptor, with the rest of its text left as it is.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::{Spanned, Value};

use crate::base::error::{Context, Result};
use crate::base::{files, text};

#[derive(Deserialize)]
struct Descriptor {
    #[serde(default)]
    group: Vec<GroupTable>,
    #[serde(default)]
    case: Vec<Spanned<BTreeMap<String, Spanned<IgnoredAny>>>>,
}

#[derive(Deserialize)]
struct GroupTable {
    name: String,
    cases: Vec<Spanned<String>>,
}

/// `additions` gives texts, each after its place in the source.
fn edit(path: &Path, additions: impl Fn(&Descriptor, &str) -> Vec<(usize, String)>) -> Result<()> {
    let (saved, mut source) = (files::read(path)?, String::new());
    text::decoded(&saved[..]).read_to_string(&mut source).at(path)?;
    let mut additions = additions(&files::parse_toml(path, &source)?, &source);
    let line_end = if source.contains("\r\n") { "\r\n" } else { "\n" };
    // From the end, so that the places of the others still hold.
    additions.sort();
    for (place, addition) in additions.iter().rev() {
        source.insert_str(*place, &addition.replace('\n', line_end));
    }
    let mark = "\u{feff}";
    if saved.starts_with(mark.as_bytes()) {
        source.insert_str(0, mark);
    }
    files::rewrite(path, source)
}

pub(crate) fn add_to_groups(path: &Path, case: &str, groups: &[&str]) -> Result<()> {
    if groups.is_empty() {
        return Ok(());
    }
    edit(path, |descriptor, _| {
        let chosen = descriptor.group.iter().filter(|it| groups.contains(&it.name.as_str()));
        let lasts = chosen.filter_map(|group| group.cases.last());
        lasts.map(|last| (last.span().end, format!(", {}", Value::from(case)))).collect()
    })
}

/// Each answer is the index of a `[[case]]` table, with a key and a text to add to that table.
pub(crate) fn add_answers(path: &Path, answers: &[(usize, &str, String)]) -> Result<()> {
    edit(path, |descriptor, source| {
        let addition = |(index, key, answer): &(usize, &str, String)| {
            let table = descriptor.case.get(*index)?;
            let ends =
                ["call", "input", "args", "name"].iter().filter_map(|it| table.get_ref().get(*it));
            let is_inline = source[table.span()].starts_with('{');
            let end = match ends.map(|value| value.span().end).max() {
                None if is_inline => table.get_ref().values().next()?.span().end,
                end => end.unwrap_or(table.span().end),
            };
            let pair = format!("{key} = {}", Value::from(answer.as_str()));
            if is_inline {
                return Some((end, format!(", {pair}")));
            }
            let line = source[..end].rsplit('\n').next().unwrap_or_default();
            let margin = &line[..line.len() - line.trim_start().len()];
            let line_end = source[end..].find(['\r', '\n']).map_or(source.len(), |it| end + it);
            Some((line_end, format!("\n{margin}{pair}")))
        };
        answers.iter().filter_map(addition).collect()
    })
}
