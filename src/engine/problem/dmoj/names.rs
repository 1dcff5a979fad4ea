//! Finding a DMOJ problem's cases by the names in its zip, where `init.yml` lists none.

use std::collections::BTreeMap;
use std::path::Path;

use regex_lite::RegexBuilder;

use super::package::Package;
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::yaml::{Node, Value};

/// A case's number at the end of a name, perhaps after its batch's.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// Words come before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Word(String),
    Number(u64),
}

impl Place {
    fn of(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::Word(text.to_owned()), Self::Number)
    }
}

#[derive(Default)]
struct Item {
    is_batch: bool,
    /// Each with its keys `in` and `out`.
    cases: BTreeMap<Place, Vec<(String, Node)>>,
}

/// The list that `test_cases` would be. `rules` are the keys that it has instead.
pub(super) fn listed(package: &Package, rules: &Node) -> Result<Vec<Node>> {
    let config = &package.config;
    let Some(archive) = &package.archive else {
        return Err(config.mistake("expected a list of `test_cases`, or an `archive`"));
    };
    let mut items = BTreeMap::new();
    for (key, format) in [("in", "input_format"), ("out", "output_format")] {
        collect(key, rules.get(format), archive, config, &mut items)?;
    }
    let points = rules.get("case_points").map(Node::items);
    if points.is_some_and(|points| points.len() < items.len()) {
        return Err(rules.mistake(format_args!("`case_points` needs {} numbers", items.len())));
    }
    let mut listed = Vec::new();
    for (index, Item { is_batch, mut cases }) in items.into_values().enumerate() {
        let mut keys = if is_batch {
            let cases = cases.into_values().map(|keys| config.derived(Value::Map(keys)));
            vec![("batched".to_owned(), config.derived(Value::List(cases.collect())))]
        } else {
            cases.pop_first().map(|(_, keys)| keys).unwrap_or_default()
        };
        keys.extend(points.map(|points| ("points".to_owned(), points[index].clone())));
        listed.push(config.derived(Value::Map(keys)));
    }
    Ok(listed)
}

/// Adds the files that `format` matches, each as its case's `key`.
fn collect(
    key: &str,
    format: Option<&Node>,
    archive: &Path,
    config: &Node,
    items: &mut BTreeMap<Place, Item>,
) -> Result<()> {
    let pattern = format!("^(?:{})", format.map_or(Ok(NUMBERS), Node::text)?);
    let pattern = RegexBuilder::new(&pattern).case_insensitive(true).build();
    let pattern = pattern.map_err(|why| format.unwrap_or(config).mistake(why))?;
    for path in files::walk(archive)? {
        let name = files::slashed(&path);
        let lower = name.to_lowercase();
        let is_of_kind =
            format.is_some() || lower.starts_with(key) || lower.contains(&format!(".{key}"));
        let Some(parts) = pattern.captures(&name).filter(|_| is_of_kind) else { continue };
        let [batch, case] =
            ["batch", "case"].map(|group| parts.name(group).map(|part| Place::of(part.as_str())));
        let Some(case) = case else { bail!("{name}: the pattern for `{key}` gives it no `case`") };
        let item = items.entry(batch.clone().unwrap_or(case.clone())).or_default();
        item.is_batch |= batch.is_some();
        let keys = item.cases.entry(case).or_default();
        if let Some((_, other)) = keys.iter().find(|(it, _)| it == key) {
            bail!("{name} and {} are the same case's `{key}`", other.text()?);
        }
        keys.push((key.to_owned(), config.derived(Value::Text(name.clone()))));
    }
    Ok(())
}
