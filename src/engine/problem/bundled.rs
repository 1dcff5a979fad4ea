//! The problems that are embedded in the binary. They are unpacked into the cache, and from there
//! load like anyone's.

use std::fs;
use std::path::PathBuf;

use include_dir::{Dir, include_dir};

use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::store::{Key, Store};

static PROBLEMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/problems");

pub(super) fn ids() -> impl Iterator<Item = String> {
    PROBLEMS.dirs().map(|folder| files::name(folder.path()))
}

pub(super) fn unpack(id: &str, store: &Store) -> Result<Option<PathBuf>> {
    let Some(folder) =
        PROBLEMS.dirs().find(|folder| folder.path().as_os_str().eq_ignore_ascii_case(id))
    else {
        return Ok(None);
    };
    // Every key covers the build, and so these files.
    let entry = store.get_or_put(Key::new("bundled").with_value(&folder.path()), |entry| {
        fs::create_dir_all(entry.join(folder.path())).and_then(|()| folder.extract(entry)).at(entry)
    })?;
    Ok(Some(entry.join(folder.path())))
}
