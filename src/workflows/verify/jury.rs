//! Testing a problem's own validators and checker.

use super::verification::Verification;
use crate::base::error::Result;
use crate::base::model::{Data, Verdict};
use crate::base::suggestion::Note;
use crate::base::text::plural;
use crate::engine::judge::{Judge, TestCase, TestSet, Validators};
use crate::engine::problem::{Claim, SelfTest};

/// No problem has this for an answer.
const GARBAGE: &[u8] = b"q%z ~7x@ -- j$k\n}{ 0x,,\n";

impl Verification {
    pub(super) fn check_self_tests(
        &mut self,
        judge: &Judge,
        validators: &Validators,
    ) -> Result<()> {
        let can_run = |test: &&SelfTest| {
            matches!(test.claim, Claim::Input { .. }) || !judge.problem.task().is_interactive()
        };
        let (tests, left): (Vec<_>, Vec<_>) =
            judge.problem.authoring().self_tests.iter().partition(can_run);
        if !left.is_empty() {
            let left = plural(left.len(), "checker test");
            self.notes.push(Note::new(format!("{left} not run, as the problem is interactive")));
        }
        let faults = judge.engine.workers.map(&tests, |test| {
            let fault = self_test_fault(test, judge, validators)?;
            Ok(fault.map(|fault| Note::new(format!("{}: {fault}", test.name))))
        })?;
        if !tests.is_empty() && faults.iter().all(Option::is_none) {
            self.checks.push(format!("{} passed", plural(tests.len(), "self-test")));
        }
        let is_of_checker = |test: &SelfTest| matches!(test.claim, Claim::Output { .. });
        self.is_checker_faulted =
            tests.iter().zip(&faults).any(|(test, fault)| fault.is_some() && is_of_checker(test));
        self.faults.extend(faults.into_iter().flatten());
        Ok(())
    }

    /// The first of several passes may well accept anything, and leave the verdict to the last.
    pub(super) fn check_checker(&mut self, set: &TestSet) -> Result<()> {
        let checker = set.judge.problem.task().checker();
        let Some(checker) = checker.filter(|_| set.judge.has_simple_checker()) else {
            return Ok(());
        };
        let checker = &checker.program;
        let mut accepted = Vec::new();
        for (what, output) in [("garbage", Data::from(GARBAGE.to_vec())), ("empty", Data::empty())]
        {
            match first_refusal(set, &output)? {
                None if what == "empty" && accepted.is_empty() && has_blank_answers(set)? => {}
                None => accepted.push(what),
                Some((case, Verdict::JudgeError)) => self.notes.push(Note::new(format!(
                    "the checker {checker} crashes on {what} output for {}; it should reject \
                     that output instead",
                    case.name
                ))),
                Some(_) => {}
            }
        }
        if !accepted.is_empty() {
            let what = accepted.join(" and ");
            let text = format!("the checker {checker} accepts {what} output for every case");
            // One broken checker is one fault.
            let kind = if self.is_checker_faulted { &mut self.notes } else { &mut self.faults };
            kind.push(Note::new(text));
        }
        Ok(())
    }
}

fn self_test_fault(
    test: &SelfTest,
    judge: &Judge,
    validators: &Validators,
) -> Result<Option<String>> {
    let case = TestCase { settings: test.settings.clone(), ..judge.case_for(test.input.clone()) };
    Ok(match &test.claim {
        Claim::Input { is_valid: true } => {
            validators.violation(&case)?.map(|why| format!("it should be valid, but {why}"))
        }
        Claim::Input { is_valid: false } => validators
            .violation(&case)?
            .is_none()
            .then(|| "it should be invalid, but no validator refuses it".to_owned()),
        Claim::Output { output, answer, verdict: expected } => {
            let verdict =
                judge.check(&TestCase { answer: Some(answer.clone()), ..case }, output)?.verdict;
            (verdict != *expected).then(|| format!("its output gets {verdict}, and not {expected}"))
        }
    })
}

/// The first case for which `output` is not accepted.
fn first_refusal<'a>(set: &'a TestSet, output: &Data) -> Result<Option<(&'a TestCase, Verdict)>> {
    for case in &set.cases {
        let verdict = set.judge.check(case, output)?.verdict;
        if verdict != Verdict::Accepted {
            return Ok(Some((case, verdict)));
        }
    }
    Ok(None)
}

/// Then printing nothing may be right.
fn has_blank_answers(set: &TestSet) -> Result<bool> {
    for answer in set.cases.iter().flat_map(|case| &case.answer) {
        if !answer.start(64)?.trim_ascii().is_empty() {
            return Ok(false);
        }
    }
    Ok(true)
}
