//! Deciding whether a generated input is legal, and what its answer is.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::preflight::smallest_stored_cases;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{CaseKind, Data, Limits, Purpose, Verdict};
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text::{self, plural};
use crate::engine::exec::IsCancelled;
use crate::engine::generate::{CacheUse, make_test_set};
use crate::engine::judge::{Judge, TestCase, Validators};
use crate::engine::problem::Selection;
use crate::engine::program::Program;
use crate::input::call::Expected;

/// A slow reference still gets this long, however tight the problem's limit.
const REFERENCE_TIME: Duration = Duration::from_secs(2);
/// Below this size, a reference is slow because of an input's values, and not its length.
const LARGE_BYTES: u64 = 256;

pub(crate) struct Oracle<'a> {
    pub judge: &'a Judge<'a>,
    pub reference: Option<&'a Program>,
    pub validators: Validators<'a>,
    /// There is no reference, but the checker can judge an output without an answer.
    pub has_lone_checker: bool,
    /// The size of the smallest input that the reference could not solve.
    too_large: AtomicU64,
    /// The classes of the exceptions that the problem's calls must raise.
    expected_exceptions: Vec<String>,
}

/// Why an input was not used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Skip {
    Invalid,
    /// The reference or the checker failed.
    ReferenceFailed,
    /// The reference ran out of time or memory, as a brute force does on a large input.
    ReferenceTooSlow,
    /// The submission crashed on an input that is far larger than the problem's cases.
    FarCrash,
}

pub(crate) struct Skipped {
    pub reason: Skip,
    pub error: Error,
}

/// For each reason, how many inputs were skipped, and the message for the first.
#[derive(Default)]
pub(crate) struct Skips(BTreeMap<Skip, (u64, String)>);

impl<'a> Oracle<'a> {
    pub fn new(judge: &'a Judge<'a>, reference: Option<&'a Program>) -> Result<Self> {
        let has_lone_checker = reference.is_none() && checker_needs_no_answer(judge)?;
        let validators = Validators::new(judge)?;
        let (too_large, expected_exceptions) = (u64::MAX.into(), expected_exceptions(judge)?);
        Ok(Self { judge, reference, validators, has_lone_checker, too_large, expected_exceptions })
    }

    /// Whether a wrong answer to a generated input would go unnoticed.
    pub fn lacks_answers(&self) -> bool {
        self.reference.is_none()
            && !self.has_lone_checker
            && self.judge.problem.task().needs_answers()
    }

    pub(super) fn reference_limits(&self, reference: &Program) -> Limits {
        self.judge.reference_limits(reference, |limit| limit.max(REFERENCE_TIME))
    }

    /// From now on, inputs of this size or more are not tried.
    pub(super) fn limit_size(&self, bytes: u64) {
        self.too_large.fetch_min(bytes, Relaxed);
    }

    /// A new case with `input`. `None` if the reference has failed on a shorter input. The
    /// reference gets less than its usual time if there is a `quick_time`.
    pub fn case(
        &self,
        input: Data,
        purpose: Purpose,
        quick_time: Option<Duration>,
        is_cancelled: IsCancelled,
    ) -> Result<Option<Result<TestCase, Skipped>>> {
        let size = input.len()?;
        if size >= self.too_large.load(Relaxed) {
            return Ok(None);
        }
        let case = TestCase { purpose, ..self.judge.case_for(input) };
        let answered = self.answer_within(case, quick_time, is_cancelled)?;
        if let Err(Skipped { reason: Skip::ReferenceTooSlow, .. }) = answered
            && size >= LARGE_BYTES
            && quick_time.is_none()
        {
            self.limit_size(size);
        }
        Ok(Some(answered))
    }

    /// Answers `case` again with ordinary starts. Also says whether the answer is the same.
    pub fn confirm(
        &self,
        case: &TestCase,
        is_cancelled: IsCancelled,
    ) -> Result<Result<(TestCase, bool), Skipped>> {
        if self.has_given_up(case) {
            return Ok(Ok((case.to_confirm(), true)));
        }
        let confirmed = match self.answer(case.to_confirm(), is_cancelled)? {
            Ok(confirmed) => confirmed,
            Err(skipped) => return Ok(Err(skipped)),
        };
        let answer = |case: &TestCase| case.answer.as_ref().map(Data::digest).transpose();
        let is_same = answer(case)? == answer(&confirmed)?;
        if let Some(reference) = self.reference.filter(|_| !is_same) {
            reference.warm.stop();
        }
        Ok(Ok((confirmed, is_same)))
    }

    /// Whether `case` has no answer because the reference could not give one.
    pub fn has_given_up(&self, case: &TestCase) -> bool {
        self.reference.is_some() && case.answer.is_none()
    }

    pub(super) fn validated(&self, case: TestCase) -> Result<Result<TestCase, Skipped>> {
        Ok(match self.validators.ask_programs(&case, &case.input)? {
            Some(violation) => Err(Skipped { reason: Skip::Invalid, error: Error::new(violation) }),
            None => Ok(case),
        })
    }

    /// Validates the case's input, runs the reference on it, and has the checker check the answer.
    pub(super) fn answer(
        &self,
        case: TestCase,
        is_cancelled: IsCancelled,
    ) -> Result<Result<TestCase, Skipped>> {
        self.answer_within(case, None, is_cancelled)
    }

    /// An exception that no case of the problem expects shows the arguments to be illegal.
    fn refusal_of_call(&self, case: &TestCase) -> Result<Option<String>> {
        let answer = case.answer.as_ref().filter(|_| case.settings.kind == CaseKind::Call);
        let Some(answer) = answer.map(Data::bytes).transpose()? else { return Ok(None) };
        Ok(match Expected::parse(&String::from_utf8_lossy(&answer)) {
            Some(Expected::Raises(name)) if !self.expected_exceptions.contains(&name) => {
                Some(format!("the reference raised {name}"))
            }
            Some(_) => None,
            None => Some("the reference returned a value that cannot be compared".to_owned()),
        })
    }

    fn answer_within(
        &self,
        case: TestCase,
        quick_time: Option<Duration>,
        is_cancelled: IsCancelled,
    ) -> Result<Result<TestCase, Skipped>> {
        let case = match self.validated(case)? {
            Ok(case) => case,
            skipped => return Ok(skipped),
        };
        let Some(reference) = self.reference else {
            return Ok(Ok(TestCase { answer: self.has_lone_checker.then(Data::empty), ..case }));
        };
        let (mut limits, case) =
            (self.reference_limits(reference), TestCase { answer: None, ..case });
        let mut to_run = case.clone();
        if let Some(time) = quick_time.filter(|time| *time < limits.time) {
            // Coming near this limit is no reason to give up warm starts.
            (limits.time, to_run.purpose) = (time, Purpose::Screening);
        }
        let run = self.judge.run(reference, limits.into(), &to_run, is_cancelled)?;
        let reason = match run.result.verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit => Skip::ReferenceTooSlow,
            _ => Skip::ReferenceFailed,
        };
        let case = match run.into_answer(reference) {
            Ok(answer) => TestCase { answer: Some(answer), ..case },
            Err(error) => return Ok(Err(Skipped { reason, error: on_input(error, &case) })),
        };
        if let Some(error) = self.refusal_of_call(&case)? {
            return Ok(Err(Skipped { reason, error: on_input(error, &case) }));
        }
        match self.judge.require_accepted_answer(&case) {
            Err(error) if error.kind() == ErrorKind::BadData => {
                Ok(Err(Skipped { reason, error: on_input(error, &case) }))
            }
            checked => checked.map(|()| Ok(case)),
        }
    }
}

/// An error that shows the start of the case's input.
pub(crate) fn on_input(message: impl std::fmt::Display, case: &TestCase) -> Error {
    let input = text::head(case.input.start(1 << 16).unwrap_or_default(), 12);
    let advice = "If this input is not legal, correct the input description or the generator.";
    Error::new(format!("{message}\non this input:\n{}\n{advice}", input.trim_end()))
}

fn expected_exceptions(judge: &Judge) -> Result<Vec<String>> {
    let cases = judge.problem.tests().cases.iter();
    let calls = Vec::from_iter(cases.filter(|case| case.settings.kind == CaseKind::Call));
    let mut names = Vec::new();
    if !calls.is_empty() {
        let (set, _) = make_test_set(judge.engine, judge.problem, &calls, CacheUse::Reuse)?;
        for answer in set.cases.iter().filter_map(|case| case.answer.as_ref()) {
            let answer = String::from_utf8_lossy(&answer.start(200)?).into_owned();
            if let Some(Expected::Raises(name)) = Expected::parse(&answer) {
                names.push(name);
            }
        }
    }
    Ok(names)
}

/// Whether the checker accepts the answers of the smallest cases when it is given an empty answer.
fn checker_needs_no_answer(judge: &Judge) -> Result<bool> {
    if !judge.has_simple_checker() {
        return Ok(false);
    }
    for case in smallest_stored_cases(judge.problem, &Selection::All)? {
        let unanswered = TestCase { answer: Some(Data::empty()), ..case.clone() };
        if let Some(right) = &case.answer
            && judge.check(&unanswered, right)?.verdict != Verdict::Accepted
        {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Skips {
    pub fn add(&mut self, Skipped { reason, error }: Skipped) {
        self.0.entry(reason).or_insert_with(|| (0, text::first_line(error))).0 += 1;
    }

    pub fn count(&self, reason: Skip) -> u64 {
        self.0.get(&reason).map_or(0, |(count, _)| *count)
    }

    pub fn total(&self) -> u64 {
        self.0.values().map(|(count, _)| count).sum()
    }

    pub fn notes(&self) -> Vec<Note> {
        let note = |(reason, (count, first)): (&Skip, &(u64, String))| {
            let inputs = plural(*count as usize, "input");
            match reason {
                Skip::Invalid => Note::new(format!(
                    "skipped {inputs} that a validator rejected; the first: {first}"
                )),
                Skip::ReferenceFailed => Note::new(format!(
                    "skipped {inputs} that may be illegal; on the first of them, {first}"
                )),
                Skip::ReferenceTooSlow => Note::new(format!(
                    "the reference was too slow for {inputs}; such inputs were left out"
                ))
                .with(Suggestion::NarrowInput),
                Skip::FarCrash => Note::new(format!(
                    "skipped {inputs} on which the submission crashed or exceeded a limit. They \
                     are far larger than the cases, so they may be illegal"
                ))
                .with(Suggestion::DescribeInput),
            }
        };
        self.0.iter().map(note).collect()
    }
}
