//! Trying the submission on made-up inputs, and shrinking one on which it fails.

use std::time::{Duration, Instant};

use super::finding::{Failure, Finding};
use crate::analysis::diagnose::Inquiry;
use crate::analysis::guess::{smallest, stored_cases};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{Data, Limits, Slip, Stage, Verdict};
use crate::base::remedy::{Note, Remedy};
use crate::base::text;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::{Judge, RunLimits, TestCase, Validators};
use crate::engine::problem::Selection;
use crate::engine::program::Program;
use crate::input::Description;
use crate::solvers;

/// A slow reference still gets this long, however tight the problem's limit.
const REFERENCE_TIME: Duration = Duration::from_secs(2);

/// What a search relies on is checked on the smallest cases, up to these limits.
pub(super) const CHECKED_CASES: usize = 12;
pub(super) const CHECKED_BYTES: u64 = 1 << 20;

pub(super) struct Trial<'a> {
    pub judge: &'a Judge<'a>,
    pub submission: &'a Program,
    /// Without one, only crashes and broken limits can be seen.
    pub reference: Option<&'a Program>,
    pub validators: Validators<'a>,
    /// For running the submission a second time, with run-time checks.
    pub checks: Option<&'a Inquiry<'a>>,
    /// There is no reference, but the checker can judge an output without an answer.
    pub has_lone_checker: bool,
}

pub(super) enum Attempt {
    Passed,
    Failed(Box<Failure>),
    /// The reference ran out of time or memory, as a brute force does on a large input.
    TooLarge(Error),
    /// The reference or the checker failed in another way.
    Unjudged(Error),
}

/// Whether a smaller failure has the fault of the first. It may know more than the verdict tells.
pub(super) type SameFault<'a> = &'a dyn Fn(&Failure) -> Result<bool>;

impl<'a> Trial<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        submission: &'a Program,
        reference: Option<&'a Program>,
    ) -> Result<Self> {
        let has_lone_checker = reference.is_none() && checker_needs_no_answer(judge)?;
        let validators = Validators::new(judge)?;
        Ok(Self { judge, submission, reference, validators, checks: None, has_lone_checker })
    }
    /// `case` with the reference's answer, or how the attempt ends without one.
    pub fn answered(
        &self,
        case: TestCase,
        is_cancelled: IsCancelled,
    ) -> Result<Result<TestCase, Attempt>> {
        let Some(reference) = self.reference else {
            return Ok(Ok(TestCase { answer: self.has_lone_checker.then(Data::empty), ..case }));
        };
        let run =
            self.judge.solve(reference, self.reference_limits(reference), &case, is_cancelled)?;
        let is_too_large = matches!(run.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        let answer = run.into_answer(reference);
        let located =
            |error| Error::new(format!("{error}\non this input:\n{}", shown_input(&case)));
        Ok(match answer.map_err(located) {
            Ok(answer) => self.confirmed(TestCase { answer: Some(answer), ..case })?,
            Err(error) if is_too_large => Err(Attempt::TooLarge(error)),
            Err(error) => Err(Attempt::Unjudged(error)),
        })
    }

    /// `case` if the checker accepts the reference's answer to it, or else why it does not.
    fn confirmed(&self, case: TestCase) -> Result<Result<TestCase, Attempt>> {
        match self.judge.require_accepted_answer(&case) {
            Err(error) if error.kind() == ErrorKind::BadData => {
                let message = format!("{error}\non this input:\n{}", shown_input(&case));
                Ok(Err(Attempt::Unjudged(Error::new(message))))
            }
            checked => checked.map(|()| Ok(case)),
        }
    }

    pub fn attempt(&self, case: TestCase, is_cancelled: IsCancelled) -> Result<Attempt> {
        let case = match self.answered(case, is_cancelled)? {
            Ok(case) => case,
            Err(ended) => return Ok(ended),
        };
        let run = self.judge.run(self.submission, self.limits(), &case, is_cancelled)?;
        // A checker that reads the answer only now and then accepts this as its own answer.
        if self.has_lone_checker && run.result.verdict == Verdict::WrongAnswer {
            let echoed = TestCase { answer: Some(run.output.clone()), ..case.clone() };
            if self.judge.check(&echoed, &run.output)?.verdict == Verdict::Accepted {
                return Ok(Attempt::Passed);
            }
        }
        let failed = match self.checks {
            _ if run.result.verdict == Verdict::JudgeError => {
                let (message, input) = (&run.result.message, shown_input(&case));
                return Ok(Attempt::Unjudged(match self.has_lone_checker {
                    true => Error::new(format!("{message}; it may need a reference's answer"))
                        .with(Remedy::NameReference),
                    false => Error::new(format!("{message}\non this input:\n{input}")),
                }));
            }
            _ if run.result.verdict.is_failure() => Some(run),
            Some(inquiry) => inquiry.failed_check(&case)?,
            None => None,
        };
        Ok(failed.map_or(Attempt::Passed, |run| Attempt::Failed(Box::new(Failure::new(case, run)))))
    }

    /// Whether a wrong answer to a made-up input would go unnoticed.
    pub fn lacks_answers(&self) -> bool {
        self.reference.is_none()
            && !self.has_lone_checker
            && self.judge.problem.task().needs_answers()
    }

    pub fn reference_limits(&self, reference: &Program) -> Limits {
        self.judge.reference_limits(reference, |own| own.max(REFERENCE_TIME))
    }

    pub fn limits(&self) -> RunLimits {
        self.judge.run_limits_for(self.submission)
    }

    /// Makes the finding's input as small as `budget` allows, and keeps its kind of failure.
    pub fn shrink(
        &self,
        finding: &mut Finding,
        description: &Description,
        budget: Duration,
        has_same_fault: SameFault,
    ) -> Result<()> {
        let (Some(failure), engine) = (&mut finding.failure, self.judge.engine) else {
            return Ok(());
        };
        let _stage = engine.stage(Stage::Shrinking, None);
        let original = text::unix(&failure.case.input.bytes()?);
        let deadline = Instant::now() + budget;
        let is_cancelled = || engine.is_cancelled() || Instant::now() > deadline;
        // The shrinker ends on the last input that failed, so that is the one to keep.
        let mut smallest = None;
        let shrunk = description.shrink(&original, &mut |candidate| {
            engine.advance(1);
            match self.fails_alike(failure, candidate, &is_cancelled).ok()? {
                Some(smaller) if has_same_fault(&smaller).ok()? => smallest = Some(smaller),
                _ if is_cancelled() => return None,
                _ => return Some(false),
            }
            Some(true)
        });
        if engine.is_cancelled() {
            return Err(Error::cancelled());
        }
        if let Err(violation) = shrunk {
            let text =
                format!("not shrunk, as the input does not fit its description: {violation}");
            finding.notes.push(Note::new(text));
        } else if Instant::now() > deadline {
            finding.notes.push(Note::new("shrinking ran out of time").with(Remedy::ShrinkLonger));
        }
        if let Some(smallest) = smallest {
            finding.original = Some(std::mem::replace(failure, smallest).case.input);
        }
        Ok(())
    }

    /// The failure on `input`, if that is legal and fails in the same way as `first`.
    fn fails_alike(
        &self,
        first: &Failure,
        input: &[u8],
        is_cancelled: IsCancelled,
    ) -> Result<Option<Failure>> {
        let case =
            TestCase { input: Data::from(input.to_vec()), answer: None, ..first.case.clone() };
        if self.validators.ask_programs(&case, &case.input)?.is_some() {
            return Ok(None);
        }
        // An input that the reference or the checker cannot cope with is just no smaller failure.
        let Ok(Attempt::Failed(failure)) = self.attempt(case, is_cancelled) else {
            return Ok(None);
        };
        let (old, new) = (&first.result, &failure.result);
        // Other slips, such as stopping early, come and go with the size of the input.
        let lasting = |slip: Option<Slip>| {
            slip.filter(|slip| !matches!(slip, Slip::Order | Slip::StopsEarly))
        };
        let is_alike = old.verdict == new.verdict
            && lasting(old.slip) == lasting(new.slip)
            && (old.verdict != Verdict::RuntimeError || old.message == new.message);
        Ok(is_alike.then_some(*failure))
    }

    /// For the maze problems, the grid with the route that proves a yes.
    pub fn draw(&self, finding: &mut Finding) -> Result<()> {
        let draw =
            solvers::family(&self.judge.problem.authoring().family).and_then(|family| family.draw);
        if let (Some(draw), Some(failure)) = (draw, &finding.failure) {
            let mut drawing = Vec::new();
            if draw(&mut &failure.case.input.bytes()?[..], &mut drawing).is_ok() {
                finding.drawing = Some(text::head(drawing, 40));
            }
        }
        Ok(())
    }
}

/// Whether the checker accepts the answers of the smallest cases when it is given an empty answer.
fn checker_needs_no_answer(judge: &Judge) -> Result<bool> {
    if !judge.has_simple_checker() {
        return Ok(false);
    }
    let stored = stored_cases(judge.problem, &Selection::All)?;
    for (_, case) in smallest(&stored, CHECKED_CASES, CHECKED_BYTES)? {
        let unanswered = TestCase { answer: Some(Data::empty()), ..case.clone() };
        if let Some(right) = &case.answer
            && judge.check(&unanswered, right)?.verdict != Verdict::Accepted
        {
            return Ok(false);
        }
    }
    Ok(true)
}

fn shown_input(case: &TestCase) -> String {
    text::head(case.input.start(1 << 16).unwrap_or_default(), 12)
}
