//! The JSON that `stress`, `explain`, `harden` and `list` print. The manual describes each field.
//!
//! Scripts depend on these names, so fields may be added but not renamed or removed.

use serde::Serialize;

use super::{finding, hardening};
use crate::analysis::counterexample::Finding;
use crate::analysis::counterexample::Slowest;
use crate::analysis::diagnose::{Repair, Suspect};
use crate::base::error::Result;
use crate::base::model::{Data, JSON_VERSION, Verdict, milliseconds};
use crate::base::suggestion::Note;
use crate::engine::generate::Saved;
use crate::engine::judge::TestCase;
use crate::engine::problem::Problem;
use crate::workflows::harden::{Change, Hardening, Weakness};
use crate::workflows::verify::{TestResult, Verification};

/// An object with the field `version` before its own.
#[derive(Serialize)]
pub(crate) struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    fields: T,
}

pub(crate) fn versioned<T>(fields: T) -> Versioned<T> {
    Versioned { version: JSON_VERSION, fields }
}

fn text(data: Option<&Data>) -> Result<Option<String>> {
    Ok(data.map(Data::bytes).transpose()?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()))
}

#[derive(Serialize)]
pub(crate) struct FindingJson<'a> {
    found: bool,
    verdict: Verdict,
    case: Option<&'a str>,
    arguments: Option<&'a [String]>,
    input: Option<String>,
    original_input: Option<String>,
    guessed: bool,
    description: Option<&'a str>,
    beyond: Option<String>,
    unread_constraints: Option<&'a [String]>,
    expected: Option<String>,
    actual: Option<String>,
    stderr: Option<&'a str>,
    message: &'a str,
    diagnosis: String,
    hint: Option<String>,
    file: Option<&'a str>,
    line: Option<usize>,
    suspects: Vec<SuspectJson<'a>>,
    repair: Option<RepairJson<'a>>,
    drawing: Option<&'a str>,
    seed: Option<u64>,
    runs: Option<u64>,
    seconds: Option<f64>,
    invalid: Option<u64>,
    unanswered: Option<u64>,
    slowest: Option<SlowestJson>,
    notes: &'a [Note],
}

#[derive(Serialize)]
struct SuspectJson<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    reason: &'a str,
}

#[derive(Serialize)]
struct RepairJson<'a> {
    file: &'a str,
    line: usize,
    before: &'a str,
    after: &'a str,
    checked_on: usize,
    is_fix: bool,
}

#[derive(Serialize)]
struct SlowestJson {
    cpu_ms: f64,
    input_bytes: u64,
}

fn suspect(Suspect { file, line, column, reason, .. }: &Suspect) -> SuspectJson<'_> {
    SuspectJson { file, line: *line, column: *column, reason }
}

fn repair(Repair { file, line, before, after, checked_on, is_fix, .. }: &Repair) -> RepairJson<'_> {
    RepairJson { file, line: *line, before, after, checked_on: *checked_on, is_fix: *is_fix }
}

fn slowest(Slowest { input, cpu_ms, .. }: &Slowest) -> Result<SlowestJson> {
    Ok(SlowestJson { cpu_ms: *cpu_ms, input_bytes: input.len()? })
}

pub(crate) fn of_finding(found: &Finding) -> Result<Versioned<FindingJson<'_>>> {
    let Finding { failure, guessed, diagnosis, stats, .. } = found;
    let (failure, guessed, stats) = (failure.as_ref(), guessed.as_ref(), stats.as_ref());
    let (case, hint) = (failure.map(|it| &it.case), failure.and_then(|it| it.result.hint.clone()));
    let compile_error = found.compile_error.as_ref().map(ToString::to_string);
    let causes = [finding::cause(found), found.growth.clone(), compile_error, hint.clone()];
    let causes: Vec<_> = causes.into_iter().flatten().collect();
    let message = failure.map_or("", |failure| &failure.result.message);
    Ok(versioned(FindingJson {
        found: failure.is_some(),
        verdict: finding::verdict(found),
        case: case.filter(|_| stats.is_none()).map(|case| &*case.name),
        arguments: case.map(|case| &case.settings.arguments[..]),
        input: text(case.map(|case| &case.input))?,
        original_input: text(found.original.as_ref().or(case.map(|case| &case.input)))?,
        guessed: guessed.is_some(),
        description: guessed.map(|guessed| &*guessed.description),
        beyond: guessed.map(|guessed| guessed.beyond.join("; ")).filter(|all| !all.is_empty()),
        unread_constraints: guessed.and_then(|it| it.stated.as_ref()).map(|it| &it.unread[..]),
        expected: text(case.and_then(|case| case.answer.as_ref()))?,
        actual: text(failure.map(|failure| &failure.output))?,
        stderr: failure.map(|failure| &*failure.stderr),
        message,
        diagnosis: if causes.is_empty() { message.to_owned() } else { causes.join("\n") },
        hint,
        file: diagnosis.cause.as_ref().map(|suspect| &*suspect.file),
        line: diagnosis.cause.as_ref().map(|suspect| suspect.line),
        suspects: diagnosis.suspects.iter().map(suspect).collect(),
        repair: diagnosis.repair().map(repair),
        drawing: found.drawing.as_deref(),
        seed: stats.map(|stats| stats.seed),
        runs: stats.map(|stats| stats.runs),
        seconds: stats.map(|stats| stats.seconds),
        invalid: stats.map(|stats| stats.invalid),
        unanswered: stats.map(|stats| stats.unanswered),
        slowest: stats.and_then(|stats| stats.slowest.as_ref()).map(slowest).transpose()?,
        notes: &found.notes,
    }))
}

#[derive(Serialize)]
pub(crate) struct HardeningJson<'a> {
    problem: &'a str,
    seed: u64,
    solutions: &'a [String],
    mutants: usize,
    killed: usize,
    stopped: usize,
    not_compiled: usize,
    untried: usize,
    survivors: Vec<WeaknessJson<'a>>,
    wrong_solutions: Vec<WeaknessJson<'a>>,
    bounds: Vec<WeaknessJson<'a>>,
    inputs: u64,
    cases: Vec<NewCaseJson<'a>>,
    saved: usize,
    guessed: bool,
    description: Option<&'a str>,
    notes: &'a [Note],
}

#[derive(Serialize)]
struct WeaknessJson<'a> {
    #[serde(flatten)]
    what: Weak<'a>,
    status: &'static str,
    case: Option<usize>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Weak<'a> {
    Survivor {
        #[serde(flatten)]
        change: &'a Change,
        stopped: bool,
    },
    Wrong {
        solution: &'a str,
    },
    Bound {
        bound: &'a str,
    },
}

#[derive(Serialize)]
struct NewCaseJson<'a> {
    input: Option<String>,
    answer: Option<String>,
    name: Option<&'a str>,
    groups: Option<&'a [String]>,
}

pub(crate) fn of_hardening<'a>(
    found: &'a Hardening,
    saved: &'a Saved,
) -> Result<Versioned<HardeningJson<'a>>> {
    let entry = |what, case| WeaknessJson { what, status: hardening::status(found, case), case };
    let survivor = |it: &'a Weakness<Change>| {
        entry(Weak::Survivor { change: &it.what, stopped: it.is_stopped }, it.exposed_by)
    };
    let wrong = |it: &'a Weakness<String>| entry(Weak::Wrong { solution: &it.what }, it.exposed_by);
    let bound = |it: &'a Weakness<String>| entry(Weak::Bound { bound: &it.what }, it.exposed_by);
    let case = |(index, case): (usize, &TestCase)| {
        let (input, answer) = (text(Some(&case.input))?, text(case.answer.as_ref())?);
        let (name, groups) = saved.cases.get(index).map(|it| (&*it.name, &it.groups[..])).unzip();
        Ok(NewCaseJson { input, answer, name, groups })
    };
    Ok(versioned(HardeningJson {
        problem: &found.problem,
        seed: found.seed,
        solutions: &found.solutions,
        mutants: found.variants(),
        killed: found.killed,
        stopped: found.stopped,
        not_compiled: found.not_compiled,
        untried: found.untried,
        survivors: found.survivors.iter().map(survivor).collect(),
        wrong_solutions: found.wrong.iter().map(wrong).collect(),
        bounds: found.bounds.iter().map(bound).collect(),
        inputs: found.inputs,
        cases: found.new_cases.iter().enumerate().map(case).collect::<Result<_>>()?,
        saved: saved.cases.len(),
        guessed: found.guess.is_some(),
        description: found.guess.as_ref().map(|guess| &*guess.description),
        notes: &found.notes,
    }))
}

/// What `list` prints.
#[derive(Serialize)]
pub(crate) struct Problems<T> {
    pub problems: T,
}

/// What `verify` prints.
#[derive(Serialize)]
pub(crate) struct Verified<'a> {
    pub ok: bool,
    pub problems: &'a [Verification],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub tests: &'a [TestResult],
}

#[derive(Serialize)]
pub(crate) struct ProblemJson<'a> {
    id: &'a str,
    title: &'a str,
    /// `None` if it is derived from the solutions.
    time_limit_ms: Option<f64>,
    memory_limit_kib: u64,
    cases: Vec<&'a str>,
}

pub(crate) fn of_problem(problem: &Problem) -> ProblemJson<'_> {
    let limits = problem.limits();
    ProblemJson {
        id: problem.id(),
        title: problem.title(),
        time_limit_ms: (!limits.timing.is_derived).then(|| milliseconds(limits.usual.time)),
        memory_limit_kib: limits.usual.memory / 1024,
        cases: problem.tests().cases.iter().map(|case| &*case.name).collect(),
    }
}
