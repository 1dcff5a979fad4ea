//! Measuring and emptying a folder that a hostile program has used.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

const MAX_ENTRIES: usize = 10_000;

/// The bytes below `folder`, each entry counting as at least one. What cannot be measured, being
/// unreadable, too deep or too many, counts as endless.
pub(super) fn size(folder: &Path) -> u64 {
    let mut entries = 0;
    let mut total = 0u64;
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        let mut measure = || {
            for entry in fs::read_dir(&folder)? {
                let entry = entry?;
                entries += 1;
                if entries > MAX_ENTRIES {
                    return Err(io::Error::other("too many files"));
                }
                let kind = entry.file_type();
                if kind.as_ref().is_ok_and(|kind| kind.is_dir()) {
                    pending.push(entry.path());
                }
                // Only a regular file can be large, and asking takes a system call.
                let size = match kind {
                    Ok(kind) if !kind.is_file() => Ok(0),
                    _ => entry.metadata().map(|file| file.size()),
                };
                match size {
                    Ok(size) => total = total.saturating_add(size.max(1)),
                    Err(error) if is_gone(&error) => {}
                    Err(error) => return Err(error),
                }
            }
            Ok(())
        };
        if measure().is_err_and(|error| !is_gone(&error)) {
            return u64::MAX;
        }
    }
    total
}

fn is_gone(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Removes everything in `folder`. Subfolders are first moved up to the top, so that no nesting
/// is too deep and no mode too strict. That is spared for those that hold only files.
pub(crate) fn empty(folder: &Path) -> io::Result<()> {
    let mut pending = Vec::new();
    let mut moved = 0u64;
    let mut current = folder.to_owned();
    loop {
        for entry in fs::read_dir(&current)?.collect::<io::Result<Vec<_>>>()? {
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            if remove_flat(&path).is_ok() {
                continue;
            }
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            if current != folder {
                let free_name = loop {
                    moved += 1;
                    let name = folder.join(moved.to_string());
                    if name.symlink_metadata().is_err() {
                        break name;
                    }
                };
                fs::rename(&path, &free_name)?;
                path = free_name;
            }
            pending.push(path);
        }
        if current != folder {
            fs::remove_dir(&current)?;
        }
        match pending.pop() {
            Some(next) => current = next,
            None => return Ok(()),
        }
    }
}

fn remove_flat(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| fs::remove_file(entry?.path()))?;
    fs::remove_dir(folder)
}

pub(crate) fn remove(folder: &Path) -> io::Result<()> {
    empty(folder)?;
    fs::remove_dir(folder)
}
