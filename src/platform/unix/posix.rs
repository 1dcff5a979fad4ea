//! The portable back end: limits, but no sandbox.

use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rustix::process::{Pid, Signal, kill_process_group, setrlimit};

use super::backend::{Backend, Reaped, reap, resource_limits};
use super::protocol::Setup;
use crate::platform::process::{Command, Protection};
use crate::platform::usage::Sample;

/// `ps` is the only portable view of a running process, and too slow to ask often.
const PS_INTERVAL: Duration = Duration::from_millis(100);

struct Posix {
    folder: PathBuf,
    child_signals: UnixStream,
    group: i32,
    reaped: Option<Reaped>,
    last_ps: Instant,
    wants_a_core: bool,
}

pub(super) fn open(setup: &Setup) -> io::Result<Box<dyn Backend>> {
    let (child_signals, writer) = UnixStream::pair()?;
    child_signals.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
    Ok(Box::new(Posix {
        folder: setup.folder.clone().into(),
        child_signals,
        group: 0,
        reaped: None,
        last_ps: Instant::now(),
        wants_a_core: false,
    }))
}

impl Backend for Posix {
    fn protections(&self) -> Vec<Protection> {
        vec![Protection::new(
            "the whole sandbox",
            true,
            Err("the POSIX back end has limits only".to_owned()),
        )]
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
        self.last_ps = Instant::now();
        self.wants_a_core = false;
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
        let mut sample = Sample::default();
        if self.last_ps.elapsed() >= PS_INTERVAL {
            let listing = process::Command::new("/bin/ps")
                .args(["-A", "-o", "pgid=", "-o", "rss=", "-o", "stat=", "-o", "time="])
                .output();
            self.last_ps = Instant::now();
            self.wants_a_core = false;
            for line in
                String::from_utf8_lossy(&listing.map(|listing| listing.stdout).unwrap_or_default())
                    .lines()
            {
                if let [group, kib, state, time] = line.split_whitespace().collect::<Vec<_>>()[..]
                    && group.parse() == Ok(self.group)
                {
                    let seconds = time
                        .split(':')
                        .fold(0.0, |total, part| total * 60.0 + part.parse().unwrap_or(0.0));
                    sample.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
                    sample.memory += kib.parse().unwrap_or(0) * 1024;
                    sample.tasks += 1;
                    self.wants_a_core |= state.starts_with('R');
                }
            }
        }
        Sample { wants_a_core: self.wants_a_core, ..sample }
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
