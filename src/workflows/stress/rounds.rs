//! Trying one generated input after another, on every thread.
//!
//! The failure in the lowest round wins, so the result is the same with any number of threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::analysis::counterexample::{Attempt, Failure, Slowest, Trial};
use crate::analysis::diagnose::Diagnoser;
use crate::analysis::search::{Inputs, Manner, Novelty, Skip, Skipped, Skips, Step};
use crate::base::error::{Error, Result};
use crate::base::model::{CaseResult, Verdict};
use crate::engine::exec::IsCancelled;
use crate::engine::judge::{Deadline, TestCase};

/// This many equal inputs show that a source ignores its seed.
const SAME_INPUT_ROUNDS: u64 = 50;

/// A search that learns from its inputs does so after each batch of this many rounds.
const BATCH: u64 = 32;

/// What the rounds have shown, short of a failure.
#[derive(Default)]
pub(super) struct Tally {
    /// The rounds in which the submission was judged.
    pub runs: u64,
    pub skips: Skips,
    /// Of the `runs`, those whose input the reference could not answer.
    pub unchecked: u64,
    pub has_varied: bool,
    pub slowest: Mutex<Option<Slowest>>,
    /// The first failure that was passed over in the hope of a wrong answer.
    pub set_aside: Option<Failure>,
}

enum Outcome {
    Passed,
    /// It ran within the limits, but there is no answer to compare with.
    Unchecked,
    /// It passed too, and the search may want to keep it.
    Traced(Novelty),
    Skipped(Skipped),
    /// No input was made, or it was too large to try.
    Untried,
    SetAside(Box<Failure>),
    Failed(Box<Failure>),
}

pub(super) struct Rounds<'a> {
    pub trial: &'a Trial<'a>,
    pub inputs: &'a Inputs<'a>,
    pub step: &'a Step<'a>,
    pub sets_crashes_aside: bool,
    /// Traces the submission, to find the inputs that reach new statements.
    pub diagnoser: Option<&'a Diagnoser<'a>>,
}

impl Rounds<'_> {
    /// Ends at the first failure, after `count` rounds, or at the deadline.
    pub fn run(self, count: u64, deadline: Deadline, tally: &mut Tally) -> Result<Option<Failure>> {
        let size = if self.step.manner == Manner::Varied { BATCH } else { u64::MAX };
        let (mut first, mut failure) = (0_u64, None);
        while failure.is_none() && first < count && self.goes_on(first, deadline) {
            let end = count.min(first.saturating_add(size));
            failure = self.batch(first..end, deadline, tally)?;
            first = end;
        }
        Ok(failure)
    }

    fn goes_on(&self, round: u64, deadline: Deadline) -> bool {
        // However short the time is, a search tries something, and the largest inputs too.
        let is_owed = match self.step.manner {
            Manner::Largest => round < 2,
            Manner::Drawn | Manner::Small => round == 0,
            _ => false,
        };
        (is_owed || !deadline.must_stop())
            && (self.step.variety.has_varied() || round < SAME_INPUT_ROUNDS)
    }

    fn batch(
        &self,
        rounds: Range<u64>,
        deadline: Deadline,
        tally: &mut Tally,
    ) -> Result<Option<Failure>> {
        let (engine, next) = (self.trial.oracle.judge.engine, AtomicU64::new(rounds.start));
        // No round from here on matters.
        let end = AtomicU64::new(rounds.end);
        let outcomes = Mutex::new(BTreeMap::new());
        engine.workers.on_every_thread(usize::MAX, || {
            while self.goes_on(next.load(Relaxed), deadline) {
                let round = next.fetch_add(1, Relaxed);
                let is_cancelled = || engine.is_cancelled() || round >= end.load(Relaxed);
                if is_cancelled() {
                    break;
                }
                let outcome = self.round(round, &tally.slowest, &is_cancelled);
                if matches!(outcome, Err(_) | Ok(Outcome::Failed(_))) {
                    end.fetch_min(round + 1, Relaxed);
                }
                if !matches!(outcome, Ok(Outcome::Passed)) {
                    outcomes.lock().unwrap_or_else(PoisonError::into_inner).insert(round, outcome);
                }
                engine.advance(1);
            }
        })?;
        if engine.is_cancelled() {
            return Err(Error::cancelled());
        }
        tally.has_varied |= self.step.variety.has_varied();
        tally.runs += next.into_inner().min(end.load(Relaxed)) - rounds.start;
        // Only what came before the failure is counted, since the rest depends on timing.
        for outcome in outcomes.into_inner().unwrap_or_else(PoisonError::into_inner).into_values() {
            match outcome? {
                Outcome::Failed(failure) => return Ok(Some(*failure)),
                Outcome::Skipped(skipped) => tally.skips.add(skipped),
                Outcome::SetAside(failure) => {
                    tally.set_aside.get_or_insert(*failure);
                    continue;
                }
                Outcome::Unchecked => {
                    tally.unchecked += 1;
                    continue;
                }
                Outcome::Traced(novelty) => {
                    self.inputs.corpus.offer(novelty)?;
                    continue;
                }
                Outcome::Passed | Outcome::Untried => {}
            }
            tally.runs -= 1;
        }
        Ok(None)
    }

    fn note_time(&self, slowest: &Mutex<Option<Slowest>>, case: &TestCase, result: &CaseResult) {
        let mut slowest = slowest.lock().unwrap_or_else(PoisonError::into_inner);
        if slowest.as_ref().is_none_or(|it| result.cpu_ms > it.cpu_ms) {
            let limit = self.trial.limits().nominal.time;
            *slowest = Some(Slowest { input: case.input.clone(), cpu_ms: result.cpu_ms, limit });
        }
    }

    fn round(
        &self,
        round: u64,
        slowest: &Mutex<Option<Slowest>>,
        is_cancelled: IsCancelled,
    ) -> Result<Outcome> {
        let Self { trial, inputs, step, diagnoser, .. } = self;
        let attempt = match inputs.case(trial.oracle, step, round, is_cancelled)? {
            Some(Ok(case)) => match trial.attempt(case, is_cancelled)? {
                Attempt::Failed(failure) => trial.confirm(failure, is_cancelled)?,
                other => other,
            },
            Some(Err(skipped)) => Attempt::Skipped(skipped),
            None => return Ok(Outcome::Untried),
        };
        Ok(match attempt {
            Attempt::Passed(case, result) => {
                self.note_time(slowest, &case, &result);
                if trial.oracle.has_given_up(&case) {
                    return Ok(Outcome::Unchecked);
                } else if step.manner != Manner::Varied {
                    return Ok(Outcome::Passed);
                }
                let coverage = diagnoser.map(|it| it.coverage(&case, &result)).transpose()?;
                Outcome::Traced(Novelty { case, coverage: coverage.unwrap_or_default() })
            }
            Attempt::Failed(it)
                if !step.counts_crashes && it.result.verdict != Verdict::WrongAnswer =>
            {
                let error = Error::new(it.result.message);
                Outcome::Skipped(Skipped { reason: Skip::FarCrash, error })
            }
            Attempt::Failed(it)
                if self.sets_crashes_aside && it.result.verdict == Verdict::RuntimeError =>
            {
                Outcome::SetAside(it)
            }
            Attempt::Failed(failure) => Outcome::Failed(failure),
            // The user vouches for these inputs, so the reference must cope with them.
            Attempt::Skipped(Skipped { reason, error })
                if (inputs.guess.is_none() && inputs.calls().is_none())
                    && (reason == Skip::ReferenceFailed
                        || (reason == Skip::ReferenceTooSlow
                            && round == 0
                            && matches!(step.manner, Manner::Drawn | Manner::Small))) =>
            {
                return Err(error);
            }
            Attempt::Skipped(skipped) => Outcome::Skipped(skipped),
        })
    }
}
