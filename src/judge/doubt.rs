//! The one rule that decides whether a report can stand as a grade.
//!
//! Lost points are in doubt if they may come from the grader's reading of the files, from the
//! machine or from the problem's set-up. Such a grade is held back until the teacher has looked.

use super::evaluate::Policy;
use super::schedule::Skipping;
use super::submission::Submission;
use super::test_set::TestSet;
use crate::error::{ErrorKind, Result};
use crate::model::{ProgramSpec, Report, SourceSpec, Verdict};
use crate::program::missing_library;

impl TestSet<'_> {
    /// Why `report` may give `submission` too few points. The student may read the reason.
    pub fn doubt(
        &self,
        submission: &Submission,
        report: &Report,
        policy: Policy,
    ) -> Result<Option<String>> {
        if report.has_full_marks() || report.has_judge_error() {
            return Ok(None);
        }
        let doubt = of_sources(submission, report)
            .or_else(|| self.missing_grader(submission.language()))
            .or_else(|| self.of_problem(report));
        doubt.map_or_else(|| self.of_rivals(submission, report, policy), |doubt| Ok(Some(doubt)))
    }

    fn of_problem(&self, report: &Report) -> Option<String> {
        let occurs = |verdict: &Verdict| report.count(*verdict) > 0;
        let mut guesses = self.judge.problem.origin().guesses.iter();
        guesses.find(|guess| guess.verdicts.iter().any(occurs)).map(|guess| guess.text.clone())
    }

    /// Judges the other programs that the same files could make.
    fn of_rivals(
        &self,
        submission: &Submission,
        report: &Report,
        mut policy: Policy,
    ) -> Result<Option<String>> {
        let ProgramSpec::Source(chosen) = &*submission.spec else { return Ok(None) };
        let other_entry = submission.sources().and_then(|sources| sources.other_entry.clone());
        let without_driver = other_entry.map(|entry| SourceSpec {
            label: "the program by itself, without the problem's own start".to_owned(),
            entry: Some(entry),
            ..chosen.clone()
        });
        let rivals = chosen.rivals.iter().map(|rival| SourceSpec {
            label: rival.label.clone(),
            ..chosen.with_files_of(rival.clone())
        });
        // Without groups, one failure costs all the points.
        if self.groups.is_empty() {
            policy.skipping = Skipping::AfterFailure;
        }
        for rival in without_driver.into_iter().chain(rivals) {
            let label = rival.label.clone();
            let admitted = self.admit(&ProgramSpec::Source(rival));
            let outcome = match admitted.and_then(|rival| self.evaluate(&rival, policy)) {
                Ok(other) if other.score > report.score => "would earn more",
                Ok(other) if other.has_judge_error() => "could not be judged",
                Err(error) if error.kind() == ErrorKind::NoToolchain => "could not be judged",
                Err(error) if error.kind() != ErrorKind::InvalidSubmission => return Err(error),
                _ => continue,
            };
            return Ok(Some(format!("it is not clear which program is meant: {label} {outcome}")));
        }
        Ok(None)
    }
}

fn of_sources(submission: &Submission, report: &Report) -> Option<String> {
    let sources = submission.sources()?;
    if sources.own_files().next().is_none() {
        return Some("a file of the problem has the same name, and replaced it".to_owned());
    }
    let printed = report.cases.iter().filter_map(|case| Some(&case.printed.as_ref()?.stderr));
    [&report.message].into_iter().chain(printed).find_map(|text| missing_library(text, sources))
}
