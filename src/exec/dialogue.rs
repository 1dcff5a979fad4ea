//! Relaying between a solution and an interactor.
//!
//! Neither side sees the other's end before the relay does, and neither gets SIGPIPE. So "who failed
//! first" follows from what each side had been told, and not from the scheduler.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};

use super::backend::wait_for;
use super::capture::{Excerpt, PATIENCE, Pulse, Stream};
use super::{Command, Ending, Outcome, Reason, Slot, Unwanted};
use crate::error::{Context, Error, Result};

const BACKLOG_BYTES: usize = 4 << 20;
const TRANSCRIPT_BYTES: usize = 4 << 10;
/// How long an interactor may ponder a crashed solution's last words before it is told of the end.
const GRACE: Duration = Duration::from_millis(500);
/// Every exchange costs time on the clock that is neither side's, so only silence is limited tightly.
const TALKING_FACTOR: u32 = 10;

pub(crate) struct Dialogue {
    pub solution: Outcome,
    pub solution_stderr: Vec<u8>,
    pub interactor: Outcome,
    pub interactor_stderr: Vec<u8>,
    /// The interactor ended without having been told that the solution had.
    pub interactor_ended_first: bool,
    /// The solution was stopped because neither side said anything.
    pub fell_silent: bool,
    /// The end of the exchange: `>` marks the solution's lines, `<` the interactor's.
    pub transcript: Vec<u8>,
}

struct Party<'a, 'b> {
    slot: &'a mut Slot<'b>,
    command: Command,
    /// `None` once it has been told that nothing more will come.
    stdin: Option<PipeWriter>,
    unread: PipeReader,
    inbox: VecDeque<u8>,
    stdout: Stream,
    stderr: Stream,
    _writers: [PipeWriter; 2],
    errors: Excerpt,
    outcome: Option<Outcome>,
    stopped: Option<Reason>,
}

impl<'a, 'b> Party<'a, 'b> {
    fn start(slot: &'a mut Slot<'b>, command: &Command) -> Result<Self> {
        let mut command = command.clone();
        command.bounds.wall *= TALKING_FACTOR;
        let (unread, stdin) = io::pipe().context("cannot make a pipe")?;
        rustix::io::ioctl_fionbio(&stdin, true).context("cannot set up a pipe")?;
        let (stdout, out_writer) = Stream::new()?;
        let (stderr, error_writer) = Stream::new()?;
        slot.start(&command, [unread.as_fd(), out_writer.as_fd(), error_writer.as_fd()])?;
        Ok(Self {
            slot,
            command,
            stdin: Some(stdin),
            unread,
            inbox: VecDeque::new(),
            stdout,
            stderr,
            _writers: [out_writer, error_writer],
            errors: Excerpt::default(),
            outcome: None,
            stopped: None,
        })
    }

    /// Its output, its errors, its end, and room for its input, as far as each matters now.
    fn watch(&self, listener: &Self) -> [PollFd<'_>; 4] {
        let when = |wanted: bool, flags| if wanted { flags } else { PollFlags::empty() };
        let stdin = self.stdin.as_ref().map_or(self.stderr.pipe.as_fd(), AsFd::as_fd);
        [
            PollFd::new(&self.stdout.pipe, when(listener.inbox.len() < BACKLOG_BYTES, PollFlags::IN)),
            self.stderr.watch(),
            PollFd::new(self.slot.socket(), when(self.outcome.is_none(), PollFlags::IN)),
            PollFd::from_borrowed_fd(
                stdin,
                when(self.stdin.is_some() && !self.inbox.is_empty(), PollFlags::OUT),
            ),
        ]
    }

    fn stop(&mut self, reason: Reason) {
        if self.outcome.is_none() && self.stopped.is_none() {
            self.stopped = Some(reason);
            self.slot.stop();
        }
    }

    /// Handles what [`Self::watch`] found ready, and returns what it said.
    fn step(&mut self, ready: &[bool]) -> Result<&[u8]> {
        if ready[1] {
            self.errors.push(self.stderr.read()?);
        }
        if ready[2] && self.outcome.is_none() {
            let mut outcome = self.slot.outcome()?;
            if let (Some(reason), Ending::Stopped(Reason::Asked)) = (self.stopped, outcome.ending) {
                outcome.ending = Ending::Stopped(reason);
            }
            self.outcome = Some(outcome);
        }
        if self.stdout.total > self.command.bounds.stdout {
            self.stop(Reason::Stdout);
        } else if self.stderr.total > self.command.bounds.stderr {
            self.stop(Reason::Stderr);
        }
        if ready[0] { self.stdout.read() } else { Ok(&[]) }
    }

    fn tell(&mut self, words: &[u8]) {
        self.inbox.extend(words);
        match &mut self.stdin {
            Some(stdin) if self.outcome.is_none() => {
                if !self.inbox.is_empty() {
                    let written = stdin.write(self.inbox.as_slices().0).unwrap_or(0);
                    self.inbox.drain(..written);
                }
            }
            _ => self.inbox.clear(),
        }
    }
}

#[derive(Default)]
struct Transcript {
    text: Vec<u8>,
    last_mark: u8,
}

impl Transcript {
    fn record(&mut self, mark: u8, words: &[u8]) {
        let recent = &words[words.len().saturating_sub(TRANSCRIPT_BYTES)..];
        for line in recent.split_inclusive(|byte| *byte == b'\n') {
            let is_mid_line = self.text.last().is_some_and(|byte| *byte != b'\n');
            if is_mid_line && mark != self.last_mark {
                self.text.push(b'\n');
            }
            if !is_mid_line || mark != self.last_mark {
                self.text.extend([mark, b' ']);
            }
            self.text.extend(line);
            self.last_mark = mark;
        }
        if self.text.len() > 4 * TRANSCRIPT_BYTES {
            self.text.drain(..self.text.len() - TRANSCRIPT_BYTES);
        }
    }
}

/// Runs both to their end. The solution is stopped at once if the interactor ends in a way that
/// `lets_finish` refuses, and when nothing is said for the length of its wall limit.
pub(crate) fn converse<'a>(
    (solution_slot, solution_command): (&mut Slot<'a>, &Command),
    (interactor_slot, interactor_command): (&mut Slot<'a>, &Command),
    lets_finish: impl Fn(Ending) -> bool,
    unwanted: Unwanted,
) -> Result<Dialogue> {
    let mut interactor = Party::start(interactor_slot, interactor_command)?;
    let mut solution = Party::start(solution_slot, solution_command)?;
    let mut transcript = Transcript::default();
    let mut last_words = Instant::now();
    let mut last_unread = Instant::now();
    let mut told_of_end = None;
    let mut pulse = Pulse::new();
    loop {
        pulse.beat();
        if unwanted() {
            return Err(Error::cancelled());
        }
        let ended = (solution.outcome, interactor.outcome);
        let ([a, b, c, d], [e, f, g, h]) = (solution.watch(&interactor), interactor.watch(&solution));
        let may_close = (ended.0.is_some() && told_of_end.is_none())
            || (ended.1.is_some() && (solution.stdin.is_some() || ended.0.is_some()));
        let timeout = if may_close {
            Duration::from_millis(u64::from(ended.0.is_none() || ended.1.is_none()))
        } else {
            PATIENCE
        };
        let ready = wait_for(&mut [a, b, c, d, e, f, g, h], timeout).context("cannot wait for a dialogue")?;

        let words = solution.step(&ready[..4])?;
        transcript.record(b'>', words);
        interactor.tell(words);
        let words = interactor.step(&ready[4..])?;
        transcript.record(b'<', words);
        solution.tell(words);
        if ready[0] || ready[4] {
            last_words = Instant::now();
        }

        match ended {
            (Some(solution_outcome), Some(interactor_outcome)) if !ready.contains(&true) => {
                return Ok(Dialogue {
                    solution: Outcome { was_neglected: pulse.has_paused, ..solution_outcome },
                    solution_stderr: solution.errors.0,
                    interactor: interactor_outcome,
                    interactor_stderr: interactor.errors.0,
                    interactor_ended_first: told_of_end.is_none(),
                    fell_silent: solution.stopped == Some(Reason::Wall),
                    transcript: transcript.text,
                });
            }
            (None, Some(outcome)) if !lets_finish(outcome.ending) => solution.stop(Reason::Asked),
            (None, Some(_)) if !ready[4] && solution.inbox.is_empty() => solution.stdin = None,
            (Some(outcome), None) if told_of_end.is_none() && interactor.outcome.is_none() => {
                let is_delivered = !ready[0] && interactor.inbox.is_empty();
                if !is_delivered
                    || rustix::io::ioctl_fionread(&interactor.unread).is_ok_and(|bytes| bytes > 0)
                {
                    last_unread = Instant::now();
                }
                let has_pondered = last_unread.max(last_words).elapsed() > GRACE
                    || last_words.elapsed() > solution_command.bounds.wall;
                if is_delivered && (outcome.ending == Ending::Exited(0) || has_pondered) {
                    interactor.stdin = None;
                    told_of_end = Some(Instant::now());
                }
            }
            _ => {}
        }
        if last_words.elapsed() > solution_command.bounds.wall {
            solution.stop(Reason::Wall);
        }
        let waiting_since = told_of_end.unwrap_or(last_words);
        if ended.0.is_some() && waiting_since.elapsed() > interactor_command.bounds.wall {
            interactor.stop(Reason::Wall);
        }
    }
}
