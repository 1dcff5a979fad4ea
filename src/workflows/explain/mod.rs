//! Saying why the first failing case fails.

mod growth;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::analysis::counterexample::{Basis, Failure, Finding, Trial};
use crate::analysis::diagnose::Diagnoser;
use crate::analysis::search::guess::{Guess, is_saved, stored_cases};
use crate::analysis::search::{Oracle, reference_fault};
use crate::base::error::{ErrorKind, Result, bail};
use crate::base::model::{Mistake, ProgramSpec, Verdict};
use crate::base::suggestion::{Note, Suggestion};
use crate::engine::judge::{Policy, Run, Skipping, Submission, TestSet};
use crate::engine::problem::Selection;
use crate::engine::program::Program;
use crate::input::infer::Level;

/// A case this small is surely legal and easily read, which a guess could only make worse.
const TINY_BYTES: u64 = 24;
const TINY_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub shrinking: Duration,
    /// For finding the line.
    pub diagnosis: Duration,
}

/// With `inspects_passed`, cases that pass are searched for hidden faults too.
pub(crate) fn explain(
    set: &TestSet,
    spec: &ProgramSpec,
    inspects_passed: bool,
    budget: Budget,
) -> Result<Finding> {
    let submission = set.admit(spec)?;
    let program = match submission.program()? {
        Ok(program) => program,
        Err(error) => return Ok(Finding::not_compiled(error)),
    };
    let diagnoser = Diagnoser::new(set, &submission, program);
    let failure = first_failure(set, &submission)?;
    let is_generated = failure.as_ref().is_some_and(|failure| is_saved(&failure.case));
    let mut finding = match (failure, &diagnoser) {
        (Some(failure), _) => study(set, program, diagnoser.as_ref(), failure, budget)?,
        (None, _) if !inspects_passed => return Ok(Finding::default()),
        (None, Some(diagnoser)) => hidden_fault(set, program, diagnoser, budget.diagnosis)?,
        (None, None) => Finding::default(),
    };
    finding.notes.append(&mut finding.diagnosis.notes);
    if is_generated && set.judge.problem.authoring().description.is_none() {
        let text = "a search made this case up, perhaps under a guess: check that it is legal";
        finding.notes.push(Note::new(text));
    }
    if diagnoser.is_none() {
        finding.notes.push(Note::new("give the source, and the guilty line can be looked for"));
    }
    Ok(finding)
}

/// The fault is sought before shrinking, so that shrinking can keep to it, and again afterwards,
/// so that the evidence is of the input that is shown.
fn study(
    set: &TestSet,
    program: &Program,
    diagnoser: Option<&Diagnoser>,
    failure: Failure,
    budget: Budget,
) -> Result<Finding> {
    let judge = &set.judge;
    let reference = match judge.build_reference() {
        // A failing case can be explained without a reference whose language is not installed.
        Err(error) if error.kind() == ErrorKind::NoToolchain => None,
        built => built?,
    };
    let oracle = &Oracle::new(judge, reference.as_ref())?;
    let trial = Trial { oracle, submission: program, checks: None };
    let basis = basis_for(set, oracle, &failure);
    let share = budget.diagnosis / if matches!(basis, Ok(Some(_))) { 2 } else { 1 };
    let first =
        diagnoser.map(|diagnoser| diagnoser.examine(&failure.case, &failure.result, share, None));
    let first = first.transpose()?.unwrap_or_default();
    let (verdict, slip) = (failure.result.verdict, failure.result.slip);
    let mut finding = Finding { failure: Some(failure.clone()), ..Finding::default() };
    if let (Verdict::TimeLimit, false, Ok(Some(basis))) = (verdict, first.is_certain, &basis) {
        finding.growth = Some(growth::measure(&trial, &basis.description()?)?);
    }
    let deadline = judge.engine.deadline(budget.shrinking);
    let has_same_fault = |smaller: &Failure| match diagnoser {
        Some(diagnoser) => {
            diagnoser.has_same_fault(&first, &smaller.case, &smaller.result, deadline)
        }
        None => Ok(true),
    };
    match basis {
        Ok(Some(basis)) => basis.shrink(&trial, &mut finding, budget.shrinking, &has_same_fault)?,
        Ok(None) => {}
        Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
        // The hint is the explanation, and no smaller input would add to it.
        Err(_) if slip.is_some_and(Mistake::is_of_format) => {}
        Err(error) => finding.note_not_shrunk(&error),
    }
    finding.diagnosis = first;
    if let Some(diagnoser) = diagnoser {
        examine_shrunk(diagnoser, &mut finding, failure, share)?;
    }
    trial.draw(&mut finding)?;
    Ok(finding)
}

/// A wild index shrinks to the edge of mapped memory, where it crashes only now and then. Where a
/// cause is lost like that, the `first` failure is the better one to show.
fn examine_shrunk(
    diagnoser: &Diagnoser,
    finding: &mut Finding,
    first: Failure,
    budget: Duration,
) -> Result<()> {
    let (Some(shrunk), Some(_)) = (&finding.failure, &finding.original) else { return Ok(()) };
    let earlier = std::mem::take(&mut finding.diagnosis);
    let had_cause = earlier.is_certain;
    finding.diagnosis = diagnoser.examine(&shrunk.case, &shrunk.result, budget, Some(earlier))?;
    if had_cause && !finding.diagnosis.is_certain {
        let later = std::mem::take(&mut finding.diagnosis);
        let diagnosis = diagnoser.examine(&first.case, &first.result, budget, Some(later))?;
        let growth = finding.growth.take();
        *finding = Finding { failure: Some(first), diagnosis, growth, ..Finding::default() };
    }
    Ok(())
}

/// An error says why the failure cannot be shrunk; `None`, that it need not be.
fn basis_for<'a>(
    set: &'a TestSet,
    oracle: &Oracle,
    failure: &Failure,
) -> Result<Option<Basis<'a>>> {
    let problem = set.judge.problem;
    if failure.result.verdict == Verdict::WrongAnswer {
        if oracle.lacks_answers() {
            bail!(Suggestion::NameReference => "there is no reference solution");
        } else if let Some((Verdict::WrongAnswer, fault)) = reference_fault(oracle, &failure.case)?
        {
            bail!("{fault}");
        }
    }
    if let Some(description) = &problem.authoring().description {
        return Ok(Some(Basis::Written(&description.parsed)));
    }
    let start = failure.case.input.start(TINY_BYTES + 1)?;
    if start.len() as u64 <= TINY_BYTES
        && String::from_utf8_lossy(&start).split_whitespace().count() <= TINY_WORDS
    {
        return Ok(None);
    }
    let stored = stored_cases(problem, &Selection::All)?;
    let cases = if stored.is_empty() { &set.cases } else { &stored };
    let guess = Guess::new(&set.judge, &oracle.validators, cases, Some(&failure.case))?;
    Ok(Some(Basis::guessed(guess, Level::Smaller)))
}

/// It comes with the output of the very run that failed, as a second run might print another.
fn first_failure(set: &TestSet, submission: &Submission) -> Result<Option<Failure>> {
    let failed_runs = Mutex::new(BTreeMap::new());
    let keep = |index, run: Run| {
        if run.result.verdict.is_failure() {
            failed_runs.lock().unwrap_or_else(PoisonError::into_inner).insert(index, run);
        }
    };
    let policy =
        Policy { skipping: Skipping::AfterFailure, on_run: Some(&keep), ..Policy::default() };
    let results = set.evaluate(submission, policy)?.cases;
    let Some(index) = results.iter().position(|result| result.verdict.is_failure()) else {
        return Ok(None);
    };
    match failed_runs.into_inner().unwrap_or_else(PoisonError::into_inner).remove(&index) {
        Some(run) if run.result.verdict != Verdict::JudgeError => {
            Ok(Some(Failure::new(set.cases[index].clone(), run)))
        }
        _ => bail!("case {}: {}", results[index].name, results[index].message),
    }
}

/// The first case that passes only by luck.
fn hidden_fault(
    set: &TestSet,
    program: &Program,
    diagnoser: &Diagnoser,
    budget: Duration,
) -> Result<Finding> {
    let (judge, deadline) = (&set.judge, set.judge.engine.deadline(budget));
    let mut finding = Finding::default();
    for case in &set.cases {
        let run = judge.run_to_end(program, judge.run_limits_for(program), case)?;
        finding.diagnosis = diagnoser.inspect(case, &run.result, deadline)?;
        if !finding.diagnosis.suspects.is_empty() || finding.diagnosis.unplaced_cause.is_some() {
            finding.failure = Some(Failure::new(case.clone(), run));
            return Ok(finding);
        }
    }
    if deadline.has_passed() {
        let text = "time ran out, so not every case was searched for unset variables";
        finding.notes.push(Note::new(text).with(Suggestion::SearchLonger));
    }
    Ok(finding)
}
