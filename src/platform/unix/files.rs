//! What the standard library cannot say about a file on every system: modes and versions.

use std::fmt::Debug;
use std::fs::{self, DirBuilder, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::NamedTempFile;

const PRIVATE_MODE: u32 = 0o700;

/// Whether the system would let someone start the file.
pub(crate) fn is_marked_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.mode() & 0o111 != 0)
}

/// Whether a plain file can have this name, which holds no separator.
pub(crate) fn is_usable_name(_name: &str) -> bool {
    true
}

/// Whether the file exists, and belongs to whoever runs the grader.
pub(crate) fn is_users_own(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|file| file.uid() == rustix::process::geteuid().as_raw())
}

pub(crate) fn mark_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Makes `link` stand for `target`, without giving any more access to it.
pub(crate) fn link_file(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}

/// What the owner may do with a file, as far as using it goes.
pub(crate) fn owner_access(file: &Metadata) -> u32 {
    file.mode() & 0o500
}

/// Changes whenever the file's content does, even if its time is set back.
pub(crate) fn file_version(file: &Metadata) -> impl Debug + use<> {
    (file.size(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec())
}

/// Sets the modification time of a file or a folder to now.
pub(crate) fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

pub(crate) fn bytes_on_disk(file: &Metadata) -> u64 {
    file.blocks() * 512
}

/// The room left on the disk that holds `path`, where it has a size.
pub(crate) fn free_bytes(path: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(path).ok()?;
    (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Makes `path` and its parents, open to this user alone.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(PRIVATE_MODE).recursive(true).create(path)
}

/// Makes a folder of a new name in `parent`, open to this user alone.
pub(crate) fn new_private_folder(parent: &Path, prefix: &str) -> io::Result<PathBuf> {
    let private = Permissions::from_mode(PRIVATE_MODE);
    Ok(tempfile::Builder::new().prefix(prefix).permissions(private).tempdir_in(parent)?.keep())
}

/// A name for the folder `path` that any program can be given.
pub(crate) fn passable_path(path: &Path) -> PathBuf {
    path.to_owned()
}

/// A temporary file with the permissions of any new file, so that it can take one's place.
pub(crate) fn new_draft(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    let usual = Permissions::from_mode(0o666);
    tempfile::Builder::new().prefix(prefix).permissions(usual).tempfile_in(folder)
}
