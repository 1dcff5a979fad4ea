//! Searching generated inputs for one that a submission fails on, and then for the faulty line.

mod rounds;

use std::sync::PoisonError;
use std::time::{Duration, Instant};

use rounds::{Rounds, Tally};

use crate::analysis::counterexample::{Basis, Failure, Finding, SearchStats, Trial};
use crate::analysis::diagnose::{Diagnoser, Effort};
use crate::analysis::search::guess::{self, Guess};
use crate::analysis::search::{
    InputPool, InputSource, Inputs, Manner, Oracle, SearchOptions, Skip, signatures,
    smallest_stored_cases,
};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{ProgramSpec, Verdict, Warning};
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text::plural;
use crate::engine::generate::{CacheUse, DataMaker, prepare};
use crate::engine::judge::{Engine, TestCase};
use crate::engine::problem::{Problem, Selection};
use crate::input::infer::{Level, Reading};

/// How many of a generator's inputs a description is guessed from.
const GENERATED_EVIDENCE: u64 = 30;

struct StressTest<'a> {
    options: &'a SearchOptions,
    shrink_budget: Duration,
    trial: &'a Trial<'a>,
    diagnoser: Option<&'a Diagnoser<'a>>,
}

/// `on_input` is called when a failing input has been shrunk, before its line is looked for.
pub(crate) fn stress(
    engine: &Engine,
    problem: &Problem,
    submission: &ProgramSpec,
    options: &SearchOptions,
    shrink_budget: Duration,
    on_input: &mut dyn FnMut(&mut Finding) -> Result<()>,
) -> Result<Finding> {
    let mut set = prepare(engine, problem, &Selection::Nothing)?;
    set.cases = smallest_stored_cases(problem, &options.selection)?;
    if problem.authoring().reference.is_some() {
        let maker = DataMaker::new(&set.judge, CacheUse::Reuse).with_reference()?;
        for case in set.cases.iter_mut().filter(|it| it.settings.is_listed && it.answer.is_none()) {
            case.answer = maker.answer(case).ok();
        }
    }
    let source = InputSource::given(&set.judge, options.generator.as_ref())?;
    let reference = set.judge.build_reference()?;
    let submission = set.admit(submission)?;
    let program = match submission.program()? {
        Ok(program) => program,
        Err(error) => return Ok(Finding::not_compiled(error)),
    };
    let oracle = &Oracle::new(&set.judge, reference.as_ref())?;
    let has_no_reference = oracle.lacks_answers() || oracle.has_lone_checker;
    let diagnoser = Diagnoser::new(&set, &submission, program);
    let diagnoser = diagnoser.as_ref();
    // Every input will need this build, so it is made before the search's time counts.
    diagnoser.filter(|_| has_no_reference).map(Diagnoser::has_checks).transpose()?;
    let trial = &Trial { oracle, submission: program, checks: diagnoser };
    let mut inputs = Inputs::new(oracle, source, &options.selection, options.seed)?;
    inputs.constants = diagnoser.map(Diagnoser::constants).unwrap_or_default();
    let test = StressTest { options, shrink_budget, trial, diagnoser };
    let (mut finding, reached) = test.search(&inputs, &set.cases)?;
    let basis = test.shrink(&inputs, reached, &mut finding)?;
    finding.notes.splice(0..0, inputs.preflight.notes.clone());
    if finding.failure.is_some() {
        trial.draw(&mut finding)?;
        on_input(&mut finding)?;
        test.diagnose(&InputPool::of(oracle, inputs, reached)?, basis, &mut finding)?;
    } else {
        finding.notes.extend(test.caveats()?);
        let stated = finding.guessed.as_ref().and_then(|guessed| guessed.stated.as_ref());
        if stated.is_some_and(|stated| !stated.is_complete()) {
            let text = "the statement was only partly understood, so the search may have left out \
                        legal inputs";
            let suggestion = Suggestion::Infer(problem.origin().name.clone());
            finding.notes.push(Note::new(text).with(suggestion));
        }
    }
    Ok(finding)
}

impl StressTest<'_> {
    /// Returns the description that it shrinks by, if there is one.
    fn shrink(
        &self,
        inputs: &Inputs,
        reached: Reading,
        finding: &mut Finding,
    ) -> Result<Option<Basis<'_>>> {
        finding.is_original_surer = self.options.generator.is_some();
        let problem = self.trial.oracle.judge.problem;
        let failing = finding.failure.as_ref().map(|failure| &failure.case);
        let calls = match inputs.calls() {
            None if failing.is_some() => signatures(problem, &self.options.selection, failing)?,
            calls => calls.cloned(),
        };
        let basis = match (&inputs.guess, &problem.authoring().description, &finding.failure) {
            _ if let Some(calls) = calls => Ok(Basis::Calls(calls)),
            // A stored case is surely legal, and a smaller input may not be.
            (Some(guess), ..) if finding.is_of_stored_case && guess.lacks_stated_rules() => {
                return Ok(None);
            }
            (Some(guess), ..) => Ok(Basis::guessed(guess.clone(), reached)),
            (_, _, None) => return Ok(None),
            (_, Some(written), _) => Ok(Basis::Written(&written.parsed)),
            (_, None, Some(failure)) => self.guess_from(&inputs.steps[0].source, &failure.case),
        };
        match &basis {
            Ok(basis) => basis.shrink(self.trial, finding, self.shrink_budget, &|_, _| Ok(true))?,
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(Error::cancelled()),
            Err(error) => finding.note_not_shrunk(error),
        }
        Ok(basis.ok())
    }

    fn diagnose(
        &self,
        pool: &InputPool,
        basis: Option<Basis>,
        finding: &mut Finding,
    ) -> Result<()> {
        let (Some(Failure { case, result, .. }), budget) = (&finding.failure, self.options.budget)
        else {
            return Ok(());
        };
        if let Some(diagnoser) = self.diagnoser {
            let pool = Some(pool).filter(|_| !self.trial.oracle.lacks_answers());
            let effort = Effort { pool, also_failing: finding.original.as_ref(), budget };
            finding.diagnosis = diagnoser.examine(case, result, effort, None)?;
        }
        let is_unexplained =
            finding.diagnosis.cause.is_none() && finding.diagnosis.repair().is_none();
        if let Some(basis) =
            basis.filter(|_| result.verdict == Verdict::TimeLimit && is_unexplained)
        {
            finding.growth = basis.growth(self.trial, budget / 2)?;
        }
        finding.note_diagnosis(self.diagnoser);
        Ok(())
    }

    /// The first of the `stored` cases with a wrong answer or a crash. It is surely legal.
    fn stored_failure(&self, stored: &[TestCase], tally: &mut Tally) -> Result<Option<Failure>> {
        let Trial { oracle, submission, .. } = self.trial;
        for case in
            stored.iter().filter(|case| oracle.reference.is_some() && !guess::is_saved(case))
        {
            let run = oracle.judge.run_to_end(submission, self.trial.limits(), case)?;
            if matches!(run.result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
                tally.runs += 1;
                return Ok(Some(Failure::new(case.clone(), run)));
            }
        }
        Ok(None)
    }

    /// Also returns the reading of the last step that was tried.
    fn search(&self, inputs: &Inputs, stored: &[TestCase]) -> Result<(Finding, Reading)> {
        let (trial, judge) = (self.trial, self.trial.oracle.judge);
        let _stage = judge.engine.stage("searching for a failing input", None);
        let (started, deadline) = (Instant::now(), judge.engine.deadline(self.options.budget));
        let (mut last, mut tally, diagnoser) = (&inputs.steps[0], Tally::default(), self.diagnoser);
        let mut failure = self.stored_failure(stored, &mut tally)?;
        let is_of_stored_case = failure.is_some();
        for step in inputs.steps.iter().filter(|_| !is_of_stored_case) {
            let tried = tally.runs + tally.skips.total();
            let count =
                step.rounds(self.options.max_runs.unwrap_or(u64::MAX).saturating_sub(tried));
            let deadline = deadline.after_share(step.share_of_rest());
            // An illegal input most often makes a right program crash, so a wrong answer says more.
            let is_doubtful = inputs.guess.as_ref().is_some_and(|guess| guess.lacks_stated_rules());
            let sets_crashes_aside =
                is_doubtful && step.manner == Manner::Small && !trial.oracle.lacks_answers();
            let rounds = Rounds { trial, inputs, step, sets_crashes_aside, diagnoser };
            (failure, last) =
                (rounds.run(count, deadline, &mut tally)?.or(tally.set_aside.take()), step);
            if failure.is_some() {
                break;
            }
        }
        match self.finding(failure, tally, started, &last.source.name()) {
            Err(error) if inputs.guess.is_some() => {
                Err(error.with(Suggestion::Infer(judge.problem.origin().name.clone())))
            }
            finding => Ok((Finding { is_of_stored_case, ..finding? }, last.reading)),
        }
    }

    /// Guesses a description from what a generator prints, to shrink by.
    fn guess_from(&self, generator: &InputSource, failing: &TestCase) -> Result<Basis<'_>> {
        let Oracle { judge, validators, .. } = self.trial.oracle;
        let deadline = judge.engine.deadline(self.shrink_budget / 2);
        let printed = |&round: &u64| {
            let input = (!deadline.has_passed())
                .then(|| generator.input(judge.problem, self.options.seed, round, false));
            let Some(Ok(Some(input))) = input else { return Ok(None) };
            let name = format!("the generator's input {}", round + 1);
            let case = TestCase { name, ..judge.case_for(input) };
            Ok(validators.ask_programs(&case, &case.input)?.is_none().then_some(case))
        };
        let printed = judge.engine.workers.map(&Vec::from_iter(0..GENERATED_EVIDENCE), printed)?;
        let mut cases = guess::stored_cases(judge.problem, &self.options.selection)?;
        cases.extend(printed.into_iter().flatten());
        Ok(Basis::guessed(
            Guess::new(judge, validators, &cases, Some(failing))?.into(),
            Level::Smaller,
        ))
    }

    /// `source` names where the inputs came from.
    fn finding(
        &self,
        failure: Option<Failure>,
        Tally { runs, skips, unchecked, has_varied, slowest, .. }: Tally,
        started: Instant,
        source: &str,
    ) -> Result<Finding> {
        let mut notes = skips.notes();
        if unchecked > 0 && failure.is_none() {
            notes.push(Note::new(format!(
                "the reference was too slow for {} or failed there, so a wrong answer to such an \
                 input would not be noticed",
                plural(unchecked as usize, "large input")
            )));
        }
        if runs == 0 {
            let why = notes.first().map_or("every input was too large", |note| &note.text);
            return Err(Error::new(format!("{source} made no input that could be tried: {why}")));
        }
        let is_one_input = failure.is_none() && !has_varied && runs >= 2;
        if is_one_input {
            let warning = Warning::SameInput { origin: source.to_owned(), runs };
            self.trial.oracle.judge.engine.warn(warning);
        }
        let stats = SearchStats {
            seed: self.options.seed,
            runs,
            seconds: started.elapsed().as_secs_f64(),
            invalid: skips.count(Skip::Invalid),
            unanswered: skips.count(Skip::ReferenceFailed) + skips.count(Skip::ReferenceTooSlow),
            is_one_input,
            slowest: slowest.into_inner().unwrap_or_else(PoisonError::into_inner),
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
