//! The grader's end of one launcher, with the folder in which its programs run.

use std::fs::{self, File};
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};

use super::protocol::{self, Command, Outcome, Protection, Reply, Request, Setup};
use super::{Executor, folder, launcher};
use crate::error::{Context, Error, Result};
use crate::model::{Data, Spool};

pub(super) struct Launcher {
    process: Child,
    socket: UnixStream,
    folder: PathBuf,
    has_greeted: bool,
}

impl Launcher {
    pub fn spawn(executor: &Executor, folder: PathBuf) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let setup = Setup {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            scratch: executor.scratch.clone().into(),
            folder: folder.clone().into(),
            sandbox: executor.sandbox,
            posix: std::env::var_os("GRADER_BACKEND").is_some_and(|name| name == "posix"),
            max_landlock_abi: std::env::var("GRADER_LANDLOCK_ABI")
                .ok()
                .and_then(|abi| abi.parse().ok())
                .unwrap_or(u32::MAX),
        };
        protocol::send(&socket, &setup, &[])?;
        // In a group of its own, it outlives a signal to the grader's group, and cleans up.
        let process = process::Command::new(&executor.executable)
            .arg(launcher::ARGUMENT)
            .env_clear()
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let launcher = Self { process, socket, folder, has_greeted: false };
        fs::create_dir(&launcher.folder).map(|()| launcher)
    }

    /// The protections that it set up, the first time this is called.
    pub fn greeting(&mut self) -> Result<Option<Vec<Protection>>> {
        if std::mem::replace(&mut self.has_greeted, true) {
            return Ok(None);
        }
        let (greeting, _): (Result<_, String>, _) =
            protocol::receive(&self.socket).context("the launcher did not answer")?;
        greeting.map(Some).context("the launcher could not start")
    }

    pub fn ask_to_quit(&self) {
        let _ = protocol::send(&self.socket, &Request::Quit, &[]);
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.ask_to_quit();
        let _ = self.process.wait();
    }
}

/// A launcher on loan, with an empty folder. It runs one program at a time.
pub(crate) struct Slot<'a> {
    pub(super) executor: &'a Executor,
    /// Only empty while the slot is dropped.
    launcher: Option<Launcher>,
    is_dirty: bool,
    is_running: bool,
}

impl<'a> Slot<'a> {
    pub(super) fn new(executor: &'a Executor, launcher: Launcher) -> Self {
        Self { executor, launcher: Some(launcher), is_dirty: false, is_running: false }
    }

    fn launcher(&self) -> &Launcher {
        self.launcher.as_ref().expect("a slot has its launcher until it is dropped")
    }

    pub(super) fn socket(&self) -> &UnixStream {
        &self.launcher().socket
    }

    /// The program's working folder: the only place where it can write.
    pub fn folder(&self) -> &Path {
        &self.launcher().folder
    }

    /// Puts a file in the folder, replacing whatever has its name.
    pub fn place(&mut self, name: impl AsRef<Path>, data: &Data) -> Result<()> {
        let path = self.folder().join(&name);
        if std::mem::replace(&mut self.is_dirty, true) {
            let _ = fs::remove_file(&path);
        }
        if name.as_ref().components().count() > 1 {
            fs::create_dir_all(crate::files::parent(&path)).at(&path)?;
        }
        // Not `fs::copy`: the copy must not inherit a read-only mode.
        File::create_new(&path).and_then(|mut file| data.write_to(&mut file)).at(&path)
    }

    /// Puts `data` in a file outside the folder, for the next program to be allowed to read. The file
    /// is written over for each program, since making and removing one costs as much as a tiny case.
    pub fn lend(&self, extension: &str, data: &Data) -> Result<PathBuf> {
        let path = self.folder().with_extension(extension);
        let mut file = File::options().write(true).create(true).truncate(false).open(&path).at(&path)?;
        data.write_to(&mut file).at(&path)?;
        let length = data.len()?;
        if file.metadata().at(&path)?.len() > length {
            file.set_len(length).at(&path)?;
        }
        Ok(path)
    }

    /// Takes a regular file out of the folder. A link is not followed: it could point at an answer.
    pub fn take(&self, name: impl AsRef<Path>) -> Result<Option<Data>> {
        let path = self.folder().join(name);
        if !path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            return Ok(None);
        }
        let mut spool = Spool::new(self.executor.scratch());
        Data::File(path.clone()).write_to(&mut spool).and_then(|()| fs::remove_file(&path)).at(&path)?;
        Ok(Some(spool.finish()))
    }

    pub(super) fn start(&mut self, command: &Command, streams: [BorrowedFd; 3]) -> Result<()> {
        self.is_running = true;
        protocol::send(self.socket(), &Request::Start(command.clone()), &streams)
            .context("the launcher is gone")
    }

    pub(super) fn stop(&self) {
        let _ = protocol::send(self.socket(), &Request::Stop, &[]);
    }

    /// Waits until the program and all that it started are gone.
    pub(super) fn outcome(&mut self) -> Result<Outcome> {
        let (reply, _): (Reply, _) = protocol::receive(self.socket()).context("the launcher is gone")?;
        self.is_running = false;
        let outcome = reply.map_err(Error::new)?;
        self.is_dirty |= outcome.left_files;
        Ok(outcome)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let Some(launcher) = self.launcher.take() else { return };
        // A launcher in an unknown state is let go, which also ends its program.
        if !self.is_running && (!self.is_dirty || folder::empty(&launcher.folder).is_ok()) {
            self.executor.idle().push(launcher);
        }
    }
}
