//! Trying the submission on made-up inputs, and shrinking one on which it fails.

use std::time::{Duration, Instant};

use super::{Failure, Finding};
use crate::error::{Error, Result};
use crate::exec::Unwanted;
use crate::judge::{Judge, Terms, TestCase, Validators};
use crate::model::{Data, Limits, Verdict};
use crate::program::Program;
use crate::{solvers, text};

/// A slow reference still gets this long, however tight the problem's limit.
const REFERENCE_TIME: Duration = Duration::from_secs(2);

pub(super) struct Trial<'a> {
    pub judge: &'a Judge<'a>,
    pub submission: &'a Program,
    /// Without one, only crashes and broken limits can be seen.
    pub reference: Option<&'a Program>,
    pub validators: Validators<'a>,
}

pub(super) enum Attempt {
    Passed,
    Failed(Box<Failure>),
    /// The reference ran out of time or memory, as a brute force does on a large input.
    TooLarge(Error),
}

impl Trial<'_> {
    pub fn attempt(&self, mut case: TestCase, unwanted: Unwanted) -> Result<Attempt> {
        let shown_input = |case: &TestCase| text::head(case.input.start(1 << 16).unwrap_or_default(), 12);
        if let Some(reference) = self.reference {
            let own = self.judge.limits_for(reference.language.as_ref());
            let limits = Limits { time: own.time.max(REFERENCE_TIME), ..Limits::JURY };
            let played = self.judge.solve(reference, limits, &case, unwanted)?;
            let is_too_large = matches!(played.result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
            match played
                .trusted("reference", reference)
                .map_err(|error| Error::new(format!("{error}\non this input:\n{}", shown_input(&case))))
            {
                Ok(answer) => case.answer = Some(answer),
                Err(error) if is_too_large => return Ok(Attempt::TooLarge(error)),
                Err(error) => return Err(error),
            }
        }
        let played = self.judge.play(self.submission, &self.terms(), &case, unwanted)?;
        match played.result.verdict {
            Verdict::JudgeError => {
                Err(Error::new(format!("{}\non this input:\n{}", played.result.message, shown_input(&case))))
            }
            verdict if verdict.is_failure() => {
                Ok(Attempt::Failed(Box::new(Failure { case, result: played.result, output: played.output })))
            }
            _ => Ok(Attempt::Passed),
        }
    }

    pub fn terms(&self) -> Terms {
        self.judge.terms_for(self.submission)
    }

    /// Makes the finding's input as small as `budget` allows, and keeps its kind of failure.
    pub fn shrink(&self, finding: &mut Finding, budget: Duration) -> Result<()> {
        let (Some(failure), engine) = (&mut finding.failure, self.judge.engine) else { return Ok(()) };
        let Some(description) = &self.judge.problem.description else {
            finding.notes.push("describe the input with --input, and it will be shrunk".to_owned());
            return Ok(());
        };
        if self.reference.is_none()
            && self.judge.needs_answers()
            && failure.result.verdict == Verdict::WrongAnswer
        {
            finding
                .notes
                .push("name a right solution with --reference, and the input will be shrunk".to_owned());
            return Ok(());
        }
        engine.stage("shrinking the input", 0);
        let original = text::unix(&failure.case.input.bytes()?);
        let kind = |failure: &Failure| {
            (
                failure.result.verdict,
                (failure.result.verdict == Verdict::RuntimeError).then(|| failure.result.message.clone()),
            )
        };
        let (wanted, template) = (kind(failure), TestCase { answer: None, ..failure.case.clone() });
        let deadline = Instant::now() + budget;
        let unwanted = || engine.is_cancelled() || Instant::now() > deadline;
        // The shrinker ends on the last input that failed, so that is the one to keep.
        let mut smallest = None;
        let shrunk = description.parsed.shrink(&original, &mut |candidate| {
            let case = TestCase { input: Data::from(candidate.to_vec()), ..template.clone() };
            engine.advance(1);
            let is_valid = self.validators.programs_complaint(&case).ok()?.is_none();
            match is_valid.then(|| self.attempt(case, &unwanted)) {
                Some(Ok(Attempt::Failed(smaller))) if kind(&smaller) == wanted => smallest = Some(*smaller),
                _ if unwanted() => return None,
                _ => return Some(false),
            }
            Some(true)
        });
        if engine.is_cancelled() {
            return Err(Error::cancelled());
        }
        if let Err(violation) = shrunk {
            finding.notes.push(format!("not shrunk, as the input does not fit its description: {violation}"));
        } else if Instant::now() > deadline {
            finding.notes.push("shrinking ran out of time; --shrink-time gives it more".to_owned());
        }
        if let Some(smallest) = smallest {
            *failure = smallest;
            finding.shrunk_from = Some(original.len() as u64);
        }
        Ok(())
    }

    /// For the maze problems, the grid with the route that proves a yes.
    pub fn draw(&self, finding: &mut Finding) -> Result<()> {
        let draw = solvers::family(&self.judge.problem.family).and_then(|family| family.draw);
        if let (Some(draw), Some(failure)) = (draw, &finding.failure) {
            let mut drawing = Vec::new();
            if draw(&mut &failure.case.input.bytes()?[..], &mut drawing).is_ok() {
                finding.drawing = Some(text::head(drawing, 40));
            }
        }
        Ok(())
    }
}
