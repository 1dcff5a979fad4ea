//! The pool of launchers, the scratch folder that they share, and whose turn it is to run.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{OnceLock, PoisonError, RwLock};
use std::time::Duration;

use super::servers::WarmMode;
use super::slot::{Pool, Slot, Worker};
use crate::base::error::{Context, Error, Result};
use crate::base::files::RealPath;
use crate::base::model::{MIB, Warning};
use crate::platform::{
    self, HardLimits, InheritedLimit, Launcher, LauncherOptions, Protection, Server,
};

/// What a demanding problem allows. An inherited limit below this is worth a warning.
const DEMANDING: HardLimits = HardLimits {
    cpu: Duration::from_secs(15),
    wall: Duration::from_secs(20),
    memory: 512 * MIB,
    stack: 512 * MIB,
    stdout: 64 * MIB,
    stderr: 64 * MIB,
    disk: 64 * MIB,
};

/// A search may use a generator, a validator, a reference, a submission and a checker in turn.
const SERVERS_FOR_EACH_JOB: usize = 5;

type Warn = Box<dyn Fn(Warning) + Send + Sync>;

pub(crate) struct Executor {
    executable: PathBuf,
    sandbox: bool,
    inherited: Vec<InheritedLimit>,
    warn: Warn,
    scratch: PathBuf,
    pool: Pool,
    pub warm_mode: WarmMode,
    /// The most programs that have run side by side.
    most_running: AtomicUsize,
    launched: AtomicUsize,
    protections: OnceLock<Vec<Protection>>,
    /// Shared by ordinary work; held alone by a case that is timed again.
    turn: RwLock<()>,
    running: AtomicUsize,
    started: AtomicUsize,
}

impl Executor {
    /// `executable` must call [`platform::serve_as_launcher`] first. `warn` is told once, before
    /// anything runs, what this machine lacks. `may_fork` is for the first launcher.
    pub fn new(executable: PathBuf, may_fork: bool, sandbox: bool, warn: Warn) -> Result<Self> {
        let temporary = std::env::temp_dir();
        let temporary = temporary.real_path().at(&temporary)?;
        let scratch = platform::new_private_folder(&temporary, "grader-")
            .context("cannot make a scratch folder")?;
        let executor = Self {
            executable,
            sandbox,
            inherited: platform::inherited_limits(),
            warn,
            scratch,
            pool: Pool::default(),
            warm_mode: WarmMode::Off,
            most_running: AtomicUsize::new(1),
            launched: AtomicUsize::new(0),
            protections: OnceLock::new(),
            turn: RwLock::default(),
            running: AtomicUsize::new(0),
            started: AtomicUsize::new(0),
        };
        executor
            .tight_limits()
            .for_each(|limit| (executor.warn)(Warning::Inherited(limit.to_string())));
        // It gets ready while the problem loads.
        let first = executor.launch(may_fork)?;
        executor.pool.idle().push(first);
        Ok(executor)
    }

    pub fn executable(&self) -> &Path {
        &self.executable
    }

    /// Whether the user has not waived it, even if this system has none.
    pub fn wants_sandbox(&self) -> bool {
        self.sandbox
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox && platform::HAS_SANDBOX
    }

    /// A private folder that goes when the grader ends, however it ends.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// The limits that the grader was started under, and cannot lift.
    pub fn inherited_limits(&self) -> impl Iterator<Item = InheritedLimit> {
        self.inherited.iter().copied()
    }

    /// The inherited limits that an honest program may run into.
    pub fn tight_limits(&self) -> impl Iterator<Item = InheritedLimit> {
        self.inherited_limits().filter(|limit| limit.binds(&DEMANDING))
    }

    pub fn protections(&self) -> Result<&[Protection]> {
        if self.protections.get().is_none() {
            self.slot()?;
        }
        Ok(self.protections.get().map_or(&[], Vec::as_slice))
    }

    pub fn slot(&self) -> Result<Slot<'_>> {
        self.slot_for(None)
    }

    /// A slot for programs that `server` can start warm. If the server is not worth starting, or
    /// does not work, they start in the ordinary way.
    pub fn slot_for(&self, server: Option<Server>) -> Result<Slot<'_>> {
        let is_eager = self.warm_mode == WarmMode::Always;
        let worker = match server.filter(|_| self.warm_mode != WarmMode::Off) {
            Some(server) if let Some(worker) = self.pool.take(Some(&server)) => worker,
            Some(server) if self.pool.demand.justifies(&server, is_eager) => self.host(server)?,
            _ => self.plain_worker()?,
        };
        Ok(Slot::new(worker, &self.pool, &self.scratch))
    }

    /// Whether `server` starts on this machine.
    pub fn can_host(&self, server: Server) -> Result<bool> {
        let worker = self.host(server)?;
        let has_server = worker.server.is_some();
        self.pool.idle().push(worker);
        Ok(has_server)
    }

    fn host(&self, server: Server) -> Result<Worker> {
        let oldest = self.pool.take_oldest(SERVERS_FOR_EACH_JOB * self.most_running.load(SeqCst));
        let worker = oldest.map_or_else(|| self.plain_worker(), Ok)?;
        let hosted = worker.launcher.host(&server).context("cannot prepare a warm start")?;
        log::debug!("start a server for {:?}: {hosted:?}", server.replaces);
        if hosted.is_err() {
            self.pool.demand.give_up(&server);
        }
        Ok(Worker { server: hosted.is_ok().then_some(server), has_served: false, ..worker })
    }

    fn plain_worker(&self) -> Result<Worker> {
        let mut worker = self.pool.take(None).map_or_else(|| self.launch(false), Ok)?;
        if !worker.is_ready {
            let protections = worker.launcher.wait_until_ready().map_err(Error::caused_by)?;
            worker.is_ready = true;
            self.protections.get_or_init(|| {
                self.warn_of_gaps(&protections);
                protections
            });
        }
        Ok(worker)
    }

    fn warn_of_gaps(&self, protections: &[Protection]) {
        let gaps = protections.iter().filter(|protection| !protection.active);
        let gaps: Vec<_> = gaps.map(|gap| (gap.name.clone(), gap.how.clone())).collect();
        if self.is_sandboxed() && !gaps.is_empty() {
            (self.warn)(Warning::SandboxGaps(gaps));
        }
    }

    /// Does `work` beside other work, and says whether there was any.
    pub fn shared<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let _turn = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let ticket = self.started.fetch_add(1, SeqCst);
        let others_before = self.running.fetch_add(1, SeqCst);
        self.most_running.fetch_max(others_before + 1, SeqCst);
        let result = work();
        self.running.fetch_sub(1, SeqCst);
        (result, others_before > 0 || self.started.load(SeqCst) > ticket + 1)
    }

    /// Does `work` once all shared work has ended, and starts no other meanwhile.
    pub fn exclusive<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Whether the disk has so little room that a failure to write says nothing about a program.
    pub fn has_less_room_than(&self, bytes: u64) -> bool {
        platform::free_bytes(&self.scratch).is_some_and(|free| free < bytes)
    }

    fn launch(&self, may_fork: bool) -> Result<Worker> {
        let folder = self.scratch.join(self.launched.fetch_add(1, SeqCst).to_string());
        let options = LauncherOptions {
            helper: &self.executable,
            may_fork,
            scratch: &self.scratch,
            folder: &folder,
            sandbox: self.sandbox,
        };
        let launcher = Launcher::spawn(options)
            .context(format_args!("cannot start the launcher {}", self.executable.display()))?;
        std::fs::create_dir(&folder).at(&folder)?;
        Ok(Worker { launcher, folder, is_ready: false, server: None, has_served: false })
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        let mut workers = std::mem::take(&mut *self.pool.idle());
        workers.iter().for_each(|worker| worker.launcher.ask_to_quit());
        // A server can write to its folder until its launcher has ended.
        workers.retain(|worker| worker.server.is_none());
        if std::fs::remove_dir_all(&self.scratch).is_err() {
            let _ = platform::remove_folder(&self.scratch);
        }
    }
}
