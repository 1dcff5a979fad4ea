//! The search for a failing input.
//!
//! Round N's input depends only on the seed and N, and the failure in the lowest round wins, so the
//! result is the same with any number of threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::trial::{Attempt, Trial};
use super::{Failure, Finding, Tally};
use crate::error::{Error, Result, bail};
use crate::exec::Unwanted;
use crate::generate::{Freshness, Maker, TestSet};
use crate::judge::{Engine, Judge, Validators};
use crate::model::ProgramSpec;
use crate::problem::{Generator, Problem, Recipe};
use crate::program::Profile;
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
    maker: &'a Maker<'a>,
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
    if search.generator.is_none() && problem.description.is_none() {
        bail!("{} does not describe its input; give --input DESCRIPTION or --generator FILE", problem.id);
    }
    engine.stage("building", 0);

    let judge = if problem.timing.is_derived {
        TestSet::prepare(engine, problem)?.judge
    } else {
        Judge::new(engine, problem)?
    };
    let generator = search.generator.clone().map(Generator::Program);
    let maker = Maker::new(&judge, Freshness::Fresh).with_reference()?.with_generators(&generator)?;
    let submission = match engine.build(submission, Profile::Judging)? {
        Ok(program) => program,
        Err(rejection) => {
            return Ok(Finding { compile_error: Some(rejection.message), ..Finding::default() });
        }
    };
    let searcher = Searcher {
        search,
        trial: Trial {
            judge: &judge,
            submission: &submission,
            reference: maker.reference(),
            validators: Validators::new(engine, problem)?,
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
    searcher.trial.shrink(&mut finding, search.shrink_budget)?;
    searcher.trial.draw(&mut finding)?;
    Ok(finding)
}

impl Searcher<'_> {
    fn run(&self) -> Result<Finding> {
        let engine = self.trial.judge.engine;
        engine.stage("searching for a failing input", 0);
        let started = Instant::now();
        let next = AtomicU64::new(0);
        // No round from here on matters.
        let end = AtomicU64::new(self.search.max_runs.unwrap_or(u64::MAX));
        let earliest = Mutex::new(None);
        engine.on_every_thread(usize::MAX, || {
            while !engine.is_cancelled()
                && (started.elapsed() < self.search.budget || next.load(Relaxed) == 0)
                && !self.is_one_input(SAME_INPUT_ROUNDS)
            {
                let round = next.fetch_add(1, Relaxed);
                let unwanted = || engine.is_cancelled() || round >= end.load(Relaxed);
                if unwanted() {
                    break;
                }
                if let Some(ending) = self.round(round, &unwanted).transpose() {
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
        let is_one_input = failure.is_none() && self.is_one_input(2);
        if is_one_input {
            engine.warn(format!("{} gave the same input {runs} times; a generator must use the seed that is its first argument", self.source()));
        }
        let notes = Some(self.unanswered.load(Relaxed)).filter(|count| *count > 0).map(|count| {
            let count = plural(count as usize, "input");
            format!("the reference was too slow for {count}; those and longer ones were left out, and a narrower --input searches faster")
        });
        let tally =
            Tally { seed: self.search.seed, runs, seconds: started.elapsed().as_secs_f64(), is_one_input };
        Ok(Finding { failure, tally: Some(tally), notes: notes.into_iter().collect(), ..Finding::default() })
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

    fn round(&self, round: u64, unwanted: Unwanted) -> Result<Option<Failure>> {
        let (judge, validators) = (self.trial.judge, &self.trial.validators);
        let input = match (self.generator, &judge.problem.description) {
            (None, Some(description)) => description
                .parsed
                .generate(self.search.seed, round)
                .map_err(|error| description.locate(&error))?
                .into(),
            (generator, _) => {
                let generator = generator.cloned().unwrap_or(Generator::Description(None));
                self.maker.input(&Recipe::seeded(generator, &[], self.search.seed.wrapping_add(round)))?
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
        let attempt = self.trial.attempt(case.clone(), unwanted);
        let is_doubted =
            !matches!(attempt, Ok(Attempt::Passed)) || (self.generator.is_some() && round < VALIDATED_ROUNDS);
        if is_doubted
            && !unwanted()
            && let Some(complaint) = validators.complaint(&case)?
        {
            bail!("{} made an input that is not valid: {complaint}", self.source());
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
