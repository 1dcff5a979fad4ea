//! Small problems that pass `verify` as they are, to start from.

mod from_statement;

pub(crate) use from_statement::create_from;

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::base::error::{Result, bail};
use crate::base::files;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/workflows/scaffold/templates");

/// Copies one folder of `templates`, and returns the names of the files that it made.
pub(crate) fn create(folder: &Path, template: &str) -> Result<Vec<String>> {
    let title = toml::Value::from(files::name(folder)).to_string();
    let mut contents = Vec::new();
    let mut pending: Vec<_> = TEMPLATES.get_dir(template).into_iter().collect();
    while let Some(inner) = pending.pop() {
        pending.extend(inner.dirs());
        for file in inner.files() {
            let name =
                file.path().strip_prefix(template).unwrap_or(file.path()).display().to_string();
            contents.push((
                name,
                String::from_utf8_lossy(file.contents()).replace("\"Untitled\"", &title),
            ));
        }
    }
    write(folder, contents)
}

fn write(folder: &Path, contents: Vec<(String, String)>) -> Result<Vec<String>> {
    if !files::create_folder(folder, &contents)? {
        bail!("{} already exists, and was not changed; choose another name", folder.display());
    }
    Ok(contents.into_iter().map(|(name, _)| name).collect())
}
