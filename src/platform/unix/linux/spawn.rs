//! Starting a program the way `vfork` does, with the sandbox put on just before `exec`.

use std::ffi::{CStr, CString, OsString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::process::{self, Pid, Resource, Rlimit, Signal};

use super::landlock::{Rules, checked};
use super::seccomp;
use crate::platform::process::Command;
use crate::platform::unix::backend::reap;

const CHILD_STACK_BYTES: usize = 32 << 10;

pub(super) struct Plan<'a> {
    pub command: &'a Command,
    pub streams: &'a [OwnedFd; 3],
    /// They become descriptors 3, 4 and so on. Their own numbers must be higher than those.
    pub passed: &'a [OwnedFd],
    pub folder: &'a CStr,
    pub limits: &'a [(Resource, Rlimit)],
    pub rules: Option<&'a Rules>,
    pub password: u64,
    pub filters_signals: bool,
}

/// Shared with the child until it calls `exec`, after which the program cannot reach it. So a
/// failure reported here cannot be forged.
struct Handover<'a> {
    plan: &'a Plan<'a>,
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    errno: c_int,
}

impl Plan<'_> {
    /// Returns the program's id and a descriptor that becomes readable when it ends.
    pub fn spawn(&self) -> io::Result<(Pid, OwnedFd)> {
        let (arguments, environment) =
            (c_strings(&self.command.arguments)?, c_strings(&self.command.environment)?);
        let mut handover = Handover {
            plan: self,
            arguments: pointers(&arguments),
            environment: pointers(&environment),
            errno: 0,
        };
        let mut stack = [const { MaybeUninit::<u128>::uninit() }; CHILD_STACK_BYTES / 16];
        let mut pidfd: c_int = -1;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        // SAFETY: CLONE_VFORK suspends this thread until the child has called `exec` or exited.
        // So the child is the only user of `handover` and of its aligned stack, which are this
        // thread's locals and outlive that time. It neither allocates nor takes a lock.
        let pid = unsafe {
            libc::clone(
                child,
                stack.as_mut_ptr_range().end.cast(),
                flags,
                (&raw mut handover).cast(),
                &raw mut pidfd,
            )
        };
        checked(pid.into())?;
        // SAFETY: CLONE_PIDFD stored a new descriptor that nothing else owns.
        let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
        if handover.errno != 0 {
            reap(pid, 0)?;
            return Err(io::Error::from_raw_os_error(handover.errno));
        }
        Ok((Pid::from_raw(pid).ok_or(io::ErrorKind::NotFound)?, pidfd))
    }

    /// Runs in the child, in the launcher's memory: it must not allocate or unwind.
    fn confine(&self) -> io::Result<()> {
        // SAFETY: `setpgid` takes integers only; the third is for the filter to see. Restoring a
        // default action installs no handler, and the child has its own table of them.
        unsafe {
            checked(libc::syscall(libc::SYS_setpgid, 0, 0, self.password))?;
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        }
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        rustix::stdio::dup2_stdin(&self.streams[0])?;
        rustix::stdio::dup2_stdout(&self.streams[1])?;
        rustix::stdio::dup2_stderr(&self.streams[2])?;
        process::chdir(self.folder)?;
        for (resource, limit) in self.limits {
            process::setrlimit(*resource, *limit)?;
        }
        if let Some(rules) = &self.rules {
            rules.enforce()?;
        }
        if self.filters_signals {
            seccomp::install(&seccomp::signal_filter(process::getpid().as_raw_pid()))?;
        }
        for (file, number) in self.passed.iter().zip(3..) {
            // SAFETY: the child has its own table of descriptors, and uses none of them after this.
            checked(unsafe { libc::dup2(file.as_raw_fd(), number) }.into())?;
        }
        Ok(())
    }
}

extern "C" fn child(handover: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Handover`, and is suspended while this runs.
    let handover = unsafe { &mut *handover.cast::<Handover>() };
    let error = handover.plan.confine().err().unwrap_or_else(|| {
        // SAFETY: both lists end in a null pointer, and point to strings that `spawn` keeps alive.
        unsafe {
            libc::execve(
                handover.arguments[0],
                handover.arguments.as_ptr(),
                handover.environment.as_ptr(),
            )
        };
        io::Error::last_os_error()
    });
    handover.errno = error.raw_os_error().unwrap_or(libc::EINVAL);
    127
}

fn c_strings(words: &[OsString]) -> io::Result<Vec<CString>> {
    words.iter().map(|word| Ok(CString::new(word.as_bytes())?)).collect()
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
