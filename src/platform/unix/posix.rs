//! The portable back end: limits, but no sandbox.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process;

use bstr::ByteSlice;
use rustix::process::{Pid, Signal, kill_process_group, setrlimit};

use super::backend::{Backend, Reaped, reap, resource_limits};
#[cfg(target_os = "macos")]
use super::libproc::GroupMeter;
use super::protocol::Setup;
#[cfg(not(target_os = "macos"))]
use super::ps::GroupMeter;
use crate::platform::process::{Command, Protection};
use crate::platform::usage::Sample;

struct Posix {
    reason: &'static str,
    folder: PathBuf,
    child_signals: UnixStream,
    group: i32,
    reaped: Option<Reaped>,
    meter: GroupMeter,
}

/// `reason` says why there is no sandbox.
pub(super) fn open(setup: &Setup, reason: &'static str) -> io::Result<Box<dyn Backend>> {
    let (child_signals, writer) = UnixStream::pair()?;
    child_signals.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
    Ok(Box::new(Posix {
        reason,
        folder: setup.folder.clone().into(),
        child_signals,
        group: 0,
        reaped: None,
        meter: GroupMeter::new(0),
    }))
}

impl Backend for Posix {
    fn protections(&self) -> Vec<Protection> {
        vec![Protection::none(self.reason)]
    }

    fn start(
        &mut self,
        command: &Command,
        [stdin, stdout, stderr]: &[OwnedFd; 3],
    ) -> io::Result<()> {
        let (program, arguments) =
            command.arguments.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let variables = command
            .environment
            .iter()
            .filter_map(|variable| variable.as_bytes().split_once_str("="));
        let mut child = process::Command::new(program);
        child
            .args(arguments)
            .env_clear()
            .envs(variables.map(|(name, value)| {
                (std::ffi::OsStr::from_bytes(name), std::ffi::OsStr::from_bytes(value))
            }))
            .current_dir(&self.folder)
            .process_group(0)
            .stdin(stdin.try_clone()?)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        let limits = resource_limits(&command.limits);
        // SAFETY: the closure makes only `setrlimit` calls, which neither allocate nor lock.
        unsafe {
            child.pre_exec(move || {
                limits.iter().try_for_each(|(resource, limit)| Ok(setrlimit(*resource, *limit)?))
            })
        };
        self.group = child.spawn()?.id() as i32;
        self.meter = GroupMeter::new(self.group);
        Ok(())
    }

    fn group(&self) -> Option<Pid> {
        Pid::from_raw(self.group)
    }

    fn exit_signal(&self) -> BorrowedFd<'_> {
        self.child_signals.as_fd()
    }

    fn has_ended(&mut self) -> bool {
        let _ = self.child_signals.read(&mut [0; 64]);
        self.reaped = reap(self.group, libc::WNOHANG).ok().flatten();
        self.reaped.is_some()
    }

    fn sample(&mut self, _count_files: bool) -> Sample {
        self.meter.sample()
    }

    fn finish(&mut self) -> io::Result<Reaped> {
        if let Some(group) = Pid::from_raw(self.group) {
            let _ = kill_process_group(group, Signal::KILL);
            if self.reaped.is_none() {
                // It may have left its group.
                let _ = rustix::process::kill_process(group, Signal::KILL);
            }
        }
        match self.reaped.take() {
            Some(reaped) => Ok(reaped),
            None => reap(self.group, 0)?.ok_or(io::ErrorKind::NotFound.into()),
        }
    }
}
