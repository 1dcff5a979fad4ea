//! What a launcher needs from the operating system, and the parts that all back ends share.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};

use std::time::Duration;

use rustix::event::{PollFd, Timespec};
use rustix::process::{Pid, Resource, Rlimit, getrlimit};

use crate::platform::process::{Command, HardLimits, Protection, Server, ServerKind, Termination};
use crate::platform::usage::Sample;

pub(super) const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);

/// Runs one program at a time.
pub(super) trait Backend {
    fn protections(&self) -> Vec<Protection>;

    /// Starts a server, and waits until it is ready. There must be no other.
    fn host(&mut self, _server: Server) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// The kind of the server, if there is one, and the CPU time that it took to get ready.
    fn server(&self) -> Option<(ServerKind, Duration)> {
        None
    }

    /// Ends the server if it breaks these limits between two runs.
    fn audit(&mut self, _limits: &HardLimits) {}

    /// Ends the server, if there is one.
    fn dismiss(&mut self) {}

    /// Starts the program in a process group of its own, on these three standard streams. If the
    /// server cannot do that, the server is ended and the program starts in the ordinary way.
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

impl Reaped {
    /// Adds what another process of the same program has used.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub fn add(&mut self, other: Self) {
        self.cpu += other.cpu;
        self.memory = self.memory.max(other.memory);
    }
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

/// The seconds of CPU time and the size of a file at which the kernel stops a program.
pub(super) fn backstops(limits: &HardLimits) -> [u64; 2] {
    [limits.cpu.as_secs() + 2, limits.disk + 1]
}

/// The kernel's own limits. They back up the launcher's sampling, which is more exact.
pub(super) fn resource_limits(limits: &HardLimits) -> Vec<(Resource, Rlimit)> {
    let [cpu_seconds, file_bytes] = backstops(limits);
    vec![
        fixed_limit(Resource::Cpu, cpu_seconds),
        // Contest programs often raise this one themselves, and fail if they cannot.
        (
            Resource::Stack,
            Rlimit {
                maximum: getrlimit(Resource::Stack).maximum,
                ..fixed_limit(Resource::Stack, limits.stack).1
            },
        ),
        fixed_limit(Resource::Fsize, file_bytes),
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
