//! The search for a failing input: where its inputs come from, and what it has to report.

use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use super::finding::{Failure, Finding, SearchStats};
use super::premises::{self, Premises};
use super::rounds::{Rounds, Skip, Source, Tally};
use super::shrinking::Basis;
use super::trial::Trial;
use super::widening;
use crate::analysis::diagnose::Inquiry;
use crate::analysis::guess::{self, Guess};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{ProgramSpec, Stage, Verdict, Warning};
use crate::base::remedy::{Note, Remedy};
use crate::base::text::plural;
use crate::engine::generate::{CacheUse, DataMaker, prepare};
use crate::engine::judge::{Engine, TestCase};
use crate::engine::problem::{Generator, Problem, Selection};
use crate::input::infer::{Level, Reading};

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
    premises: Premises,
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
    let mut trial = Trial::new(judge, program, maker.reference())?;
    let has_no_reference = trial.lacks_answers() || trial.has_lone_checker;
    let inquiry = if has_no_reference { Inquiry::new(&set, &submission, program) } else { None };
    if let Some(inquiry) = &inquiry
        && inquiry.has_checks()?
    {
        trial.checks = Some(inquiry);
    }
    let premises = premises::check(&trial, &guess::stored_cases(problem, &search.selection)?)?;
    let searcher =
        Searcher { search, trial: &trial, too_large: premises.too_large.into(), premises };
    let mut finding = searcher.find_and_shrink(&maker)?;
    finding.notes.splice(0..0, searcher.premises.notes);
    if let (Some(inquiry), Some(Failure { case, result, .. })) = (&inquiry, &finding.failure)
        && result.verdict == Verdict::RuntimeError
    {
        finding.diagnosis = inquiry.inspect(case, result, Instant::now() + search.shrink_budget)?;
    }
    if finding.failure.is_none() {
        finding.notes.extend(premises::gaps(&trial, &search.selection)?);
    }
    trial.draw(&mut finding)?;
    Ok(finding)
}

impl Searcher<'_> {
    fn find_and_shrink(&self, maker: &DataMaker) -> Result<Finding> {
        let written = self.trial.judge.problem.authoring().description.as_deref();
        let (mut finding, basis) = match (&self.search.generator, written) {
            (Some(spec), _) => {
                let source = || Source::Generator(maker, spec);
                let mut finding = self.by_one_source(source(), &format!("the generator {spec}"))?;
                finding.is_original_surer = true;
                let basis = match (written, &finding.failure) {
                    (_, None) => return Ok(finding),
                    (Some(written), _) => Ok(Basis::Written(&written.parsed)),
                    (None, Some(failure)) => self.guess_from(&source(), &failure.case),
                };
                (finding, basis)
            }
            (None, Some(written)) => {
                let finding = self.by_one_source(Source::Written(written), "the description")?;
                (finding, Ok(Basis::Written(&written.parsed)))
            }
            (None, None) => self.by_guess().map(|(finding, basis)| (finding, Ok(basis)))?,
        };
        match basis {
            Ok(basis) => {
                basis.shrink(self.trial, &mut finding, self.search.shrink_budget, &|_| Ok(true))?
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => finding.note_not_shrunk(&error),
        }
        Ok(finding)
    }

    fn by_one_source(&self, source: Source, name: &str) -> Result<Finding> {
        let Search { seed, budget, max_runs, .. } = *self.search;
        let _stage = self.trial.judge.engine.stage(Stage::Searching, None);
        let (started, mut tally) = (Instant::now(), Tally::default());
        let rounds = Rounds::new(self.trial, source, seed, &self.too_large);
        let failure = rounds.run(max_runs.unwrap_or(u64::MAX), budget, &mut tally)?;
        self.finding(failure, &tally, started, name)
    }

    /// Guesses from what a generator prints. Nothing that goes wrong in that may lose the finding.
    fn guess_from(&self, generator: &Source, failing: &TestCase) -> Result<Basis<'_>> {
        let Trial { judge, validators, .. } = self.trial;
        let deadline = Instant::now() + self.search.shrink_budget / 2;
        let printed = |&round: &u64| {
            let input =
                (Instant::now() < deadline).then(|| generator.input(self.search.seed, round));
            let Some(Ok(Some(input))) = input else { return Ok(None) };
            let name = format!("the generator's input {}", round + 1);
            let case = TestCase { name, ..judge.case_for(input) };
            Ok(validators.ask_programs(&case, &case.input)?.is_none().then_some(case))
        };
        let printed = judge.engine.workers.map(&Vec::from_iter(0..GENERATED_EVIDENCE), printed)?;
        let mut cases = guess::stored_cases(judge.problem, &self.search.selection)?;
        cases.extend(printed.into_iter().flatten());
        Ok(Basis::guessed(Guess::new(judge, validators, &cases, Some(failing))?, Level::Smaller))
    }

    fn by_guess(&self) -> Result<(Finding, Basis<'_>)> {
        let (trial, search) = (self.trial, self.search);
        let (judge, validators) = (trial.judge, &trial.validators);
        let mut cases = guess::evidence(judge, &search.selection)?;
        // One sample with huge values would otherwise leave a brute force nothing that it can do.
        if cases.len() > self.premises.too_slow.len() {
            cases.retain(|case| !self.premises.too_slow.contains(&case.name));
        }
        let guess = Guess::new(judge, validators, &cases, None)?;
        // Past a limit that nobody knows, a right program may overrun an array.
        let is_wary = !validators.has_programs() && !trial.lacks_answers();
        let stage = judge.engine.stage(Stage::Searching, None);
        let (started, mut tally) = (Instant::now(), Tally::default());
        let (mut failure, mut reached) = (None, Reading::from(Level::Seen));
        for step in widening::steps(&guess.draft, is_wary) {
            let time = step.time(search.budget.saturating_sub(started.elapsed()));
            let count =
                step.rounds(search.max_runs.unwrap_or(u64::MAX).saturating_sub(tally.rounds()));
            let counts_crashes = !is_wary || step.reading.bounds < Level::Far;
            let (description, first_round) = (guess.description(step.reading)?, step.first_round);
            let source = Source::Guessed { description, first_round, counts_crashes };
            let rounds = Rounds::new(trial, source, search.seed, &self.too_large);
            failure = rounds.run(count, time, &mut tally)?;
            reached = step.reading;
            if failure.is_some() {
                break;
            }
        }
        drop(stage);
        let remedy = Remedy::Infer(judge.problem.origin().name.clone());
        let finding = self.finding(failure, &tally, started, "the guessed description");
        Ok((finding.map_err(|error| error.with(remedy))?, Basis::guessed(guess, reached)))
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
pub(super) fn skipped(skip: Skip, count: u64, first: &str) -> Note {
    let inputs = plural(count as usize, "input");
    match skip {
        Skip::Invalid => {
            Note::new(format!("skipped {inputs} that a validator rejected; the first: {first}"))
        }
        Skip::ReferenceFailed => {
            Note::new(format!("skipped {inputs} as likely illegal; on the first, {first}"))
        }
        Skip::ReferenceTooSlow => {
            let text =
                format!("the reference was too slow for {inputs}; such inputs were left out");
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
