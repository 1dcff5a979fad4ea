//! Running one program at a time, and waiting on running programs.

use std::io::{self, Seek, Write};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::job::Job;
use super::pipes::{InputPipe, OutputPipe, Pipes};
use super::spawn;
use super::watcher::{Control, Watcher};
use crate::platform::Awaited;
use crate::platform::process::{Command, LauncherOptions, Outcome, Protection, Server, Stdin};

/// Dropping it ends the program, and so does the grader's death.
pub(crate) struct Launcher {
    folder: PathBuf,
    scratch: PathBuf,
    running: Mutex<Option<Running>>,
}

struct Running {
    control: Arc<Control>,
    outcomes: Receiver<io::Result<Outcome>>,
    /// Once it has come.
    outcome: Option<io::Result<Outcome>>,
}

impl Launcher {
    pub fn spawn(options: LauncherOptions) -> io::Result<Self> {
        spawn::suppress_error_dialogs();
        let (folder, scratch) = (options.folder.to_owned(), options.scratch.to_owned());
        Ok(Self { folder, scratch, running: Mutex::default() })
    }

    pub fn wait_until_ready(&self) -> io::Result<Vec<Protection>> {
        Ok(vec![Protection::none("the sandbox works only on Linux")])
    }

    pub fn host(&self, _server: &Server) -> io::Result<Result<(), String>> {
        Ok(Err("Windows cannot fork".to_owned()))
    }

    /// Only the calling thread may [`wait_for`] the program and its pipes.
    pub fn start(&self, command: &Command, stdin: Stdin) -> io::Result<Pipes> {
        let (stdin, programs_input) = self.input(stdin)?;
        let ((stdout, programs_output), (stderr, programs_errors)) =
            (OutputPipe::new()?, OutputPipe::new()?);
        let control = Control::new(Job::new(command.limits.memory)?);
        let streams = [programs_input, programs_output, programs_errors];
        let child =
            spawn::start(command, &self.folder, streams, &control.job).map_err(|error| {
                let program = command.arguments.first().cloned().unwrap_or_default();
                io::Error::new(error.kind(), format!("{}: {error}", program.display()))
            })?;
        let (folder, limits, started) = (self.folder.clone(), command.limits, Instant::now());
        let watcher = Watcher { control: control.clone(), child, folder, limits, started };
        let ((sender, outcomes), waiter) = (channel(), thread::current());
        let inboxes = [stdout.inbox(), stderr.inbox()];
        thread::Builder::new().spawn(move || {
            let outcome = watcher.run();
            // Whoever has the outcome must find all the output.
            inboxes.iter().for_each(|inbox| inbox.wait_for_end());
            let _ = sender.send(outcome);
            waiter.unpark();
        })?;
        *self.running() = Some(Running { control, outcomes, outcome: None });
        Ok(Pipes { stdin, stdout, stderr })
    }

    fn input(&self, stdin: Stdin) -> io::Result<(Option<InputPipe>, Stdio)> {
        Ok(match stdin {
            Stdin::Nothing => (None, Stdio::null()),
            Stdin::Bytes(bytes) => {
                let mut file = tempfile::tempfile_in(&self.scratch)?;
                file.write_all(bytes).and_then(|()| file.rewind())?;
                (None, file.into())
            }
            Stdin::File(file) => (None, file.into()),
            Stdin::Pipe => InputPipe::new().map(|(ours, programs)| (Some(ours), programs))?,
        })
    }

    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has_ended(&self) -> bool {
        self.running().as_mut().is_some_and(|running| {
            running.outcome = running.outcome.take().or_else(|| running.outcomes.try_recv().ok());
            running.outcome.is_some()
        })
    }

    /// Asks for the running program to be ended. Its outcome follows as usual.
    pub fn stop(&self) {
        if let Some(running) = &*self.running() {
            running.control.cancel();
        }
    }

    /// Waits until the program and all that it started are gone.
    pub fn outcome(&self) -> io::Result<Outcome> {
        let running = self.running().take();
        let outcome =
            running.and_then(|running| running.outcome.or_else(|| running.outcomes.recv().ok()));
        let outcome = outcome.unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()));
        outcome.map_err(|error| io::Error::other(format!("lost track of a program: {error}")))
    }

    pub fn ask_to_quit(&self) {
        self.stop();
    }
}

impl Drop for Launcher {
    /// Its folder cannot be removed while a process is in it.
    fn drop(&mut self) {
        self.stop();
        let _ = self.outcome();
    }
}

/// Waits until any of these has come or `timeout` has passed, and says which have come.
pub(crate) fn wait_for<const N: usize>(
    awaited: [Option<Awaited>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let deadline = Instant::now() + timeout;
    loop {
        let come = awaited.map(|awaited| match awaited {
            Some(Awaited::Output(pipe)) => pipe.is_ready(),
            Some(Awaited::Room(pipe)) => pipe.has_room(),
            Some(Awaited::End(launcher)) => launcher.has_ended(),
            None => false,
        });
        let left = deadline.saturating_duration_since(Instant::now());
        if come.contains(&true) || left.is_zero() {
            return Ok(come);
        }
        thread::park_timeout(left);
    }
}
