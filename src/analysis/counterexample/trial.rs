//! Trying one submission on generated inputs, and shrinking an input that it fails on.

use std::time::Duration;

use super::finding::{Failure, Finding};
use crate::analysis::diagnose::Diagnoser;
use crate::analysis::search::{Domain, Oracle, Shrinker, Skip, Skipped, is_same_failure, on_input};
use crate::base::error::{Error, Result};
use crate::base::model::{CaseResult, Verdict};
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::{Deadline, RunLimits, TestCase};
use crate::engine::program::Program;
use crate::solvers;

pub(crate) struct Trial<'a> {
    pub oracle: &'a Oracle<'a>,
    pub submission: &'a Program,
    /// If set, a run that passes without a reference's answer is repeated with run-time checks.
    pub checks: Option<&'a Diagnoser<'a>>,
}

pub(crate) enum Attempt {
    Passed(TestCase, Box<CaseResult>),
    Failed(Box<Failure>),
    Skipped(Skipped),
}

/// Whether a smaller failure has the same cause as the first. It may know more than the verdict.
pub(super) type SameFault<'a> = &'a dyn Fn(&Failure, Deadline) -> Result<bool>;

impl Trial<'_> {
    pub fn limits(&self) -> RunLimits {
        self.oracle.judge.run_limits_for(self.submission)
    }

    /// Runs the submission on a case that the oracle has answered.
    pub fn attempt(&self, case: TestCase, is_cancelled: IsCancelled) -> Result<Attempt> {
        let Oracle { judge, has_lone_checker, .. } = *self.oracle;
        let run = judge.run(self.submission, self.limits(), &case, is_cancelled)?;
        // A checker that reads the answer only now and then accepts the output as its own answer.
        if has_lone_checker && run.result.verdict == Verdict::WrongAnswer {
            let echoed = TestCase { answer: Some(run.output.clone()), ..case.clone() };
            if judge.check(&echoed, &run.output)?.verdict == Verdict::Accepted {
                return Ok(Attempt::Passed(case, run.result.into()));
            }
        }
        let result = Box::new(run.result.clone());
        let is_unanswered =
            self.oracle.lacks_answers() || has_lone_checker || self.oracle.has_given_up(&case);
        let failed = match self.checks {
            _ if run.result.verdict == Verdict::JudgeError => {
                let message = &run.result.message;
                let error = match has_lone_checker {
                    true => Error::new(format!(
                        "{message}; the checker may need an answer from a reference solution"
                    ))
                    .with(Suggestion::NameReference),
                    false => on_input(message, &case),
                };
                return Ok(Attempt::Skipped(Skipped { reason: Skip::ReferenceFailed, error }));
            }
            _ if run.result.verdict.is_failure() => Some(run),
            Some(diagnoser) if is_unanswered && diagnoser.has_checks()? => {
                diagnoser.failed_check(&case)?
            }
            _ => None,
        };
        Ok(match failed {
            Some(run) => Attempt::Failed(Failure::new(case, run).into()),
            None => Attempt::Passed(case, result),
        })
    }

    /// `failure`, if it stands when the case is answered again with ordinary starts.
    pub fn confirm(&self, failure: Box<Failure>, is_cancelled: IsCancelled) -> Result<Attempt> {
        match self.oracle.confirm(&failure.case, is_cancelled)? {
            // The submission's own failure has come from an ordinary run already.
            Ok((case, true)) => Ok(Attempt::Failed(Failure { case, ..*failure }.into())),
            Ok((case, false)) => self.attempt(case, is_cancelled),
            Err(skipped) => Ok(Attempt::Skipped(skipped)),
        }
    }

    /// Makes the finding's input as small as `budget` allows, and keeps its kind of failure.
    pub(super) fn shrink(
        &self,
        finding: &mut Finding,
        domain: &Domain,
        budget: Duration,
        has_same_fault: SameFault,
    ) -> Result<()> {
        let (Some(failure), engine) = (&mut finding.failure, self.oracle.judge.engine) else {
            return Ok(());
        };
        let _stage = engine.stage("shrinking the input", None);
        let deadline = engine.deadline(budget);
        let still_fails = |case, deadline: Deadline| {
            engine.advance(1);
            let Attempt::Failed(smaller) = self.attempt(case, &|| deadline.must_stop())? else {
                return Ok(None);
            };
            let is_same = is_same_failure(&failure.result, &smaller.result);
            Ok((is_same && has_same_fault(&smaller, deadline)?).then_some(*smaller))
        };
        match Shrinker::new(self.oracle, domain, deadline).shrink(&failure.case, still_fails)? {
            Ok(None) => {}
            Ok(Some(smallest)) => {
                finding.original = Some(std::mem::replace(failure, smallest).case.input);
            }
            Err(why) => finding.notes.push(Note::new(format!(
                "the input was not shrunk, because it does not fit the input description: {why}"
            ))),
        }
        if deadline.has_passed() {
            finding
                .notes
                .push(Note::new("shrinking ran out of time").with(Suggestion::ShrinkLonger));
        }
        Ok(())
    }

    /// For the maze problems, the grid with the route that proves a yes.
    pub fn draw(&self, finding: &mut Finding) -> Result<()> {
        let draw = solvers::family(&self.oracle.judge.problem.authoring().family)
            .and_then(|family| family.draw);
        if let (Some(draw), Some(failure)) = (draw, &finding.failure) {
            let mut drawing = Vec::new();
            if draw(&mut &failure.case.input.bytes()?[..], &mut drawing).is_ok() {
                finding.drawing = Some(text::head(drawing, 40));
            }
        }
        Ok(())
    }
}
