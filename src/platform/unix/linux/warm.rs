//! Starting a server, running programs through it, and ending it.
//!
//! Only Python's server is trusted. The others have loaded a submission's code, so they are in that
//! submission's sandbox, and all that they use counts against its limits.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{self, Pid};

use super::landlock::checked;
use super::resident::{self, Channel, Resident};
use super::tree::{self, Tree};
use super::{Linux, Sandbox, seccomp};
use crate::platform::process::{Command, HardLimits, Server, ServerKind, Termination};
use crate::platform::unix::backend::{Reaped, SAMPLE_INTERVAL, is_ready, poll};
use crate::platform::unix::folder;
use crate::platform::usage::Usage;

/// How long a server may take to get ready, or to fork.
const PATIENCE: Duration = Duration::from_secs(5);
fn failure(why: &str) -> io::Error {
    io::Error::other(format!("the server {why}"))
}

impl Linux {
    /// Warm starts need the whole sandbox, which keeps a run's processes in one group.
    fn whole_sandbox(&self) -> io::Result<&Sandbox> {
        let is_whole = self.protections.iter().all(|it| it.active || !it.essential);
        self.sandbox.as_ref().filter(|_| is_whole).ok_or_else(|| failure("needs the sandbox"))
    }

    fn folder(&self) -> &Path {
        Path::new(std::ffi::OsStr::from_bytes(self.folder.as_bytes()))
    }

    /// Returns when `server` is ready. The caller must dismiss it after an error.
    pub(super) fn start_server(&mut self, server: Server) -> io::Result<()> {
        let sandbox = self.whole_sandbox()?;
        let (channel, passed) = Channel::new(server.kind, &sandbox.library)?;
        // A runtime sets up its streams for the kinds of file that it finds, so these are like a
        // run's: an input that can be sought in, and pipes for the output.
        let (printed, output) = io::pipe()?;
        let streams =
            [std::fs::File::open("/dev/null")?.into(), output.try_clone()?.into(), output.into()];
        let is_trusted = server.kind.is_trusted();
        let (pid, pidfd) =
            self.spawn(&resident::command_of(&server), &streams, &passed, is_trusted)?;
        drop(passed);
        self.tree = Tree::of(pid);
        let (limits, zero) = (server.command.limits, Duration::ZERO);
        let (start_up, charged) = (zero, zero);
        self.resident =
            Some(Resident { server, pid, pidfd, channel, start_up, memory: 0, charged, runs: 0 });
        self.await_number(&limits)?;
        // In an ordinary start, each run would have printed that.
        if is_trusted && rustix::io::ioctl_fionread(&printed)? > 0 {
            return Err(failure("printed something"));
        }
        let resident = self.resident.as_mut().ok_or(io::ErrorKind::NotFound)?;
        resident.start_up = resident.cpu()?;
        (resident.charged, resident.memory) = (resident.start_up, tree::resident_bytes(pid));
        resident.channel.order_fork()
    }

    /// Waits for the server's next number, and holds the server to `limits` meanwhile.
    fn await_number(&mut self, limits: &HardLimits) -> io::Result<i32> {
        let started = Instant::now();
        loop {
            let resident = self.resident.as_mut().ok_or(io::ErrorKind::NotFound)?;
            let files = [resident.channel.as_fd(), resident.pidfd.as_fd()];
            let mut watched = files.map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN));
            poll(&mut watched, SAMPLE_INTERVAL)?;
            if watched.iter().any(is_ready) {
                return resident.channel.number().ok_or_else(|| failure("ended"));
            }
            if started.elapsed() > PATIENCE || self.breaks_limits(limits) {
                return Err(failure("did not answer within its limits"));
            }
        }
    }

    /// Whether the server, while no run is under way, uses more than a run may.
    pub(super) fn breaks_limits(&mut self, limits: &HardLimits) -> bool {
        let mut sample = self.sample_run(true);
        sample.disk = sample.disk.saturating_add(folder::size(self.folder()));
        Usage::default().add(&sample, Duration::ZERO, limits).is_some()
    }

    pub(super) fn sample_run(&mut self, count_files: bool) -> crate::platform::usage::Sample {
        let Some(Resident { server, pid, start_up, charged, .. }) = &self.resident else {
            return self.tree.sample(count_files, None);
        };
        // Python's server has nothing to hide once it is ready, and its memory is not the run's.
        let is_spared = server.kind.is_trusted() && !start_up.is_zero();
        let mut sample = self.tree.sample(count_files, is_spared.then_some(*pid));
        let earlier = if is_spared { Duration::ZERO } else { *charged };
        sample.cpu = sample.cpu.saturating_sub(earlier) + *start_up;
        sample
    }

    /// Starts `command` through the server. The caller must dismiss the server after an error.
    pub(super) fn start_warm(
        &mut self,
        command: &Command,
        streams: &[OwnedFd; 3],
    ) -> io::Result<()> {
        let resident = self.resident.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let words = resident.words_for(command).ok_or_else(|| failure("is for another command"))?;
        let (kind, mut pid) = (resident.server.kind, resident.pid);
        if kind != ServerKind::Jvm {
            pid = self.adopt_child(&command.limits)?;
        }
        self.tree = Tree::of(pid);
        let Sandbox { landlock, password, filters_signals, .. } = self.whole_sandbox()?;
        let (mut rules, mut filter) = (None, None);
        // The other servers are in the run's sandbox already.
        if kind.is_trusted() {
            let landlock = landlock.as_ref().ok_or(io::ErrorKind::Unsupported)?;
            rules
                .insert(landlock.rules(&self.folder, command, streams[0].as_fd())?)
                .allow_proc(pid)?;
            filter = filters_signals.then(|| seccomp::signal_filter(pid.as_raw_pid()));
        }
        let files: Vec<BorrowedFd> =
            streams.iter().map(AsFd::as_fd).chain(rules.as_ref().map(AsFd::as_fd)).collect();
        let channel = &self.resident.as_ref().ok_or(io::ErrorKind::NotFound)?.channel;
        channel.send(&resident::request(command, filter, &words), &files, *password)?;
        self.rules = rules;
        Ok(())
    }

    /// Gives the server's new child a process group of its own.
    fn adopt_child(&mut self, limits: &HardLimits) -> io::Result<Pid> {
        let number = self.await_number(limits)?;
        let is_other = |pid: &Pid| {
            *pid != process::getpid() && self.resident.as_ref().is_some_and(|it| it.pid != *pid)
        };
        let pid = Pid::from_raw(number.max(0)).filter(is_other);
        let pid = pid.ok_or_else(|| failure("could not fork"))?;
        let password = self.whole_sandbox()?.password;
        // SAFETY: both calls take integers only, and the third is for the filter to see. The second
        // call returns a new descriptor that nothing else owns.
        self.pidfd = unsafe {
            // This fails for any process but the launcher's own child, whatever the server names.
            checked(libc::syscall(libc::SYS_setpgid, number, number, password))?;
            let pidfd = checked(libc::syscall(libc::SYS_pidfd_open, number, 0, password))?;
            OwnedFd::from_raw_fd(pidfd as i32)
        };
        Ok(pid)
    }

    /// Ends a run that the server has started. The server stays, if it is fit for another run.
    pub(super) fn finish_warm(&mut self, mut resident: Resident) -> io::Result<Reaped> {
        let reaped = match resident.server.kind {
            ServerKind::Jvm => resident.channel.number().map(|code| Reaped {
                termination: Termination::Exited(code & 0xff),
                cpu: Duration::ZERO,
                memory: tree::resident_bytes(resident.pid),
            }),
            _ => Some(self.tree.kill_and_reap_group()?),
        };
        let used = resident.cpu();
        let Some(mut reaped) = reaped else {
            // The JVM itself has ended, or must be stopped.
            let whole = Tree::of(resident.pid).kill_and_reap()?;
            return Ok(Reaped {
                cpu: whole.cpu.saturating_sub(resident.charged) + resident.start_up,
                ..whole
            });
        };
        let was_confined = resident.channel.number().is_none();
        resident.runs += 1;
        reaped.cpu += resident.start_up;
        // A child counts the runtime's files only as far as it has used them itself.
        reaped.memory = reaped.memory.max(resident.memory);
        if let Ok(used) = used {
            reaped.cpu += used.saturating_sub(std::mem::replace(&mut resident.charged, used));
        }
        let is_fit = was_confined
            && resident.runs < resident.server.max_runs
            && !resident.channel.has_unread_request()
            && resident.channel.order_fork().is_ok();
        let is_trusted = resident.server.kind.is_trusted();
        self.resident = Some(resident);
        if !is_fit {
            self.end_server();
        }
        if is_trusted && !was_confined {
            Err(failure("could not confine the run"))
        } else {
            Ok(reaped)
        }
    }

    /// Kills the server, and all that it has started.
    pub(super) fn end_server(&mut self) {
        if let Some(resident) = self.resident.take() {
            let _ = Tree::of(resident.pid).kill_and_reap();
            super::footprint::shed();
        }
    }
}

impl Drop for Linux {
    fn drop(&mut self) {
        self.end_server();
    }
}
