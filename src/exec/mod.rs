//! Running processes under limits and in the sandbox. All `unsafe` code lives below this module.
//!
//! The grader never starts a judged program itself. It borrows a [`Slot`], whose launcher process
//! starts, watches and reaps the program, while the borrowing thread moves the program's output.

mod backend;
mod capture;
mod dialogue;
mod ending;
mod folder;
pub(crate) mod launcher;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod native;
mod posix;
mod protocol;
mod slot;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
use posix as native;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

pub(crate) use backend::is_system_path;
pub(crate) use capture::Finished;
pub(crate) use dialogue::{Dialogue, converse};
pub(crate) use protocol::{Bounds, Command, Ending, MAX_TASKS, Outcome, Protection, Reason};
pub(crate) use slot::Slot;

use crate::error::{Context, Result};
use crate::model::{Bytes, MIB};
use slot::Launcher;

/// Says whether a running program's result is no longer wanted.
pub(crate) type Unwanted<'a> = &'a (dyn Fn() -> bool + Sync);

pub(crate) struct Executor {
    executable: PathBuf,
    sandbox: bool,
    warn: Box<dyn Fn(String) + Send + Sync>,
    scratch: PathBuf,
    idle: Mutex<Vec<Launcher>>,
    launched: AtomicUsize,
    protections: OnceLock<Vec<Protection>>,
    /// Shared by ordinary work; held alone by a case that is timed again.
    turn: RwLock<()>,
    running: AtomicUsize,
    started: AtomicUsize,
}

impl Executor {
    /// `executable` must hand control to [`launcher::serve`] when given [`launcher::ARGUMENT`].
    /// `warn` is told once, before anything runs, which protections this machine lacks.
    pub fn new(executable: PathBuf, sandbox: bool, warn: Box<dyn Fn(String) + Send + Sync>) -> Result<Self> {
        if let Some(most) = rustix::process::getrlimit(rustix::process::Resource::Stack)
            .maximum
            .filter(|most| *most < 512 * MIB)
        {
            warn(format!(
                "the hard stack limit here is {}, so deep recursion will crash; use `ulimit -S -s` in place of `ulimit -s`",
                Bytes(most)
            ));
        }
        let temporary = std::env::temp_dir();
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let scratch = tempfile::Builder::new()
            .prefix("grader-")
            .permissions(private)
            .tempdir_in(temporary.canonicalize().at(&temporary)?)
            .context("cannot make a scratch folder")?;
        let executor = Self {
            executable,
            sandbox,
            warn,
            scratch: scratch.keep(),
            idle: Mutex::default(),
            launched: AtomicUsize::new(0),
            protections: OnceLock::new(),
            turn: RwLock::default(),
            running: AtomicUsize::new(0),
            started: AtomicUsize::new(0),
        };
        // It gets ready while the problem loads.
        let first = executor.launch()?;
        executor.idle().push(first);
        Ok(executor)
    }

    pub fn executable(&self) -> &Path {
        &self.executable
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox
    }

    /// A private folder that goes when the grader ends, however it ends.
    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    pub fn protections(&self) -> Result<&[Protection]> {
        if self.protections.get().is_none() {
            self.slot()?;
        }
        Ok(self.protections.get().map_or(&[], Vec::as_slice))
    }

    pub fn slot(&self) -> Result<Slot<'_>> {
        let idle = self.idle().pop();
        let mut launcher = idle.map_or_else(|| self.launch(), Ok)?;
        if let Some(protections) = launcher.greeting()? {
            self.protections.get_or_init(|| {
                let gaps = protections.iter().filter(|protection| self.sandbox && !protection.active);
                let gaps: Vec<_> = gaps.map(|gap| format!("{} ({})", gap.name, gap.how)).collect();
                if !gaps.is_empty() {
                    (self.warn)(format!("protection is off for: {}", gaps.join("; ")));
                }
                protections
            });
        }
        Ok(Slot::new(self, launcher))
    }

    /// Does `work` beside other work, and says whether there was any.
    pub fn in_company<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let _turn = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        let ticket = self.started.fetch_add(1, SeqCst);
        let others_before = self.running.fetch_add(1, SeqCst);
        let result = work();
        self.running.fetch_sub(1, SeqCst);
        (result, others_before > 0 || self.started.load(SeqCst) > ticket + 1)
    }

    /// Does `work` once all work in company has ended, and starts no other meanwhile.
    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// Whether the disk has so little room that a failure to write says nothing about a program.
    pub fn has_less_room_than(&self, bytes: u64) -> bool {
        rustix::fs::statvfs(&self.scratch)
            .is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < bytes)
    }

    fn launch(&self) -> Result<Launcher> {
        let folder = self.scratch.join(self.launched.fetch_add(1, SeqCst).to_string());
        Launcher::spawn(self, folder)
            .context(format_args!("cannot start the launcher {}", self.executable.display()))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Launcher>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        let launchers = std::mem::take(&mut *self.idle());
        launchers.iter().for_each(Launcher::ask_to_quit);
        if std::fs::remove_dir_all(&self.scratch).is_err() {
            let _ = folder::remove(&self.scratch);
        }
    }
}
