//! Regression-testing an algorithm library, whose tests are sources that name their problems.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::slowdown::{self, Slowdown};
use crate::base::error::{Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{Report, Verdict};
use crate::base::suggestion::Note;
use crate::engine::generate::prepare_for;
use crate::engine::judge::{Engine, Policy, Skipping};
use crate::engine::problem::{Annotations, Overrides, Problem, is_described};
use crate::engine::program::is_tools_folder;

const MAX_ENTRIES: usize = 1_000_000;
/// The cache is trimmed after this many problems for each core, as their data may be huge.
const PROBLEMS_BETWEEN_TRIMS: usize = 4;

/// A source that names its problem.
pub(crate) struct LibraryTest {
    path: PathBuf,
    annotations: Annotations,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TestStatus {
    Passed,
    Failed,
    /// Its problem is not on this machine.
    Unavailable,
    /// Its source says `IGNORE`, or another tool gives its result.
    Ignored,
    /// The problem or the machine is at fault.
    Error,
}

/// In the shape of the JSON output.
#[derive(Serialize)]
pub(crate) struct TestResult {
    pub source: String,
    /// As the source names it.
    pub problem: String,
    pub status: TestStatus,
    /// Why it was not judged.
    pub reason: Option<Note>,
    /// Nothing that decides its result has changed, so it was not run again.
    pub unchanged: bool,
    #[serde(flatten)]
    pub judged: Judged,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Judged {
    pub slowdown: Option<Slowdown>,
    pub report: Option<Report>,
}

/// The tests at or below `path`. A problem's own solutions and installed packages are passed over.
pub(crate) fn find_tests(path: &Path, engine: &Engine) -> Result<Vec<LibraryTest>> {
    let is_searched = |entry: &DirEntry| {
        let is_junk = entry.depth() > 0 && files::is_junk(&entry.file_name().to_string_lossy());
        let is_folder = entry.file_type().is_dir();
        let is_left_out = |it: &Path| is_tools_folder(it) || is_described(it);
        !(is_junk || (is_folder && is_left_out(entry.path())))
    };
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched);
    let mut tests = Vec::new();
    for (count, entry) in entries.flatten().enumerate() {
        if count > MAX_ENTRIES {
            bail!("{}: more than {MAX_ENTRIES} files; name a smaller folder", path.display());
        } else if engine.settings().by_extension(entry.path()).is_some()
            && let Some(annotations) = Annotations::read(entry.path())
        {
            let path = entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned();
            tests.push(LibraryTest { path, annotations });
        }
    }
    Ok(tests)
}

impl LibraryTest {
    fn result(&self, status: TestStatus) -> TestResult {
        let (source, problem) = (files::slashed(&self.path), self.annotations.problem().to_owned());
        TestResult {
            source,
            problem,
            status,
            reason: None,
            unchanged: false,
            judged: Judged::default(),
        }
    }

    fn unjudged(&self, error: Error) -> Result<TestResult> {
        let status = match error.kind() {
            ErrorKind::Cancelled => return Err(error),
            ErrorKind::ProblemNotFound => TestStatus::Unavailable,
            _ => TestStatus::Error,
        };
        Ok(TestResult { reason: Some(error.to_note()), ..self.result(status) })
    }
}

pub(crate) struct LibraryRun<'a> {
    pub engine: &'a Engine,
    pub overrides: &'a Overrides,
    /// Stored results are ignored, and replaced.
    pub rejudges: bool,
    /// Is given each result as soon as it is known.
    pub on_result: &'a (dyn Fn(&TestResult) + Sync),
}

impl LibraryRun<'_> {
    /// The results are sorted by the tests' paths. One broken test does not stop the others.
    pub fn judge_all(&self, tests: &[LibraryTest]) -> Result<Vec<TestResult>> {
        let (engine, mut results) = (self.engine, Vec::new());
        let _stage = engine.stage("judging the library's tests", None);
        // The tests of one problem run in turn, so that its cases are generated once.
        let mut by_problem: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut seen = BTreeSet::new();
        for test in tests.iter().filter(|test| seen.insert(test.path.real_path().ok())) {
            engine.warn_of_settings_in(&test.annotations.repository);
            if let Some(key) = test.annotations.ignored_by() {
                let reason = Some(Note::new(format!("its source says {key}")));
                results.push(TestResult { reason, ..test.result(TestStatus::Ignored) });
                continue;
            }
            match engine.load(&test.path, self.overrides) {
                Ok(problem) => {
                    let root = problem.origin().root.real_path().ok();
                    let has_recipes = problem.tests().cases.iter().any(|it| it.recipe().is_some());
                    let group = if has_recipes { root } else { Some(test.path.clone()) };
                    by_problem.entry(group).or_default().push((test, problem));
                }
                Err(error) => results.push(test.unjudged(error)?),
            }
        }
        results.iter().for_each(self.on_result);
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        for batch in Vec::from_iter(by_problem.into_values()).chunks(cores * PROBLEMS_BETWEEN_TRIMS)
        {
            let judged = engine.workers.map(batch, |tests| {
                let judge = |(test, problem): &(&LibraryTest, Problem)| {
                    let result = self.judge(test, problem).or_else(|error| test.unjudged(error));
                    result.inspect(self.on_result)
                };
                tests.iter().map(judge).collect::<Result<Vec<_>>>()
            })?;
            results.extend(judged.into_iter().flatten());
            engine.store().trim();
        }
        results.sort_by(|one, other| alphanumeric_sort::compare_str(&one.source, &other.source));
        Ok(results)
    }

    fn judge(&self, test: &LibraryTest, problem: &Problem) -> Result<TestResult> {
        let Self { engine, overrides, .. } = *self;
        let (spec, selection) =
            (problem.submission(&test.path, None).named_by_user(), overrides.selection());
        let key = || {
            Result::<_>::Ok(
                engine
                    .fingerprint(problem, &spec)?
                    .with_value(&selection)
                    .with_value(&test.path.real_path().ok()),
            )
        };
        let result = |judged: Judged, unchanged| {
            let status = judged.report.as_ref().map_or(TestStatus::Error, status_of);
            TestResult { unchanged, judged, ..test.result(status) }
        };
        let before = key()?;
        if let Some(mut judged) = engine.store().recall::<Judged>(before).filter(|_| !self.rejudges)
        {
            judged.report.iter_mut().for_each(|report| report.submission = spec.to_string());
            return Ok(result(judged, true));
        }
        let set = prepare_for(engine, problem, &selection, &spec)?;
        let submission = set.admit(&spec)?;
        if submission.program()?.is_ok() {
            set.require_answers()?;
        }
        let can_stop = set.groups.is_empty() && set.can_stop_at_failure();
        let skipping = if can_stop { Skipping::AfterFailure } else { Skipping::ByGroups };
        let report = set.evaluate(&submission, Policy { skipping, ..Policy::default() })?;
        // The cause of a compile error may be a missing file, which no key covers.
        let is_lasting = report.was_judged() && !report.has_judge_error();
        let slowdown = slowdown::find(&set, (&spec, &submission), &report)?;
        let judged = Judged { slowdown, report: Some(report) };
        // The build may have found more files that it depends on, so the key is made again. But
        // the result is not that of a source which was saved meanwhile.
        if is_lasting && set.admit(&spec)?.identity() == submission.identity() {
            engine.store().remember(key()?, &judged)?;
        }
        Ok(result(judged, false))
    }
}

fn status_of(report: &Report) -> TestStatus {
    match report.verdict {
        _ if report.has_judge_error() => TestStatus::Error,
        Verdict::Accepted if report.has_full_marks() => TestStatus::Passed,
        _ => TestStatus::Failed,
    }
}
