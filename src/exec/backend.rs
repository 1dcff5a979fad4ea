//! What a launcher needs from the operating system, and the parts that all back ends share.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, Timespec};
use rustix::process::{Resource, Rlimit, getrlimit};

use super::protocol::{Bounds, Command, Ending, Protection};

/// What every sandboxed program may read. Not all of `/usr` or `/etc`: people keep work in
/// `/usr/src` and secrets in `/etc`.
#[rustfmt::skip]
pub(super) const SYSTEM_PATHS: &[&str] = &[
    "/bin", "/lib", "/lib64", "/nix/store", "/gnu/store", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share",
    "/usr/local/lib", "/usr/local/lib64", "/etc/ld.so.cache", "/dev/random", "/dev/urandom", "/dev/zero",
    "/sys/devices/system/cpu",
];

/// What compilers and interpreters may read besides. Each path costs time in every run, so a
/// compiled program goes without. A final `*` matches the rest of a name in `/etc`.
#[rustfmt::skip]
pub(super) const TOOL_PATHS: &[&str] = &[
    "/usr/include", "/usr/libexec", "/usr/local/bin", "/usr/local/include", "/usr/local/libexec", "/etc/localtime",
    "/etc/ssl/openssl.cnf", "/etc/crypto-policies", "/etc/java*", "/etc/perl", "/etc/pypy*", "/etc/python*",
    "/proc/cpuinfo", "/proc/meminfo",
];

/// Whether the sandbox leaves `path` open to any compiler or interpreter.
pub(crate) fn is_system_path(path: &Path) -> bool {
    SYSTEM_PATHS.iter().chain(TOOL_PATHS).any(|system| path.starts_with(system))
}

/// Runs one program at a time.
pub(super) trait Backend {
    fn protections(&self) -> Vec<Protection>;

    /// Starts the program in a process group of its own, on these three standard streams.
    fn start(&mut self, command: &Command, streams: &[OwnedFd; 3]) -> io::Result<()>;

    /// Becomes readable when the program may have ended.
    fn exit_signal(&self) -> BorrowedFd<'_>;

    /// Asked after the exit signal.
    fn has_ended(&mut self) -> bool;

    /// What the program and its descendants use now. Open files are counted only on request.
    fn sample(&mut self, count_files: bool) -> Sample;

    /// Kills whatever still runs, and adds up what was used.
    fn finish(&mut self) -> io::Result<Reaped>;
}

#[derive(Default)]
pub(super) struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub tasks: usize,
    /// Bytes in files that are deleted but still open.
    pub hidden_disk: u64,
    pub wants_a_core: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Reaped {
    pub ending: Ending,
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
    let ending = if libc::WIFEXITED(status) {
        Ending::Exited(libc::WEXITSTATUS(status))
    } else {
        Ending::Signalled(libc::WTERMSIG(status))
    };
    Ok(Some(Reaped {
        ending,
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
pub(super) fn resource_limits(bounds: &Bounds) -> Vec<(Resource, Rlimit)> {
    vec![
        fixed_limit(Resource::Cpu, bounds.cpu.as_secs() + 2),
        // Contest programs often raise this one themselves, and fail if they cannot.
        (
            Resource::Stack,
            Rlimit {
                maximum: getrlimit(Resource::Stack).maximum,
                ..fixed_limit(Resource::Stack, bounds.stack).1
            },
        ),
        fixed_limit(Resource::Fsize, bounds.disk + 1),
    ]
}

/// Waits until a file is ready or `timeout` has passed, and says which are ready.
pub(super) fn wait_for<const N: usize>(files: &mut [PollFd; N], timeout: Duration) -> io::Result<[bool; N]> {
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| rustix::event::poll(files, Some(&timeout)))?;
    Ok(files.each_ref().map(|file| !file.revents().is_empty()))
}
