//! Judging a problem's example submissions, and holding their times against its limit.

use std::time::Duration;

use super::expectations;
use super::verification::{Checked, Timed, Verification};
use crate::error::{ErrorKind, Result};
use crate::judge::{Policy, Skipping, Submission, TestCase, TestSet};
use crate::model::{Report, Stage, Time, Verdict, milliseconds};
use crate::problem::{Bound, Example, Expectation, Problem};
use crate::remedy::{Note, Remedy};

/// Every run may go on for this multiple of the limit.
const USUAL_MARGIN: f64 = 1.5;

impl Verification {
    pub(super) fn check_examples(&mut self, set: &TestSet, is_whole: bool) -> Result<()> {
        let (engine, problem) = (set.judge.engine, set.judge.problem);
        let reference = unlisted_reference(problem);
        let mut examples: Vec<_> = reference.iter().chain(&problem.authoring().examples).collect();
        if examples.is_empty() {
            let text = "there is no submission or reference to check the answers with";
            self.notes.push(Note::new(text).with(Remedy::NameReference));
        }
        // A wrong submission may well pass the few cases that were chosen.
        examples.retain(|example| is_whole || example.bound == Some(Bound::Lower));
        examples.retain(|example| set.cases.iter().any(|case| runs_on(example, case)));
        // Compiling takes longest, and fills every core only if all are compiled together.
        let building = engine.stage(Stage::BuildingExamples, Some(examples.len()));
        let submissions = engine.workers.map(&examples, |example| {
            let built = set.admit(&example.program).and_then(|submission| {
                submission.program().map(drop)?;
                Ok(submission)
            });
            engine.advance(1);
            Ok(built)
        })?;
        drop(building);
        for (example, submission) in examples.into_iter().zip(submissions) {
            match submission {
                Err(error) if error.kind() == ErrorKind::NoToolchain => {
                    self.notes.push(error.within("not run").to_note());
                }
                submission => self.check_example(set, example, &submission?)?,
            }
        }
        self.weigh_times(set);
        Ok(())
    }

    fn check_example(
        &mut self,
        set: &TestSet,
        example: &Example,
        submission: &Submission,
    ) -> Result<()> {
        let set = set.subset(|case| runs_on(example, case));
        let skipping = if example.expectations.iter().any(needs_every_case) {
            Skipping::Nothing
        } else if set.groups.is_empty() && set.can_stop_at_failure() {
            Skipping::AfterFailure
        } else {
            Skipping::ByGroups
        };
        let margin = set.judge.problem.limits().timing.too_slow_margin.max(USUAL_MARGIN);
        let is_too_slow = example.bound == Some(Bound::Upper);
        let policy =
            Policy { skipping, margin: is_too_slow.then_some(margin), ..Policy::default() };
        let report = set.evaluate(submission, policy)?;
        let unmet = expectations::first_unmet(&example.expectations, &report, &set.groups);
        if let Some(unmet) = &unmet {
            self.faults.push(Note::new(format!("{}: {unmet}", submission.label())));
        } else if let Some(bound) = example.bound
            && report.time_limit_ms == self.time_limit_ms
        {
            self.note_time(&report, bound, margin);
        }
        self.submissions.push(Checked { as_expected: unmet.is_none(), report });
        Ok(())
    }

    fn note_time(&mut self, report: &Report, bound: Bound, margin: f64) {
        let cpu_ms = report.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
        let stopped = cpu_ms >= report.time_limit_ms * margin;
        let timed = Timed { submission: report.submission.clone(), cpu_ms, stopped };
        let is_slowest = self.slowest_accepted.as_ref().is_none_or(|other| other.cpu_ms < cpu_ms);
        let is_fastest = self.fastest_too_slow.as_ref().is_none_or(|other| other.cpu_ms > cpu_ms);
        // An idle submission says nothing about how much time the problem needs.
        let was_busy = cpu_ms > report.time_limit_ms;
        match bound {
            Bound::Lower if is_slowest => self.slowest_accepted = Some(timed),
            Bound::Upper if is_fastest && was_busy => self.fastest_too_slow = Some(timed),
            _ => {}
        }
    }

    /// Margins depend on the machine, so a narrow one is a note and not a fault.
    fn weigh_times(&mut self, set: &TestSet) {
        let (timing, limit) = (set.judge.problem.limits().timing, Time(set.judge.limits.time));
        if let Some(slowest) = &self.slowest_accepted {
            let time = Duration::from_secs_f64(slowest.cpu_ms / 1000.0);
            self.suggested_time_limit_ms = Some(milliseconds(timing.limit_for(time)));
            if slowest.cpu_ms * timing.accepted_margin > self.time_limit_ms {
                self.notes.push(Note::new(format!(
                    "the limit of {limit} leaves {} less than {}× its time",
                    slowest.submission, timing.accepted_margin
                )));
            }
        }
        if let Some(fastest) = &self.fastest_too_slow
            && fastest.cpu_ms < self.time_limit_ms * timing.too_slow_margin
        {
            self.notes.push(Note::new(format!(
                "{} needs less than {}× the limit of {limit}",
                fastest.submission, timing.too_slow_margin
            )));
        }
    }
}

/// The reference as an accepted example, unless the problem lists it as one.
fn unlisted_reference(problem: &Problem) -> Option<Example> {
    let reference = problem.authoring().reference.as_ref()?;
    let lists_it = |example: &Example| example.program == *reference && example.only.is_none();
    if problem.authoring().examples.iter().any(lists_it) {
        return None;
    }
    Some(Example::with_verdict(reference.clone(), &[Verdict::Accepted]))
}

fn runs_on(example: &Example, case: &TestCase) -> bool {
    example.only.as_ref().is_none_or(|only| only.matches(&case.name))
}

fn needs_every_case(expectation: &Expectation) -> bool {
    matches!(expectation, Expectation::Only(..) | Expectation::Some(..) | Expectation::Message(..))
}
