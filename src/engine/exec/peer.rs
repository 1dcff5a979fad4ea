//! One side of a dialogue: its pipes, and what is queued for it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::monitor::{self, Excerpt};
use super::slot::Slot;
use crate::base::error::Result;
use crate::platform::{
    Awaited, Command, HardLimits, InputPipe, Outcome, OutputPipe, Pipes, Stdin, StopReason,
    Termination,
};

const BACKLOG_BYTES: usize = 4 << 20;
/// Each exchange costs time on the clock that is neither side's, so only silence has a tight limit.
pub(super) const TALKING_FACTOR: u32 = 10;

pub(super) struct Peer<'a, 'b> {
    pub slot: &'a mut Slot<'b>,
    /// Their wall limit is for silence.
    pub limits: HardLimits,
    /// `None` once it has been told that nothing more will come.
    pub stdin: Option<InputPipe>,
    pub inbox: VecDeque<u8>,
    pub stdout: OutputPipe,
    pub stderr: OutputPipe,
    pub errors: Excerpt,
    pub outcome: Option<Outcome>,
    pub stopped: Option<StopReason>,
    /// When it was seen to have closed its output.
    closed_at: Option<Instant>,
}

/// What had come from one side, or for it, when the relay woke.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Ready {
    pub output: bool,
    pub errors: bool,
    pub end: bool,
    pub room: bool,
}

impl<'a, 'b> Peer<'a, 'b> {
    pub fn start(slot: &'a mut Slot<'b>, command: &Command) -> Result<Self> {
        let limits = command.limits;
        let talking = HardLimits { wall: limits.wall * TALKING_FACTOR, ..limits };
        let Pipes { stdin, mut stdout, stderr } =
            slot.start(&Command { limits: talking, ..command.clone() }, Stdin::Pipe)?;
        stdout.notice_closing();
        Ok(Self {
            slot,
            limits,
            stdin,
            inbox: VecDeque::new(),
            stdout,
            stderr,
            errors: Excerpt::default(),
            outcome: None,
            stopped: None,
            closed_at: None,
        })
    }

    /// What matters now, in the order of the fields of [`Ready`].
    pub fn awaited(&self, listener: &Self) -> [Option<Awaited<'_>>; 4] {
        let room =
            if self.inbox.is_empty() { None } else { self.stdin.as_ref().map(Awaited::Room) };
        [
            (!listener.is_swamped() && !self.stdout.is_closed())
                .then_some(Awaited::Output(&self.stdout)),
            Some(Awaited::Output(&self.stderr)),
            self.outcome.is_none().then(|| self.slot.end()),
            room,
        ]
    }

    /// Whether so much is queued for it that the other side has to wait.
    pub fn is_swamped(&self) -> bool {
        self.inbox.len() >= BACKLOG_BYTES
    }

    pub fn has_unread(&self) -> bool {
        !self.inbox.is_empty() || self.stdin.as_ref().is_some_and(InputPipe::has_unread)
    }

    /// Closes `listener`'s input, once this side has run on for `delay` with its output closed.
    /// The delay tells that from a side that is just exiting.
    pub fn pass_on_closing(&mut self, listener: &mut Self, delay: Duration) {
        if self.stdout.is_closed()
            && self.outcome.is_none()
            && self.closed_at.get_or_insert_with(Instant::now).elapsed() > delay
            && listener.inbox.is_empty()
        {
            listener.stdin = None;
        }
    }

    pub fn stop(&mut self, reason: StopReason) {
        if self.outcome.is_none() && self.stopped.is_none() {
            self.stopped = Some(reason);
            self.slot.stop();
        }
    }

    /// Takes in what is ready, and returns what it said.
    pub fn listen(&mut self, ready: Ready) -> Result<&[u8]> {
        if ready.errors {
            self.errors.push(monitor::read(&mut self.stderr)?);
        }
        if ready.end {
            let mut outcome = self.slot.outcome()?;
            if let Some(reason) = self.stopped
                && outcome.termination == Termination::Stopped(StopReason::Cancelled)
            {
                outcome.termination = Termination::Stopped(reason);
            }
            self.outcome = Some(outcome);
        }
        if let Some(reason) = monitor::overflow(&self.stdout, &self.stderr, &self.limits) {
            self.stop(reason);
        }
        if ready.output { monitor::read(&mut self.stdout) } else { Ok(&[]) }
    }

    pub fn tell(&mut self, words: &[u8]) {
        self.inbox.extend(words);
        match &mut self.stdin {
            Some(stdin) if self.outcome.is_none() => {
                if !self.inbox.is_empty() {
                    let written = stdin.write(self.inbox.as_slices().0);
                    self.inbox.drain(..written);
                }
            }
            _ => self.inbox.clear(),
        }
    }
}
