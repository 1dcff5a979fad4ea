//! The launcher: a small process that starts, watches and reaps programs.
//!
//! A child's peak memory starts from its parent's, and descriptors leak between threads that
//! spawn, so the grader itself is a bad parent. A launcher also outlives a killed grader, and
//! cleans up after it.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Resource, setrlimit};

use super::backend::{Backend, fixed_limit, is_ready, poll};
use super::background::Pacer;
use super::protocol::{self, Reply, Request, Setup};
use super::{folder, inherited, native, posix};
use crate::platform::process::{BUILD_ID, Command, Outcome, StopReason, Termination};
use crate::platform::usage::Usage;

pub(super) const ARGUMENT: &str = "__launcher";

const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);
/// Walking a folder costs more than reading a process's counters.
const SAMPLES_PER_DISK_CHECK: u32 = 3;
const MAX_OPEN_FILES: u64 = 512;

/// Does a launcher's work, if `first_argument` says that this process was started as one.
pub(crate) fn serve_as_launcher(first_argument: &str) -> Option<io::Result<()>> {
    (first_argument == ARGUMENT).then(serve)
}

/// Serves the grader on the socket that is standard input, until told to quit.
pub(super) fn serve() -> io::Result<()> {
    native::withhold_inherited_files();
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (setup, _): (Setup, _) = protocol::receive(&socket)?;
    let result = serve_requests(&socket, &setup);
    if result.is_err() {
        // The grader is gone, so nobody else will. The last launcher to get here succeeds.
        let _ = folder::remove(Path::new(&setup.folder));
        let _ = std::fs::remove_dir_all(&setup.scratch);
    }
    result
}

fn serve_requests(socket: &UnixStream, setup: &Setup) -> io::Result<()> {
    let backend = open_backend(setup);
    let greeting =
        backend.as_ref().map(|backend| backend.protections()).map_err(ToString::to_string);
    protocol::send(socket, &greeting, &[])?;
    let Ok(mut backend) = backend else { return Ok(()) };
    loop {
        match protocol::receive(socket)? {
            (Request::Start(command), files) => {
                let streams = files.try_into().map_err(|_| io::Error::other("missing streams"))?;
                let reply = run(&mut *backend, socket, &setup.folder, command, streams);
                protocol::send(socket, &reply, &[])?;
            }
            (Request::Stop, _) => {}
            (Request::Quit, _) => return Ok(()),
        }
    }
}

fn open_backend(setup: &Setup) -> io::Result<Box<dyn Backend>> {
    if setup.build_id != BUILD_ID {
        let wanted = &setup.build_id;
        return Err(io::Error::other(format!("it is of version {BUILD_ID}, not {wanted}")));
    }
    // SAFETY: restoring a default action installs no handler. An inherited "ignore" would make
    // the kernel discard children's exit statuses.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    // A core limit of 1, unlike 0, also stops dumps that are piped to a crash reporter.
    for (resource, limit) in
        [fixed_limit(Resource::Core, 1), fixed_limit(Resource::Nofile, MAX_OPEN_FILES)]
    {
        setrlimit(resource, limit)?;
    }
    inherited::lift_soft_limits();
    if setup.posix {
        posix::open(setup, "the POSIX back end has limits only")
    } else {
        native::open(setup)
    }
}

fn run(
    backend: &mut dyn Backend,
    socket: &UnixStream,
    home: &OsString,
    mut command: Command,
    streams: [OwnedFd; 3],
) -> Reply {
    for name in ["HOME=", "TMPDIR="] {
        let mut variable = OsString::from(name);
        variable.push(home);
        command.environment.push(variable);
    }
    let started = start(backend, &command, &streams).map_err(|error| {
        let program = command.arguments.first().cloned().unwrap_or_default();
        format!("cannot start {}: {error}", program.display())
    })?;
    drop(streams);
    let mut usage = Usage::default();
    let stopped = watch(backend, socket, Path::new(home), &command, started, &mut usage);
    let wall = started.elapsed();
    let reaped = backend.finish();
    let (stopped, reaped) = stopped
        .and_then(|stopped| Ok((stopped, reaped?)))
        .map_err(|error| format!("lost track of a program: {error}"))?;
    let disk = folder::size(Path::new(home));
    let overflowed =
        disk > command.limits.disk || reaped.termination == Termination::Crashed(libc::SIGXFSZ);
    let termination = match stopped {
        Some(reason) => Termination::Stopped(reason),
        None if overflowed => Termination::Stopped(StopReason::Disk),
        None => reaped.termination,
    };
    Ok(Outcome {
        termination,
        cpu: reaped.cpu.max(usage.cpu),
        wall,
        memory: reaped.memory.max(usage.memory),
        left_files: disk > 0,
        was_refused: backend.take_refusal(),
        grader_paused: false,
    })
}

/// An executable is "busy" while any process has it open for writing, which a process that is
/// being spawned by another thread may have for a moment.
fn start(
    backend: &mut dyn Backend,
    command: &Command,
    streams: &[OwnedFd; 3],
) -> io::Result<Instant> {
    let first_try = Instant::now();
    loop {
        let started = Instant::now();
        match backend.start(command, streams) {
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy
                    && first_try.elapsed().as_secs() < 5 =>
            {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return result.map(|()| started),
        }
    }
}

/// Returns when the program has ended, or with the reason to stop it.
fn watch(
    backend: &mut dyn Backend,
    socket: &UnixStream,
    home: &Path,
    command: &Command,
    started: Instant,
    usage: &mut Usage,
) -> io::Result<Option<StopReason>> {
    let mut pacer = command
        .pause_lock
        .as_ref()
        .map(|pause_lock| Pacer::new(pause_lock.as_ref()))
        .transpose()?;
    let mut samples = 0;
    loop {
        if let Some(pacer) = &mut pacer {
            pacer.pace(backend.group());
        }
        let mut watched = [
            PollFd::from_borrowed_fd(backend.exit_signal(), PollFlags::IN),
            PollFd::new(socket, PollFlags::IN),
        ];
        poll(&mut watched, SAMPLE_INTERVAL)?;
        let [may_have_ended, has_message] = watched.each_ref().map(is_ready);
        if may_have_ended && backend.has_ended() {
            return Ok(None);
        }
        if has_message {
            // Whether it says stop or quit or the grader is gone, the main loop reads it.
            return Ok(Some(StopReason::Cancelled));
        }
        samples += 1;
        let checks_disk = samples % SAMPLES_PER_DISK_CHECK == 0;
        let mut sample = backend.sample(checks_disk);
        let wall = started.elapsed();
        if checks_disk {
            sample.disk = sample.disk.saturating_add(folder::size(home));
        }
        if let Some(reason) = usage.add(&sample, wall, &command.limits) {
            return Ok(Some(reason));
        }
    }
}
