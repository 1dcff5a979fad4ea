//! The daily loop: making problems, receiving them from a browser, and noticing saved files.

pub(crate) mod receive;
pub(crate) mod scaffold;
pub(crate) mod watch;

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use crate::error::{Context, Result};
use crate::files;

/// Makes `folder` with these files in one step. Returns false, and touches nothing, if it exists.
fn create_folder(folder: &Path, contents: &[(String, String)]) -> Result<bool> {
    let parent = files::parent(folder);
    fs::create_dir_all(parent).at(parent)?;
    let draft = tempfile::Builder::new().prefix(files::DRAFT_PREFIX).tempdir_in(parent).at(parent)?;
    for (name, content) in contents {
        files::write(&draft.path().join(name), content)?;
    }
    // Making the folder claims its name; the rename then replaces only that empty folder.
    match fs::create_dir(folder) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        claimed => claimed.and_then(|()| fs::rename(draft.path(), folder)).at(folder).map(|()| true),
    }
}
