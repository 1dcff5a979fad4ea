//! From a loaded problem to a test set: its programs built, its data made, its limits settled.

use super::cache::CacheUse;
use super::maker::DataMaker;
use super::pins::{Hashes, check_pins};
use super::time_limit::settle_time_limit;
use crate::base::error::Result;
use crate::base::model::{Data, ProgramSpec, Purpose};
use crate::engine::judge::{Engine, Judge, TestCase, TestSet};
use crate::engine::problem::{Answer, Case, Problem, Selection};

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

/// Like [`prepare()`], but `spec` is built before any case is generated. If it does not compile,
/// the set has only the names of the cases, which is enough for its report.
pub(crate) fn prepare_for<'a>(
    engine: &'a Engine,
    problem: &'a Problem,
    selection: &Selection,
    spec: &ProgramSpec,
) -> Result<TestSet<'a>> {
    let cases = selection.cases_of(problem)?;
    let is_generated = |case: &&Case| {
        case.recipe().is_some()
            || matches!(case.answer, Answer::FromReference | Answer::FromSolution(_))
    };
    engine.settings().check(problem.build_rules())?;
    if !cases.iter().any(is_generated) || engine.build_early(spec)? {
        return prepare(engine, problem, selection);
    }
    let outline = |case: &&Case| {
        let Case { name, sample, settings, .. } = (*case).clone();
        TestCase {
            name,
            sample,
            input: Data::empty(),
            answer: None,
            settings,
            purpose: Purpose::Verdict,
        }
    };
    Ok(TestSet::new(Judge::without_programs(engine, problem), cases.iter().map(outline).collect()))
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
