//! Generated cases for work that tries many programs on each, such as hardening a problem.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::corpus::MAX_BYTES;
use super::domain::{Domain, signatures};
use super::inputs::{Inputs, Made};
use super::manner::Manner;
use super::oracle::{Oracle, Skips};
use super::shrink::Shrinker;
use super::source::InputSource;
use super::widening::Step;
use crate::base::error::Result;
use crate::base::model::{Data, ProgramSpec, Purpose};
use crate::base::store::Key;
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::{Deadline, TestCase};
use crate::engine::problem::Selection;
use crate::input::Constants;
use crate::input::infer::{Level, Reading};
use crate::input::statement::Stated;

pub(crate) struct InputPool<'a> {
    pub oracle: &'a Oracle<'a>,
    /// Its steps take turns.
    pub inputs: Inputs<'a>,
    /// It accepts the inputs of every step. `None` for a generator without a description.
    widest: Option<Domain>,
    pub guess: Option<GuessUsed>,
    skips: Mutex<Skips>,
    kept: Mutex<HashMap<(Manner, u64), Option<TestCase>>>,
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
        oracle: &'a Oracle<'a>,
        generator: Option<&'a ProgramSpec>,
        selection: &Selection,
        seed: u64,
    ) -> Result<Self> {
        let source = InputSource::given(oracle.judge, generator)?;
        Self::of(oracle, Inputs::new(oracle, source, selection, seed)?, Level::Seen.into())
    }

    /// For cases that may be saved or graded with, whose answers must never be a warm run's.
    pub fn with_ordinary_starts(mut self) -> Self {
        self.inputs.purpose = Purpose::Confirmation;
        self
    }

    /// The inputs of a search that has taken its guess as far as the reading `reached`.
    pub fn of(oracle: &'a Oracle<'a>, mut inputs: Inputs<'a>, reached: Reading) -> Result<Self> {
        if let Some(mixed) = inputs.steps.pop_if(|step| step.manner == Manner::Mixed) {
            inputs.steps = vec![mixed];
            inputs.steps[0].first_round = 0;
        }
        let written = &oracle.judge.problem.authoring().description;
        let (mut widest, mut used) =
            (written.as_ref().map(|it| Domain::Text(it.parsed.clone())), None);
        let calls = match inputs.calls() {
            None => signatures(oracle.judge.problem, &Selection::All, None)?,
            known => known.cloned(),
        };
        if let Some(calls) = calls {
            let (description, is_validated) = (calls.in_words(), oracle.validators.has_programs());
            used = inputs.calls().map(|_| GuessUsed {
                description,
                is_validated,
                is_whole_statement: false,
            });
            widest = Some(Domain::Calls(calls));
        }
        if let Some(guess) = &inputs.guess {
            // Without a validator the inputs stay close to the cases, because an illegal input
            // would blame everyone.
            let is_validated = oracle.validators.has_programs();
            inputs.steps.retain(|Step { reading, .. }| {
                is_validated
                    || (reading.bounds <= reached.bounds.max(Level::Near)
                        && reading.properties <= reached.properties.max(Level::Smaller))
            });
            let reading = inputs.steps.last().map_or(Level::Seen.into(), |step| step.reading);
            widest = Some(Domain::Text(guess.description(guess.for_shrinking(reading))?));
            let description = match &guess.stated {
                Some(stated) if stated.text.is_some() => stated.commented(),
                _ => guess.text(reading),
            };
            let is_whole_statement = guess.stated.as_ref().is_some_and(Stated::is_complete);
            used = Some(GuessUsed { description, is_validated, is_whole_statement });
        }
        let (skips, kept) = Default::default();
        Ok(Self { oracle, inputs, widest, guess: used, skips, kept })
    }

    /// Whether some of its inputs may be illegal, so that the stored cases deserve more trust.
    pub fn is_doubtful(&self) -> bool {
        self.guess.as_ref().is_some_and(|it| !it.is_validated && !it.is_whole_statement)
    }

    pub fn has_generator(&self) -> bool {
        matches!(self.inputs.steps[0].source, InputSource::Generator(..))
    }

    /// The step whose turn it is, and the number of the round among that step's own.
    fn turn(&self, round: u64) -> (&Step<'a>, u64) {
        let count = self.inputs.steps.len() as u64;
        (&self.inputs.steps[(round % count) as usize], round / count)
    }

    /// `None` if this round gives no input that is legal and can be answered.
    pub fn case(&self, round: u64, is_cancelled: IsCancelled) -> Result<Option<TestCase>> {
        let (step, round) = self.turn(round);
        self.usable(self.inputs.case(self.oracle, step, round, is_cancelled))
    }

    /// Whether [`Self::case`] gives one of the few inputs with the largest sizes in this round.
    pub fn is_largest(&self, round: u64) -> bool {
        let (step, round) = self.turn(round);
        step.manner.of_round(round).0 == Manner::Largest
    }

    /// Like [`Self::case`], in a chosen manner. Each case is made once, for all who ask for it.
    pub fn case_in(
        &self,
        manner: Manner,
        round: u64,
        is_cancelled: IsCancelled,
    ) -> Result<Option<TestCase>> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let (step, own_round) = self.turn(round);
        if manner.is_large() && step.manner != Manner::Mixed {
            return Ok(None);
        } else if let Some(known) = kept().get(&(manner, round)) {
            return Ok(known.clone());
        }
        let made = self.inputs.case_in(
            self.oracle,
            step,
            (manner, step.first_round + own_round),
            is_cancelled,
        );
        let case = self.usable(made)?;
        kept().insert((manner, round), case.clone());
        Ok(case)
    }

    /// A case whose input differs a little from `parent`.
    pub fn case_near(
        &self,
        parent: &Data,
        constants: &Constants,
        round: u64,
        is_cancelled: IsCancelled,
    ) -> Result<Option<TestCase>> {
        let Some(domain) =
            self.widest.as_ref().filter(|_| parent.len().is_ok_and(|it| it <= 4 * MAX_BYTES))
        else {
            return Ok(None);
        };
        match self.inputs.varied(domain, &text::unix(&parent.bytes()?), constants, round) {
            Some(input) => {
                self.usable(self.inputs.answered_quickly(self.oracle, input, is_cancelled))
            }
            None => Ok(None),
        }
    }

    fn usable(&self, made: Made) -> Result<Option<TestCase>> {
        Ok(match made? {
            Some(Ok(case)) if self.oracle.has_given_up(&case) => None,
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
        Some(Shrinker::new(self.oracle, self.widest.as_ref()?, deadline))
    }

    /// Changes with whatever decides which inputs are legal, and how they are answered.
    pub fn identity(&self) -> Key {
        let Oracle { judge, reference, .. } = self.oracle;
        let rules = (&self.widest, &judge.problem.authoring().validators);
        let key = Key::new("inputs").with_value(&(reference.map(|it| it.identity), rules));
        match &self.inputs.steps[0].source {
            InputSource::Generator(maker, spec) => {
                key.with_value(&maker.program(spec).ok().map(|it| it.identity))
            }
            _ => key,
        }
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
