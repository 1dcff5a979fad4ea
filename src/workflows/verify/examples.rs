//! Judging a problem's example submissions.

use super::timing::stopping_margin;
use super::verification::{Checked, Verification};
use super::{Thoroughness, expectations, slowdown};
use crate::base::error::{ErrorKind, Result};
use crate::base::model::Verdict;
use crate::base::suggestion::{Note, Suggestion};
use crate::engine::judge::{Policy, ResultStore, Skipping, Submission, TestCase, TestSet};
use crate::engine::problem::{Bound, Example, Expectation};

impl Verification {
    pub(super) fn check_examples(
        &mut self,
        set: &TestSet,
        is_whole: bool,
        thoroughness: Thoroughness,
    ) -> Result<()> {
        let (engine, problem) = (set.judge.engine, set.judge.problem);
        let mut examples = problem.authoring().examples_with_reference();
        if examples.is_empty() {
            let text = "the answers were not checked, because the problem has no reference \
                 solution or example submission";
            self.notes.push(Note::new(text).with(Suggestion::NameReference));
        }
        // A wrong submission may well pass the few cases that were chosen.
        examples.retain(|example| is_whole || example.must_pass() && example.bound.is_some());
        examples.retain(|example| set.cases.iter().any(|case| runs_on(example, case)));
        // So may a right one miss points that only the other cases give.
        for example in examples.iter_mut().filter(|_| !is_whole) {
            example.expectations.retain(|expectation| holds_for_part(expectation, set));
        }
        // Compiling takes longest, and fills every core only if all are compiled together.
        let building = engine.stage("building the submissions", Some(examples.len()));
        let submissions = engine.workers.map(&examples, |example| {
            let built = set.admit(&example.program).and_then(|submission| {
                submission.program().map(drop)?;
                Ok(submission)
            });
            engine.advance(1);
            Ok(built)
        })?;
        drop(building);
        for (example, submission) in examples.iter().zip(submissions) {
            match submission {
                Err(error) if error.kind() == ErrorKind::NoToolchain => {
                    self.notes.push(error.within("not run").to_note());
                }
                submission => self.check_example(set, example, &submission?, thoroughness)?,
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
        Thoroughness { runs_every_case, rejudges }: Thoroughness,
    ) -> Result<()> {
        let set = set.subset(|case| runs_on(example, case));
        let is_too_slow = example.bound == Some(Bound::Upper);
        let skipping = if example.expectations.iter().any(needs_every_case)
            || (runs_every_case && !is_too_slow)
        {
            Skipping::Nothing
        } else if set.groups.is_empty() && set.can_stop_at_failure() {
            Skipping::AfterFailure
        } else {
            Skipping::ByGroups
        };
        // An example that may fail in any way bounds the limit too, if the time stops it.
        let may_be_too_slow = is_too_slow || (example.bound.is_none() && example.must_fail());
        let margin = may_be_too_slow.then(|| stopping_margin(&set));
        let stored = ResultStore::new(&set, rejudges)?;
        let policy = Policy { skipping, margin, stored: Some(&stored), ..Policy::default() };
        let report = set.evaluate(submission, policy)?;
        let unmet = expectations::first_unmet(&example.expectations, &report, &set);
        if let Some(unmet) = &unmet {
            self.faults.push(Note::new(format!("{}: {unmet}", submission.label())));
        }
        let catching = report.first_failure().or(report.cases.iter().find(|case| case.partial));
        let caught_by = catching.map(|case| case.name.clone());
        let was_too_slow = may_be_too_slow && report.verdict == Verdict::TimeLimit;
        let bound = if was_too_slow { Some(Bound::Upper) } else { example.bound };
        let as_expected = unmet.is_none();
        let slowdown = slowdown::find(&set, (&example.program, submission), &report)?;
        let slower = |it| Note::new(format!("{} has become slower: {it}", submission.label()));
        self.notes.extend(slowdown.as_ref().map(slower));
        self.submissions.push(Checked { as_expected, caught_by, bound, slowdown, report });
        Ok(())
    }
}

fn runs_on(example: &Example, case: &TestCase) -> bool {
    example.only.as_ref().is_none_or(|only| only.matches(&case.name))
}

/// Whether `expectation` can be checked on the chosen cases alone.
fn holds_for_part(expectation: &Expectation, set: &TestSet) -> bool {
    match expectation {
        Expectation::Overall(_) | Expectation::FullMarks | Expectation::Only(None, _) => true,
        Expectation::Only(Some(scope), _) => set.cases.iter().any(|case| scope.matches(&case.name)),
        _ => false,
    }
}

fn needs_every_case(expectation: &Expectation) -> bool {
    use Expectation::{Message, Only, PartCredit, Some};
    matches!(expectation, Only(..) | Some(..) | Message(..) | PartCredit(..))
}
