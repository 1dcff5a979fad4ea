//! Puts a draft to the problem's validators, once they have shown that they accept its cases.

use std::time::Duration;

use crate::base::error::{Error, ErrorKind, Result};
use crate::engine::judge::{Judge, TestCase, Validators};
use crate::input::infer::{self, Draft, Refined};

const REFINING_TIME: Duration = Duration::from_secs(8);
const CASES_TO_CHECK: usize = 3;

/// A validator that rejects the problem's own cases is at fault, or is given the wrong protocol.
pub(crate) fn check_validators(validators: &Validators, cases: &[&TestCase]) -> Result<()> {
    let mut first = None;
    for case in cases.iter().take(CASES_TO_CHECK) {
        let Some(violation) = validators.violation_by_programs(case)? else { return Ok(()) };
        first.get_or_insert(format!("a validator rejects the case {}: {violation}", case.name));
    }
    first.map_or(Ok(()), |message| Err(Error::of(ErrorKind::BadData, message)))
}

pub(super) fn refine(draft: &mut Draft, judge: &Judge, validators: &Validators) -> Result<Refined> {
    let (engine, deadline) = (judge.engine, judge.engine.deadline(REFINING_TIME));
    let is_legal = |input: &Vec<u8>| {
        engine.advance(1);
        let case = judge.case_for(input.clone().into());
        Ok(validators.ask_programs(&case, &case.input)?.is_none())
    };
    let mut fault = Ok(());
    let refined = infer::refine(draft, &mut |inputs| {
        if deadline.must_stop() {
            return None;
        }
        let verdicts = engine.workers.map(inputs, is_legal).map_err(|error| fault = Err(error));
        Some(!verdicts.ok()?.contains(&false))
    });
    fault.map(|()| refined)
}
