//! What a launcher needs from the operating system, and the parts that all back ends share.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};

use std::time::Duration;

use rustix::event::{PollFd, Timespec};
use rustix::process::{Pid, Resource, Rlimit, getrlimit};

use crate::platform::process::{Command, HardLimits, Protection, Termination};
use crate::platform::usage::Sample;

/// Runs one program at a time.
pub(super) trait Backend {
    fn protections(&self) -> Vec<Protection>;

    /// Starts the program in a process group of its own, on these three standard streams.
    fn start(&mut self, command: &Command, streams: &[OwnedFd; 3]) -> io::Result<()>;

    /// The running program's process group.
    fn group(&self) -> Option<Pid>;

    /// Becomes readable when the program may have ended.
    fn exit_signal(&self) -> BorrowedFd<'_>;

    /// Asked after the exit signal.
    fn has_ended(&mut self) -> bool;

    /// What the program and its descendants use now. Its disk is what files take that are deleted
    /// but still open, and is counted only on request.
    fn sample(&mut self, count_files: bool) -> Sample;

    /// Whether the sandbox kept the last program from creating or changing a file.
    fn take_refusal(&mut self) -> bool {
        false
    }

    /// Kills whatever still runs, and adds up what was used.
    fn finish(&mut self) -> io::Result<Reaped>;
}

#[derive(Clone, Copy)]
pub(super) struct Reaped {
    pub termination: Termination,
    pub cpu: Duration,
    pub memory: u64,
}

/// Reaps one child; `None` if `WNOHANG` is among the flags and none has ended.
pub(super) fn reap(pid: libc::pid_t, flags: libc::c_int) -> io::Result<Option<Reaped>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which all zeroes is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals of the right type.
    match unsafe { libc::wait4(pid, &mut status, flags, &mut usage) } {
        -1 => return Err(io::Error::last_os_error()),
        0 => return Ok(None),
        _ => {}
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let termination = if libc::WIFEXITED(status) {
        Termination::Exited(libc::WEXITSTATUS(status))
    } else {
        Termination::Crashed(libc::WTERMSIG(status))
    };
    Ok(Some(Reaped {
        termination,
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: usage.ru_maxrss as u64 * unit,
    }))
}

/// A limit that cannot be raised again, and is no higher than the one already in force.
pub(super) fn fixed_limit(resource: Resource, value: u64) -> (Resource, Rlimit) {
    let value = Some(value.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    (resource, Rlimit { current: value, maximum: value })
}

/// The kernel's own limits. They back up the launcher's sampling, which is more exact.
pub(super) fn resource_limits(limits: &HardLimits) -> Vec<(Resource, Rlimit)> {
    vec![
        fixed_limit(Resource::Cpu, limits.cpu.as_secs() + 2),
        // Contest programs often raise this one themselves, and fail if they cannot.
        (
            Resource::Stack,
            Rlimit {
                maximum: getrlimit(Resource::Stack).maximum,
                ..fixed_limit(Resource::Stack, limits.stack).1
            },
        ),
        fixed_limit(Resource::Fsize, limits.disk + 1),
    ]
}

/// Waits until a file is ready or `timeout` has passed.
pub(super) fn poll(files: &mut [PollFd], timeout: Duration) -> io::Result<()> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| rustix::event::poll(files, Some(&timeout)))?;
    Ok(())
}

pub(super) fn is_ready(file: &PollFd) -> bool {
    !file.revents().is_empty()
}
