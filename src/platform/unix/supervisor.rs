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

use super::backend::{Backend, SAMPLE_INTERVAL, fixed_limit, is_ready, poll};
use super::background::Pacer;
use super::protocol::{self, Hosted, Reply, Request, Setup};
use super::{folder, inherited, native, posix};
use crate::platform::process::{
    BUILD_ID, Command, HardLimits, Outcome, Server, StopReason, Termination,
};
use crate::platform::usage::Usage;

pub(super) const ARGUMENT: &str = "__launcher";

/// A server that gets no run for so long is ended, to free its memory.
const MAX_IDLE_TIME: Duration = Duration::from_secs(2);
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
    // The limits of the last run, and when its server was last held to them.
    let (mut limits, mut audited) = (HardLimits::default(), Instant::now());
    loop {
        tend_server(&mut *backend, socket, &limits, &mut audited)?;
        match protocol::receive(socket)? {
            (Request::Host(server), _) => {
                limits = server.command.limits;
                protocol::send(socket, &host(&mut *backend, &setup.folder, server), &[])?;
            }
            (Request::Start(command), files) => {
                limits = command.limits;
                let streams = files.try_into().map_err(|_| io::Error::other("missing streams"))?;
                let reply = run(&mut *backend, socket, &setup.folder, command, streams);
                protocol::send(socket, &reply, &[])?;
            }
            (Request::Stop, _) => {}
            (Request::Quit, _) => return Ok(()),
        }
    }
}

/// Waits for the next request, if there is a server to watch meanwhile. Runs may be too short to
/// be sampled, so a server with a submission's code in it is also measured here.
fn tend_server(
    backend: &mut dyn Backend,
    socket: &UnixStream,
    limits: &HardLimits,
    audited: &mut Instant,
) -> io::Result<()> {
    let idle_since = Instant::now();
    while let Some((kind, _)) = backend.server() {
        let is_trusted = kind.is_trusted();
        if !is_trusted && audited.elapsed() >= SAMPLE_INTERVAL {
            backend.audit(limits);
            *audited = Instant::now();
        }
        let mut watched = [PollFd::new(socket, PollFlags::IN)];
        poll(&mut watched, if is_trusted { MAX_IDLE_TIME } else { SAMPLE_INTERVAL })?;
        if is_ready(&watched[0]) {
            break;
        } else if idle_since.elapsed() >= MAX_IDLE_TIME {
            backend.dismiss();
        }
    }
    Ok(())
}

/// The folder is emptied between the two servers. The old one could still write there, and the
/// new one may read settings from there.
fn host(backend: &mut dyn Backend, home: &OsString, mut server: Server) -> Hosted {
    let empty = || folder::empty(Path::new(home)).map_err(|error| error.to_string());
    backend.dismiss();
    empty()?;
    set_home(&mut server.command, home);
    match backend.host(server) {
        Ok(()) => Ok(Ok(())),
        Err(why) => empty().map(|()| Err(why.to_string())),
    }
}

fn set_home(command: &mut Command, home: &OsString) {
    let variable = |name| OsString::from_iter([name, home.as_os_str()]);
    command.environment.extend(["HOME=".as_ref(), "TMPDIR=".as_ref()].map(variable));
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
    set_home(&mut command, home);
    let started = start(backend, &command, &streams).map_err(|error| {
        let program = command.arguments.first().cloned().unwrap_or_default();
        format!("cannot start {}: {error}", program.display())
    })?;
    drop(streams);
    let start_up = backend.server().map(|(_, start_up)| start_up);
    let mut usage = Usage::default();
    let stopped = watch(backend, socket, Path::new(home), &command, started, &mut usage);
    let wall = started.elapsed() + start_up.unwrap_or_default();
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
        start_up,
        has_server: backend.server().is_some(),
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
