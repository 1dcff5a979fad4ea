//! Running one program on one input and collecting what it prints.

use std::fs::File;
use std::io::{self, PipeReader, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;

use super::backend::wait_for;
use super::{Command, Ending, Outcome, Reason, Slot, Unwanted, native};
use crate::error::{Context, Error, Result};
use crate::model::{Data, Spool};

/// How often a waiting thread asks whether its result is still wanted.
pub(super) const PATIENCE: Duration = Duration::from_millis(20);
const HEAD_START: Duration = Duration::from_millis(3);
const KEPT_BYTES: usize = 32 << 10;

pub(crate) struct Finished {
    pub outcome: Outcome,
    pub stdout: Data,
    /// Its start and its end.
    pub stderr: Vec<u8>,
}

/// Notices that a loop which should turn every few milliseconds has stood still.
pub(super) struct Pulse {
    last_beat: Instant,
    pub has_paused: bool,
}

impl Pulse {
    pub fn new() -> Self {
        Self { last_beat: Instant::now(), has_paused: false }
    }

    pub fn beat(&mut self) {
        const PAUSE: Duration = Duration::from_millis(500);
        self.has_paused |= std::mem::replace(&mut self.last_beat, Instant::now()).elapsed() > PAUSE;
    }
}

/// The reading end of a program's output.
pub(super) struct Stream {
    pub pipe: PipeReader,
    pub total: u64,
    buffer: Vec<u8>,
}

impl Stream {
    /// The caller keeps the writing end open, so the pipe never signals its end: the launcher's
    /// reply does, and a leftover process that holds the pipe cannot make anyone wait.
    pub fn new() -> Result<(Self, io::PipeWriter)> {
        let (pipe, writer) = io::pipe().context("cannot make a pipe")?;
        rustix::io::ioctl_fionbio(&pipe, true).context("cannot set up a pipe")?;
        Ok((Self { pipe, total: 0, buffer: Vec::new() }, writer))
    }

    /// The bytes that are ready; none if the program has written nothing new.
    pub fn read(&mut self) -> Result<&[u8]> {
        const SMALL: usize = 4 << 10;
        const LARGE: usize = 256 << 10;
        self.buffer.clear();
        if self.total >= SMALL as u64 && self.buffer.capacity() < LARGE {
            native::enlarge_pipe(self.pipe.as_fd());
            self.buffer.reserve(LARGE);
        }
        self.buffer.reserve(SMALL);
        match rustix::io::read(&self.pipe, rustix::buffer::spare_capacity(&mut self.buffer)) {
            Ok(_) | Err(Errno::AGAIN | Errno::INTR) => self.total += self.buffer.len() as u64,
            Err(error) => return Err(error).context("cannot read a program's output"),
        }
        Ok(&self.buffer)
    }

    pub fn watch(&self) -> PollFd<'_> {
        PollFd::new(&self.pipe, PollFlags::IN)
    }
}

/// Keeps the start and the end of a stream of any length.
#[derive(Default)]
pub(super) struct Excerpt(pub Vec<u8>);

impl Excerpt {
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend(bytes);
        if self.0.len() > 3 * KEPT_BYTES {
            self.0.splice(KEPT_BYTES..self.0.len() - KEPT_BYTES, "\n…\n".bytes());
        }
    }
}

impl Slot<'_> {
    /// For a run that is no part of a case: it waits while a case is timed alone.
    pub fn run_in_company(
        &mut self,
        command: &Command,
        input: &Data,
        unwanted: Unwanted,
    ) -> Result<Finished> {
        self.executor.in_company(|| self.run(command, input, unwanted)).0
    }

    pub fn run(&mut self, command: &Command, input: &Data, unwanted: Unwanted) -> Result<Finished> {
        if unwanted() {
            return Err(Error::cancelled());
        }
        let scratch = self.executor.scratch();
        let stdin = match input {
            Data::Memory(bytes) => native::anonymous_file(bytes, scratch).context("cannot hold an input")?,
            Data::File(path) => File::open(path).at(path)?,
            Data::Temporary(path) => File::open(&**path).at(path)?,
        };
        let (mut out, out_writer) = Stream::new()?;
        let (mut errors, error_writer) = Stream::new()?;
        let mut pulse = Pulse::new();
        self.start(command, [stdin.as_fd(), out_writer.as_fd(), error_writer.as_fd()])?;

        let (mut stdout, mut stderr) = (Spool::new(scratch), Excerpt::default());
        // Most cases end at once, with an output that fits the pipe: they need wake this thread only once.
        let [has_ended] = wait_for(&mut [PollFd::new(self.socket(), PollFlags::IN)], HEAD_START)
            .context("cannot wait for a program")?;
        let mut outcome = has_ended.then(|| self.outcome()).transpose()?;
        let mut stopped = None;
        while stopped.is_none() {
            pulse.beat();
            let mut watched = [out.watch(), errors.watch(), PollFd::new(self.socket(), PollFlags::IN)];
            let timeout = if outcome.is_some() { Duration::ZERO } else { PATIENCE };
            let [has_output, has_errors, has_ended] =
                wait_for(&mut watched, timeout).context("cannot wait for a program")?;
            if has_output {
                stdout.write_all(out.read()?).context("cannot keep a program's output")?;
            }
            if has_errors {
                stderr.push(errors.read()?);
            }
            if out.total > command.bounds.stdout {
                stopped = Some(Reason::Stdout);
            } else if errors.total > command.bounds.stderr {
                stopped = Some(Reason::Stderr);
            } else if outcome.is_some() && !has_output && !has_errors {
                break;
            } else if has_ended && outcome.is_none() {
                outcome = Some(self.outcome()?);
            } else if unwanted() {
                stopped = Some(Reason::Asked);
            }
        }
        let mut outcome = match outcome {
            Some(outcome) => outcome,
            None => {
                self.stop();
                self.outcome()?
            }
        };
        outcome.was_neglected = pulse.has_paused;
        match stopped {
            Some(Reason::Asked) => return Err(Error::cancelled()),
            Some(reason) => outcome.ending = Ending::Stopped(reason),
            None => {}
        }
        Ok(Finished { outcome, stdout: stdout.finish(), stderr: stderr.0 })
    }
}
