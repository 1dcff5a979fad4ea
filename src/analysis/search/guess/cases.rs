//! Chooses the cases that are taken to show what a legal input is.

use crate::base::error::Result;
use crate::base::model::Purpose;
use crate::engine::generate::{CacheUse, make_test_set};
use crate::engine::judge::{Judge, TestCase};
use crate::engine::problem::{Case, Problem, Selection, is_saved_name};

/// How many cases are generated where none is stored.
const MAX_GENERATED: usize = 12;

/// Whether a search made the case up, so that it may rest on a guess itself.
pub(crate) fn is_saved(case: &TestCase) -> bool {
    is_saved_name(&case.name)
}

/// Those of the kind that new cases have. Cases that a search has saved are left out, unless there
/// are no others.
pub(crate) fn stored_cases(problem: &Problem, selection: &Selection) -> Result<Vec<TestCase>> {
    let stored = |case: &Case| {
        let input =
            case.input.data().filter(|_| case.settings.kind == problem.tests().settings.kind)?;
        let Case { name, sample, settings, .. } = case.clone();
        let (answer, purpose) = (case.answer.data(), Purpose::Verdict);
        Some(TestCase { name, sample, input, answer, settings, purpose })
    };
    let all = selection.cases_of(problem)?.into_iter().filter_map(stored);
    let (saved, given): (Vec<_>, Vec<_>) = all.partition(is_saved);
    Ok(if given.is_empty() { saved } else { given })
}

/// The cases to guess from: the stored ones, or else the first few that the problem generates.
pub(crate) fn evidence(judge: &Judge, selection: &Selection) -> Result<Vec<TestCase>> {
    let stored = stored_cases(judge.problem, selection)?;
    if !stored.is_empty() {
        return Ok(stored);
    }
    let mut cases = selection.cases_of(judge.problem)?;
    cases.retain(|case| case.settings.kind.is_program());
    cases.truncate(MAX_GENERATED);
    Ok(make_test_set(judge.engine, judge.problem, &cases, CacheUse::Reuse)?.0.cases)
}

/// At most `count` cases with `bytes` of input in all, the smallest first, each with its size.
pub(crate) fn smallest(
    cases: &[TestCase],
    count: usize,
    bytes: u64,
) -> Result<Vec<(u64, &TestCase)>> {
    let sized = cases.iter().map(|case| Ok((case.input.len()?, case)));
    let mut sized = sized.collect::<Result<Vec<_>>>()?;
    sized.sort_by_key(|(size, _)| *size);
    let mut total = 0;
    let fitting = sized.into_iter().take(count).take_while(|(size, _)| {
        total += size;
        total <= bytes
    });
    Ok(fitting.collect())
}
