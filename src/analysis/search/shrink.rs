//! Making a failing input smaller while it stays legal and still fails.

use super::domain::Domain;
use super::oracle::Oracle;
use crate::base::error::Result;
use crate::base::model::{CaseResult, Mistake, Purpose, Verdict};
use crate::base::text;
use crate::engine::judge::{Deadline, TestCase};

/// If ordinary runs do not repeat the smallest failure, so many of the next smallest are tried.
const MAX_CONFIRMATIONS: usize = 4;

pub(crate) struct Shrinker<'a> {
    pub oracle: &'a Oracle<'a>,
    pub domain: &'a Domain,
    pub deadline: Deadline<'a>,
    /// Whether the step from one input to a smaller one is worth any runs.
    pub allows_step: fn(&[u8], &[u8]) -> bool,
}

impl<'a> Shrinker<'a> {
    pub fn new(oracle: &'a Oracle, domain: &'a Domain, deadline: Deadline<'a>) -> Self {
        Self { oracle, domain, deadline, allows_step: |_, _| true }
    }

    /// Calls `still_fails` with smaller cases, and returns what it gave for the smallest, when that
    /// was run again with ordinary starts. The inner error says why the input of `case` does not
    /// fit the description.
    pub fn shrink<T>(
        &self,
        case: &TestCase,
        still_fails: impl Fn(TestCase, Deadline) -> Result<Option<T>>,
    ) -> Result<Result<Option<T>, String>> {
        let original = text::unix(&case.input.bytes()?);
        let (mut latest, mut failing) = (original.clone(), Vec::new());
        let attempt = |input: &[u8], purpose, deadline: Deadline| {
            let (input, answer) = (input.to_vec().into(), None);
            let smaller = TestCase { input, answer, purpose, ..case.clone() };
            // An input that the reference cannot answer is simply no smaller failure.
            let answer = |smaller| self.oracle.answer(smaller, &|| deadline.must_stop());
            let answered = match self.oracle.has_given_up(case) {
                true if purpose == Purpose::Confirmation
                    && let Ok(answered) = answer(smaller.clone())? =>
                {
                    Ok(answered)
                }
                true => self.oracle.validated(smaller)?,
                false => answer(smaller)?,
            };
            answered.map_or(Ok(None), |case| still_fails(case, deadline))
        };
        let shrunk = self.domain.shrink(&original, &mut |input| {
            if self.deadline.must_stop() {
                return None;
            } else if !(self.allows_step)(&latest, input) {
                return Some(false);
            }
            let fails = matches!(attempt(input, Purpose::Screening, self.deadline), Ok(Some(_)));
            if fails {
                latest = input.to_vec();
                failing.push(latest.clone());
                failing.drain(..failing.len().saturating_sub(MAX_CONFIRMATIONS));
            }
            Some(fails)
        });
        self.deadline.check_interrupt()?;
        let smallest = match shrunk {
            Ok(smallest) if failing.is_empty() || smallest == original => return Ok(Ok(None)),
            Ok(smallest) => smallest,
            Err(violation) => return Ok(Err(violation)),
        };
        // The search restarts from fresh inputs, so the last failure need not be the smallest.
        failing.retain(|input| *input != smallest && input.len() <= original.len());
        let unhurried = self.oracle.judge.engine.no_deadline();
        for input in failing.iter().chain([&smallest]).rev() {
            let confirmed = attempt(input, Purpose::Confirmation, unhurried);
            unhurried.check_interrupt()?;
            if let Ok(Some(failure)) = confirmed {
                return Ok(Ok(Some(failure)));
            }
        }
        Ok(Ok(None))
    }
}

/// Whether two results look like the same bug, so that one may stand for the other.
pub(crate) fn is_same_failure(first: &CaseResult, second: &CaseResult) -> bool {
    // These two come and go with the size of the input.
    let lasting = |result: &CaseResult| {
        result.slip.filter(|it| !matches!(it, Mistake::Order | Mistake::StopsEarly))
    };
    // The message on a call begins with that call.
    let cause = |it: &CaseResult| match it.message.strip_prefix('`') {
        Some(rest) => it.exception.clone().or(rest.rsplit('`').next().map(str::to_owned)),
        None => Some(it.message.clone()),
    };
    first.verdict == second.verdict
        && lasting(first) == lasting(second)
        && (first.verdict != Verdict::RuntimeError || cause(first) == cause(second))
}
