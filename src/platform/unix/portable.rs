//! What stands in for `linux` on any other Unix.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::BorrowedFd;
use std::path::Path;

use super::backend::Backend;
use super::protocol::Setup;

pub(crate) const HAS_SANDBOX: bool = false;
pub(crate) const READ_MARKER_LIBRARY: Option<&[u8]> = None;

pub(super) fn open(setup: &Setup) -> io::Result<Box<dyn Backend>> {
    super::posix::open(setup, "the sandbox works only on Linux")
}

pub(super) fn anonymous_file(bytes: &[u8], scratch: &Path) -> io::Result<File> {
    let mut file = tempfile::tempfile_in(scratch)?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

/// POSIX has no call for this; the default size only costs speed.
pub(super) fn enlarge_pipe(_pipe: BorrowedFd) {}

/// Without a sandbox, a program could open the same files itself.
pub(super) fn withhold_inherited_files() {}

/// POSIX has no way to tell.
pub(super) fn is_single_threaded() -> bool {
    false
}
