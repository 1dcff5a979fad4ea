//! A launcher on loan, and the folder in which its programs run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::servers::Demand;
use crate::base::error::{Context, Error, Result};
use crate::base::files;
use crate::base::model::{Data, Spool};
use crate::platform::{self, Awaited, Command, Launcher, Outcome, Pipes, Server, Stdin};

pub(super) struct Worker {
    pub launcher: Launcher,
    pub folder: PathBuf,
    pub is_ready: bool,
    /// While the launcher has a server, it runs only the programs that the server is for. No other
    /// program may use the folder, because the server can write there.
    pub server: Option<Server>,
    /// Whether that server has outlasted a run.
    pub has_served: bool,
}

/// The last to be returned is the first to be lent, as its core is still warm.
#[derive(Default)]
pub(super) struct Pool {
    idle: Mutex<Vec<Worker>>,
    pub demand: Demand,
}

impl Pool {
    pub fn idle(&self) -> MutexGuard<'_, Vec<Worker>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An idle worker with this server, or with none.
    pub fn take(&self, server: Option<&Server>) -> Option<Worker> {
        let mut idle = self.idle();
        let place = idle.iter().rposition(|worker| worker.server.as_ref() == server)?;
        Some(idle.remove(place))
    }

    /// The worker whose server has been idle the longest, if there are `most` idle servers.
    pub fn take_oldest(&self, most: usize) -> Option<Worker> {
        let mut idle = self.idle();
        let hosts = Vec::from_iter((0..idle.len()).filter(|place| idle[*place].server.is_some()));
        hosts.first().filter(|_| hosts.len() >= most).map(|place| idle.remove(*place))
    }
}

/// It starts with an empty folder, and runs one program at a time.
pub(crate) struct Slot<'a> {
    /// Only empty while the slot is dropped.
    worker: Option<Worker>,
    pool: &'a Pool,
    pub(super) scratch: &'a Path,
    is_dirty: bool,
    /// What has been put in the folder for the program.
    placed: Vec<PathBuf>,
    is_running: bool,
}

impl<'a> Slot<'a> {
    pub(super) fn new(worker: Worker, pool: &'a Pool, scratch: &'a Path) -> Self {
        Self {
            worker: Some(worker),
            pool,
            scratch,
            is_dirty: false,
            placed: Vec::new(),
            is_running: false,
        }
    }

    fn worker(&self) -> &Worker {
        self.worker.as_ref().expect("a slot has its worker until it is dropped")
    }

    /// The program's working folder: the only place where it can write.
    pub fn folder(&self) -> &Path {
        &self.worker().folder
    }

    /// The working folder, for the caller to put files in.
    pub fn folder_to_fill(&mut self) -> &Path {
        self.is_dirty = true;
        self.folder()
    }

    /// Puts a file in the folder, replacing whatever has its name.
    pub fn place(&mut self, name: impl AsRef<Path>, data: &Data) -> Result<()> {
        let path = self.folder().join(&name);
        if std::mem::replace(&mut self.is_dirty, true) {
            let _ = fs::remove_file(&path);
        }
        if name.as_ref().components().count() > 1 {
            fs::create_dir_all(files::parent(&path)).at(&path)?;
        }
        self.placed.push(path.clone());
        // Not `fs::copy`: the copy must not inherit a read-only mode.
        File::create_new(&path).and_then(|mut file| data.write_to(&mut file)).at(&path)
    }

    /// Returns their size.
    pub fn place_all(&mut self, files: &[(PathBuf, Data)]) -> Result<u64> {
        files.iter().map(|(name, data)| self.place(name, data).and_then(|()| data.len())).sum()
    }

    /// Puts `data` in a file outside the folder, for the next program to be allowed to read. It
    /// is written over each time, since making and removing a file costs as much as a tiny case.
    pub fn lend(&self, extension: &str, data: &Data) -> Result<PathBuf> {
        let path = self.folder().with_extension(extension);
        let mut file =
            File::options().write(true).create(true).truncate(false).open(&path).at(&path)?;
        data.write_to(&mut file).at(&path)?;
        let length = data.len()?;
        if file.metadata().at(&path)?.len() > length {
            file.set_len(length).at(&path)?;
        }
        Ok(path)
    }

    /// A copy of a regular file in the folder. A link is not followed: it could point at an answer.
    pub fn read(&self, name: impl AsRef<Path>) -> Result<Option<Data>> {
        let path = self.folder().join(name);
        if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Ok(None);
        }
        let mut spool = Spool::new(self.scratch);
        Data::File(path.clone()).write_to(&mut spool).at(&path)?;
        spool.finish().without_systems_line_ends(self.scratch).map(Some)
    }

    /// The name of a file with content that a program has left in the folder.
    pub fn new_file(&self) -> Option<String> {
        let is_new = |path: &&PathBuf| {
            !self.placed.contains(path)
                && path.symlink_metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        };
        files::children(self.folder()).ok()?.iter().find(is_new).map(|path| files::name(path))
    }

    /// Reads a file that the program has left, and removes it.
    pub fn take(&self, name: impl AsRef<Path>) -> Result<Option<Data>> {
        let (content, path) = (self.read(&name)?, self.folder().join(name));
        content.map(|content| fs::remove_file(&path).at(&path).map(|()| content)).transpose()
    }

    pub(super) fn start(&mut self, command: &Command, stdin: Stdin) -> Result<Pipes> {
        log::debug!("run {:?}", command.arguments);
        self.is_running = true;
        self.worker().launcher.start(command, stdin).context("cannot start a program")
    }

    pub(super) fn stop(&self) {
        self.worker().launcher.stop();
    }

    pub(super) fn end(&self) -> Awaited<'_> {
        Awaited::End(&self.worker().launcher)
    }

    /// Waits until the program and all that it started are gone.
    pub(super) fn outcome(&mut self) -> Result<Outcome> {
        let outcome = self.worker().launcher.outcome().map_err(Error::caused_by)?;
        let Outcome { termination, cpu, memory, .. } = outcome;
        let how = if outcome.start_up.is_some() { ", after a warm start" } else { "" };
        log::debug!("ended: {termination:?} after {cpu:?}, with {memory} bytes of memory{how}");
        self.is_running = false;
        self.is_dirty |= outcome.left_files;
        if let Some(worker) = &mut self.worker {
            worker.has_served |= outcome.has_server;
            let ended = worker.server.take_if(|_| !outcome.has_server);
            if let Some(server) = ended.filter(|_| !worker.has_served) {
                self.pool.demand.forget(&server);
            }
        }
        Ok(outcome)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let Some(worker) = self.worker.take() else { return };
        // A launcher in an unknown state is let go, which also ends its program.
        if !self.is_running && (!self.is_dirty || platform::empty_folder(&worker.folder).is_ok()) {
            self.pool.idle().push(worker);
        }
    }
}
