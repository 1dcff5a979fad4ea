//! Regression-testing a problem: its data, its pins and its example submissions.

mod data;
mod examples;
mod expectations;
mod verification;

pub(crate) use verification::{Checked, Timed, Verification};

use crate::error::{ErrorKind, Result};
use crate::generate::{CacheUse, make_test_set, settle_time_limit};
use crate::judge::Engine;
use crate::model::milliseconds;
use crate::problem::{Problem, Selection};
use crate::remedy::Note;

pub(crate) fn verify(
    engine: &Engine,
    problem: &Problem,
    selection: &Selection,
) -> Result<Verification> {
    let cases = selection.cases_of(problem)?;
    let is_whole = *selection == Selection::All;
    let mut found = Verification {
        problem: problem.id().to_owned(),
        title: problem.title().to_owned(),
        cases: cases.len(),
        notes: problem.origin().notes.iter().map(Note::new).collect(),
        ..Verification::default()
    };
    let mut examine = || {
        let (mut set, _) = make_test_set(engine, problem, &cases, CacheUse::Refresh)?;
        found.check_pins(&set, is_whole)?;
        found.check_data(&set)?;
        // The submissions' verdicts show why no limit follows from them.
        match settle_time_limit(&mut set, CacheUse::Refresh) {
            Err(error) if error.kind() == ErrorKind::BadData => found.faults.push(error.to_note()),
            settled => settled?,
        }
        found.time_limit_ms = milliseconds(set.judge.limits.time);
        found.check_examples(&set, is_whole)
    };
    match examine() {
        Err(error) if error.kind() == ErrorKind::BadData => found.faults.push(error.to_note()),
        result => result?,
    }
    Ok(found)
}
