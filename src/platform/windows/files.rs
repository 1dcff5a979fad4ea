//! Files and folders on Windows, where there are no modes and an open file is in the way.

use std::ffi::OsString;
use std::fmt::Debug;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::time::{Duration, Instant, SystemTime};

use tempfile::NamedTempFile;
use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_ATTRIBUTES, GetDiskFreeSpaceExW, GetShortPathNameW,
};

pub(super) fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}

/// Whether the system would let someone start the file.
pub(crate) fn is_marked_executable(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe"))
}

pub(crate) fn mark_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Whether a plain file can have this name, which holds no separator. `con.txt` is the console,
/// and `a:b` a hidden stream of `a`.
pub(crate) fn is_usable_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_port = |port| {
        stem.strip_prefix(port).is_some_and(|rest: &str| {
            rest.chars().count() == 1 && rest.starts_with(char::is_numeric)
        })
    };
    let is_device = ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
        || ["com", "lpt"].into_iter().any(is_port);
    !is_device
        && !name.contains(|c| c < ' ' || r#"<>:"|?*"#.contains(c))
        && !name.trim_matches(['.', ' ']).is_empty()
}

/// Makes `link` stand for `target`. A symbolic link would need a privilege.
pub(crate) fn link_file(target: &Path, link: &Path) -> io::Result<()> {
    fs::hard_link(target, link).or_else(|_| fs::copy(target, link).map(drop))
}

/// A virus scanner opens each new file, and for that moment it can be neither moved nor removed.
fn patiently(mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(3);
    let is_passing = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::DirectoryNotEmpty)
            || error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32)
    };
    let started = Instant::now();
    loop {
        match attempt() {
            Err(error) if is_passing(&error) && started.elapsed() < PATIENCE => {
                std::thread::sleep(Duration::from_millis(10));
            }
            result => return result,
        }
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| {
        if to.is_dir() { Err(io::ErrorKind::AlreadyExists.into()) } else { fs::rename(from, to) }
    })
}

pub(crate) fn empty_folder(folder: &Path) -> io::Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| {
        let path = entry?.path();
        if path.is_dir() { remove_folder(&path) } else { patiently(|| fs::remove_file(&path)) }
    })
}

pub(crate) fn remove_folder(folder: &Path) -> io::Result<()> {
    patiently(|| fs::remove_dir_all(folder))
}

/// Nothing but its name decides how a file can be used.
pub(crate) fn owner_access(_file: &Metadata) -> u32 {
    0
}

/// Changes when the file is written or replaced.
pub(crate) fn file_version(file: &Metadata) -> impl Debug + use<> {
    (file.file_size(), file.last_write_time(), file.creation_time())
}

/// Sets the modification time of a file or a folder to now.
pub(crate) fn touch(path: &Path) -> io::Result<()> {
    let mut options = File::options();
    options.access_mode(FILE_WRITE_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    options.open(path)?.set_modified(SystemTime::now())
}

pub(crate) fn bytes_on_disk(file: &Metadata) -> u64 {
    const CLUSTER_BYTES: u64 = 4096;
    file.len().next_multiple_of(CLUSTER_BYTES)
}

/// The room left on the disk that holds the folder `path`.
pub(crate) fn free_bytes(path: &Path) -> Option<u64> {
    let mut free = 0;
    // SAFETY: the name ends in NUL, and the other pointers are null or to a live local.
    let is_known =
        unsafe { GetDiskFreeSpaceExW(wide(path).as_ptr(), &mut free, null_mut(), null_mut()) };
    (is_known != 0).then_some(free)
}

/// It is as private as its parent, which the user's own folders are.
pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Makes a folder of a new name in `parent`.
pub(crate) fn new_private_folder(parent: &Path, prefix: &str) -> io::Result<PathBuf> {
    Ok(passable_path(&tempfile::Builder::new().prefix(prefix).tempdir_in(parent)?.keep()))
}

/// A name for the folder `path` that any program can be given, if the disk keeps short names.
pub(crate) fn passable_path(path: &Path) -> PathBuf {
    if path.as_os_str().is_ascii() || path.is_relative() {
        return path.to_owned();
    }
    let mut short = [0; 260];
    // SAFETY: the name ends in NUL, and the buffer has the length that is given.
    let length =
        unsafe { GetShortPathNameW(wide(path).as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    let short = short.get(..length as usize).filter(|short| !short.is_empty());
    short.map_or(path.to_owned(), |short| OsString::from_wide(short).into())
}

/// A temporary file that can take the place of any other.
pub(crate) fn new_draft(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(prefix).tempfile_in(folder)
}
