//! Making a failing input smaller while it stays legal and still fails.

use super::oracle::Oracle;
use crate::base::error::Result;
use crate::base::model::{CaseResult, Mistake, Verdict};
use crate::base::text;
use crate::engine::judge::{Deadline, TestCase};
use crate::input::Description;

pub(crate) struct Shrinker<'a> {
    pub oracle: &'a Oracle<'a>,
    pub description: &'a Description,
    pub deadline: Deadline<'a>,
    /// Whether the step from one input to a smaller one is worth any runs.
    pub allows_step: fn(&[u8], &[u8]) -> bool,
}

impl<'a> Shrinker<'a> {
    pub fn new(oracle: &'a Oracle, description: &'a Description, deadline: Deadline<'a>) -> Self {
        Self { oracle, description, deadline, allows_step: |_, _| true }
    }

    /// Calls `still_fails` with smaller cases, and returns what it gave for the smallest. The inner
    /// error says why the input of `case` does not fit the description.
    pub fn shrink<T>(
        &self,
        case: &TestCase,
        still_fails: impl Fn(TestCase) -> Result<Option<T>>,
    ) -> Result<Result<Option<T>, String>> {
        let original = text::unix(&case.input.bytes()?);
        let (mut latest, mut failures) = (original.clone(), Vec::new());
        let attempt = |input: &[u8]| {
            let smaller = TestCase { input: input.to_vec().into(), answer: None, ..case.clone() };
            // An input that the reference cannot answer is simply no smaller failure.
            let answered = self.oracle.answer(smaller, &|| self.deadline.must_stop())?;
            answered.map_or(Ok(None), &still_fails)
        };
        let shrunk = self.description.shrink(&original, &mut |input| {
            if self.deadline.must_stop() {
                return None;
            } else if !(self.allows_step)(&latest, input) {
                return Some(false);
            }
            let Ok(Some(failure)) = attempt(input) else { return Some(false) };
            failures.push((blake3::hash(input), failure));
            latest = input.to_vec();
            Some(true)
        });
        self.deadline.check_interrupt()?;
        // The search restarts from fresh inputs, so the last failure need not be the smallest.
        let failure_on = |smallest: Vec<u8>| {
            let wanted = blake3::hash(&smallest);
            failures.into_iter().rfind(|(hash, _)| *hash == wanted).map(|(_, failure)| failure)
        };
        Ok(shrunk.map(failure_on).map_err(|violation| violation.to_string()))
    }
}

/// Whether two results look like the same bug, so that one may stand for the other.
pub(crate) fn is_same_failure(first: &CaseResult, second: &CaseResult) -> bool {
    // These two come and go with the size of the input.
    let lasting = |result: &CaseResult| {
        result.slip.filter(|it| !matches!(it, Mistake::Order | Mistake::StopsEarly))
    };
    first.verdict == second.verdict
        && lasting(first) == lasting(second)
        && (first.verdict != Verdict::RuntimeError || first.message == second.message)
}
