//! Checks, on the stored cases, what a search relies on: the description, the reference and the
//! validators. If one is wrong, the search would blame a right program or clear a wrong one.

use super::trial::{CHECKED_BYTES, CHECKED_CASES, Trial};
use crate::analysis::guess::{check_validators, smallest, stored_cases};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::Verdict;
use crate::base::remedy::{Note, Remedy};
use crate::base::text;
use crate::engine::judge::TestCase;
use crate::engine::problem::Selection;
use crate::input::Description;

/// A brute force may be written for small inputs only, and go wrong on a case larger than this.
const SMALL_BYTES: u64 = 1024;
/// Each costs the reference's whole time limit.
const MAX_TOO_SLOW: usize = 3;

/// What the stored cases show, short of an error.
pub(super) struct Premises {
    pub notes: Vec<Note>,
    /// The size of the smallest input that the reference gets wrong.
    pub too_large: u64,
    /// The names of small cases that the reference is too slow for.
    pub too_slow: Vec<String>,
}

pub(super) fn check(trial: &Trial, cases: &[TestCase]) -> Result<Premises> {
    let sized = smallest(cases, CHECKED_CASES, CHECKED_BYTES)?;
    let cases: Vec<_> = sized.iter().map(|(_, case)| *case).collect();
    check_validators(&trial.validators, &cases)?;
    let mut premises = Premises { notes: Vec::new(), too_large: u64::MAX, too_slow: Vec::new() };
    let outside = match &trial.judge.problem.authoring().description {
        Some(description) => check_description(&description.parsed, &cases, &mut premises.notes)?,
        None => Vec::new(),
    };
    for (size, case) in sized.into_iter().filter(|(_, case)| case.answer.is_some()) {
        match reference_fault(trial, case)? {
            None => {}
            Some((Verdict::TimeLimit | Verdict::MemoryLimit, _)) => {
                if size > SMALL_BYTES || premises.too_slow.len() == MAX_TOO_SLOW {
                    break;
                }
                premises.too_slow.push(case.name.clone());
            }
            Some((_, fault)) if size <= SMALL_BYTES && !outside.contains(&case.name) => {
                return Err(Error::of(ErrorKind::BadData, fault));
            }
            Some((_, fault)) => {
                premises.notes.push(Note::new(format!("{fault}; such long inputs were left out")));
                premises.too_large = size;
                break;
            }
        }
    }
    Ok(premises)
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
            "{fault}, so it may be narrower than the problem: {violation}"
        )));
    } else if let (true, [(name, violation), ..]) = (misbroken.len() == cases.len(), &misbroken[..])
    {
        notes.push(Note::new(format!(
            "the description breaks its lines otherwise than the stored case {name}, which \
             misleads a program that reads by lines: {violation}"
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

/// What keeps a search that found nothing from clearing the submission.
pub(super) fn gaps(trial: &Trial, selection: &Selection) -> Result<Vec<Note>> {
    let (judge, mut notes) = (trial.judge, Vec::new());
    if trial.lacks_answers() {
        let text = "with no reference, only crashes, failed run-time checks and broken limits \
                    were looked for";
        notes.push(Note::new(text).with(Remedy::NameReference));
    } else if trial.has_lone_checker {
        let text = "with no reference, the checker judged each output without an answer";
        notes.push(Note::new(text).with(Remedy::NameReference));
    }
    for (_, case) in
        smallest(&stored_cases(judge.problem, selection)?, CHECKED_CASES, CHECKED_BYTES)?
    {
        let run =
            judge.run(trial.submission, trial.limits(), case, &|| judge.engine.is_cancelled())?;
        if run.result.verdict.is_failure() {
            let text = format!("yet the stored case {} gets {}", case.name, run.result.verdict);
            notes.push(Note::new(text).with(Remedy::Explain));
            break;
        }
    }
    Ok(notes)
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
