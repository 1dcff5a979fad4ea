//! The search for a failing input.
//!
//! Round N's input depends only on the seed and N, and the failure in the lowest round wins, so the
//! result is the same with any number of threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::finding::{Failure, Finding, SearchStats};
use super::trial::{Attempt, Trial};
use crate::error::{Error, Result, bail};
use crate::exec::IsCancelled;
use crate::generate::{CacheUse, DataMaker, prepare};
use crate::judge::{Engine, Validators};
use crate::model::{ProgramSpec, Stage, Warning};
use crate::problem::{Generator, Problem, Recipe, Selection};
use crate::remedy::{Note, Remedy};
use crate::text::plural;

/// A generator's first inputs are validated even if they pass; later ones only if they fail.
const VALIDATED_ROUNDS: u64 = 20;
/// Below this size, a reference is slow because of an input's values, and not its length.
const LARGE_BYTES: u64 = 256;
/// This many equal inputs show that a generator ignores its seed.
const SAME_INPUT_ROUNDS: u64 = 50;

pub(crate) struct Search {
    /// Unset: the problem's input description.
    pub generator: Option<ProgramSpec>,
    pub seed: u64,
    pub budget: Duration,
    pub max_runs: Option<u64>,
    pub shrink_budget: Duration,
}

struct Searcher<'a> {
    search: &'a Search,
    trial: Trial<'a>,
    maker: &'a DataMaker<'a>,
    generator: Option<&'a Generator>,
    runs: AtomicU64,
    /// The size of the smallest input that the reference could not solve.
    too_large: AtomicU64,
    unanswered: AtomicU64,
    first_input: OnceLock<blake3::Hash>,
    has_varied: AtomicBool,
}

pub(crate) fn stress(
    engine: &Engine,
    problem: &Problem,
    submission: &ProgramSpec,
    search: &Search,
) -> Result<Finding> {
    if search.generator.is_none() && problem.authoring().description.is_none() {
        bail!(
            Remedy::GiveInputSource => "{} does not describe its input",
            problem.id()
        );
    }

    let set = prepare(engine, problem, &Selection::Nothing)?;
    let judge = &set.judge;
    let generator = search.generator.clone().map(Generator::Program);
    let maker =
        DataMaker::new(judge, CacheUse::Refresh).with_reference()?.with_generators(&generator)?;
    let submission = set.admit(submission)?;
    let program = match submission.program()? {
        Ok(program) => program,
        Err(error) => return Ok(Finding::not_compiled(error)),
    };
    let searcher = Searcher {
        search,
        trial: Trial {
            judge,
            submission: program,
            reference: maker.reference(),
            validators: Validators::new(judge)?,
        },
        maker: &maker,
        generator: generator.as_ref(),
        runs: AtomicU64::new(0),
        too_large: AtomicU64::new(u64::MAX),
        unanswered: AtomicU64::new(0),
        first_input: OnceLock::new(),
        has_varied: AtomicBool::new(false),
    };
    let mut finding = searcher.run()?;
    searcher.trial.shrink(&mut finding, search.shrink_budget, &|_| Ok(true))?;
    searcher.trial.draw(&mut finding)?;
    Ok(finding)
}

impl Searcher<'_> {
    fn run(&self) -> Result<Finding> {
        let engine = self.trial.judge.engine;
        let _stage = engine.stage(Stage::Searching, None);
        let started = Instant::now();
        let next = AtomicU64::new(0);
        // No round from here on matters.
        let end = AtomicU64::new(self.search.max_runs.unwrap_or(u64::MAX));
        let earliest = Mutex::new(None);
        engine.workers.on_every_thread(usize::MAX, || {
            while !engine.is_cancelled()
                && (started.elapsed() < self.search.budget || next.load(Relaxed) == 0)
                && !self.is_one_input(SAME_INPUT_ROUNDS)
            {
                let round = next.fetch_add(1, Relaxed);
                let is_cancelled = || engine.is_cancelled() || round >= end.load(Relaxed);
                if is_cancelled() {
                    break;
                }
                if let Some(ending) = self.round(round, &is_cancelled).transpose() {
                    let mut earliest = earliest.lock().unwrap_or_else(PoisonError::into_inner);
                    if end.fetch_min(round, Relaxed) > round {
                        *earliest = Some(ending);
                    }
                }
            }
        })?;
        if engine.is_cancelled() {
            return Err(Error::cancelled());
        }
        let failure = earliest.into_inner().unwrap_or_else(PoisonError::into_inner).transpose()?;
        let runs = if failure.is_some() { end.into_inner() + 1 } else { self.runs.load(Relaxed) };
        Ok(self.finding(failure, runs, started.elapsed()))
    }

    fn finding(&self, failure: Option<Failure>, runs: u64, elapsed: Duration) -> Finding {
        let is_one_input = failure.is_none() && self.is_one_input(2);
        if is_one_input {
            self.trial.judge.engine.warn(Warning::SameInput { source: self.source(), runs });
        }
        let mut notes = Vec::new();
        let unanswered = self.unanswered.load(Relaxed);
        if unanswered > 0 {
            let count = plural(unanswered as usize, "input");
            let text = format!(
                "the reference was too slow for {count}; those and longer ones were left out"
            );
            notes.push(Note::new(text).with(Remedy::NarrowInput));
        }
        let seconds = elapsed.as_secs_f64();
        let stats = Some(SearchStats { seed: self.search.seed, runs, seconds, is_one_input });
        Finding { failure, stats, notes, ..Finding::default() }
    }

    fn source(&self) -> String {
        self.search
            .generator
            .as_ref()
            .map_or("the description".to_owned(), |generator| format!("the generator {generator}"))
    }

    fn is_one_input(&self, after_runs: u64) -> bool {
        !self.has_varied.load(Relaxed) && self.runs.load(Relaxed) >= after_runs
    }

    fn round(&self, round: u64, is_cancelled: IsCancelled) -> Result<Option<Failure>> {
        let (judge, validators) = (self.trial.judge, &self.trial.validators);
        let input = match (self.generator, &judge.problem.authoring().description) {
            (None, Some(description)) => description
                .parsed
                .generate(self.search.seed, round)
                .map_err(|error| description.locate(&error))?
                .into(),
            (generator, _) => {
                let generator = generator.cloned().unwrap_or(Generator::Description(None));
                self.maker.input(&Recipe::seeded(
                    generator,
                    &[],
                    self.search.seed.wrapping_add(round),
                ))?
            }
        };
        let size = input.len()?;
        if size >= self.too_large.load(Relaxed) {
            return Ok(None);
        }
        if !self.has_varied.load(Relaxed) {
            let digest = input.digest()?;
            self.has_varied.fetch_or(*self.first_input.get_or_init(|| digest) != digest, Relaxed);
        }
        let case = judge.case_for(input);
        let attempt = self.trial.attempt(case.clone(), is_cancelled);
        let is_doubted = !matches!(attempt, Ok(Attempt::Passed))
            || (self.generator.is_some() && round < VALIDATED_ROUNDS);
        if is_doubted
            && !is_cancelled()
            && let Some(violation) = validators.violation(&case)?
        {
            bail!("{} made an input that is not valid: {violation}", self.source());
        }
        match attempt? {
            Attempt::Failed(failure) => return Ok(Some(*failure)),
            Attempt::TooLarge(error) if round == 0 => return Err(error),
            Attempt::TooLarge(_) => {
                self.unanswered.fetch_add(1, Relaxed);
                self.too_large.fetch_min(if size < LARGE_BYTES { u64::MAX } else { size }, Relaxed);
            }
            Attempt::Passed => drop(self.runs.fetch_add(1, Relaxed)),
        }
        judge.engine.advance(1);
        Ok(None)
    }
}
