//! From a loaded problem to a test set: its programs built, its data made, its limits settled.

use super::cache::CacheUse;
use super::maker::DataMaker;
use super::pins::{Hashes, check_pins};
use super::time_limit::settle_time_limit;
use crate::base::error::Result;
use crate::engine::judge::{Engine, Judge, TestSet};
use crate::engine::problem::{Case, Problem, Selection};

/// Whatever is generated must match its pins.
pub(crate) fn prepare<'a>(
    engine: &'a Engine,
    problem: &'a Problem,
    selection: &Selection,
) -> Result<TestSet<'a>> {
    let cases = selection.cases_of(problem)?;
    problem.require_interactor(cases.iter().any(|case| case.is_dialogue()))?;
    let (mut set, hashes) = make_test_set(engine, problem, &cases, CacheUse::Reuse)?;
    check_pins(problem, &hashes).map_err(|error| error.within(problem.id()))?;
    settle_time_limit(&mut set, CacheUse::Reuse)?;
    Ok(set)
}

/// The first step of [`prepare()`] alone. Also returns the hashes of what was generated.
pub(crate) fn make_test_set<'a>(
    engine: &'a Engine,
    problem: &'a Problem,
    cases: &[&Case],
    cache_use: CacheUse,
) -> Result<(TestSet<'a>, Hashes)> {
    let judge = Judge::new(engine, problem)?;
    let (cases, hashes) = DataMaker::new(&judge, cache_use).cases(cases)?;
    Ok((TestSet::new(judge, cases), hashes))
}
