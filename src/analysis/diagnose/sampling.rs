//! Generated cases for a diagnosis: random ones, and others close to those that fail.
//!
//! The close ones matter most. They fail where failures are rare, and those that pass show what
//! makes the difference.

use std::collections::HashSet;

use super::coverage::{CoverageMatrix, Observation, SMALL_BYTES, Tracer};
use super::subject::Subject;
use crate::analysis::search::{InputPool, Manner};
use crate::analysis::syntax::constants;
use crate::base::error::Result;
use crate::base::model::Data;
use crate::base::text;
use crate::engine::judge::{Judge, TestCase};
use crate::input::Constants;

/// The rounds that the coverage matrix may use. Later ones are fresh, and check a repair.
pub(super) const MATRIX_ROUNDS: u64 = 320;
pub(super) const BATCH: u64 = 32;
/// Each case on which the program hangs costs as much as a hundred others.
const MAX_TIMEOUTS: usize = 12;
/// The earliest rounds of a description give only the tiniest inputs.
const FIRST_ROUND: u64 = 6;

pub(super) struct Sampler<'a> {
    pub pool: &'a InputPool<'a>,
    /// Inputs that the program fails on.
    parents: Vec<Data>,
    /// The inputs that have been given out.
    seen: HashSet<blake3::Hash>,
    /// The constants in the program's source.
    constants: Constants,
}

/// A diagnosis can do without generated cases, so an error in preparing them is only a warning.
pub(crate) fn unless_unusable<T>(judge: &Judge, prepared: Result<T>) -> Result<Option<T>> {
    match prepared {
        Err(error) if !error.is_cancelled() => {
            let why = text::first_line(error);
            judge.warn(format!("suspect lines were not checked on generated inputs: {why}"));
            Ok(None)
        }
        prepared => prepared.map(Some),
    }
}

impl<'a> Sampler<'a> {
    /// Adds generated cases to `matrix`, until the subject's deadline at the latest.
    pub fn fill(
        pool: &'a InputPool<'a>,
        subject: &Subject,
        tracer: &Tracer,
        matrix: &mut CoverageMatrix,
        also_failing: Option<&Data>,
    ) -> Result<Self> {
        let seen = matrix.all().map(|it| it.case.input.digest()).collect::<Result<_>>()?;
        let parents = vec![matrix.focus.case.input.clone()];
        let mut sampler = Self { pool, parents, seen, constants: constants(subject.files) };
        if pool.is_doubtful() {
            matrix.trusted =
                subject.set.cases.iter().map(|it| it.input.digest()).collect::<Result<_>>()?;
        }
        let (stored, mut timeouts) = (matrix.others.len(), 0);
        for first in (0..MATRIX_ROUNDS).step_by(BATCH as usize).take_while(|_| !subject.is_late()) {
            let others = matrix.failing().skip(1).map(|it| &it.case.input).chain(also_failing);
            sampler.parents.splice(1.., others.cloned());
            let mut seen = std::mem::take(&mut sampler.seen);
            let (cases, _) = sampler.batch(subject, first, &mut seen)?;
            sampler.seen = seen;
            let known = matrix.others.len();
            matrix.add(subject, tracer, &cases)?;
            timeouts += known + cases.len() - matrix.others.len();
            // An illegal input often makes a program fail in another way than its bug does.
            let verdict = matrix.focus.result.verdict;
            let is_other = |it: &mut Observation| {
                it.result.verdict.is_failure() && it.result.verdict != verdict
            };
            matrix
                .others
                .extract_if(stored.., |it| pool.is_doubtful() && is_other(it))
                .for_each(drop);
            if timeouts >= MAX_TIMEOUTS {
                break;
            }
        }
        Ok(sampler)
    }

    pub fn seen(&self) -> HashSet<blake3::Hash> {
        self.seen.clone()
    }

    /// The small cases of the rounds from `first` on, and how many more had been `seen`.
    pub fn batch(
        &self,
        subject: &Subject,
        first: u64,
        seen: &mut HashSet<blake3::Hash>,
    ) -> Result<(Vec<TestCase>, usize)> {
        let is_cancelled = &|| subject.runner.must_stop();
        let make = |&round: &u64| {
            let parent = &self.parents[(round / 2) as usize % self.parents.len()];
            let case = match round % 4 {
                _ if is_cancelled() => Ok(None),
                0 => self.pool.case_in(Manner::Small, FIRST_ROUND + round, is_cancelled),
                2 => self.pool.case_in(Manner::Varied, FIRST_ROUND + round, is_cancelled),
                _ => self.pool.case_near(parent, &self.constants, round, is_cancelled),
            };
            Ok(subject.runner.unless_failed(case)?.flatten())
        };
        let made =
            subject.judge().engine.workers.map(&Vec::from_iter(first..first + BATCH), make)?;
        let (mut cases, mut repeats) = (Vec::new(), 0);
        for case in made.into_iter().flatten() {
            if case.input.len()? > SMALL_BYTES {
                continue;
            } else if seen.insert(case.input.digest()?) {
                cases.push(case);
            } else {
                repeats += 1;
            }
        }
        Ok((cases, repeats))
    }
}
