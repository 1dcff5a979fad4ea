//! What a program is like on Unix.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::files::mark_executable;

/// The file name of the executable that a compiler makes.
pub(crate) const PROGRAM_NAME: &str = "program.bin";
/// Whether the system itself starts a file that begins with `#!`.
pub(crate) const STARTS_SCRIPTS: bool = true;
/// Whether `system("pause")` prints a prompt.
pub(crate) const HAS_PAUSE_COMMAND: bool = false;
/// Whether a program that writes `\n` gives CRLF.
pub(crate) const WRITES_CRLF: bool = false;
/// Whether the system holds a new executable back while it scans it for malware.
pub(crate) const SCANS_NEW_PROGRAMS: bool = cfg!(target_os = "macos");
/// The step in which CPU time is counted.
pub(crate) const CPU_CLOCK_TICK: Duration = Duration::from_millis(1);

/// Whether any program can open `path` when it is given as an argument.
pub(crate) fn can_pass_path(_path: &Path) -> bool {
    true
}

/// Makes a copy of what a build left ready to start.
pub(crate) fn prepare_program(path: &Path) -> io::Result<()> {
    mark_executable(path)
}
