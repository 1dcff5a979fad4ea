//! Putting a finished package on disk in one step, as a folder or a zip.

use std::io::{self, Seek};
use std::path::Path;

use zip::CompressionMethod;

use super::package::{File, Package};
use crate::base::error::{Context, Error, Result};
use crate::base::{archive, files};
use crate::platform;

fn occupied(path: &Path) -> Error {
    Error::new(format!(
        "{} already exists, and was not changed; choose another name",
        path.display()
    ))
}

/// Fails unless there is nothing at `path`, or only an empty folder.
pub(crate) fn check_free(path: &Path) -> Result<()> {
    let is_empty = path.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    if path.symlink_metadata().is_ok() && !is_empty { Err(occupied(path)) } else { Ok(()) }
}

pub(super) fn write(package: &Package, path: &Path, scratch: &Path) -> Result<()> {
    check_free(path)?;
    files::remove_stale_drafts_beside(path);
    if path.is_dir() {
        std::fs::remove_dir(path).at(path)?;
    }
    if ["zip", "kpp"].contains(&files::extension(path).as_str()) {
        let mut archive = zipped(package, scratch).at(path)?;
        return files::write_with(path, |file| io::copy(&mut archive, file).map(drop));
    }
    let fill = |folder: &Path| {
        package.files.iter().try_for_each(|(name, File { data, is_executable })| {
            let path = folder.join(name);
            files::write_with(&path, |file| data.write_to(file))?;
            if *is_executable { platform::mark_executable(&path).at(&path) } else { Ok(()) }
        })
    };
    if files::create_folder_with(path, fill)? { Ok(()) } else { Err(occupied(path)) }
}

/// DOMjudge wants the files at the zip's root, and an entry for a submission that is a folder.
fn zipped(package: &Package, scratch: &Path) -> io::Result<std::fs::File> {
    let files = package.files.iter().map(|(name, it)| (name.as_str(), &it.data, it.is_executable));
    let mut file =
        archive::pack(files, CompressionMethod::Deflated, tempfile::tempfile_in(scratch)?)?;
    file.rewind().map(|()| file)
}
