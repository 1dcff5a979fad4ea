//! Saying why the first failing case fails.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::finding::{Failure, Finding};
use super::growth;
use super::guess::Guess;
use super::premises::{self, stored_cases};
use super::trial::Trial;
use crate::diagnose::Inquiry;
use crate::error::{ErrorKind, Result, bail};
use crate::generate::{CacheUse, DataMaker};
use crate::infer::Level;
use crate::input::Description;
use crate::judge::{Judge, Policy, Run, Skipping, Submission, TestSet, Validators};
use crate::model::{ProgramSpec, Slip, Verdict};
use crate::problem::Selection;
use crate::program::Program;
use crate::remedy::{Note, Remedy};

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub shrinking: Duration,
    /// For finding the line.
    pub inquiry: Duration,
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
    let inquiry = Inquiry::new(set, &submission, program);
    let mut finding = match (first_failure(set, &submission)?, &inquiry) {
        (Some(failure), _) => study(set, program, inquiry.as_ref(), failure, budget)?,
        (None, _) if !inspects_passed => return Ok(Finding::default()),
        (None, Some(inquiry)) => hidden_fault(set, program, inquiry, budget.inquiry)?,
        (None, None) => Finding::default(),
    };
    finding.notes.append(&mut finding.diagnosis.notes);
    if inquiry.is_none() {
        finding.notes.push(Note::new("give the source, and the guilty line can be looked for"));
    }
    Ok(finding)
}

/// The fault is sought before shrinking, so that shrinking can keep to it, and again afterwards,
/// so that the evidence is of the input that is shown.
fn study(
    set: &TestSet,
    program: &Program,
    inquiry: Option<&Inquiry>,
    failure: Failure,
    budget: Budget,
) -> Result<Finding> {
    let judge = &set.judge;
    let maker = with_any_reference(judge)?;
    let validators = Validators::new(judge)?;
    let trial = Trial {
        judge,
        submission: program,
        reference: maker.reference(),
        validators,
        checks: None,
    };
    let plan = shrinking_plan(set, &trial, &failure);
    let share = budget.inquiry / if plan.is_ok() { 2 } else { 1 };
    let first = inquiry.map(|inquiry| inquiry.examine(&failure.case, &failure.result, share, None));
    let first = first.transpose()?.unwrap_or_default();
    let (verdict, slip) = (failure.result.verdict, failure.result.slip);
    let mut finding = Finding { failure: Some(failure), ..Finding::default() };
    if let (Verdict::TimeLimit, false, Ok(plan)) = (verdict, first.is_certain, &plan) {
        finding.growth = Some(growth::measure(&trial, &plan.description()?)?);
    }
    let deadline = Instant::now() + budget.shrinking;
    let has_same_fault = |smaller: &Failure| match inquiry {
        Some(inquiry) => inquiry.has_same_fault(&first, &smaller.case, &smaller.result, deadline),
        None => Ok(true),
    };
    match plan {
        Ok(Plan::Written(description)) => {
            trial.shrink(&mut finding, description, budget.shrinking, &has_same_fault)?
        }
        Ok(Plan::Guessed(guess)) => guess.shrink(
            &trial,
            &mut finding,
            Level::Smaller.into(),
            budget.shrinking,
            &has_same_fault,
        )?,
        // The hint is the explanation, and no smaller input would add to it.
        Err(_) if slip.is_some_and(Slip::is_of_format) => {}
        Err(error) => finding.note_not_shrunk(&error),
    }
    trial.draw(&mut finding)?;
    finding.diagnosis = match (inquiry, &finding.failure, &finding.original) {
        (Some(inquiry), Some(shrunk), Some(_)) => {
            inquiry.examine(&shrunk.case, &shrunk.result, share, Some(first))?
        }
        _ => first,
    };
    Ok(finding)
}

/// A failing case can be explained without a reference whose language is not installed.
fn with_any_reference<'a>(judge: &'a Judge) -> Result<DataMaker<'a>> {
    let without = || DataMaker::new(judge, CacheUse::Reuse);
    if judge.problem.authoring().reference.is_none() {
        return Ok(without());
    }
    match without().with_reference() {
        Err(error) if error.kind() == ErrorKind::NoToolchain => Ok(without()),
        built => built,
    }
}

/// What says which smaller inputs are legal.
enum Plan<'a> {
    Written(&'a Description),
    Guessed(Guess),
}

impl Plan<'_> {
    fn description(&self) -> Result<Description> {
        match self {
            Self::Written(description) => Ok(Description::clone(description)),
            Self::Guessed(guess) => guess.description(Level::Smaller.into()),
        }
    }
}

/// An error says why the failure cannot be shrunk.
fn shrinking_plan<'a>(set: &'a TestSet, trial: &Trial, failure: &Failure) -> Result<Plan<'a>> {
    let problem = set.judge.problem;
    if failure.result.verdict == Verdict::WrongAnswer {
        if trial.lacks_answers() {
            bail!(Remedy::NameReference => "there is no reference solution");
        } else if let Some((Verdict::WrongAnswer, fault)) =
            premises::reference_fault(trial, &failure.case)?
        {
            bail!("{fault}");
        }
    }
    if let Some(description) = &problem.authoring().description {
        return Ok(Plan::Written(&description.parsed));
    }
    let cases =
        if set.is_whole() { set.cases.clone() } else { stored_cases(problem, &Selection::All)? };
    Guess::new(&set.judge, &trial.validators, cases, Some(&failure.case)).map(Plan::Guessed)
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
    inquiry: &Inquiry,
    budget: Duration,
) -> Result<Finding> {
    let (judge, deadline) = (&set.judge, Instant::now() + budget);
    let mut finding = Finding::default();
    for case in &set.cases {
        let is_cancelled = || judge.engine.is_cancelled();
        let run = judge.run(program, judge.run_limits_for(program), case, &is_cancelled)?;
        finding.diagnosis = inquiry.inspect(case, &run.result, deadline)?;
        if !finding.diagnosis.suspects.is_empty() || finding.diagnosis.unplaced_cause.is_some() {
            finding.failure = Some(Failure::new(case.clone(), run));
            return Ok(finding);
        }
    }
    if Instant::now() > deadline {
        let text = "time ran out, so not every case was searched for unset variables";
        finding.notes.push(Note::new(text).with(Remedy::ExplainLonger));
    }
    Ok(finding)
}
