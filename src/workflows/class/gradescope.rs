//! Gradescope's export, whose folders have numbers, and whose metadata says whose they are.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::platforms::{Label, Platform};
use super::student::Student;
use crate::base::error::{Context, Result};
use crate::base::text;
use crate::base::yaml::Node;

pub(super) const METADATA: &str = "submission_metadata.yml";

/// By each submission's folder. `None` if `folder` is no such export.
pub(super) fn submitted(folder: &Path) -> Result<Option<BTreeMap<String, Label>>> {
    let path = folder.join(METADATA);
    if !path.is_file() {
        return Ok(None);
    }
    let top = Node::parse(&path, &without_results(&path)?)?;
    let student = |node: &Node| {
        let field = |key| {
            Result::<_>::Ok(node.text_of(key)?.filter(|text| !text.is_empty()).map(text::escape))
        };
        let name = field(":name")?
            .or(field(":email")?)
            .ok_or_else(|| node.mistake("a submitter has no name"))?;
        Ok(Student { name, id: field(":sid")?.or(field(":email")?) })
    };
    let mut submitters = BTreeMap::new();
    for (folder, submission) in top.entries() {
        if let Some(listed) = submission.get(":submitters")
            && !listed.items().is_empty()
        {
            let students = listed.items().iter().map(student).collect::<Result<_>>()?;
            let time = submission.text_of(":created_at")?.and_then(|time| time.parse().ok());
            let platform = Some(Platform::Gradescope);
            submitters
                .insert(folder.clone(), Label { platform, students, time, ..Label::default() });
        }
    }
    Ok(Some(submitters))
}

/// The file also holds all that each attempt printed, which can be hundreds of megabytes. Those
/// lines become blank, so that the others keep their numbers.
fn without_results(path: &Path) -> Result<String> {
    let (mut kept, mut is_wanted) = (String::new(), true);
    for line in BufReader::new(text::decoded(File::open(path).at(path)?)).split(b'\n') {
        let line = line.at(path)?;
        let depth = line.iter().take_while(|byte| **byte == b' ').count();
        match (depth, &line[depth..]) {
            (0, [first, ..]) if !first.is_ascii_whitespace() => is_wanted = *first != b'\'',
            (2, rest @ [b':' | b'"', ..]) => {
                let key = rest[1..].strip_prefix(b":").unwrap_or(&rest[1..]);
                is_wanted = key.starts_with(b"submitters") || key.starts_with(b"created_at");
            }
            _ => {}
        }
        if is_wanted {
            kept += &String::from_utf8_lossy(&line);
        }
        kept.push('\n');
    }
    Ok(kept)
}
