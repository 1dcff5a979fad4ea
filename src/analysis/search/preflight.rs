//! Checks, on the stored cases, what a search relies on: the description, the reference and the
//! validators. If one is wrong, the search would blame a right program or clear a wrong one.

use std::time::Duration;

use super::guess::{check_validators, smallest, stored_cases};
use super::oracle::Oracle;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::CaseResult;
use crate::base::model::Verdict;
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::judge::TestCase;
use crate::engine::problem::{Problem, Selection};
use crate::input::Description;

/// The checks use the smallest cases, up to these limits.
const CHECKED_CASES: usize = 12;
const CHECKED_BYTES: u64 = 1 << 20;
/// A brute force may be written for small inputs only, and go wrong on a case larger than this.
const SMALL_BYTES: u64 = 1024;
/// Each costs the reference's whole time limit.
const MAX_TOO_SLOW: usize = 3;

/// What the reference may use on a small input, on top of twice its fastest time.
const SPARE_TIME: Duration = Duration::from_millis(100);
/// Taken as the fastest time if there is no stored case.
const ASSUMED_TIME: Duration = Duration::from_millis(300);

/// What the stored cases show, short of an error.
#[derive(Default)]
pub(crate) struct Preflight {
    pub notes: Vec<Note>,
    /// The names of small cases that the reference is too slow for.
    pub too_slow: Vec<String>,
    /// The reference's time on the case that it solved fastest.
    fastest: Option<Duration>,
}

pub(crate) fn smallest_stored_cases(
    problem: &Problem,
    selection: &Selection,
) -> Result<Vec<TestCase>> {
    let stored = stored_cases(problem, selection)?;
    Ok(smallest(&stored, CHECKED_CASES, CHECKED_BYTES)?.iter().map(|it| it.1.clone()).collect())
}

impl Preflight {
    /// How long the reference may take on an input that is meant to be quick.
    pub(super) fn quick_time(&self) -> Duration {
        self.fastest.unwrap_or(ASSUMED_TIME) * 2 + SPARE_TIME
    }
    /// If the reference is wrong only on long inputs, the oracle leaves those out from now on.
    pub fn check(oracle: &Oracle, selection: &Selection) -> Result<Self> {
        let cases = smallest_stored_cases(oracle.judge.problem, selection)?;
        let (cases, mut found) = (Vec::from_iter(&cases), Self::default());
        check_validators(&oracle.validators, &cases)?;
        let outside = match &oracle.judge.problem.authoring().description {
            Some(description) => check_description(&description.parsed, &cases, &mut found.notes)?,
            None => Vec::new(),
        };
        for case in cases.into_iter().filter(|case| case.answer.is_some()) {
            let size = case.input.len()?;
            let result = reference_result(oracle, case)?;
            match result.as_ref().and_then(|result| fault_in(oracle, result)) {
                None => {
                    found.fastest = result.map(|it| it.cpu()).into_iter().chain(found.fastest).min()
                }
                Some((Verdict::TimeLimit | Verdict::MemoryLimit, _)) => {
                    if size > SMALL_BYTES || found.too_slow.len() == MAX_TOO_SLOW {
                        break;
                    }
                    found.too_slow.push(case.name.clone());
                }
                Some((_, fault)) if size <= SMALL_BYTES && !outside.contains(&case.name) => {
                    return Err(Error::of(ErrorKind::BadData, fault));
                }
                Some((_, fault)) => {
                    found.notes.push(Note::new(format!(
                        "{fault}; inputs of that size were left out of the search"
                    )));
                    oracle.limit_size(size);
                    break;
                }
            }
        }
        Ok(found)
    }
}

/// Gives the names of the cases that it rejects. A narrow one is allowed, as it searches faster.
fn check_description(
    description: &Description,
    cases: &[&TestCase],
    notes: &mut Vec<Note>,
) -> Result<Vec<String>> {
    let (mut rejected, mut misread, mut misbroken) = (Vec::new(), Vec::new(), Vec::new());
    for case in cases {
        let input = text::unix(&case.input.bytes()?);
        if let Err(violation) = description.validate_loosely(&input) {
            rejected.push((case.name.clone(), violation));
            misread.extend(description.validate_layout(&input).err());
        } else if description.validate(&respaced(&input, true)).is_err() {
            misbroken.extend(
                description
                    .validate(&respaced(&input, false))
                    .err()
                    .map(|violation| (&case.name, violation)),
            );
        }
    }
    if let Some((name, violation)) = rejected.first() {
        let fault = format!("the description rejects the stored case {name}");
        if misread.len() == cases.len() {
            return Err(Error::of(ErrorKind::BadData, format!("{fault}: {}", misread[0])));
        }
        notes.push(Note::new(format!(
            "{fault}, so the description may be stricter than the problem: {violation}"
        )));
    } else if let (true, [(name, violation), ..]) = (misbroken.len() == cases.len(), &misbroken[..])
    {
        notes.push(Note::new(format!(
            "the description has other line breaks than the stored case {name}, so a program \
             that reads line by line may fail: {violation}"
        )));
    }
    Ok(rejected.into_iter().map(|(name, _)| name).collect())
}

/// With single spaces and a final line break, so that only the lines can differ from a description.
fn respaced(input: &[u8], keeps_blank_lines: bool) -> Vec<u8> {
    let lines = input.strip_suffix(b"\n").unwrap_or(input).split(|&byte| byte == b'\n');
    let words = lines.map(|line| {
        line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect::<Vec<_>>()
    });
    let kept = words.filter(|words| keeps_blank_lines || !words.is_empty());
    kept.flat_map(|words| [words.join(&b' '), vec![b'\n']].concat()).collect()
}

/// The reference's verdict and a sentence on it, if it fails a case that has an answer.
pub(crate) fn reference_fault(
    oracle: &Oracle,
    case: &TestCase,
) -> Result<Option<(Verdict, String)>> {
    Ok(reference_result(oracle, case)?.and_then(|result| fault_in(oracle, &result)))
}

fn reference_result(oracle: &Oracle, case: &TestCase) -> Result<Option<CaseResult>> {
    let Some(reference) = oracle.reference else { return Ok(None) };
    let limits = oracle.reference_limits(reference).into();
    Ok(Some(oracle.judge.run_to_end(reference, limits, case)?.result))
}

fn fault_in(oracle: &Oracle, result: &CaseResult) -> Option<(Verdict, String)> {
    let (label, CaseResult { name, verdict, message, .. }) = (&oracle.reference?.label, result);
    let fault =
        format!("the reference {label} fails the stored case {name} ({verdict}): {message}");
    verdict.is_failure().then_some((*verdict, fault))
}
