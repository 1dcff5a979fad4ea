//! What other systems have or need, and Windows does not.

use std::io;
use std::process::{Child, Command};

use crate::platform::process::InheritedLimit;

pub(crate) const HAS_SANDBOX: bool = false;
pub(crate) const READ_MARKER_LIBRARY: Option<&[u8]> = None;

/// A launcher is no process here.
pub(crate) fn serve_as_launcher(_first_argument: &str) -> Option<io::Result<()>> {
    None
}

pub(crate) fn inherited_limits() -> Vec<InheritedLimit> {
    Vec::new()
}

pub(crate) fn survive_file_size_limit() -> io::Result<()> {
    Ok(())
}

/// No documented call pauses a job, so work in the background would disturb timed cases.
pub(crate) fn spawn_detached(_command: &mut Command) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Only detached work asks for this.
pub(crate) fn lower_priority() {}
