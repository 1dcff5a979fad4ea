//! Generated cases for work that tries many programs on each, such as hardening a problem.

use std::sync::{Mutex, PoisonError};

use super::guess::Guess;
use super::inputs::Inputs;
use super::oracle::{Oracle, Skips};
use super::shrink::Shrinker;
use super::source::InputSource;
use super::widening::Step;
use crate::base::error::Result;
use crate::base::model::{ProgramSpec, Purpose};
use crate::base::store::Key;
use crate::base::suggestion::Note;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::{Deadline, Judge, TestCase};
use crate::engine::problem::Selection;
use crate::engine::program::Program;
use crate::input::Description;
use crate::input::infer::Level;
use crate::input::statement::Stated;

/// With many programs there may be time for few rounds, so this early round has the largest sizes.
const LARGEST_ROUND: u64 = 40;

pub(crate) struct InputPool<'a> {
    oracle: Oracle<'a>,
    /// Its steps take turns.
    inputs: Inputs<'a>,
    /// It accepts the inputs of every step. `None` for a generator without a description.
    widest: Option<Description>,
    pub guess: Option<GuessUsed>,
    skips: Mutex<Skips>,
}

#[derive(Clone)]
pub(crate) struct GuessUsed {
    pub description: String,
    /// Whether the problem's validators decide what is legal.
    pub is_validated: bool,
    /// It holds all that the statement says, and nothing else.
    pub is_whole_statement: bool,
}

impl<'a> InputPool<'a> {
    /// Without a generator or a description, one is guessed from the cases of `selection`.
    pub fn new(
        judge: &'a Judge<'a>,
        reference: &'a Program,
        generator: Option<&'a ProgramSpec>,
        selection: &Selection,
        seed: u64,
    ) -> Result<Self> {
        let oracle = Oracle::new(judge, judge.problem.task().needs_answers().then_some(reference))?;
        let mut inputs =
            Inputs::new(&oracle, InputSource::given(judge, generator)?, selection, seed)?;
        // Many programs run on each case, and it may be saved. So its answer is never a warm run's.
        inputs.purpose = Purpose::Confirmation;
        let mut widest = judge.problem.authoring().description.as_ref().map(|it| it.parsed.clone());
        let mut used = None;
        if let Some(guess) = &inputs.guess {
            // Without a validator the inputs stay close to the cases, because an illegal input
            // would blame everyone.
            let is_validated = oracle.validators.has_programs();
            inputs.steps.retain(|Step { reading, .. }| {
                is_validated
                    || (reading.bounds <= Level::Near && reading.properties <= Level::Smaller)
            });
            let reading = inputs.steps.last().map_or(Level::Seen.into(), |step| step.reading);
            widest = Some(guess.description(guess.for_shrinking(reading))?);
            let description = match &guess.stated {
                Some(stated) if stated.text.is_some() => stated.commented(),
                _ => guess.text(reading),
            };
            let is_whole_statement = guess.stated.as_ref().is_some_and(Stated::is_complete);
            used = Some(GuessUsed { description, is_validated, is_whole_statement });
        }
        Ok(Self { oracle, inputs, widest, guess: used, skips: Mutex::default() })
    }

    /// `None` if this round gives no input that is legal and can be answered.
    pub fn case(&self, round: u64, is_cancelled: IsCancelled) -> Result<Option<TestCase>> {
        let count = self.inputs.steps.len() as u64;
        let step = &self.inputs.steps[(round % count) as usize];
        let is_stated = self.inputs.guess.as_ref().and_then(Guess::stated_text).is_some();
        let with_real_limits = match &step.source {
            InputSource::Written(written) => Some(&written.parsed),
            InputSource::Guessed { description, .. } if is_stated => Some(description),
            _ => None,
        };
        let case = match with_real_limits {
            Some(description) if round == LARGEST_ROUND => {
                let Ok(largest) = description.generate_scaled(self.inputs.seed, 1.0) else {
                    return Ok(None);
                };
                self.oracle.case(largest.input.into(), self.inputs.purpose, is_cancelled)?
            }
            _ => self.inputs.case(&self.oracle, step, round / count, is_cancelled)?,
        };
        Ok(match case {
            Some(Ok(case)) => Some(TestCase { sample: false, purpose: Purpose::Search, ..case }),
            Some(Err(skipped)) => {
                self.skips.lock().unwrap_or_else(PoisonError::into_inner).add(skipped);
                None
            }
            None => None,
        })
    }

    /// `None` if there is no description to shrink by.
    pub fn shrinker<'s>(&'s self, deadline: Deadline<'s>) -> Option<Shrinker<'s>> {
        Some(Shrinker::new(&self.oracle, self.widest.as_ref()?, deadline))
    }

    /// Changes with whatever decides which smaller inputs are legal, and how they are answered.
    pub fn identity(&self) -> Key {
        let Oracle { judge, reference, .. } = self.oracle;
        let rules = (&self.widest, &judge.problem.authoring().validators);
        Key::new("inputs").with_value(&(reference.map(|it| it.identity), rules))
    }

    /// What the stored cases showed, and why inputs were left out.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.inputs.preflight.notes.clone();
        notes.extend(self.skips.lock().unwrap_or_else(PoisonError::into_inner).notes());
        if let [step] = &self.inputs.steps[..]
            && step.variety.only_repeats()
        {
            notes.push(Note::new(format!("{} made the same input each time", step.source.name())));
        }
        notes
    }
}
