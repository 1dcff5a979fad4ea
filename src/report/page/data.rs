//! What the page is told of a class. `course.js` has the same shapes.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::model::{CaseResult, DiffLine, GroupResult, Printed, Status, Verdict};
use crate::base::text;
use crate::report::class::remark;
use crate::report::style;
use crate::workflows::class::{
    Counterexample, CrossCheck, Entry, Explanation, Gradebook, MistakeGroup, Notice, Preview, Step,
};

/// The submissions share this much room for their sources, and as much for their cases' details.
const ROOM_BYTES: usize = 16 << 20;
/// Of a proposed case.
const SHOWN_LINES: usize = 20;

#[derive(Serialize)]
pub(super) struct Course<'a> {
    title: &'a str,
    problems: Vec<Problem<'a>>,
    students: Vec<Student<'a>>,
    notices: &'a [Notice],
    mistakes: &'a [MistakeGroup],
    commands: &'a [(&'static str, String)],
}

#[derive(Serialize)]
struct Problem<'a> {
    id: &'a str,
    title: &'a str,
    cases: Vec<&'a str>,
    previews: Option<&'a BTreeMap<String, Preview>>,
    cross_check: Option<Checked<'a>>,
}

#[derive(Serialize)]
struct Checked<'a> {
    inputs: usize,
    checked: usize,
    guess: Option<&'a str>,
    notes: &'a [String],
    /// Each input and answer, and how many programs it catches.
    cases: Vec<(String, String, usize)>,
}

#[derive(Serialize)]
struct Student<'a> {
    name: &'a str,
    id: Option<&'a str>,
    total: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<&'a Vec<Step>>,
    /// In the order of the problems.
    work: Vec<Submission<'a>>,
}

#[derive(Serialize)]
struct Submission<'a> {
    file: &'a str,
    language: Option<&'a str>,
    outcome: Cow<'static, str>,
    score: Option<f64>,
    max_score: Option<f64>,
    late: bool,
    open: bool,
    steps: &'a [Step],
    remark: Option<String>,
    compiler_output: &'a str,
    time_limit_ms: f64,
    memory_limit_kib: u64,
    groups: &'a [GroupResult],
    /// Each file's name and text.
    sources: Vec<(&'a str, Cow<'a, str>)>,
    #[serde(flatten)]
    explanation: &'a Explanation,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<&'a Counterexample>,
    /// Verdict, CPU time and memory. Rows and not objects, as there may be a great many.
    cases: Vec<(Verdict, f64, u64)>,
    /// The indices of the cases that earned part credit.
    partial: Vec<usize>,
    /// The indices of the cases on which it was stopped.
    stopped: Vec<usize>,
    /// By the case's index, as far as there is room.
    details: BTreeMap<usize, Details<'a>>,
}

#[derive(Serialize)]
struct Details<'a> {
    message: String,
    hint: Option<&'a str>,
    diff: &'a [DiffLine],
    /// The end of a dialogue or of standard error, where `printed` lacks it.
    tail: &'a str,
    printed: Option<&'a Printed>,
}

impl<'a> Course<'a> {
    pub fn new(book: &'a Gradebook) -> Self {
        let room = ROOM_BYTES / book.results.len().max(1);
        let problem = |id: &String| {
            let report = &book.results.iter().find(|entry| entry.report.problem == *id)?.report;
            Some(Problem {
                id: &report.problem,
                title: &report.title,
                cases: report.cases.iter().map(|case| case.name.as_str()).collect(),
                previews: book.failed_cases.get(id),
                cross_check: book.cross_checks.get(id).map(Checked::new),
            })
        };
        let student = |entries: &'a [Entry]| Student {
            name: &entries[0].student.name,
            id: entries[0].student.id.as_deref(),
            total: book.total(entries),
            steps: book.adjusted_totals.get(&entries[0].student.name),
            work: entries.iter().map(|entry| Submission::new(entry, room)).collect(),
        };
        Self {
            title: &book.title,
            problems: book.problems.iter().filter_map(problem).collect(),
            students: book.by_student().map(student).collect(),
            notices: &book.notices,
            mistakes: &book.mistakes,
            commands: &book.commands,
        }
    }
}

impl<'a> Checked<'a> {
    fn new(CrossCheck { inputs, checked, guess, cases, notes, .. }: &'a CrossCheck) -> Self {
        let head = |whole: &str| text::head(whole, SHOWN_LINES);
        let cases = cases.iter().map(|it| (head(&it.input), head(&it.answer), it.catches.len()));
        Self {
            inputs: *inputs,
            checked: *checked,
            guess: guess.as_deref(),
            notes,
            cases: cases.collect(),
        }
    }
}

impl<'a> Submission<'a> {
    fn new(entry: &'a Entry, room: usize) -> Self {
        let report = &entry.report;
        let partial: Vec<_> =
            (0..report.cases.len()).filter(|index| report.cases[*index].partial).collect();
        Self {
            file: &report.submission,
            language: report.language.as_deref(),
            outcome: match (report.status, entry.verdict()) {
                (Status::Missing, _) if entry.unrecognised => "UNRECOGNISED".into(),
                (Status::Missing, _) => "MISSING".into(),
                (Status::Ambiguous, _) => "AMBIGUOUS".into(),
                (Status::Unreadable, _) => "UNREADABLE".into(),
                (_, Verdict::Accepted) if !partial.is_empty() => "PART".into(),
                (_, verdict) => verdict.to_string().into(),
            },
            score: entry.grade(),
            max_score: report.max_score,
            late: entry.late,
            open: entry.is_open(),
            steps: &entry.steps,
            remark: remark(entry),
            compiler_output: if report.status == Status::CompileError {
                &report.message
            } else {
                &report.warnings
            },
            time_limit_ms: report.time_limit_ms,
            memory_limit_kib: report.memory_limit_kib,
            groups: &report.groups,
            sources: sources(entry, room),
            explanation: &entry.explanation,
            counterexample: entry.counterexample.as_deref(),
            cases: report
                .cases
                .iter()
                .map(|case| (case.verdict, case.cpu_ms, case.memory_kib))
                .collect(),
            partial,
            stopped: (0..report.cases.len()).filter(|it| report.cases[*it].stopped).collect(),
            details: details(&report.cases, room),
        }
    }
}

fn sources(entry: &Entry, mut room: usize) -> Vec<(&str, Cow<'_, str>)> {
    let mut shown = Vec::new();
    for source in &entry.sources {
        let kept = &source.text[..source.text.floor_char_boundary(room)];
        room -= kept.len();
        let is_cut = kept.len() < source.text.len();
        let text = if is_cut {
            format!("{kept}\n… the rest is left out to keep the page small").into()
        } else {
            kept.into()
        };
        shown.push((source.name.as_str(), text));
    }
    shown
}

/// The cases that lost points come first, and the first of them is never left out.
fn details(cases: &[CaseResult], room: usize) -> BTreeMap<usize, Details<'_>> {
    let (lost, passed): (Vec<_>, Vec<_>) =
        cases.iter().enumerate().partition(|(_, case)| case.has_lost());
    let (mut all, mut used) = (BTreeMap::new(), 0);
    let has_details =
        |(_, case): &(_, &CaseResult)| !case.message.is_empty() || case.printed.is_some();
    for (index, case) in lost.into_iter().chain(passed.into_iter().filter(has_details)) {
        let printed = case.printed.as_deref();
        let is_told = printed.is_some_and(|printed| {
            !printed.dialogue.is_empty() || printed.stderr.ends_with(&case.detail)
        });
        let details = Details {
            message: style::reason(case),
            hint: case.hint.as_deref(),
            diff: &case.diff,
            tail: if is_told { "" } else { &case.detail },
            printed,
        };
        used += serde_json::to_vec(&details).map_or(0, |json| json.len());
        all.insert(index, details);
        if used > room {
            break;
        }
    }
    all
}
