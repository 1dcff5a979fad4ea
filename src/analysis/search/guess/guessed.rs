//! Makes a guess from cases, and writes one out for its user to keep.

use super::cases::{evidence, smallest};
use super::statement::stated;
use super::validation::{check_validators, refine};
use crate::base::error::{Error, Result, bail};
use crate::base::files;
use crate::base::model::{Bytes, MIB};
use crate::base::suggestion::Suggestion;
use crate::base::text::{self, plural};
use crate::engine::judge::{Engine, Judge, TestCase, Validators};
use crate::engine::problem::{Problem, Selection};
use crate::input::Description;
use crate::input::infer::{self, Draft, InferError, Level, Reading, Refined};
use crate::input::statement::Stated;

/// Inputs of all sizes are looked at, up to these limits.
const MAX_INPUTS: usize = 200;
const MAX_TOTAL_BYTES: u64 = 2 * MIB;
/// For an input that must be looked at: the only one, or the one that is to be shrunk.
const MAX_INPUT_BYTES: u64 = 16 * MIB;
const MAX_INPUT_LINES: usize = 1_000_000;

pub(crate) struct Guess {
    pub draft: Draft,
    /// How many inputs were looked at.
    pub evidence: usize,
    /// `None` without validators.
    pub refined: Option<Refined>,
    /// `None` without a statement. If it has a description, that is used in place of the draft.
    pub stated: Option<Stated>,
}

/// The text of a description for the problem's chosen cases, with comments on what is doubtful.
pub(crate) fn describe(
    engine: &Engine,
    problem: &Problem,
    selection: &Selection,
) -> Result<String> {
    let judge = Judge::new(engine, problem)?;
    let cases = evidence(&judge, selection)?;
    let (guess, misfit) = guess_for_all(&judge, &cases)?;
    let misfit = misfit.map(|sentence| format!("# {sentence}\n")).unwrap_or_default();
    if let Some(stated @ Stated { text: Some(_), .. }) = &guess.stated {
        return Ok(format!("{misfit}{}", stated.commented()));
    }
    let unread = guess.stated.as_ref().map(Stated::commented).unwrap_or_default();
    let remark = match guess.refined {
        _ if guess.draft.is_last_resort => {
            "It is a poor guess: no number in the input seems to give the number of lines."
        }
        None => "The bounds are those of the inputs, or a little wider.",
        Some(Refined::Wholly) => "Each bound is as wide as the validator allowed.",
        Some(Refined::Partly) => "There was no time to test every bound with the validator.",
        Some(Refined::Rejected) => {
            "The validator rejects some inputs of this form, so a rule is missing."
        }
    };
    let inputs = match selection.cases_of(problem)?.len() {
        all if all > guess.evidence => format!("{} of {all} inputs", guess.evidence),
        _ => plural(guess.evidence, "input"),
    };
    let draft = guess.draft.commented();
    let heading = format!("# Guessed from {inputs}: check it against the statement.");
    Ok(format!("{heading}\n# {remark}\n{unread}{misfit}{draft}"))
}

/// What the problem's statement says, read with the help of `cases`.
pub(crate) fn stated_for(problem: &Problem, cases: &[TestCase]) -> Result<Option<Stated>> {
    let samples: Vec<_> = cases.iter().filter(|case| case.sample).cloned().collect();
    let chosen = smallest(if samples.is_empty() { cases } else { &samples }, 3, MAX_TOTAL_BYTES)?;
    let inputs = chosen.into_iter().map(|(_, case)| read(case)).collect::<Result<Vec<_>>>()?;
    stated(problem, &Vec::from_iter(inputs.iter().map(Vec::as_slice)))
}

/// Guesses from some of `cases`, and again with those of the others that do not fit. Also returns
/// a sentence on a case that still does not fit.
fn guess_for_all(judge: &Judge, cases: &[TestCase]) -> Result<(Guess, Option<String>)> {
    let validators = Validators::new(judge)?;
    let mut used = chosen(cases, None)?;
    let mut guess = Guess::from_all(judge, &validators, &used)?;
    if used.len() == cases.len() {
        return Ok((guess, None));
    }
    let mut found = misfits(&guess, cases)?;
    let (count, mut room) = (used.len(), MAX_TOTAL_BYTES);
    // The largest are the most likely to hold the widest values.
    for (size, case, _) in found.iter().rev().take(MAX_INPUTS) {
        if let Some(left) = room.checked_sub(*size) {
            room = left;
            used.push(case);
        }
    }
    if used.len() > count
        && let Ok(wider) = Guess::from_all(judge, &validators, &used)
        && (guess.draft.is_last_resort || !wider.draft.is_last_resort)
    {
        found = misfits(&wider, cases)?;
        guess = wider;
    }
    let sentence = |(_, case, why): (_, &TestCase, _)| {
        format!("The case {} was not used, and {why}", text::escape(&case.name))
    };
    Ok((guess, found.into_iter().next().map(sentence)))
}

/// The cases that the printed description does not hold, the smallest first: each with its size
/// and the reason.
fn misfits<'a>(guess: &Guess, cases: &'a [TestCase]) -> Result<Vec<(u64, &'a TestCase, String)>> {
    let description = guess.description(Level::Likely)?;
    let misfit = |(size, case)| match read(case).map(|it| description.validate_loosely(&it)) {
        Ok(Ok(_)) => None,
        Ok(Err(why)) => Some((size, case, format!("does not fit: {why}"))),
        Err(_) => Some((size, case, "is too large to check.".to_owned())),
    };
    Ok(smallest(cases, usize::MAX, u64::MAX)?.into_iter().filter_map(misfit).collect())
}

/// The smallest of `cases` and as many larger ones as there is room for, and then `required`.
fn chosen<'a>(cases: &'a [TestCase], required: Option<&'a TestCase>) -> Result<Vec<&'a TestCase>> {
    let mut sized = smallest(cases, MAX_INPUTS, MAX_TOTAL_BYTES)?;
    // Of very many cases, the smallest are often all alike.
    if sized.len() == MAX_INPUTS {
        sized.truncate(MAX_INPUTS / 2);
        let mut room = MAX_TOTAL_BYTES - sized.iter().map(|(size, _)| size).sum::<u64>();
        let rest = smallest(cases, usize::MAX, u64::MAX)?.split_off(sized.len());
        let spread = rest.iter().rev().step_by(rest.len().div_ceil(MAX_INPUTS / 2));
        let fits =
            |(size, _): &&(u64, _)| room.checked_sub(*size).map(|left| room = left).is_some();
        sized.extend(spread.filter(fits));
        sized.sort_by_key(|(size, _)| *size);
    }
    if sized.is_empty() && required.is_none() {
        sized = smallest(cases, 1, u64::MAX)?;
    }
    let is_other = |case: &&TestCase| required.is_none_or(|required| required.name != case.name);
    Ok(sized.into_iter().map(|(_, case)| case).filter(is_other).chain(required).collect())
}

fn read(case: &TestCase) -> Result<Vec<u8>> {
    let (name, most) = (&case.name, Bytes(MAX_INPUT_BYTES));
    if case.input.len()? > MAX_INPUT_BYTES {
        bail!(Suggestion::DescribeInput => "{name} is over {most}, too large to guess from");
    }
    let input = text::unix(&case.input.bytes()?);
    if memchr::memchr_iter(b'\n', &input).nth(MAX_INPUT_LINES).is_some() {
        bail!(
            Suggestion::DescribeInput =>
            "{name} has over a million lines, too many to guess from"
        );
    }
    Ok(input)
}

impl Guess {
    /// It accepts the input of `required`. Others that no description could hold are passed over.
    pub fn new(
        judge: &Judge,
        validators: &Validators,
        cases: &[TestCase],
        required: Option<&TestCase>,
    ) -> Result<Self> {
        let all = chosen(cases, required)?;
        let is_required =
            |case: &TestCase| required.is_some_and(|required| required.name == case.name);
        let is_usable = |case: &&TestCase| {
            is_required(case) || read(case).is_ok_and(|input| infer::is_readable(&input))
        };
        let usable: Vec<_> = all.iter().copied().filter(is_usable).collect();
        Self::from_all(judge, validators, if usable.is_empty() { &all } else { &usable })
    }

    fn from_all(judge: &Judge, validators: &Validators, cases: &[&TestCase]) -> Result<Self> {
        let _stage = judge.engine.stage("guessing what the inputs look like", None);
        if cases.is_empty() {
            let id = judge.problem.id();
            bail!(Suggestion::GiveInputSource => "{id} has no input to guess a description from");
        }
        let inputs = cases.iter().copied().map(read).collect::<Result<Vec<_>>>()?;
        let inputs: Vec<_> = inputs.iter().map(Vec::as_slice).collect();
        let mut draft = infer::infer(&inputs).map_err(|InferError { input, line, reason }| {
            let file = cases[input].input.path().map_or(cases[input].name.clone(), files::shown);
            let message = format!("no description could be guessed: {file}, line {line}: {reason}");
            Error::new(message).with(Suggestion::DescribeInput)
        })?;
        let (mut refined, mut stated) = (None, stated(judge.problem, &inputs)?);
        if validators.has_programs() {
            check_validators(validators, cases)?;
            // The validator tells more than a statement that was only partly understood.
            stated = stated.filter(Stated::is_complete);
            refined = Some(match stated {
                Some(_) => Refined::Wholly,
                None => refine(&mut draft, judge, validators)?,
            });
        }
        if judge.engine.is_cancelled() {
            return Err(Error::cancelled());
        }
        Ok(Self { draft, evidence: cases.len(), refined, stated })
    }

    /// Whether its inputs may well break a rule of the statement that was not understood.
    pub fn lacks_stated_rules(&self) -> bool {
        self.stated.as_ref().is_some_and(|it| it.text.is_some() && !it.unread.is_empty())
    }

    /// The description that the statement gave, which is used in place of the draft.
    pub fn stated_text(&self) -> Option<&str> {
        self.stated.as_ref()?.text.as_deref()
    }

    pub fn text(&self, reading: Reading) -> String {
        self.stated_text().map_or_else(|| self.draft.text(reading), str::to_owned)
    }

    /// The reading to shrink by, for an input that fits the guess at `reading`.
    pub fn for_shrinking(&self, reading: impl Into<Reading>) -> Reading {
        // What a validator has allowed is as safe to shrink by as what the cases show.
        let is_refined = self.refined == Some(Refined::Wholly);
        let least = if is_refined { Level::Likely } else { Level::Smaller };
        let Reading { bounds, properties } = reading.into();
        Reading { bounds: bounds.max(least), properties: properties.max(least) }
    }

    pub fn description(&self, reading: impl Into<Reading>) -> Result<Description> {
        let description =
            self.stated_text().map_or_else(|| self.draft.description(reading), Description::parse);
        description
            .map_err(|error| Error::new(format!("the guessed description does not work: {error}")))
    }
}
