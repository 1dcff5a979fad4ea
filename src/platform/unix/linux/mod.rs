//! The Linux back end: Landlock, seccomp, pidfds and `/proc`, with no root, namespace or cgroup.

mod broker;
mod footprint;
mod identity;
mod landlock;
mod notify;
mod resident;
mod seccomp;
mod spawn;
mod syscalls;
mod tree;
mod warm;

use std::ffi::{CString, c_int};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags};
use rustix::process::{self, Pid, PidfdFlags, Resource};

use super::backend::{Backend, Reaped, fixed_limit, resource_limits};
use super::protocol::Setup;
use crate::platform::process::{Command, HardLimits, Protection, Server, ServerKind};
use crate::platform::usage::Sample;
use broker::Broker;
use identity::Identity;
use landlock::Landlock;
use resident::Resident;
use spawn::Plan;
use tree::Tree;

pub(crate) const HAS_SANDBOX: bool = true;
/// A shared library that marks in a program's output each place where the program reads.
pub(crate) const READ_MARKER_LIBRARY: Option<&[u8]> =
    Some(include_bytes!(concat!(env!("OUT_DIR"), "/read_marker.so")));

struct Linux {
    folder: CString,
    sandbox: Option<Sandbox>,
    protections: Vec<Protection>,
    /// The running program, or the launcher itself before the first.
    pidfd: OwnedFd,
    tree: Tree,
    /// The Landlock rules of the running program.
    rules: Option<landlock::Rules>,
    resident: Option<Resident>,
}

struct Sandbox {
    identity: Identity,
    landlock: Option<Landlock>,
    broker: Option<Broker>,
    /// What servers load. It is made early, because the filter forbids making such a file.
    library: File,
    /// Lets the launcher, and nobody else, make a process group and work with a server.
    password: u64,
    /// Where Landlock cannot confine signals, each program gets a filter that does.
    filters_signals: bool,
}

pub(super) fn open(setup: &Setup) -> io::Result<Box<dyn Backend>> {
    if !tree::is_visible() {
        return super::posix::open(setup, "/proc does not list the children of a process");
    }
    let Ok(pidfd) = process::pidfd_open(process::getpid(), PidfdFlags::empty()) else {
        return super::posix::open(setup, "the kernel has no pidfd_open");
    };
    process::set_child_subreaper(Some(Pid::INIT))?;
    let (sandbox, protections) = if setup.sandbox {
        let (sandbox, protections) = Sandbox::enter(setup)?;
        (Some(sandbox), protections)
    } else {
        (None, Vec::new())
    };
    let folder = CString::new(setup.folder.as_bytes())?;
    footprint::shed();
    let (tree, rules, resident) = Default::default();
    Ok(Box::new(Linux { folder, sandbox, protections, pidfd, tree, rules, resident }))
}

impl Sandbox {
    /// Puts the launcher under all that is the same for each program, so that they inherit it.
    fn enter(setup: &Setup) -> io::Result<(Self, Vec<Protection>)> {
        let landlock = Landlock::open(setup.max_landlock_abi);
        let library = anonymous_file(resident::LIBRARY, Path::new(&setup.scratch))?;
        let identity = Identity::assume()?;
        rustix::thread::set_no_new_privs(true)?;
        let mut password = [0; 8];
        rustix::rand::getrandom(&mut password, rustix::rand::GetRandomFlags::empty())?;
        let password = u64::from_ne_bytes(password);
        let abi = landlock.as_ref().map_or(0, Landlock::abi);
        let installed = install_filter(password, abi, Path::new(&setup.folder));
        let filter = match &installed {
            Ok(_) => Ok("seccomp".to_owned()),
            Err(error) => Err(format!("seccomp is not available: {error}")),
        };
        let files = match &landlock {
            Ok(_) => Ok(format!("Landlock ABI {abi}")),
            Err(error) => Err(format!("Landlock is not available: {error}")),
        };
        let scopes_signals = abi >= landlock::SCOPE_ABI;
        let protections = vec![
            Protection::new("file access", true, files.clone()),
            Protection::new("file metadata", true, filter.clone()),
            Protection::new("network", true, filter.clone()),
            Protection::new(
                "signals and tracing",
                true,
                if scopes_signals { filter.clone().and(files) } else { filter.clone() },
            ),
            Protection::new("hard process cap", false, identity.describe_cap()),
        ];
        let filters_signals = !scopes_signals && filter.is_ok();
        let (landlock, broker) = (landlock.ok(), installed.ok().flatten());
        Ok((Self { identity, landlock, broker, library, password, filters_signals }, protections))
    }
}

/// With a broker, where there can be one. Without Landlock there cannot: a program could link any
/// file into its folder.
fn install_filter(password: u64, landlock_abi: u32, folder: &Path) -> io::Result<Option<Broker>> {
    let landlock_checks_truncation = landlock_abi >= landlock::TRUNCATE_ABI;
    let filter = |has_broker| {
        seccomp::main_filter(password, seccomp::Support { landlock_checks_truncation, has_broker })
    };
    if landlock_abi > 0
        && let Ok(broker) = Broker::start(folder)
        && let Ok(listener) = seccomp::install_listening(&filter(true))
    {
        broker.listen_on(listener);
        return Ok(Some(broker));
    }
    seccomp::install(&filter(false)).map(|()| None)
}

impl Linux {
    /// Starts a process in the sandbox. It also gets the `passed` files, from descriptor 3 on. A
    /// trusted server may signal anyone, so that each of its children can get a filter of its own.
    fn spawn(
        &mut self,
        command: &Command,
        streams: &[OwnedFd; 3],
        passed: &[OwnedFd],
        is_trusted: bool,
    ) -> io::Result<(Pid, OwnedFd)> {
        let mut limits = resource_limits(&command.limits);
        let mut plan = Plan {
            command,
            streams,
            passed,
            folder: &self.folder,
            limits: &[],
            rules: None,
            password: 0,
            filters_signals: false,
        };
        if let Some(sandbox) = &self.sandbox {
            limits.push(fixed_limit(Resource::Nproc, sandbox.identity.task_ceiling()));
            let landlock = sandbox.landlock.as_ref();
            self.rules = landlock
                .map(|landlock| landlock.rules(&self.folder, command, streams[0].as_fd()))
                .transpose()?;
            plan.rules = self.rules.as_ref();
            plan.password = sandbox.password;
            plan.filters_signals = sandbox.filters_signals && !is_trusted;
        }
        Plan { limits: &limits, ..plan }.spawn()
    }
}

impl Backend for Linux {
    fn protections(&self) -> Vec<Protection> {
        self.protections.clone()
    }

    fn host(&mut self, server: Server) -> io::Result<()> {
        self.start_server(server).inspect_err(|_| self.end_server())
    }

    fn server(&self) -> Option<(ServerKind, Duration)> {
        self.resident.as_ref().map(|resident| (resident.server.kind, resident.start_up))
    }

    fn audit(&mut self, limits: &HardLimits) {
        if self.breaks_limits(limits) {
            self.end_server();
        }
    }

    fn dismiss(&mut self) {
        self.end_server();
    }

    fn start(&mut self, command: &Command, streams: &[OwnedFd; 3]) -> io::Result<()> {
        if self.resident.is_some() && self.start_warm(command, streams).is_ok() {
            return Ok(());
        }
        self.end_server();
        let (pid, pidfd) = self.spawn(command, streams, &[], false)?;
        self.pidfd = pidfd;
        self.tree = Tree::of(pid);
        Ok(())
    }

    fn group(&self) -> Option<Pid> {
        self.tree.root()
    }

    fn exit_signal(&self) -> BorrowedFd<'_> {
        match &self.resident {
            Some(resident) if resident.server.kind == ServerKind::Jvm => resident.channel.as_fd(),
            _ => self.pidfd.as_fd(),
        }
    }

    fn has_ended(&mut self) -> bool {
        true
    }

    fn sample(&mut self, count_files: bool) -> Sample {
        self.sample_run(count_files)
    }

    fn take_refusal(&mut self) -> bool {
        self.sandbox.iter().flat_map(|sandbox| &sandbox.broker).any(Broker::take_refusal)
    }

    fn finish(&mut self) -> io::Result<Reaped> {
        if let Some(resident) = self.resident.take() {
            return self.finish_warm(resident);
        }
        let reaped = self.tree.kill_and_reap();
        self.rules = None;
        if self.tree.was_sampled() {
            footprint::shed();
        }
        reaped
    }
}

/// A sealed file with no name, so a program can neither change its input nor learn where it lies.
pub(super) fn anonymous_file(bytes: &[u8], _scratch: &Path) -> io::Result<File> {
    let file = File::from(rustix::fs::memfd_create(
        c"input",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?);
    file.write_all_at(bytes, 0)?;
    rustix::fs::fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    Ok(file)
}

pub(super) fn is_single_threaded() -> bool {
    std::fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1)
}

pub(super) fn enlarge_pipe(pipe: BorrowedFd) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// The grader's own parent may have left descriptors open, which would lead out of the sandbox.
/// They are marked and not closed, as code that ran before the launcher's may own some.
pub(super) fn withhold_inherited_files() {
    // SAFETY: both calls take integers, and only set a flag that takes effect on `exec`.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) != 0 {
            for file in 3..libc::sysconf(libc::_SC_OPEN_MAX).min(1 << 16) {
                libc::fcntl(file as c_int, libc::F_SETFD, libc::FD_CLOEXEC);
            }
        }
    }
}
