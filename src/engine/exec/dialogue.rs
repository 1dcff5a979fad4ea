//! Relaying between a solution and an interactor.
//!
//! Neither side sees the other's end before the relay does, and neither finds its output closed.
//! So "who failed first" follows from what each side had been told, and not from the scheduler.

use std::time::{Duration, Instant};

use super::monitor::{IsCancelled, POLL_INTERVAL, PauseDetector};
use super::peer::{Peer, Ready, TALKING_FACTOR};
use super::slot::Slot;
use super::transcript::Transcript;
use crate::base::error::{Context, Error, Result};
use crate::platform::{Command, Outcome, StopReason, Termination, wait_for};

/// How long an interactor may work on a crashed solution's last words before it is told of the end.
const GRACE: Duration = Duration::from_millis(500);

pub(crate) struct Dialogue {
    pub solution: Outcome,
    pub solution_stderr: Vec<u8>,
    pub interactor: Outcome,
    pub interactor_stderr: Vec<u8>,
    /// The interactor ended without having been told that the solution had.
    pub interactor_ended_first: bool,
    /// The solution was stopped because neither side said anything.
    pub fell_silent: bool,
    /// The interactor was stopped with words of the solution's still queued.
    pub was_cut_short: bool,
    /// The end of the exchange: `>` marks the solution's lines, `<` the interactor's.
    pub transcript: Vec<u8>,
}

struct Relay<'a, 'b> {
    solution: Peer<'a, 'b>,
    interactor: Peer<'a, 'b>,
    transcript: Transcript,
    last_words: Instant,
    /// When the interactor last had words of the solution's still to read.
    last_unread: Instant,
    /// When the interactor was told that the solution had ended.
    told_of_end: Option<Instant>,
    started: Instant,
    solution_ended: Option<Instant>,
    /// When the solution was last able to write, or had read all its input.
    last_in_step: Instant,
    is_flooding: bool,
    was_cut_short: bool,
}

impl<'a, 'b> Relay<'a, 'b> {
    fn new(interactor: Peer<'a, 'b>, solution: Peer<'a, 'b>) -> Self {
        let now = Instant::now();
        Self {
            solution,
            interactor,
            transcript: Transcript::default(),
            last_words: now,
            last_unread: now,
            told_of_end: None,
            started: now,
            solution_ended: None,
            last_in_step: now,
            is_flooding: false,
            was_cut_short: false,
        }
    }

    /// Short while an end is waiting to be passed on.
    fn timeout(&self) -> Duration {
        match (self.solution.outcome, self.interactor.outcome) {
            (Some(_), Some(_)) => Duration::ZERO,
            (Some(_), None) if self.told_of_end.is_none() => Duration::from_millis(1),
            (None, Some(_)) if self.solution.stdin.is_some() => Duration::from_millis(1),
            _ => POLL_INTERVAL,
        }
    }

    /// Waits for either side, and passes on what it said. The solution's part comes first.
    fn exchange(&mut self) -> Result<[Ready; 2]> {
        let sides =
            [self.solution.awaited(&self.interactor), self.interactor.awaited(&self.solution)];
        let awaited: [_; 8] = std::array::from_fn(|index| sides[index / 4][index % 4]);
        let come = wait_for(awaited, self.timeout()).context("cannot wait for a dialogue")?;
        let [of_solution, of_interactor] = [0, 4].map(|first| Ready {
            output: come[first],
            errors: come[first + 1],
            end: come[first + 2],
            room: come[first + 3],
        });

        let words = self.solution.listen(of_solution)?;
        self.transcript.record(b'>', words);
        self.interactor.tell(words);
        let words = self.interactor.listen(of_interactor)?;
        self.transcript.record(b'<', words);
        self.solution.tell(words);
        if of_solution.output || of_interactor.output {
            self.last_words = Instant::now();
        }
        Ok([of_solution, of_interactor])
    }

    /// Closes the interactor's input once it has all that the solution said. After a crash it
    /// first gets time to reject those words, as the crash may only have followed from them.
    fn tell_of_end(&mut self, solution: Termination, has_more_output: bool) {
        if self.told_of_end.is_some() || self.interactor.outcome.is_some() {
            return;
        }
        let is_delivered = !has_more_output && self.interactor.inbox.is_empty();
        if has_more_output || self.interactor.has_unread() {
            self.last_unread = Instant::now();
        }
        let has_had_time = self.last_unread.max(self.last_words).elapsed() > GRACE
            || self.last_words.elapsed() > self.solution.limits.wall;
        if is_delivered && (solution == Termination::Exited(0) || has_had_time) {
            self.interactor.stdin = None;
            self.told_of_end = Some(Instant::now());
        }
    }

    /// A solution's closed output counts as its end, so its own failure still comes first.
    fn pass_on_closings(&mut self) {
        self.solution.pass_on_closing(&mut self.interactor, GRACE);
        if self.interactor.stdin.is_none() {
            self.told_of_end.get_or_insert_with(Instant::now);
        }
        self.interactor.pass_on_closing(&mut self.solution, POLL_INTERVAL / 2);
    }

    /// A solution that writes on and on, and reads none of the replies, is in no dialogue.
    fn stop_a_flood(&mut self) {
        if !self.interactor.is_swamped() || !self.solution.has_unread() {
            self.last_in_step = Instant::now();
        } else if self.last_in_step.elapsed() > self.solution.limits.wall
            && self.solution.stopped.is_none()
        {
            self.is_flooding = true;
            self.solution.stop(StopReason::Wall);
        }
    }

    /// What a solution left queued must not keep the interactor at work without end.
    fn cut_off_backlog(&mut self, solution: Termination) {
        let ended = *self.solution_ended.get_or_insert_with(Instant::now);
        let wall = self.solution.limits.wall;
        let is_overdue = match solution {
            Termination::Stopped(_) => ended.elapsed() > GRACE,
            // A silent interactor may simply hang, which is not the solution's fault.
            _ => self.started.elapsed() > wall * TALKING_FACTOR && self.last_words.elapsed() < wall,
        };
        if is_overdue && self.interactor.has_unread() && !self.fell_silent() {
            self.was_cut_short = true;
            self.interactor.stop(StopReason::Cancelled);
        }
    }

    fn fell_silent(&self) -> bool {
        self.solution.stopped == Some(StopReason::Wall) && !self.is_flooding
    }

    fn stop_after_silence(&mut self, solution_had_ended: bool) {
        if self.last_words.elapsed() > self.solution.limits.wall {
            self.solution.stop(StopReason::Wall);
        }
        let waiting_since = self.told_of_end.unwrap_or(self.last_words);
        if solution_had_ended && waiting_since.elapsed() > self.interactor.limits.wall {
            self.interactor.stop(StopReason::Wall);
        }
    }
}

/// Runs both to their end. The solution is stopped at once if the interactor ends in a way that
/// `lets_finish` refuses, and when nothing is said for the length of its wall limit.
pub(crate) fn converse<'a>(
    (solution_slot, solution_command): (&mut Slot<'a>, &Command),
    (interactor_slot, interactor_command): (&mut Slot<'a>, &Command),
    lets_finish: impl Fn(Termination) -> bool,
    is_cancelled: IsCancelled,
) -> Result<Dialogue> {
    let interactor = Peer::start(interactor_slot, interactor_command)?;
    let mut relay = Relay::new(interactor, Peer::start(solution_slot, solution_command)?);
    let mut pauses = PauseDetector::new();
    let (solution, interactor) = loop {
        pauses.beat();
        if is_cancelled() {
            return Err(Error::cancelled());
        }
        // As they were before the wait, which then sees all that an ended side had written.
        let outcomes = (relay.solution.outcome, relay.interactor.outcome);
        let ready @ [of_solution, of_interactor] = relay.exchange()?;
        match outcomes {
            (Some(solution), Some(interactor)) if ready == [Ready::default(); 2] => {
                break (solution, interactor);
            }
            (None, Some(interactor))
                if !lets_finish(interactor.termination) && relay.told_of_end.is_none() =>
            {
                relay.solution.stop(StopReason::Cancelled);
            }
            (None, Some(_)) if !of_interactor.output && relay.solution.inbox.is_empty() => {
                relay.solution.stdin = None;
            }
            (Some(solution), None) => {
                relay.tell_of_end(solution.termination, of_solution.output);
                relay.cut_off_backlog(solution.termination);
            }
            (None, None) => {
                relay.pass_on_closings();
                relay.stop_a_flood();
            }
            _ => {}
        }
        relay.stop_after_silence(outcomes.0.is_some());
    };
    let was_cut_short = relay.was_cut_short
        && interactor.termination == Termination::Stopped(StopReason::Cancelled);
    Ok(Dialogue {
        solution: Outcome { grader_paused: pauses.has_paused, ..solution },
        interactor,
        interactor_ended_first: relay.told_of_end.is_none() && !was_cut_short,
        fell_silent: relay.fell_silent(),
        was_cut_short,
        solution_stderr: relay.solution.errors.0,
        interactor_stderr: relay.interactor.errors.0,
        transcript: relay.transcript.text,
    })
}
