//! Holding a mutant to what its solution does on a case.

use std::time::Duration;

use crate::analysis::mutation::{Patience, Runner};
use crate::base::error::Result;
use crate::base::model::{Credit, Verdict};
use crate::base::suggestion::Note;
use crate::engine::judge::{Run, RunLimits, TestCase};
use crate::engine::program::Program;

const PATIENCE: Patience = Patience { slowdown: 10, spare: Duration::from_millis(25) };

/// What a solution did on a case, and so what its variants are held to.
#[derive(Clone)]
pub(super) struct Baseline {
    limits: RunLimits,
    credit: Credit,
    pub cpu: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Passed,
    Rejected,
    /// For being slow, before the problem's own limit.
    Stopped,
    /// The deadline came first.
    Unfinished,
}

impl Outcome {
    pub fn rejected_if(is_rejected: bool) -> Self {
        if is_rejected { Self::Rejected } else { Self::Passed }
    }

    pub fn is_kill(self) -> bool {
        matches!(self, Self::Rejected | Self::Stopped)
    }
}

impl Baseline {
    /// With twice the time, so that what fails under it does not fail by a hair.
    pub fn lenient(&self) -> Self {
        let mut lenient = self.clone();
        lenient.limits.nominal.time *= 2;
        lenient
    }

    /// `None` unless `program` passes. A build with many edits in it may be over the time limit.
    pub fn measure(runner: &Runner, program: &Program, case: &TestCase) -> Result<Option<Self>> {
        let mut limits = runner.judge.run_limits_for(program);
        let own = limits.nominal.time;
        limits.nominal.time *= 4;
        let run = runner.run(program, limits, case)?;
        let Some(run) = run.filter(|run| !run.result.verdict.is_failure()) else { return Ok(None) };
        let cpu = run.result.cpu();
        limits.nominal.time = PATIENCE.time_after(&run).min(own.max(cpu * 2));
        if runner.judge.problem.task().is_compared() {
            limits.nominal.output = Patience::output_for(run.output.len()?);
        }
        Ok(Some(Baseline { limits, credit: run.result.credit, cpu }))
    }

    pub fn outcome(&self, runner: &Runner, mutant: &Program, case: &TestCase) -> Result<Outcome> {
        let Some(Run { result, .. }) = runner.run(mutant, self.limits, case)? else {
            return Ok(Outcome::Unfinished);
        };
        let is_early = self.limits.nominal.time < runner.judge.run_limits_for(mutant).nominal.time;
        Ok(match result.verdict {
            Verdict::JudgeError => {
                let text = format!(
                    "on a mutant's output, {}; that mutant does not count as caught",
                    result.message
                );
                runner.fault.get_or_init(|| Note::new(text));
                Outcome::Passed
            }
            Verdict::TimeLimit if is_early => Outcome::Stopped,
            verdict if verdict.is_failure() || result.credit != self.credit => Outcome::Rejected,
            _ => Outcome::Passed,
        })
    }
}
