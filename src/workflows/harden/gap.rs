//! What the cases let through, and whether a generated case would stop it.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::baseline::{Baseline, Outcome};
use super::solution::Solution;
use crate::analysis::mutation::Runner;
use crate::base::error::{Result, once};
use crate::base::model::{Purpose, Verdict};
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::judge::TestCase;
use crate::engine::program::Program;
use crate::input::{RangeEnd, Reach};

pub(super) enum Gap<'a> {
    /// With the place of its solution.
    Variant(usize, &'a Program),
    Wrong(&'a Program),
    Bound(RangeEnd),
}

/// A generated case. What the right solutions do on it is found out when it is first needed.
pub(super) struct Candidate {
    pub case: TestCase,
    /// Slowness counts only well past the limit, as a shrinker would otherwise end on its edge.
    needs_clear_failure: bool,
    baselines: Vec<OnceLock<Result<Option<Baseline>>>>,
    reach: OnceLock<Result<Reach>>,
    is_agreed: OnceLock<Result<bool>>,
}

/// All that candidates are held against.
pub(super) struct Gaps<'a> {
    pub all: Vec<Gap<'a>>,
    pub solutions: &'a [Solution<'a>],
    /// Every right solution, which a new case must not fail.
    pub right: Vec<&'a Program>,
    /// By solution, the shortest input that it fails, with its length.
    pub disputes: Mutex<BTreeMap<String, (u64, Note)>>,
}

impl Gaps<'_> {
    pub fn candidate(&self, case: TestCase, needs_clear_failure: bool) -> Candidate {
        let baselines = self.solutions.iter().map(|_| OnceLock::new()).collect();
        let (reach, is_agreed) = Default::default();
        Candidate { case, needs_clear_failure, baselines, reach, is_agreed }
    }

    fn baseline<'c>(
        &self,
        runner: &Runner,
        place: usize,
        candidate: &'c Candidate,
    ) -> Result<&'c Option<Baseline>> {
        let measure =
            || Baseline::measure(runner, &self.solutions[place].unedited, &candidate.case);
        once(&candidate.baselines[place], measure)
    }

    /// The time that the slowest solution takes on it, and so most of its variants.
    pub fn cost(&self, runner: &Runner, candidate: &Candidate) -> Result<Duration> {
        let mut longest = Duration::ZERO;
        for place in 0..self.solutions.len() {
            if let Some(baseline) = self.baseline(runner, place, candidate)? {
                longest = longest.max(baseline.cpu);
            }
        }
        Ok(longest)
    }

    /// False too if the deadline came first.
    pub fn is_closed_by(&self, runner: &Runner, gap: usize, candidate: &Candidate) -> Result<bool> {
        self.outcome(runner, gap, candidate).map(Outcome::is_kill)
    }

    /// Whether a variant that was stopped early passes under the problem's own limits.
    pub fn passes_in_time(&self, runner: &Runner, gap: usize, case: &TestCase) -> Result<bool> {
        let Gap::Variant(_, program) = self.all[gap] else { return Ok(false) };
        let run = runner.run(program, runner.judge.run_limits_for(program), case)?;
        Ok(run.is_some_and(|run| !run.result.verdict.is_failure()))
    }

    pub fn outcome(&self, runner: &Runner, gap: usize, candidate: &Candidate) -> Result<Outcome> {
        let (judge, case) = (runner.judge, &candidate.case);
        match self.all[gap] {
            Gap::Variant(place, program) => {
                let Some(baseline) = self.baseline(runner, place, candidate)? else {
                    // That the solution itself fails is worth a note.
                    return self.is_agreed(runner, candidate).map(|_| Outcome::Passed);
                };
                let lenient = candidate.needs_clear_failure.then(|| baseline.lenient());
                lenient.as_ref().unwrap_or(baseline).outcome(runner, program, case)
            }
            Gap::Wrong(program) => {
                let mut limits = judge.run_limits_for(program);
                limits.nominal.time *= if candidate.needs_clear_failure { 2 } else { 1 };
                let verdict = runner.run(program, limits, case)?.map(|run| run.result.verdict);
                let fails = |it: Verdict| it.is_failure() && it != Verdict::JudgeError;
                Ok(Outcome::rejected_if(verdict.is_some_and(fails)))
            }
            Gap::Bound(end) => {
                let measure = || match &judge.problem.authoring().description {
                    Some(written) => {
                        Ok(written.parsed.reach(&case.input.bytes()?).unwrap_or_default())
                    }
                    None => Ok(Reach::default()),
                };
                Ok(Outcome::rejected_if(once(&candidate.reach, measure)?.has(end)))
            }
        }
    }

    /// Whether every right solution passes it, within the problem's limits.
    pub fn is_agreed(&self, runner: &Runner, candidate: &Candidate) -> Result<bool> {
        let ask = || {
            for program in &self.right {
                let limits = runner.judge.run_limits_for(program);
                match runner.run(program, limits, &candidate.case)? {
                    Some(run) if run.result.verdict.is_failure() => {
                        return self
                            .dispute(program, run.result.verdict, &candidate.case)
                            .map(|()| false);
                    }
                    Some(_) => {}
                    None => return Ok(false),
                }
            }
            Ok(true)
        };
        once(&candidate.is_agreed, ask).copied()
    }

    fn dispute(&self, program: &Program, verdict: Verdict, case: &TestCase) -> Result<()> {
        // Only a warm run has seen this failure.
        if case.purpose == Purpose::Screening {
            return Ok(());
        }
        let (label, length) = (&program.label, case.input.len()?);
        let note = Note::new(format!(
            "the accepted {label} gets {verdict} on some generated inputs, which were left out. \
             That solution, the reference or the input description is wrong. The shortest such \
             input:\n{}",
            text::head(case.input.start(1 << 16)?, 8)
        ));
        let mut disputes = self.disputes.lock().unwrap_or_else(PoisonError::into_inner);
        if disputes.get(label).is_none_or(|(shortest, _)| length < *shortest) {
            disputes.insert(label.clone(), (length, note));
        }
        Ok(())
    }
}
