//! The one rule that decides whether a report can stand as a grade.
//!
//! Lost points are in doubt if they may come from the grader's reading of the files, from the
//! machine or from the problem's set-up. Such a grade is held back until the teacher has looked.

use super::evaluate::Policy;
use super::schedule::Skipping;
use super::submission::Submission;
use super::test_set::TestSet;
use crate::base::error::{ErrorKind, Result};
use crate::base::model::{ProgramSpec, Report, SourceSpec, Verdict};
use crate::base::{files, text};
use crate::engine::program::{SEVERAL_PROGRAMS, missing_library};
use std::path::PathBuf;

/// How many sources are tried as the spare one. Each try costs a build or two.
const MAX_SPARES: usize = 4;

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
        let of_files = submission.spec.source().and_then(|chosen| chosen.doubt.clone());
        let doubt = of_sources(submission, report)
            .or(of_files)
            .or_else(|| self.missing_grader(submission.language()))
            .or_else(|| self.of_problem(report));
        if doubt.is_some() {
            return Ok(doubt);
        }
        match self.of_rivals(submission, report, policy)? {
            None if report.verdict == Verdict::CompileError => self.of_spares(submission, report),
            doubt => Ok(doubt),
        }
    }

    /// An old copy or an unfinished file beside the work breaks the build, though nothing needs it.
    /// So the program is built again without the sources that the compiler complains of.
    fn of_spares(&self, submission: &Submission, report: &Report) -> Result<Option<String>> {
        let ProgramSpec::Source(chosen) = &*submission.spec else { return Ok(None) };
        let is_blamed = |path: &&PathBuf| report.message.contains(&files::name(path));
        let mut blamed: Vec<_> = chosen.companions.iter().filter(is_blamed).collect();
        // A copy usually has the longer name.
        blamed.sort_by_key(|path| std::cmp::Reverse(path.as_os_str().len()));
        let mut choices: Vec<_> = blamed.iter().map(|path| vec![*path]).take(MAX_SPARES).collect();
        if blamed.len() > 1 {
            choices.push(blamed.clone());
        }
        if blamed.len() > 2 {
            let all_but = |kept| blamed.iter().copied().filter(|path| *path != kept).collect();
            choices.extend(blamed.iter().copied().map(all_but).take(MAX_SPARES));
        }
        for spares in choices {
            let mut without = chosen.clone();
            without.companions.retain(|path| !spares.contains(&path));
            if self.admit(&ProgramSpec::Source(without))?.program()?.is_ok() {
                let names: Vec<_> = spares.iter().map(|path| files::name(path)).collect();
                return Ok(Some(format!("it compiles without {}", text::some_of(&names))));
            }
        }
        Ok(None)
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
            label: "the student's own `main`, run without the problem's test code,".to_owned(),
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
        return Some(
            "the student's file was replaced by a file of the problem that has the same name"
                .to_owned(),
        );
    }
    if report.verdict == Verdict::CompileError {
        if report.message.starts_with(SEVERAL_PROGRAMS) {
            return Some(report.message.clone());
        }
        if !sources.replaced.is_empty() {
            let names = text::some_paths(&sources.replaced);
            return Some(format!(
                "the student changed {names}, but the problem's own version is used"
            ));
        }
        if let Some(package) = sources.package_apart_from_driver() {
            let package = text::shorten(&package, 60);
            return Some(format!(
                "it is in the package {package}, but the problem's driver is not"
            ));
        }
    }
    let printed = report.cases.iter().filter_map(|case| Some(&case.printed.as_ref()?.stderr));
    [&report.message].into_iter().chain(printed).find_map(|text| missing_library(text, sources))
}
