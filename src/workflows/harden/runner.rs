//! Running programs on cases until a deadline, and telling whether a variant is rejected.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crate::base::error::{Error, Result};
use crate::base::model::{Credit, Verdict};
use crate::base::remedy::Note;
use crate::engine::judge::{Judge, Run, RunLimits, TestCase};
use crate::engine::program::Program;

/// A variant is stopped at this multiple of its solution's time, and the spare time on top. Many
/// variants hang, and waiting out the real limit for each would leave time for nothing else.
const SLOWDOWN: u32 = 10;
const SPARE_TIME: Duration = Duration::from_millis(50);
const SPARE_OUTPUT: u64 = 64 << 10;

#[derive(Clone, Copy)]
pub(super) struct Runner<'a> {
    pub judge: &'a Judge<'a>,
    /// Unset: it goes on until it is done.
    pub deadline: Option<Instant>,
    /// The first failure of the checker or the interactor.
    pub jury_fault: &'a OnceLock<Note>,
}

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

impl Baseline {
    /// With twice the time, so that what fails under it does not fail by a hair.
    pub fn lenient(&self) -> Self {
        let mut lenient = self.clone();
        lenient.limits.nominal.time *= 2;
        lenient
    }
}

impl Outcome {
    pub fn rejected_if(is_rejected: bool) -> Self {
        if is_rejected { Self::Rejected } else { Self::Passed }
    }

    pub fn is_kill(self) -> bool {
        matches!(self, Self::Rejected | Self::Stopped)
    }
}

impl Runner<'_> {
    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self }
    }

    pub fn must_stop(&self) -> bool {
        self.judge.engine.is_cancelled() || self.deadline.is_some_and(|end| Instant::now() > end)
    }

    /// Unset if the deadline cut `work` short.
    pub fn unless_late<T>(&self, work: Result<T>) -> Result<Option<T>> {
        match work {
            _ if self.judge.engine.is_cancelled() => Err(Error::cancelled()),
            Err(error) if error.is_cancelled() => Ok(None),
            work => work.map(Some),
        }
    }

    /// Unset if the deadline came first.
    pub fn run(
        &self,
        program: &Program,
        limits: RunLimits,
        case: &TestCase,
    ) -> Result<Option<Run>> {
        if self.must_stop() {
            return self.unless_late(Err(Error::cancelled()));
        }
        self.unless_late(self.judge.run(program, limits, case, &|| self.must_stop()))
    }

    /// Unset unless `program` passes. A build with many edits in it may be over the time limit.
    pub fn baseline(&self, program: &Program, case: &TestCase) -> Result<Option<Baseline>> {
        let mut limits = self.judge.run_limits_for(program);
        let own = limits.nominal.time;
        limits.nominal.time *= 4;
        let run = self.run(program, limits, case)?;
        let Some(run) = run.filter(|run| !run.result.verdict.is_failure()) else { return Ok(None) };
        let cpu = run.result.cpu();
        limits.nominal.time = (cpu * SLOWDOWN + SPARE_TIME).min(own.max(cpu * 2));
        if self.judge.problem.task().is_compared() {
            limits.nominal.output = Some(run.output.len()? * 4 + SPARE_OUTPUT);
        }
        Ok(Some(Baseline { limits, credit: run.result.credit, cpu }))
    }

    pub fn try_variant(
        &self,
        program: &Program,
        baseline: &Baseline,
        case: &TestCase,
    ) -> Result<Outcome> {
        let Some(Run { result, .. }) = self.run(program, baseline.limits, case)? else {
            return Ok(Outcome::Unfinished);
        };
        let is_early =
            baseline.limits.nominal.time < self.judge.run_limits_for(program).nominal.time;
        Ok(match result.verdict {
            Verdict::JudgeError => {
                let text = format!("on a variant's output, {}; that is no kill", result.message);
                self.jury_fault.get_or_init(|| Note::new(text));
                Outcome::Passed
            }
            Verdict::TimeLimit if is_early => Outcome::Stopped,
            verdict if verdict.is_failure() || result.credit != baseline.credit => {
                Outcome::Rejected
            }
            _ => Outcome::Passed,
        })
    }
}
