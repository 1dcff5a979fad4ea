//! Starting a launcher's process, with its socket for standard input, and waiting for its end.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Stdio};

use rustix::process::{Pid, WaitOptions, setpgid, waitpid};

use super::descriptors::while_none_is_made;
use super::{native, supervisor};

/// It is in a group of its own, so that it outlives a signal to the grader's group, and cleans up.
pub(super) struct Helper(Pid);

impl Helper {
    pub fn spawn(executable: &Path, socket: UnixStream) -> io::Result<Self> {
        let mut command = process::Command::new(executable);
        command
            .arg(supervisor::ARGUMENT)
            .env_clear()
            .process_group(0)
            .stdin(OwnedFd::from(socket))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let child = while_none_is_made(|| command.spawn())?;
        Ok(Self(Pid::from_child(&child)))
    }

    /// Spares loading the executable again, which takes longer than a tiny case. `ours` is the
    /// grader's end of `theirs`. `None` if this process has other threads.
    pub fn fork(ours: &UnixStream, theirs: &UnixStream) -> io::Result<Option<Self>> {
        if !native::is_single_threaded() {
            return Ok(None);
        }
        // SAFETY: no other thread exists, so the child finds no lock held and nothing half done.
        let pid = unsafe { libc::fork() };
        if pid < 0 {
            return Err(io::Error::last_os_error());
        }
        let Some(pid) = Pid::from_raw(pid) else {
            let serve = || become_helper(ours, theirs).and_then(|()| supervisor::serve());
            let has_served = matches!(std::panic::catch_unwind(serve), Ok(Ok(())));
            // SAFETY: it never returns, so the child drops nothing that is the grader's.
            unsafe { libc::_exit((!has_served).into()) }
        };
        // The child does so too, as either may come first.
        let _ = setpgid(Some(pid), Some(pid));
        Ok(Some(Self(pid)))
    }

    pub fn wait(&self) {
        let _ = rustix::io::retry_on_intr(|| waitpid(Some(self.0), WaitOptions::empty()));
    }
}

/// Puts a forked child in the state that a spawned one starts in.
fn become_helper(graders_end: &UnixStream, socket: &UnixStream) -> io::Result<()> {
    setpgid(None, None)?;
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: restoring a default action installs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    let nowhere = File::options().write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(socket)?;
    rustix::stdio::dup2_stdout(&nowhere)?;
    rustix::stdio::dup2_stderr(&nowhere)?;
    // SAFETY: its owner is never used or dropped in the child. Left open, it would hide the
    // grader's death.
    unsafe { libc::close(graders_end.as_raw_fd()) };
    Ok(())
}
