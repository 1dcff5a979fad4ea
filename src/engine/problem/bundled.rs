//! The problems that are embedded in the binary. They are unpacked into the cache, and from there
//! load like anyone's.

use std::path::PathBuf;

use include_dir::{Dir, DirEntry, include_dir};

use crate::base::error::Result;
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
    let mut contents = Vec::new();
    let mut pending = vec![folder];
    while let Some(folder) = pending.pop() {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(inner) => pending.push(inner),
                DirEntry::File(file) => contents.push(file),
            }
        }
    }
    let key = contents
        .iter()
        .fold(Key::new("bundled"), |key, file| key.with_value(&file.path()).with(file.contents()));
    let entry = store.get_or_put(key, |entry| {
        contents.iter().try_for_each(|file| files::write(&entry.join(file.path()), file.contents()))
    })?;
    Ok(Some(entry.join(folder.path())))
}
