//! Trying hard to refute an edit that passes the cases that it was screened on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::coverage::{CoverageMatrix, Observation, is_right};
use super::sampling::{BATCH, MATRIX_ROUNDS, Sampler};
use super::subject::Subject;
use crate::analysis::search::Manner;
use crate::base::error::Result;
use crate::base::model::{Purpose, Verdict};
use crate::engine::judge::TestCase;
use crate::engine::program::Program;

const FRESH_ROUNDS: u64 = 1600;
/// An edit is called a fix after it has passed this many fresh inputs. A description may allow
/// fewer than that, so its repeats count too.
const ENOUGH_INPUTS: usize = 100;
/// The large inputs that an edit must pass, in this order, as far as there is time.
const LARGE: [(Manner, std::ops::Range<u64>); 2] =
    [(Manner::Growing, 0..30), (Manner::Largest, 0..6)];
/// The share of the time that goes to small inputs.
const SMALL_SHARE: f64 = 0.55;

pub(super) struct Challenge<'a> {
    coverage: &'a CoverageMatrix,
    sampler: Option<&'a Sampler<'a>>,
    /// How long one edit is tried on fresh inputs.
    pub time: Duration,
    /// The cases that earlier edits have failed, the latest first.
    refuting: Vec<TestCase>,
}

/// What an edit has passed beyond the coverage matrix.
#[derive(Default)]
pub(super) struct Survived {
    pub inputs: usize,
    pub is_enough: bool,
}

impl<'a> Challenge<'a> {
    pub fn new(
        coverage: &'a CoverageMatrix,
        sampler: Option<&'a Sampler<'a>>,
        time: Duration,
    ) -> Self {
        Self { coverage, sampler, time, refuting: Vec::new() }
    }

    /// Whether `program` passes the coverage matrix, and all that has refuted another edit.
    pub fn passes_known(&mut self, subject: &Subject, program: &Program) -> Result<bool> {
        let known = self.coverage.failing().chain(self.coverage.passing()).map(|seen| &seen.case);
        let cases: Vec<_> = self.refuting.iter().chain(known).cloned().collect();
        let batches = [&cases[..cases.len().min(4)]]
            .into_iter()
            .chain(cases[cases.len().min(4)..].chunks(BATCH as usize));
        for batch in batches {
            if self.passed(subject, program, batch, false)?.is_none() || subject.is_late() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` if a fresh input refutes `program`.
    pub fn survives_fresh(
        &mut self,
        subject: &Subject,
        program: &Program,
    ) -> Result<Option<Survived>> {
        let Some(sampler) = self.sampler else { return Ok(Some(Survived::default())) };
        let subject = &subject.until(subject.judge().engine.deadline(self.time));
        let (brief, mut seen, mut survived) =
            (&subject.for_share(SMALL_SHARE), sampler.seen(), Survived::default());
        let mut repeats = 0;
        for round in (0..FRESH_ROUNDS).step_by(BATCH as usize).take_while(|_| !brief.is_late()) {
            let (cases, repeated) = sampler.batch(brief, MATRIX_ROUNDS + round, &mut seen)?;
            let Some(passed) = self.passed(brief, program, &cases, false)? else { return Ok(None) };
            survived.inputs += passed;
            repeats += if sampler.pool.has_generator() { 0 } else { repeated };
        }
        // Where the reference has answered no failing case, the edit may only hide a crash.
        let is_answered = |seen: &Observation| !sampler.pool.oracle.has_given_up(&seen.case);
        survived.is_enough =
            survived.inputs + repeats >= ENOUGH_INPUTS && self.coverage.failing().any(is_answered);
        let large: Vec<_> = LARGE
            .into_iter()
            .flat_map(|(manner, rounds)| rounds.map(move |it| (manner, it)))
            .collect();
        for batch in large.chunks(2).take_while(|_| !subject.is_late()) {
            let make = |&(manner, round): &(Manner, u64)| {
                let case = sampler.pool.case_in(manner, round, &|| subject.runner.must_stop());
                subject.runner.unless_failed(case).map(Option::flatten)
            };
            let made = subject.judge().engine.workers.map(batch, make)?;
            let mut cases = Vec::from_iter(made.into_iter().flatten());
            cases.retain(|case| case.input.digest().is_ok_and(|digest| seen.insert(digest)));
            let Some(passed) = self.passed(subject, program, &cases, true)? else {
                return Ok(None);
            };
            survived.inputs += passed;
            // A program that is too slow for one size is too slow for the next.
            if passed < cases.len() {
                break;
            }
        }
        Ok(Some(survived))
    }

    /// How many of the `cases` it passed in time. `None` if one refutes it.
    fn passed(
        &mut self,
        subject: &Subject,
        program: &Program,
        cases: &[TestCase],
        are_large: bool,
    ) -> Result<Option<usize>> {
        let is_refuted = AtomicBool::new(false);
        let passes = |case: &TestCase| {
            if is_refuted.load(Relaxed) {
                return Ok(None);
            }
            let case = &TestCase { purpose: Purpose::Screening, ..case.clone() };
            let result =
                |program| Ok(subject.run(program, subject.limits(), case)?.map(|run| run.result));
            let outcome = match result(program)? {
                Some(edited) if edited.verdict == Verdict::JudgeError => None,
                // That a program is too slow for a large input is a fault of its own.
                Some(edited)
                    if are_large
                        && matches!(edited.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
                        && self.coverage.focus.result.verdict != Verdict::TimeLimit =>
                {
                    let original: Result<_> = result(subject.program);
                    original?
                        .filter(|it| !it.stopped && it.verdict != edited.verdict)
                        .map(|_| false)
                }
                edited => edited.as_ref().map(is_right),
            };
            is_refuted.fetch_or(outcome == Some(false), Relaxed);
            Result::<_>::Ok(outcome)
        };
        let outcomes = subject.judge().engine.workers.map(cases, passes)?;
        if let Some(place) = outcomes.iter().position(|it| *it == Some(false)) {
            self.refuting.insert(0, cases[place].clone());
            return Ok(None);
        }
        Ok(Some(outcomes.iter().flatten().count()))
    }
}
