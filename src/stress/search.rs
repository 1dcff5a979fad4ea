//! The search for a failing input: where its inputs come from, and what it has to report.

use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use super::finding::{Failure, Finding, SearchStats};
use super::guess::{self, Guess};
use super::premises::{self, stored_cases};
use super::rounds::{Rounds, Skip, Source, Tally};
use super::trial::Trial;
use super::widening;
use crate::diagnose::Inquiry;
use crate::error::{Error, Result};
use crate::generate::{CacheUse, DataMaker, prepare};
use crate::infer::{Level, Reading};
use crate::judge::{Engine, TestCase, Validators};
use crate::model::{ProgramSpec, Stage, Verdict, Warning};
use crate::problem::{Generator, Problem, Selection};
use crate::remedy::{Note, Remedy};
use crate::text::plural;

/// How many of a generator's inputs a description is guessed from.
const GENERATED_EVIDENCE: u64 = 30;

pub(crate) struct Search {
    /// Unset: the problem's input description, or else a guessed one.
    pub generator: Option<ProgramSpec>,
    /// The cases to guess from, and to check the description and the reference on.
    pub selection: Selection,
    pub seed: u64,
    pub budget: Duration,
    pub max_runs: Option<u64>,
    pub shrink_budget: Duration,
}

struct Searcher<'a> {
    search: &'a Search,
    trial: &'a Trial<'a>,
    too_large: AtomicU64,
}

pub(crate) fn stress(
    engine: &Engine,
    problem: &Problem,
    submission: &ProgramSpec,
    search: &Search,
) -> Result<Finding> {
    let set = prepare(engine, problem, &Selection::Nothing)?;
    let judge = &set.judge;
    let generator = search.generator.clone().map(Generator::Program);
    let mut maker = DataMaker::new(judge, CacheUse::Refresh).with_generators(&generator)?;
    if problem.authoring().reference.is_some() {
        maker = maker.with_reference()?;
    }
    let submission = set.admit(submission)?;
    let program = match submission.program()? {
        Ok(program) => program,
        Err(error) => return Ok(Finding::not_compiled(error)),
    };
    let validators = Validators::new(judge)?;
    let mut trial = Trial {
        judge,
        submission: program,
        reference: maker.reference(),
        validators,
        checks: None,
    };
    let inquiry =
        if trial.lacks_answers() { Inquiry::new(&set, &submission, program) } else { None };
    if let Some(inquiry) = &inquiry
        && inquiry.has_checks()?
    {
        trial.checks = Some(inquiry);
    }
    let premises = premises::check(&trial, &stored_cases(problem, &search.selection)?)?;
    let searcher = Searcher { search, trial: &trial, too_large: premises.too_large.into() };
    let mut finding = searcher.find_and_shrink(&maker)?;
    finding.notes.splice(0..0, premises.notes);
    if let (Some(inquiry), Some(Failure { case, result, .. })) = (&inquiry, &finding.failure)
        && result.verdict == Verdict::RuntimeError
    {
        finding.diagnosis = inquiry.inspect(case, result, Instant::now() + search.shrink_budget)?;
    }
    if trial.lacks_answers() && finding.failure.is_none() {
        let text = "with no reference, only crashes, failed run-time checks and broken limits \
         were looked for";
        finding.notes.push(Note::new(text).with(Remedy::NameReference));
    }
    trial.draw(&mut finding)?;
    Ok(finding)
}

impl Searcher<'_> {
    fn find_and_shrink(&self, maker: &DataMaker) -> Result<Finding> {
        match (&self.search.generator, &self.trial.judge.problem.authoring().description) {
            (Some(spec), _) => self.by_generator(maker, spec),
            (None, Some(description)) => {
                let mut finding =
                    self.by_one_source(Source::Written(description), "the description")?;
                self.trial.shrink(
                    &mut finding,
                    &description.parsed,
                    self.search.shrink_budget,
                    &|_| Ok(true),
                )?;
                Ok(finding)
            }
            (None, None) => self.by_guess(),
        }
    }

    fn by_one_source(&self, source: Source, name: &str) -> Result<Finding> {
        let Search { seed, budget, max_runs, .. } = *self.search;
        let _stage = self.trial.judge.engine.stage(Stage::Searching, None);
        let (started, mut tally) = (Instant::now(), Tally::default());
        let rounds = Rounds::new(self.trial, source, seed, &self.too_large);
        let failure = rounds.run(max_runs.unwrap_or(u64::MAX), budget, &mut tally)?;
        self.finding(failure, &tally, started, name)
    }

    fn by_generator(&self, maker: &DataMaker, spec: &ProgramSpec) -> Result<Finding> {
        let (trial, source) = (self.trial, || Source::Generator(maker, spec));
        let mut finding = self.by_one_source(source(), &format!("the generator {spec}"))?;
        finding.is_original_surer = true;
        let budget = self.search.shrink_budget;
        if let Some(description) = &trial.judge.problem.authoring().description {
            trial.shrink(&mut finding, &description.parsed, budget, &|_| Ok(true))?;
        } else if let Some(failure) = &finding.failure {
            let printed = |round: &u64| {
                let name =
                    format!("the output of {spec} for {}", self.search.seed.wrapping_add(*round));
                let input = source().input(self.search.seed, *round)?;
                Ok(input.map(|input| TestCase { name, ..trial.judge.case_for(input) }))
            };
            let printed =
                trial.judge.engine.workers.map(&Vec::from_iter(0..GENERATED_EVIDENCE), printed)?;
            let mut cases = stored_cases(trial.judge.problem, &self.search.selection)?;
            for case in printed.into_iter().flatten() {
                if trial.validators.ask_programs(&case, &case.input)?.is_none() {
                    cases.push(case);
                }
            }
            match Guess::new(trial.judge, &trial.validators, cases, Some(&failure.case)) {
                Ok(guess) => {
                    guess
                        .shrink(trial, &mut finding, Level::Smaller.into(), budget, &|_| Ok(true))?
                }
                Err(error) => finding.note_not_shrunk(&error),
            }
        }
        Ok(finding)
    }

    fn by_guess(&self) -> Result<Finding> {
        let (trial, search) = (self.trial, self.search);
        let (judge, validators) = (trial.judge, &trial.validators);
        let mut guess =
            Guess::new(judge, validators, guess::evidence(judge, &search.selection)?, None)?;
        // What a validator has allowed is as safe to shrink by as what the cases show.
        let narrowest =
            if guess.refine(judge, validators)? { Level::Likely } else { Level::Smaller };
        // Past a limit that nobody knows, a right program may overrun an array.
        let is_wary = !validators.has_programs() && !trial.lacks_answers();
        let stage = judge.engine.stage(Stage::Searching, None);
        let (started, mut tally) = (Instant::now(), Tally::default());
        let (mut failure, mut reached) = (None, Reading::from(narrowest));
        for step in widening::steps(&guess.draft, is_wary) {
            let time = step.time(search.budget.saturating_sub(started.elapsed()));
            let count =
                step.rounds(search.max_runs.unwrap_or(u64::MAX).saturating_sub(tally.rounds()));
            let Reading { bounds, properties } = step.reading;
            let counts_crashes = !is_wary || bounds < Level::Far;
            let (description, first_round) = (guess.description(step.reading)?, step.first_round);
            let source = Source::Guessed { description, first_round, counts_crashes };
            let rounds = Rounds::new(trial, source, search.seed, &self.too_large);
            failure = rounds.run(count, time, &mut tally)?;
            reached =
                Reading { bounds: bounds.max(narrowest), properties: properties.max(narrowest) };
            if failure.is_some() {
                break;
            }
        }
        drop(stage);
        let remedy = Remedy::Infer(judge.problem.origin().name.clone());
        let mut finding = self
            .finding(failure, &tally, started, "the guessed description")
            .map_err(|error| error.with(remedy))?;
        guess.shrink(trial, &mut finding, reached, search.shrink_budget, &|_| Ok(true))?;
        Ok(finding)
    }

    /// `source` names where the inputs came from.
    fn finding(
        &self,
        failure: Option<Failure>,
        tally: &Tally,
        started: Instant,
        source: &str,
    ) -> Result<Finding> {
        let notes: Vec<_> = tally
            .skipped
            .iter()
            .map(|(skip, (count, first))| skipped(*skip, *count, first))
            .collect();
        if tally.runs == 0 {
            let why = notes.first().map_or("none was small enough", |note| &note.text);
            return Err(Error::new(format!("{source} made no input that could be tried: {why}")));
        }
        let (runs, seconds) = (tally.runs, started.elapsed().as_secs_f64());
        let is_one_input = failure.is_none() && !tally.has_varied && runs >= 2;
        if is_one_input {
            self.trial.judge.engine.warn(Warning::SameInput { source: source.to_owned(), runs });
        }
        let invalid = tally.count(Skip::Invalid);
        let unanswered = tally.count(Skip::ReferenceFailed) + tally.count(Skip::ReferenceTooSlow);
        let stats = SearchStats {
            seed: self.search.seed,
            runs,
            seconds,
            invalid,
            unanswered,
            is_one_input,
        };
        Ok(Finding { failure, stats: Some(stats), notes, ..Finding::default() })
    }
}

/// `first` is what was said of the first of them.
fn skipped(skip: Skip, count: u64, first: &str) -> Note {
    let inputs = plural(count as usize, "input");
    match skip {
        Skip::Invalid => {
            Note::new(format!("skipped {inputs} that a validator rejected; the first: {first}"))
        }
        Skip::ReferenceFailed => {
            Note::new(format!("skipped {inputs} as likely illegal; on the first, {first}"))
        }
        Skip::ReferenceTooSlow => {
            let text = format!(
                "the reference was too slow for {inputs}; those and longer ones were left out"
            );
            Note::new(text).with(Remedy::NarrowInput)
        }
        Skip::FarCrash => {
            let text = format!(
                "skipped {inputs} far larger than the cases, on which the submission crashed or \
                 broke a limit; only a description tells whether that is a fault"
            );
            Note::new(text).with(Remedy::DescribeInput)
        }
    }
}
