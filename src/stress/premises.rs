//! Checks, on the stored cases, what a search relies on: the description and the reference.
//!
//! If either is wrong, the search would blame a right program.

use super::trial::Trial;
use crate::error::{Error, ErrorKind, Result};
use crate::judge::TestCase;
use crate::model::{Data, Verdict};
use crate::problem::{Answer, Case, Input, InputDescription, Problem, Selection};
use crate::remedy::Note;
use crate::text;

/// The smallest cases are checked, up to these limits.
const MAX_CASES: usize = 12;
const MAX_BYTES: u64 = 1 << 20;
/// A brute force may be written for small inputs only, and go wrong on a case larger than this.
const SMALL_BYTES: u64 = 1024;

/// What the stored cases show, short of an error.
pub(super) struct Premises {
    pub notes: Vec<Note>,
    /// The size of the smallest input that the reference cannot solve.
    pub too_large: u64,
}

pub(super) fn stored_cases(problem: &Problem, selection: &Selection) -> Result<Vec<TestCase>> {
    let stored = |case: &Case| {
        let Input::Stored(input) = &case.input else { return None };
        let answer = match &case.answer {
            Answer::Stored(path) => Some(Data::File(path.clone())),
            _ => None,
        };
        let Case { name, sample, settings, .. } = case.clone();
        Some(TestCase { name, sample, input: Data::File(input.clone()), answer, settings })
    };
    Ok(selection.cases_of(problem)?.into_iter().filter_map(stored).collect())
}

pub(super) fn check(trial: &Trial, cases: &[TestCase]) -> Result<Premises> {
    let sized = cases.iter().map(|case| Ok((case.input.len()?, case)));
    let mut cases = sized.collect::<Result<Vec<_>>>()?;
    cases.retain(|(size, _)| *size <= MAX_BYTES);
    cases.sort_by_key(|(size, _)| *size);
    cases.truncate(MAX_CASES);
    let mut premises = Premises { notes: Vec::new(), too_large: u64::MAX };
    let description = trial.judge.problem.authoring().description.as_deref();
    let outside = description
        .map(|description| check_description(description, &cases, &mut premises.notes))
        .transpose()?;
    for (size, case) in cases.into_iter().filter(|(_, case)| case.answer.is_some()) {
        let is_searched = outside.as_ref().is_none_or(|outside| !outside.contains(&case.name));
        match reference_fault(trial, case)? {
            None => continue,
            Some((Verdict::TimeLimit | Verdict::MemoryLimit, _)) => {}
            Some((_, fault)) if size <= SMALL_BYTES && is_searched => {
                return Err(Error::of(ErrorKind::BadData, fault));
            }
            Some((_, fault)) => {
                premises
                    .notes
                    .push(Note::new(format!("{fault}; inputs of that size were left out")));
                premises.too_large = size;
            }
        }
        break;
    }
    Ok(premises)
}

/// Gives the names of the cases that it rejects. A narrow one is allowed, as it searches faster.
fn check_description(
    description: &InputDescription,
    cases: &[(u64, &TestCase)],
    notes: &mut Vec<Note>,
) -> Result<Vec<String>> {
    let (mut rejected, mut misread) = (Vec::new(), Vec::new());
    for (_, case) in cases {
        let input = text::unix(&case.input.bytes()?);
        if let Err(violation) = description.parsed.validate_loosely(&input) {
            rejected.push((case.name.clone(), violation));
            misread.extend(description.parsed.validate_layout(&input).err());
        }
    }
    if let Some((name, violation)) = rejected.first() {
        let fault = format!("the description rejects the stored case {name}");
        if misread.len() == cases.len() {
            return Err(Error::of(ErrorKind::BadData, format!("{fault}: {}", misread[0])));
        }
        notes.push(Note::new(format!(
            "{fault}, so it may be narrower than the problem: {violation}"
        )));
    }
    Ok(rejected.into_iter().map(|(name, _)| name).collect())
}

/// The reference's verdict and a sentence on it, if it fails a case that has an answer.
pub(super) fn reference_fault(trial: &Trial, case: &TestCase) -> Result<Option<(Verdict, String)>> {
    let Some(reference) = trial.reference else { return Ok(None) };
    let is_cancelled = || trial.judge.engine.is_cancelled();
    let result = trial
        .judge
        .run(reference, trial.reference_limits(reference).into(), case, &is_cancelled)?
        .result;
    let (label, verdict) = (&reference.label, result.verdict);
    let fault = format!(
        "the reference {label} fails the stored case {} ({verdict}): {}",
        case.name, result.message
    );
    Ok(verdict.is_failure().then_some((verdict, fault)))
}
