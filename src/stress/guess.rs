//! Guessing a description from a problem's inputs, and testing it by the problem's validators.

use std::time::{Duration, Instant};

use super::finding::{Finding, Guessed};
use super::premises::stored_cases;
use super::trial::{SameFault, Trial};
use crate::error::{Error, Result, bail};
use crate::files;
use crate::generate::{CacheUse, make_test_set};
use crate::infer::{self, Draft, Level, Reading};
use crate::input::Description;
use crate::judge::{Engine, Judge, TestCase, Validators};
use crate::model::{Bytes, MIB, Stage};
use crate::problem::{Problem, Selection};
use crate::remedy::{Note, Remedy};
use crate::text::{self, plural};

/// The smallest inputs are looked at, up to these limits.
const MAX_INPUTS: usize = 200;
const MAX_TOTAL_BYTES: u64 = 2 * MIB;
/// For an input that must be looked at: the only one, or the one that is to be shrunk.
const MAX_INPUT_BYTES: u64 = 16 * MIB;
/// How many cases are generated where none is stored.
const MAX_GENERATED: usize = 12;
const REFINING_TIME: Duration = Duration::from_secs(8);

pub(super) struct Guess {
    pub draft: Draft,
    /// How many inputs were looked at.
    evidence: usize,
    has_validators: bool,
}

/// The text of a description for the problem's chosen cases, with comments on what is doubtful.
pub(crate) fn guess_description(
    engine: &Engine,
    problem: &Problem,
    selection: &Selection,
) -> Result<String> {
    let judge = Judge::new(engine, problem)?;
    let validators = Validators::new(&judge)?;
    let mut guess = Guess::new(&judge, &validators, evidence(&judge, selection)?, None)?;
    let bounds = match (guess.has_validators, guess.refine(&judge, &validators)?) {
        (false, _) => "The bounds are those seen, or a little wider.",
        (true, true) => "Each part is as wide as the validator was seen to allow.",
        (true, false) => {
            "The validator rejects some of what this makes, so a condition is missing."
        }
    };
    let inputs = match selection.cases_of(problem)?.len() {
        all if all > guess.evidence => format!("{} of {all} inputs", guess.evidence),
        _ => plural(guess.evidence, "input"),
    };
    Ok(format!(
        "# Guessed from {inputs}: check it against the statement.\n# {bounds}\n{}",
        guess.draft.commented()
    ))
}

/// The cases to guess from: the stored ones, or else the first few that the problem generates.
pub(super) fn evidence(judge: &Judge, selection: &Selection) -> Result<Vec<TestCase>> {
    let stored = stored_cases(judge.problem, selection)?;
    if !stored.is_empty() {
        return Ok(stored);
    }
    let mut cases = selection.cases_of(judge.problem)?;
    cases.truncate(MAX_GENERATED);
    Ok(make_test_set(judge.engine, judge.problem, &cases, CacheUse::Reuse)?.0.cases)
}

/// `required` and the smallest of `cases`, the smallest first.
fn chosen(cases: Vec<TestCase>, required: Option<&TestCase>) -> Result<Vec<TestCase>> {
    let is_other = |case: &TestCase| required.is_none_or(|required| required.name != case.name);
    let sized = cases.into_iter().filter(is_other).map(|case| Ok((case.input.len()?, case)));
    let mut sized = sized.collect::<Result<Vec<_>>>()?;
    sized.sort_by_key(|(size, _)| *size);
    let (mut chosen, mut total) = (Vec::new(), 0);
    for (size, case) in sized.into_iter().take(MAX_INPUTS) {
        total += size;
        if total <= MAX_TOTAL_BYTES || (chosen.is_empty() && required.is_none()) {
            chosen.push(case);
        }
    }
    chosen.extend(required.cloned());
    Ok(chosen)
}

impl Guess {
    /// Every reading of it accepts the input of `required`.
    pub fn new(
        judge: &Judge,
        validators: &Validators,
        cases: Vec<TestCase>,
        required: Option<&TestCase>,
    ) -> Result<Self> {
        let _stage = judge.engine.stage(Stage::Inferring, None);
        let cases = chosen(cases, required)?;
        if cases.is_empty() {
            let id = judge.problem.id();
            bail!(Remedy::GiveInputSource => "{id} has no input to guess a description from");
        }
        let read = |case: &TestCase| {
            if case.input.len()? > MAX_INPUT_BYTES {
                let (name, most) = (&case.name, Bytes(MAX_INPUT_BYTES));
                bail!(Remedy::DescribeInput => "{name} is over {most}, too large to guess from");
            }
            Ok(text::unix(&case.input.bytes()?))
        };
        let inputs = cases.iter().map(read).collect::<Result<Vec<_>>>()?;
        let inputs: Vec<_> = inputs.iter().map(Vec::as_slice).collect();
        let draft = infer::infer(&inputs).map_err(|defeat| {
            let case = &cases[defeat.input];
            let file = case.input.path().map_or(case.name.clone(), files::shown);
            let message = format!(
                "no description could be guessed: {file}, line {}: {}",
                defeat.line, defeat.reason
            );
            Error::new(message).with(Remedy::DescribeInput)
        })?;
        Ok(Self { draft, evidence: cases.len(), has_validators: validators.has_programs() })
    }

    /// Says whether the validators accept what the description then makes.
    pub fn refine(&mut self, judge: &Judge, validators: &Validators) -> Result<bool> {
        if !self.has_validators {
            return Ok(false);
        }
        let (engine, deadline) = (judge.engine, Instant::now() + REFINING_TIME);
        let _stage = engine.stage(Stage::Inferring, None);
        let is_legal = |input: &Vec<u8>| {
            engine.advance(1);
            let case = judge.case_for(input.clone().into());
            Ok(validators.ask_programs(&case, &case.input)?.is_none())
        };
        let mut fault = Ok(());
        let is_refined = infer::refine(&mut self.draft, &mut |inputs| {
            if fault.is_err() || engine.is_cancelled() || Instant::now() > deadline {
                return None;
            }
            let verdicts = engine.workers.map(inputs, is_legal).map_err(|error| fault = Err(error));
            Some(!verdicts.ok()?.contains(&false))
        });
        if engine.is_cancelled() {
            return Err(Error::cancelled());
        }
        fault.map(|()| is_refined)
    }

    pub fn description(&self, reading: Reading) -> Result<Description> {
        self.draft
            .description(reading)
            .map_err(|error| Error::new(format!("the guessed description is at fault: {error}")))
    }

    /// Shrinks the finding's input, if it has one, and records what the finding rests on.
    pub fn shrink(
        &self,
        trial: &Trial,
        finding: &mut Finding,
        reading: Reading,
        budget: Duration,
        has_same_fault: SameFault,
    ) -> Result<()> {
        trial.shrink(finding, &self.description(reading)?, budget, has_same_fault)?;
        let input =
            finding.failure.as_ref().map(|failure| failure.case.input.bytes()).transpose()?;
        let within = self.description(Level::Smaller.into())?;
        let violation = input.and_then(|input| within.validate_loosely(&text::unix(&input)).err());
        finding.guessed = Some(Guessed {
            description: self.draft.text(reading),
            evidence: self.evidence,
            is_validated: self.has_validators,
            beyond: violation.map(|violation| violation.to_string()),
        });
        let problem = trial.judge.problem;
        let doubt = if self.draft.is_last_resort() {
            "the description is a poor guess, as no number explains the lines and words"
        } else {
            "the description is a guess"
        };
        // A generator's inputs are not among the problem's, so nothing could be guessed again.
        let remedy = if finding.is_original_surer {
            Remedy::DescribeInput
        } else {
            Remedy::Infer(problem.origin().name.clone())
        };
        if !self.has_validators {
            finding.notes.push(Note::new(doubt).with(remedy));
        }
        Ok(())
    }
}
