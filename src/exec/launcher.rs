//! The launcher: a small, single-threaded process that starts, watches and reaps programs.
//!
//! A child's peak memory starts from its parent's, and descriptors leak between threads that
//! spawn, so the grader itself is a bad parent. A launcher also outlives a killed grader, and
//! cleans up after it.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Resource, setrlimit};

use super::backend::{Backend, fixed_limit, wait_for};
use super::protocol::{self, Bounds, Command, Ending, MAX_TASKS, Outcome, Reason, Reply, Request, Setup};
use super::{folder, native, posix};

pub(crate) const ARGUMENT: &str = "__launcher";

const SAMPLE_INTERVAL: Duration = Duration::from_millis(8);
/// Walking a folder costs more than reading a process's counters.
const SAMPLES_PER_DISK_CHECK: u32 = 3;
/// However busy the machine, a program gets at most this many times its wall limit.
const MAX_WALL_STRETCH: u32 = 64;
const MAX_OPEN_FILES: u64 = 512;

static IS_OFFERED: AtomicBool = AtomicBool::new(false);

/// Records that this executable turns into a launcher when given [`ARGUMENT`].
pub(crate) fn offer() {
    IS_OFFERED.store(true, Ordering::Relaxed);
}

pub(crate) fn is_offered() -> bool {
    IS_OFFERED.load(Ordering::Relaxed)
}

/// Serves the grader on the socket that is standard input, until told to quit.
pub(crate) fn serve() -> io::Result<()> {
    native::close_inherited_files();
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
    let greeting = backend.as_ref().map(|backend| backend.protections()).map_err(ToString::to_string);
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
    if setup.version != env!("CARGO_PKG_VERSION") {
        return Err(io::Error::other(format!(
            "it is of version {}, not {}",
            env!("CARGO_PKG_VERSION"),
            setup.version
        )));
    }
    // SAFETY: restoring a default action installs no handler. An inherited "ignore" would make
    // the kernel discard children's exit statuses.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    // A core limit of 1, unlike 0, also stops dumps that are piped to a crash reporter.
    for (resource, limit) in [fixed_limit(Resource::Core, 1), fixed_limit(Resource::Nofile, MAX_OPEN_FILES)] {
        setrlimit(resource, limit)?;
    }
    if setup.posix { posix::open(setup) } else { native::open(setup) }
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
    let mut watch = Watch { bounds: command.bounds, folder: Path::new(home), cpu: Duration::ZERO, memory: 0 };
    let stopped = watch.until_the_end(backend, socket, started);
    let wall = started.elapsed();
    let reaped = backend.finish();
    let (stopped, reaped) = stopped
        .and_then(|stopped| Ok((stopped, reaped?)))
        .map_err(|error| format!("lost track of a program: {error}"))?;
    let disk = folder::size(watch.folder);
    let overflowed = disk > command.bounds.disk || reaped.ending == Ending::Signalled(libc::SIGXFSZ);
    Ok(Outcome {
        ending: stopped.or(overflowed.then_some(Reason::Disk)).map_or(reaped.ending, Ending::Stopped),
        cpu: reaped.cpu.max(watch.cpu),
        wall,
        memory: reaped.memory.max(watch.memory),
        left_files: disk > 0,
        was_neglected: false,
    })
}

/// An executable is "busy" while any process has it open for writing, which a process that is
/// being spawned by another thread may have for a moment.
fn start(backend: &mut dyn Backend, command: &Command, streams: &[OwnedFd; 3]) -> io::Result<Instant> {
    let first_try = Instant::now();
    loop {
        let started = Instant::now();
        match backend.start(command, streams) {
            Err(error)
                if error.kind() == io::ErrorKind::ExecutableFileBusy && first_try.elapsed().as_secs() < 5 =>
            {
                std::thread::sleep(Duration::from_millis(2));
            }
            result => return result.map(|()| started),
        }
    }
}

struct Watch<'a> {
    bounds: Bounds,
    folder: &'a Path,
    cpu: Duration,
    memory: u64,
}

impl Watch<'_> {
    /// Returns when the program has ended, or with the reason to stop it.
    fn until_the_end(
        &mut self,
        backend: &mut dyn Backend,
        socket: &UnixStream,
        started: Instant,
    ) -> io::Result<Option<Reason>> {
        let mut queued = Duration::ZERO;
        let mut last_sample = started;
        let mut samples = 0;
        loop {
            let mut watched = [
                PollFd::from_borrowed_fd(backend.exit_signal(), PollFlags::IN),
                PollFd::new(socket, PollFlags::IN),
            ];
            let [may_have_ended, has_message] = wait_for(&mut watched, SAMPLE_INTERVAL)?;
            if may_have_ended && backend.has_ended() {
                return Ok(None);
            }
            if has_message {
                // Whether it says stop or quit or the grader is gone, the main loop reads it.
                return Ok(Some(Reason::Asked));
            }
            samples += 1;
            let checks_disk = samples % SAMPLES_PER_DISK_CHECK == 0;
            let sample = backend.sample(checks_disk);
            let interval = std::mem::replace(&mut last_sample, Instant::now()).elapsed();
            if sample.wants_a_core {
                queued += interval;
            }
            self.cpu = self.cpu.max(sample.cpu);
            self.memory = self.memory.max(sample.memory);
            let wall = started.elapsed();
            let charged = wall.saturating_sub(queued.saturating_sub(self.cpu));
            let exceeded = [
                (self.memory > self.bounds.memory, Reason::Memory),
                (sample.tasks > MAX_TASKS, Reason::Tasks),
                (self.cpu > self.bounds.cpu, Reason::Cpu),
                (charged > self.bounds.wall || wall > self.bounds.wall * MAX_WALL_STRETCH, Reason::Wall),
                (
                    checks_disk
                        && folder::size(self.folder).saturating_add(sample.hidden_disk) > self.bounds.disk,
                    Reason::Disk,
                ),
            ];
            if let Some((_, reason)) = exceeded.into_iter().find(|(is_exceeded, _)| *is_exceeded) {
                return Ok(Some(reason));
            }
        }
    }
}
