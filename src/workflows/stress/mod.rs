//! Searching generated inputs for one that a submission fails on.

mod rounds;

use std::time::{Duration, Instant};

use rounds::{Rounds, Tally};

use crate::analysis::counterexample::{Basis, Failure, Finding, SearchStats, Trial};
use crate::analysis::diagnose::Diagnoser;
use crate::analysis::search::guess::{self, Guess};
use crate::analysis::search::{
    InputSource, Oracle, Preflight, SearchOptions, Skip, smallest_stored_cases, widening,
};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{ProgramSpec, Stage, Verdict, Warning};
use crate::base::suggestion::{Note, Suggestion};
use crate::engine::generate::prepare;
use crate::engine::judge::{Engine, TestCase};
use crate::engine::problem::{Problem, Selection};
use crate::input::infer::{Level, Reading};

/// How many of a generator's inputs a description is guessed from.
const GENERATED_EVIDENCE: u64 = 30;

struct StressTest<'a> {
    options: &'a SearchOptions,
    shrink_budget: Duration,
    trial: &'a Trial<'a>,
    preflight: Preflight,
}

pub(crate) fn stress(
    engine: &Engine,
    problem: &Problem,
    submission: &ProgramSpec,
    options: &SearchOptions,
    shrink_budget: Duration,
) -> Result<Finding> {
    let set = prepare(engine, problem, &Selection::Nothing)?;
    let source = InputSource::given(&set.judge, options.generator.as_ref())?;
    let reference = set.judge.build_reference()?;
    let submission = set.admit(submission)?;
    let program = match submission.program()? {
        Ok(program) => program,
        Err(error) => return Ok(Finding::not_compiled(error)),
    };
    let oracle = &Oracle::new(&set.judge, reference.as_ref())?;
    let has_no_reference = oracle.lacks_answers() || oracle.has_lone_checker;
    let diagnoser =
        if has_no_reference { Diagnoser::new(&set, &submission, program) } else { None };
    let has_checks = diagnoser.as_ref().map_or(Ok(false), Diagnoser::has_checks)?;
    let checks = diagnoser.as_ref().filter(|_| has_checks);
    let trial = &Trial { oracle, submission: program, checks };
    let preflight = Preflight::check(oracle, &options.selection)?;
    let test = StressTest { options, shrink_budget, trial, preflight };
    let mut finding = test.find_and_shrink(source.as_ref())?;
    finding.notes.splice(0..0, test.preflight.notes.clone());
    if let (Some(diagnoser), Some(Failure { case, result, .. })) = (&diagnoser, &finding.failure)
        && result.verdict == Verdict::RuntimeError
    {
        finding.diagnosis = diagnoser.inspect(case, result, engine.deadline(shrink_budget))?;
    }
    if finding.failure.is_none() {
        finding.notes.extend(test.caveats()?);
    }
    trial.draw(&mut finding)?;
    Ok(finding)
}

impl StressTest<'_> {
    fn find_and_shrink(&self, source: Option<&InputSource>) -> Result<Finding> {
        let (mut finding, basis) = match source {
            Some(source) => {
                let mut finding = self.search(source)?;
                finding.is_original_surer = self.options.generator.is_some();
                let written = &self.trial.oracle.judge.problem.authoring().description;
                let basis = match (written, &finding.failure) {
                    (_, None) => return Ok(finding),
                    (Some(written), _) => Ok(Basis::Written(&written.parsed)),
                    (None, Some(failure)) => self.guess_from(source, &failure.case),
                };
                (finding, basis)
            }
            None => self.search_by_guess().map(|(finding, basis)| (finding, Ok(basis)))?,
        };
        match basis {
            Ok(basis) => {
                basis.shrink(self.trial, &mut finding, self.shrink_budget, &|_| Ok(true))?
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => finding.note_not_shrunk(&error),
        }
        Ok(finding)
    }

    fn search(&self, source: &InputSource) -> Result<Finding> {
        let SearchOptions { seed, budget, max_runs, .. } = *self.options;
        let engine = self.trial.oracle.judge.engine;
        let _stage = engine.stage(Stage::Searching, None);
        let (started, mut tally) = (Instant::now(), Tally::default());
        let rounds = Rounds::new(self.trial, source, seed);
        let count = max_runs.unwrap_or(u64::MAX);
        let failure = rounds.run(count, engine.deadline(budget), &mut tally)?;
        self.finding(failure, &tally, started, &source.name())
    }

    /// Guesses a description from what a generator prints, to shrink by.
    fn guess_from(&self, generator: &InputSource, failing: &TestCase) -> Result<Basis<'_>> {
        let Oracle { judge, validators, .. } = self.trial.oracle;
        let deadline = judge.engine.deadline(self.shrink_budget / 2);
        let printed = |&round: &u64| {
            let input = (!deadline.has_passed())
                .then(|| generator.input(judge.problem, self.options.seed, round));
            let Some(Ok(Some(input))) = input else { return Ok(None) };
            let name = format!("the generator's input {}", round + 1);
            let case = TestCase { name, ..judge.case_for(input) };
            Ok(validators.ask_programs(&case, &case.input)?.is_none().then_some(case))
        };
        let printed = judge.engine.workers.map(&Vec::from_iter(0..GENERATED_EVIDENCE), printed)?;
        let mut cases = guess::stored_cases(judge.problem, &self.options.selection)?;
        cases.extend(printed.into_iter().flatten());
        Ok(Basis::guessed(Guess::new(judge, validators, &cases, Some(failing))?, Level::Smaller))
    }

    fn search_by_guess(&self) -> Result<(Finding, Basis<'_>)> {
        let (options, oracle @ Oracle { judge, validators, .. }) =
            (self.options, self.trial.oracle);
        let mut cases = guess::evidence(judge, &options.selection)?;
        // One sample with huge values would otherwise leave a brute force nothing that it can do.
        if cases.len() > self.preflight.too_slow.len() {
            cases.retain(|case| !self.preflight.too_slow.contains(&case.name));
        }
        let guess = Guess::new(judge, validators, &cases, None)?;
        // Past a limit that nobody knows, a right program may overrun an array.
        let is_wary = !validators.has_programs() && !oracle.lacks_answers();
        let stage = judge.engine.stage(Stage::Searching, None);
        let (started, deadline) = (Instant::now(), judge.engine.deadline(options.budget));
        let (mut failure, mut reached, mut tally) =
            (None, Reading::from(Level::Seen), Tally::default());
        for step in widening::steps(&guess.draft, is_wary) {
            let tried = tally.runs + tally.skips.total();
            let count = step.rounds(options.max_runs.unwrap_or(u64::MAX).saturating_sub(tried));
            let source = step.source(&guess)?;
            let mut rounds = Rounds::new(self.trial, &source, options.seed);
            rounds.counts_crashes = !is_wary || step.reading.bounds < Level::Far;
            failure = rounds.run(count, deadline.after_share(step.share_of_rest()), &mut tally)?;
            reached = step.reading;
            if failure.is_some() {
                break;
            }
        }
        drop(stage);
        let suggestion = Suggestion::Infer(judge.problem.origin().name.clone());
        let finding = self.finding(failure, &tally, started, "the guessed description");
        Ok((finding.map_err(|error| error.with(suggestion))?, Basis::guessed(guess, reached)))
    }

    /// `source` names where the inputs came from.
    fn finding(
        &self,
        failure: Option<Failure>,
        &Tally { runs, ref skips, has_varied }: &Tally,
        started: Instant,
        source: &str,
    ) -> Result<Finding> {
        let notes = skips.notes();
        if runs == 0 {
            let why = notes.first().map_or("every input was too large", |note| &note.text);
            return Err(Error::new(format!("{source} made no input that could be tried: {why}")));
        }
        let is_one_input = failure.is_none() && !has_varied && runs >= 2;
        if is_one_input {
            let warning = Warning::SameInput { source: source.to_owned(), runs };
            self.trial.oracle.judge.engine.warn(warning);
        }
        let stats = SearchStats {
            seed: self.options.seed,
            runs,
            seconds: started.elapsed().as_secs_f64(),
            invalid: skips.count(Skip::Invalid),
            unanswered: skips.count(Skip::ReferenceFailed) + skips.count(Skip::ReferenceTooSlow),
            is_one_input,
        };
        Ok(Finding { failure, stats: Some(stats), notes, ..Finding::default() })
    }

    /// Why a search that found nothing does not show the submission to be right.
    fn caveats(&self) -> Result<Vec<Note>> {
        let (Trial { oracle, submission, .. }, mut notes) = (self.trial, Vec::new());
        if oracle.lacks_answers() {
            let text = "there is no reference solution, so wrong answers cannot be found. The \
                        search looked only for crashes, failed run-time checks and exceeded limits";
            notes.push(Note::new(text).with(Suggestion::NameReference));
        } else if oracle.has_lone_checker {
            let text = "there is no reference solution, so the checker judged each output \
                        without an answer";
            notes.push(Note::new(text).with(Suggestion::NameReference));
        }
        for case in smallest_stored_cases(oracle.judge.problem, &self.options.selection)? {
            let run = oracle.judge.run_to_end(submission, self.trial.limits(), &case)?;
            if run.result.verdict.is_failure() {
                let text = format!(
                    "the search found nothing, but the stored case {} gets {}",
                    case.name, run.result.verdict
                );
                notes.push(Note::new(text).with(Suggestion::Explain));
                break;
            }
        }
        Ok(notes)
    }
}
