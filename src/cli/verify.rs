//! `verify` checks a problem's data and example submissions, or the tests of a library.

use std::path::{Path, PathBuf};

use super::advice::Advisor;
use super::arguments::SharedArguments;
use super::exit::ExitStatus;
use super::{progress, terminal};
use crate::base::error::Result;
use crate::base::files::{self, RealPath};
use crate::engine::judge::{Engine, Verbosity};
use crate::engine::problem;
use crate::platform::expand_wildcards;
use crate::report;
use crate::report::json::{Verified, versioned};
use crate::workflows::verify::{
    LibraryRun, LibraryTest, TestResult, TestStatus, Thoroughness, Verification, find_tests, verify,
};

const EXAMPLES: &str = "\
Examples:
  grader verify                   In a library: every source that names its problem
  grader verify --format junit    The same, for a CI system
  grader verify my-problem package.zip --report tests.html
  grader verify test/ --reference right.cpp --validator validator.cpp";

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Junit,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Folders, zips, ids, or sources that name their problem
    ///
    /// By default, the sources in the current folder and below it that name their problem. If there
    /// are none, every problem that `grader list` shows.
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write an HTML page with each example submission's result and time on each case
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Judge everything again, even if its result is stored
    #[arg(long)]
    rejudge: bool,
    #[command(flatten)]
    shared: SharedArguments,
}

#[derive(Default)]
struct Findings {
    problems: Vec<Verification>,
    /// Each problem that could not be checked, with the reason.
    unchecked: Vec<(String, String)>,
    tests: Vec<TestResult>,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        self.report.as_deref().map_or(Ok(()), report::page::check_replaceable)?;
        let engine = self.shared.running.engine(advisor)?;
        let (problems, tests) = self.work(&engine)?;
        let mut found = Findings::default();
        for name in &problems {
            match self.verify_problem(&engine, name, advisor) {
                Ok(verification) => found.problems.push(verification),
                Err(error) if error.is_cancelled() => return Err(error),
                // One broken problem does not keep the others from being checked.
                Err(error) => {
                    terminal::error(advisor.error(&error));
                    found.unchecked.push((name.display().to_string(), advisor.error(&error)));
                }
            }
        }
        if !tests.is_empty() {
            found.tests = self.judge_tests(&engine, &tests, advisor)?;
        }
        if let Some(path) = &self.report {
            files::write(
                path,
                report::page::verification::render(&found.problems, &found.unchecked),
            )?;
            terminal::wrote(path);
            if !tests.is_empty() {
                terminal::warn("the page shows only problems, and not the tests of a library");
            }
        }
        self.conclude(&found)
    }

    /// The problems and the library's tests that the operands stand for.
    fn work(&self, engine: &Engine) -> Result<(Vec<PathBuf>, Vec<LibraryTest>)> {
        let (overrides, settings) = (&*self.shared.overrides, engine.settings());
        let is_about_data = overrides.reference.is_some() || !overrides.validator.is_empty();
        let tests_in = |name: &Path| match is_about_data || overrides.plain {
            true => Ok(Vec::new()),
            false => find_tests(name, engine),
        };
        let is_own = |name: &PathBuf| {
            let mut others =
                settings.library_checker.as_deref().into_iter().chain([engine.store().root()]);
            !name.real_path().is_ok_and(|real| others.any(|it| real.starts_with(it)))
        };
        let mut names = expand_wildcards(&self.problems);
        let (mut problems, mut tests) = (Vec::new(), Vec::new());
        if names.is_empty() {
            tests = tests_in(Path::new("."))?;
            if tests.is_empty() {
                terminal::remark(
                    "No source here names its problem, so every known problem is checked.",
                );
            }
            names = match tests.is_empty() {
                true => problem::known_ids()?.into_iter().map(PathBuf::from).collect(),
                false => {
                    problem::described_below(Path::new("."))?.into_iter().filter(is_own).collect()
                }
            };
        }
        for name in &names {
            let found = tests_in(name)?;
            if found.is_empty() {
                problems.extend(problem::problems_in(name, overrides, engine.store()));
            } else {
                problems.extend(problem::described_below(name)?.into_iter().filter(is_own));
                tests.extend(found);
            }
        }
        Ok((problems, tests))
    }

    fn verify_problem(
        &self,
        engine: &Engine,
        name: &Path,
        advisor: &Advisor,
    ) -> Result<Verification> {
        let overrides = &*self.shared.overrides;
        let thoroughness =
            Thoroughness { runs_every_case: self.report.is_some(), rejudges: self.rejudge };
        let mut found =
            verify(engine, &engine.load(name, overrides)?, &overrides.selection(), thoroughness)?;
        advisor.complete(found.notes.iter_mut().chain(&mut found.faults));
        for checked in &mut found.submissions {
            advisor.complete_report(&mut checked.report);
        }
        if self.format == Format::Human {
            terminal::print(&(report::verification::render(&found) + "\n"))?;
        }
        Ok(found)
    }

    fn judge_tests(
        &self,
        engine: &Engine,
        tests: &[LibraryTest],
        advisor: &Advisor,
    ) -> Result<Vec<TestResult>> {
        let is_human = self.format == Format::Human;
        let on_result = &|result: &TestResult| {
            let line = report::library::line(result);
            match result.status {
                TestStatus::Passed if result.unchanged => {}
                _ if is_human => progress::suspend(|| drop(terminal::print(&line))),
                TestStatus::Unavailable | TestStatus::Ignored => {}
                _ => terminal::remark(line.trim_end()),
            }
        };
        let (overrides, rejudges) = (&*self.shared.overrides, self.rejudge);
        let mut results = LibraryRun { engine, overrides, rejudges, on_result }.judge_all(tests)?;
        for result in results.iter_mut().filter(|result| result.status != TestStatus::Passed) {
            advisor.complete(result.reason.iter_mut());
            let details = match &mut result.judged.report {
                Some(report) => {
                    advisor.complete_report(report);
                    let explain = advisor.suggest("explain", &[result.source.as_ref()], &[]);
                    let next = (report.first_failure().is_some()
                        && result.status == TestStatus::Failed)
                        .then(|| format!("Next: {explain}"));
                    Some(report::run::render(report, Verbosity::Usual, next))
                }
                None => report::library::reason(result),
            };
            details
                .filter(|_| is_human)
                .map_or(Ok(()), |it| terminal::print(&format!("\n{it}")))?;
        }
        Ok(results)
    }

    fn conclude(&self, Findings { problems, unchecked, tests }: &Findings) -> Result<ExitStatus> {
        let any = |status| tests.iter().any(|result| result.status == status);
        let has_faults = problems.iter().any(|found| !found.faults.is_empty());
        let has_failed = has_faults || any(TestStatus::Failed);
        let is_all_unavailable =
            any(TestStatus::Unavailable) && !any(TestStatus::Passed) && !any(TestStatus::Failed);
        let is_complete = unchecked.is_empty() && !any(TestStatus::Error) && !is_all_unavailable;
        match self.format {
            Format::Human => {
                let is_all_well =
                    is_complete && !has_failed && (tests.is_empty() || !problems.is_empty());
                if has_faults || is_all_well {
                    terminal::print(&report::verification::summary(problems))?;
                }
                if !tests.is_empty() {
                    terminal::print(&format!("\n{}", report::library::summary(tests)))?;
                }
            }
            Format::Json => {
                let ok = is_complete && !has_failed;
                terminal::print_json(&versioned(Verified { ok, problems, tests }))?;
            }
            Format::Junit => {
                terminal::print(&report::junit::render_verification(tests, problems, unchecked)?)?
            }
        }
        Ok(if is_complete { ExitStatus::failed_if(has_failed) } else { ExitStatus::CouldNotJudge })
    }
}
