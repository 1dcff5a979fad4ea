//! Trying one generated input after another, on every thread.
//!
//! The failure in the lowest round wins, so the result is the same with any number of threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::analysis::counterexample::{Failure, Trial};
use crate::analysis::search::{Inputs, Skip, Skipped, Skips, Step};
use crate::base::error::{Error, Result};
use crate::base::model::Verdict;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::Deadline;

/// This many equal inputs show that a source ignores its seed.
const SAME_INPUT_ROUNDS: u64 = 50;

/// What the rounds have shown, short of a failure.
#[derive(Default)]
pub(super) struct Tally {
    /// The rounds in which the submission was judged.
    pub runs: u64,
    pub skips: Skips,
    pub has_varied: bool,
}

enum Outcome {
    Passed,
    Skipped(Skipped),
    /// No input was made, or it was too large to try.
    Untried,
    Failed(Box<Failure>),
}

pub(super) struct Rounds<'a> {
    pub trial: &'a Trial<'a>,
    pub inputs: &'a Inputs<'a>,
    pub step: &'a Step<'a>,
}

impl Rounds<'_> {
    /// Ends at the first failure, after `count` rounds, or at the deadline.
    pub fn run(self, count: u64, deadline: Deadline, tally: &mut Tally) -> Result<Option<Failure>> {
        let (engine, next) = (self.trial.oracle.judge.engine, AtomicU64::new(0));
        // No round from here on matters.
        let end = AtomicU64::new(count);
        let outcomes = Mutex::new(BTreeMap::new());
        engine.workers.on_every_thread(usize::MAX, || {
            while (!deadline.must_stop() || next.load(Relaxed) == 0)
                && (self.step.variety.has_varied() || next.load(Relaxed) < SAME_INPUT_ROUNDS)
            {
                let round = next.fetch_add(1, Relaxed);
                let is_cancelled = || engine.is_cancelled() || round >= end.load(Relaxed);
                if is_cancelled() {
                    break;
                }
                let outcome = self.round(round, &is_cancelled);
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
        tally.runs += next.into_inner().min(end.load(Relaxed));
        // Only what came before the failure is counted, since the rest depends on timing.
        for outcome in outcomes.into_inner().unwrap_or_else(PoisonError::into_inner).into_values() {
            match outcome? {
                Outcome::Failed(failure) => return Ok(Some(*failure)),
                Outcome::Skipped(skipped) => tally.skips.add(skipped),
                Outcome::Passed | Outcome::Untried => {}
            }
            tally.runs -= 1;
        }
        Ok(None)
    }

    fn round(&self, round: u64, is_cancelled: IsCancelled) -> Result<Outcome> {
        let Self { trial, inputs, step } = self;
        let attempt = match inputs.case(trial.oracle, step, round, is_cancelled)? {
            Some(Ok(case)) => match trial.attempt(case, is_cancelled)? {
                Ok(Some(failure)) => trial.confirm(failure, is_cancelled)?,
                passed => passed,
            },
            Some(Err(skipped)) => Err(skipped),
            None => return Ok(Outcome::Untried),
        };
        Ok(match attempt {
            Ok(None) => Outcome::Passed,
            Ok(Some(it)) if !step.counts_crashes && it.result.verdict != Verdict::WrongAnswer => {
                let error = Error::new(it.result.message);
                Outcome::Skipped(Skipped { reason: Skip::FarCrash, error })
            }
            Ok(Some(failure)) => Outcome::Failed(Box::new(failure)),
            // The user vouches for these inputs, so the reference must cope with them.
            Err(Skipped { reason, error })
                if inputs.guess.is_none()
                    && (reason == Skip::ReferenceFailed
                        || (reason == Skip::ReferenceTooSlow && round == 0)) =>
            {
                return Err(error);
            }
            Err(skipped) => Outcome::Skipped(skipped),
        })
    }
}
