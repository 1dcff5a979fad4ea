//! Regression-testing a problem: its data, its own programs and its example submissions.
//! `library` does the same for the tests of an algorithm library.

mod coverage;
mod data;
mod examples;
mod expectations;
mod generators;
mod jury;
mod library;
mod slowdown;
mod statement;
mod timing;
mod verification;

pub(crate) use library::{LibraryRun, LibraryTest, TestResult, TestStatus, find_tests};
pub(crate) use verification::{Checked, Timed, Verification};

use std::time::Instant;

use crate::base::error::{ErrorKind, Result};
use crate::base::model::milliseconds;
use crate::base::suggestion::Note;
use crate::engine::generate::{CacheUse, make_test_set, settle_time_limit};
use crate::engine::judge::Engine;
use crate::engine::problem::{Problem, Selection};

#[derive(Clone, Copy)]
pub(crate) struct Thoroughness {
    /// A wrong submission goes on after it has failed, unless it is too slow.
    pub runs_every_case: bool,
    /// The submissions' stored results are ignored, and replaced.
    pub rejudges: bool,
}

pub(crate) fn verify(
    engine: &Engine,
    problem: &Problem,
    selection: &Selection,
    thoroughness: Thoroughness,
) -> Result<Verification> {
    let cases = selection.cases_of(problem)?;
    let is_whole = *selection == Selection::All;
    let mut found = Verification {
        problem: problem.id().to_owned(),
        title: problem.title().to_owned(),
        cases: cases.len(),
        case_names: cases.iter().map(|case| case.name.clone()).collect(),
        notes: problem.origin().notes.iter().map(Note::new).collect(),
        ..Verification::default()
    };
    let mut examine = || {
        let (mut set, _) = make_test_set(engine, problem, &cases, CacheUse::Refresh)?;
        let made = Instant::now();
        found.check_pins(&set, is_whole)?;
        found.check_data(&set)?;
        if is_whole {
            found.check_coverage(&set)?;
            found.check_checker(&set)?;
        }
        // The submissions' verdicts show why no limit follows from them.
        let times = if thoroughness.rejudges { CacheUse::Refresh } else { CacheUse::Reuse };
        match settle_time_limit(&mut set, times) {
            Err(error) if error.kind() == ErrorKind::BadData => found.faults.push(error.to_note()),
            settled => settled?,
        }
        found.time_limit_ms = milliseconds(set.judge.limits.time);
        found.check_examples(&set, is_whole, thoroughness)?;
        found.check_generators(&set, &cases, made)
    };
    match examine() {
        Err(error) if error.kind() == ErrorKind::BadData => found.faults.push(error.to_note()),
        result => result?,
    }
    Ok(found)
}
