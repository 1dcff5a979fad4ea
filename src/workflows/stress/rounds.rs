//! Trying one made-up input after another, on every thread.
//!
//! Round N's input depends only on the seed and N, and the failure in the lowest round wins, so the
//! result is the same with any number of threads.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::finding::Failure;
use super::trial::{Attempt, Trial};
use crate::base::error::{Error, Result, bail};
use crate::base::model::{Data, ProgramSpec, Verdict};
use crate::base::text;
use crate::engine::exec::IsCancelled;
use crate::engine::generate::DataMaker;
use crate::engine::problem::{Generator, InputDescription, Recipe};
use crate::input::Description;

/// Below this size, a reference is slow because of an input's values, and not its length.
pub(super) const LARGE_BYTES: u64 = 256;
/// This many equal inputs show that a source ignores its seed.
const SAME_INPUT_ROUNDS: u64 = 50;

pub(super) enum Source<'a> {
    Generator(&'a DataMaker<'a>, &'a ProgramSpec),
    Written(&'a InputDescription),
    Guessed {
        description: Description,
        /// The generator's round to start from.
        first_round: u64,
        /// Far beyond the evidence, a crash or a broken limit may only show the problem's bounds.
        counts_crashes: bool,
    },
}

/// Why a round showed nothing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Skip {
    Invalid,
    ReferenceFailed,
    ReferenceTooSlow,
    FarCrash,
}

/// What rounds have shown, short of a failure.
#[derive(Default)]
pub(super) struct Tally {
    /// Those in which the submission was judged.
    pub runs: u64,
    /// How many were skipped for each reason, and what was said of the first.
    pub skipped: BTreeMap<Skip, (u64, String)>,
    pub has_varied: bool,
}

enum Outcome {
    Passed,
    Skipped(Skip, String),
    /// No input was made, or it was too large to try.
    Untried,
    Failed(Box<Failure>),
}

pub(super) struct Rounds<'a> {
    trial: &'a Trial<'a>,
    source: Source<'a>,
    seed: u64,
    /// The size of the smallest input that the reference could not solve.
    too_large: &'a AtomicU64,
    first_input: OnceLock<blake3::Hash>,
    has_varied: AtomicBool,
}

impl Source<'_> {
    pub fn input(&self, seed: u64, round: u64) -> Result<Option<Data>> {
        Ok(match self {
            Self::Generator(maker, spec) => {
                let generator = Generator::Program((*spec).clone());
                Some(maker.input(&Recipe::seeded(generator, &[], seed.wrapping_add(round)))?)
            }
            Self::Written(description) => {
                let input = description.parsed.generate(seed, round);
                Some(input.map_err(|error| description.locate(&error))?.into())
            }
            Self::Guessed { description, first_round, .. } => {
                description.generate(seed, first_round + round).ok().map(Data::from)
            }
        })
    }
}

impl Tally {
    pub fn count(&self, skip: Skip) -> u64 {
        self.skipped.get(&skip).map_or(0, |(count, _)| *count)
    }

    pub fn rounds(&self) -> u64 {
        self.runs + self.skipped.values().map(|(count, _)| count).sum::<u64>()
    }
}

impl<'a> Rounds<'a> {
    pub fn new(trial: &'a Trial, source: Source<'a>, seed: u64, too_large: &'a AtomicU64) -> Self {
        let (first_input, has_varied) = Default::default();
        Self { trial, source, seed, too_large, first_input, has_varied }
    }

    /// Ends at the first failure, after `count` rounds, or when the time is up.
    pub fn run(self, count: u64, time: Duration, tally: &mut Tally) -> Result<Option<Failure>> {
        let (engine, started) = (self.trial.judge.engine, Instant::now());
        let next = AtomicU64::new(0);
        // No round from here on matters.
        let end = AtomicU64::new(count);
        let outcomes = Mutex::new(BTreeMap::new());
        engine.workers.on_every_thread(usize::MAX, || {
            while !engine.is_cancelled()
                && (started.elapsed() < time || next.load(Relaxed) == 0)
                && (self.has_varied.load(Relaxed) || next.load(Relaxed) < SAME_INPUT_ROUNDS)
            {
                let round = next.fetch_add(1, Relaxed);
                let is_cancelled = || engine.is_cancelled() || round >= end.load(Relaxed);
                if is_cancelled() {
                    break;
                }
                let outcome = self.round(round, &is_cancelled);
                if matches!(outcome, Err(_) | Ok(Outcome::Failed(_))) {
                    end.fetch_min(round + 1, Relaxed);
                }
                if !matches!(outcome, Ok(Outcome::Passed)) {
                    outcomes.lock().unwrap_or_else(PoisonError::into_inner).insert(round, outcome);
                }
                engine.advance(1);
            }
        })?;
        if engine.is_cancelled() {
            return Err(Error::cancelled());
        }
        tally.has_varied |= self.has_varied.into_inner();
        tally.runs += next.into_inner().min(end.load(Relaxed));
        // Only what came before the failure is counted, since the rest depends on timing.
        for outcome in outcomes.into_inner().unwrap_or_else(PoisonError::into_inner).into_values() {
            match outcome? {
                Outcome::Failed(failure) => return Ok(Some(*failure)),
                Outcome::Skipped(skip, why) => tally.skipped.entry(skip).or_insert((0, why)).0 += 1,
                Outcome::Passed | Outcome::Untried => {}
            }
            tally.runs -= 1;
        }
        Ok(None)
    }

    fn round(&self, round: u64, is_cancelled: IsCancelled) -> Result<Outcome> {
        let Some(input) = self.source.input(self.seed, round)? else { return Ok(Outcome::Untried) };
        let size = input.len()?;
        if !self.has_varied.load(Relaxed) {
            let digest = input.digest()?;
            self.has_varied.fetch_or(*self.first_input.get_or_init(|| digest) != digest, Relaxed);
        }
        if size >= self.too_large.load(Relaxed) {
            return Ok(Outcome::Untried);
        }
        let case = self.trial.judge.case_for(input);
        self.check_against_description(&case.input)?;
        if let Some(violation) = self.trial.validators.ask_programs(&case, &case.input)? {
            return Ok(Outcome::Skipped(Skip::Invalid, violation));
        }
        let is_guessed = matches!(self.source, Source::Guessed { .. });
        Ok(match self.trial.attempt(case, is_cancelled)? {
            Attempt::Passed => Outcome::Passed,
            Attempt::Failed(failure)
                if matches!(self.source, Source::Guessed { counts_crashes: false, .. })
                    && failure.result.verdict != Verdict::WrongAnswer =>
            {
                Outcome::Skipped(Skip::FarCrash, String::new())
            }
            Attempt::Failed(failure) => Outcome::Failed(failure),
            Attempt::Unjudged(error) if is_guessed => {
                Outcome::Skipped(Skip::ReferenceFailed, text::first_line(error))
            }
            Attempt::TooLarge(_) if round > 0 || is_guessed => {
                self.too_large.fetch_min(if size < LARGE_BYTES { u64::MAX } else { size }, Relaxed);
                Outcome::Skipped(Skip::ReferenceTooSlow, String::new())
            }
            Attempt::Unjudged(error) | Attempt::TooLarge(error) => return Err(error),
        })
    }

    /// One of the two is wrong if they disagree, and the description would then shrink wrongly.
    fn check_against_description(&self, input: &Data) -> Result<()> {
        if let (Source::Generator(_, spec), Some(description)) =
            (&self.source, &self.trial.judge.problem.authoring().description)
            && let Err(violation) =
                description.parsed.validate_loosely(&text::unix(&input.bytes()?))
        {
            bail!("the generator {spec} made an input that is not valid: {violation}");
        }
        Ok(())
    }
}
