//! Generated cases for work that tries many programs on each, such as hardening a problem.

use std::sync::{Mutex, PoisonError};

use super::guess::{self, Guess};
use super::oracle::{Oracle, Skips};
use super::preflight::Preflight;
use super::shrink::Shrinker;
use super::source::{InputSource, Variety};
use super::widening;
use crate::base::error::Result;
use crate::base::model::ProgramSpec;
use crate::base::store::Key;
use crate::base::suggestion::Note;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::{Deadline, Judge, TestCase};
use crate::engine::problem::Selection;
use crate::engine::program::Program;
use crate::input::Description;
use crate::input::infer::Level;

/// With many programs there may be time for few rounds, so this early round has the largest sizes.
const LARGEST_ROUND: u64 = 40;

pub(crate) struct InputPool<'a> {
    oracle: Oracle<'a>,
    reference: &'a Program,
    /// They take turns.
    sources: Vec<InputSource<'a>>,
    /// It accepts the inputs of every source. `None` for a generator without a description.
    widest: Option<Description>,
    seed: u64,
    pub guess: Option<GuessUsed>,
    preflight: Preflight,
    skips: Mutex<Skips>,
    variety: Variety,
}

#[derive(Clone)]
pub(crate) struct GuessUsed {
    pub description: String,
    /// Whether the problem's validators decide what is legal.
    pub is_validated: bool,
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
        let preflight = Preflight::check(&oracle, selection)?;
        let written = judge.problem.authoring().description.as_ref().map(|it| it.parsed.clone());
        let (sources, widest, guess) = match InputSource::given(judge, generator)? {
            Some(source) => (vec![source], written, None),
            None => guessed_sources(&oracle, selection)?,
        };
        let (skips, variety) = Default::default();
        Ok(Self { oracle, reference, sources, widest, seed, guess, preflight, skips, variety })
    }

    /// `None` if this round gives no input that is legal and can be answered.
    pub fn case(&self, round: u64, is_cancelled: IsCancelled) -> Result<Option<TestCase>> {
        let count = self.sources.len() as u64;
        let input = match &self.sources[(round % count) as usize] {
            InputSource::Written(written) if round == LARGEST_ROUND => {
                written.parsed.generate_scaled(self.seed, 1.0).ok().map(|made| made.input.into())
            }
            source => source.input(self.oracle.judge.problem, self.seed, round / count)?,
        };
        let Some(input) = input else { return Ok(None) };
        self.variety.add(&input)?;
        Ok(match self.oracle.case(input, is_cancelled)? {
            Some(Ok(case)) => Some(TestCase { sample: false, ..case }),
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
        let validators = &self.oracle.judge.problem.authoring().validators;
        Key::new("inputs").with(self.reference.identity).with_value(&(&self.widest, validators))
    }

    /// What the stored cases showed, and why inputs were left out.
    pub fn notes(&self) -> Vec<Note> {
        let skips = self.skips.lock().unwrap_or_else(PoisonError::into_inner);
        let repeats = |source: &InputSource| {
            Note::new(format!("{} made the same input each time", source.name()))
        };
        let repeats = self.sources.first().filter(|_| self.variety.only_repeats()).map(repeats);
        self.preflight.notes.iter().cloned().chain(skips.notes()).chain(repeats).collect()
    }
}

/// Without a validator the inputs stay close to the cases, as an illegal one would blame everyone.
fn guessed_sources<'a>(
    Oracle { judge, validators, .. }: &Oracle,
    selection: &Selection,
) -> Result<(Vec<InputSource<'a>>, Option<Description>, Option<GuessUsed>)> {
    let guess = Guess::new(judge, validators, &guess::evidence(judge, selection)?, None)?;
    let is_validated = validators.has_programs();
    let mut steps = widening::steps(&guess.draft, !is_validated);
    steps.retain(|step| {
        is_validated
            || (step.reading.bounds <= Level::Near && step.reading.properties <= Level::Smaller)
    });
    let sources = steps.iter().map(|step| step.source(&guess)).collect::<Result<_>>()?;
    let widest = steps.last().map_or(Level::Seen.into(), |step| step.reading);
    let used = GuessUsed { description: guess.draft.text(widest), is_validated };
    Ok((sources, Some(guess.description(guess.for_shrinking(widest))?), Some(used)))
}
