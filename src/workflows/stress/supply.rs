//! Legal inputs with the reference's answers, for work that tries many programs on each.
//!
//! As in a search for one program, round N's input depends only on the seed and N.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::premises;
use super::rounds::{LARGE_BYTES, Skip, Source};
use super::search::skipped;
use super::shrinking::Basis;
use super::trial::{Attempt, Trial};
use super::widening;
use crate::analysis::guess::{self, Guess};
use crate::base::error::Result;
use crate::base::remedy::Note;
use crate::base::store::Key;
use crate::base::text;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::{Judge, TestCase};
use crate::engine::problem::Selection;
use crate::engine::program::Program;
use crate::input::Description;
use crate::input::infer::Level;

/// With many programs there may be time for few rounds, so one has the largest sizes early on.
const LARGEST_ROUND: u64 = 40;

pub(crate) struct Supply<'a> {
    trial: Trial<'a>,
    /// They take turns.
    sources: Vec<Source<'a>>,
    /// It holds the inputs of every source.
    widest: Description,
    seed: u64,
    pub guess: Option<GuessUsed>,
    /// The size of the smallest input that the reference could not solve.
    too_large: AtomicU64,
    premises: Vec<Note>,
    skipped: Mutex<BTreeMap<Skip, (u64, String)>>,
}

#[derive(Clone)]
pub(crate) struct GuessUsed {
    pub description: String,
    /// Whether the problem's validators have the last word on what is legal.
    pub is_validated: bool,
}

impl<'a> Supply<'a> {
    /// `selection` has the cases to guess from, if the problem has no description.
    pub fn new(
        judge: &'a Judge<'a>,
        reference: &'a Program,
        selection: &Selection,
        seed: u64,
    ) -> Result<Self> {
        let needs_answers = judge.problem.task().needs_answers();
        let trial = Trial::new(judge, reference, needs_answers.then_some(reference))?;
        let premises = premises::check(&trial, &guess::stored_cases(judge.problem, selection)?)?;
        let (sources, widest, guess) = match judge.problem.authoring().description.as_deref() {
            Some(written) => (vec![Source::Written(written)], written.parsed.clone(), None),
            None => guessed_sources(&trial, selection)?,
        };
        let (too_large, premises) = (premises.too_large.into(), premises.notes);
        Ok(Self {
            trial,
            sources,
            widest,
            seed,
            guess,
            too_large,
            premises,
            skipped: Mutex::default(),
        })
    }

    /// Unset if this round gives no input that is legal and can be answered.
    pub fn case(&self, round: u64, is_cancelled: IsCancelled) -> Result<Option<TestCase>> {
        let count = self.sources.len() as u64;
        let input = match &self.sources[(round % count) as usize] {
            Source::Written(written) if round == LARGEST_ROUND => {
                written.parsed.generate_scaled(self.seed, 1.0).ok().map(|made| made.input.into())
            }
            source => source.input(self.seed, round / count)?,
        };
        let Some(input) = input else { return Ok(None) };
        let size = input.len()?;
        if size >= self.too_large.load(Relaxed) {
            return Ok(None);
        }
        let (skip, why) = match self.answered(self.trial.judge.case_for(input), is_cancelled)? {
            Ok(case) => return Ok(Some(case)),
            Err(refusal) => refusal,
        };
        if skip == Skip::ReferenceTooSlow && size >= LARGE_BYTES {
            self.too_large.fetch_min(size, Relaxed);
        }
        let mut skipped = self.skipped.lock().unwrap_or_else(PoisonError::into_inner);
        skipped.entry(skip).or_insert((0, why)).0 += 1;
        Ok(None)
    }

    fn answered(
        &self,
        case: TestCase,
        is_cancelled: IsCancelled,
    ) -> Result<Result<TestCase, (Skip, String)>> {
        let case = TestCase { sample: false, ..case };
        if let Some(violation) = self.trial.validators.ask_programs(&case, &case.input)? {
            return Ok(Err((Skip::Invalid, violation)));
        }
        Ok(self.trial.answered(case, is_cancelled)?.map_err(|ended| match ended {
            Attempt::Unjudged(error) => (Skip::ReferenceFailed, text::first_line(error)),
            _ => (Skip::ReferenceTooSlow, String::new()),
        }))
    }

    /// A smaller legal case for which `fails` holds, if one is found before `is_cancelled`.
    /// `is_eligible` is asked first, with the input in hand and the next, and spares the runs.
    pub fn shrink(
        &self,
        case: &TestCase,
        is_eligible: impl Fn(&[u8], &[u8]) -> bool,
        fails: impl Fn(&TestCase) -> Result<bool>,
        is_cancelled: IsCancelled,
    ) -> Result<Option<TestCase>> {
        let original = text::unix(&case.input.bytes()?);
        let (mut latest, mut failing) = (original.clone(), Vec::new());
        let shrunk = self.widest.shrink(&original, &mut |input| {
            if is_cancelled() {
                return None;
            } else if !is_eligible(&latest, input) {
                return Some(false);
            }
            let smaller = TestCase { input: input.to_vec().into(), answer: None, ..case.clone() };
            match self.answered(smaller, is_cancelled).ok()? {
                Ok(smaller) if fails(&smaller).ok()? => {
                    latest = input.to_vec();
                    failing.push((blake3::hash(input), smaller));
                    Some(true)
                }
                _ => Some(false),
            }
        });
        let best = shrunk.ok().map(|input| blake3::hash(&input));
        Ok(failing.into_iter().find(|(hash, _)| Some(*hash) == best).map(|(_, case)| case))
    }

    /// Changes with whatever decides which smaller inputs are legal, and how they are answered.
    pub fn identity(&self) -> Key {
        let authoring = self.trial.judge.problem.authoring();
        let key = Key::new("supply").with(self.trial.submission.identity);
        key.with_value(&(&self.widest, &authoring.validators))
    }

    /// What the stored cases showed, and why inputs were left out.
    pub fn notes(&self) -> Vec<Note> {
        let all = self.skipped.lock().unwrap_or_else(PoisonError::into_inner);
        let notes = all.iter().map(|(skip, (count, first))| skipped(*skip, *count, first));
        self.premises.iter().cloned().chain(notes).collect()
    }
}

/// Without a validator they stay close to the cases, as many programs would be blamed at once.
fn guessed_sources<'a>(
    trial: &Trial,
    selection: &Selection,
) -> Result<(Vec<Source<'a>>, Description, Option<GuessUsed>)> {
    let Trial { judge, validators, .. } = trial;
    let guess = Guess::new(judge, validators, &guess::evidence(judge, selection)?, None)?;
    let is_validated = validators.has_programs();
    let mut steps = widening::steps(&guess.draft, !is_validated);
    steps.retain(|step| {
        is_validated
            || (step.reading.bounds <= Level::Near && step.reading.properties <= Level::Smaller)
    });
    let source = |step: &widening::Step| {
        let (description, first_round) = (guess.description(step.reading)?, step.first_round);
        Ok(Source::Guessed { description, first_round, counts_crashes: true })
    };
    let sources = steps.iter().map(source).collect::<Result<_>>()?;
    let widest = steps.last().map_or(Level::Seen.into(), |step| step.reading);
    let used = GuessUsed { description: guess.draft.text(widest), is_validated };
    Ok((sources, Basis::guessed(guess, widest).description()?, Some(used)))
}
