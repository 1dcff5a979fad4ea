//! `report.html`: one file that works offline. The data is embedded as JSON, and the script puts
//! it into the page only as text.

mod frame;
pub(crate) mod verification;

pub(crate) use frame::check_replaceable;

use std::collections::BTreeMap;

use serde::Serialize;

use super::class::remark;
use super::style;
use crate::class::{Entry, Explanation, Gradebook, SourceText};
use crate::error::{Context, Result};
use crate::model::{CaseResult, DiffLine, GroupResult, Status, Verdict};

#[derive(Serialize)]
struct Problem<'a> {
    id: &'a str,
    title: &'a str,
    cases: Vec<&'a str>,
}

#[derive(Serialize)]
struct Submission<'a> {
    student: &'a str,
    student_id: Option<&'a str>,
    late: bool,
    problem: &'a str,
    file: &'a str,
    language: Option<&'a str>,
    verdict: Verdict,
    score: f64,
    max_score: Option<f64>,
    remark: Option<String>,
    compiler_output: &'a str,
    time_limit_ms: f64,
    memory_limit_kib: u64,
    groups: &'a [GroupResult],
    sources: &'a [SourceText],
    #[serde(flatten)]
    explanation: &'a Explanation,
    /// Verdict, CPU time and memory. Rows and not objects, as there may be a great many.
    cases: Vec<(Verdict, f64, u64)>,
    /// The indices of the cases that earned part credit.
    partial: Vec<usize>,
    /// By the case's index.
    notes: BTreeMap<usize, Note<'a>>,
}

/// A case's message, diff, last words and hint.
type Note<'a> = (String, &'a [DiffLine], &'a str, Option<&'a str>);

impl<'a> Submission<'a> {
    fn new(entry: &'a Entry) -> Self {
        let report = &entry.report;
        let note = |(index, case): (usize, &'a CaseResult)| {
            let reason = style::reason(case);
            let (detail, hint) = (case.detail.as_str(), case.hint.as_deref());
            (!reason.is_empty()).then_some((index, (reason, &case.diff[..], detail, hint)))
        };
        let row = |case: &CaseResult| (case.verdict, case.cpu_ms, case.memory_kib);
        Self {
            student: &entry.student.name,
            student_id: entry.student.id.as_deref(),
            late: entry.late,
            problem: &report.problem,
            file: &report.submission,
            language: report.language.as_deref(),
            verdict: if report.has_judge_error() { Verdict::JudgeError } else { report.verdict },
            score: report.score,
            max_score: report.max_score,
            remark: remark(entry),
            compiler_output: if report.status == Status::CompileError {
                &report.message
            } else {
                ""
            },
            time_limit_ms: report.time_limit_ms,
            memory_limit_kib: report.memory_limit_kib,
            groups: &report.groups,
            sources: &entry.sources,
            explanation: &entry.explanation,
            cases: report.cases.iter().map(row).collect(),
            partial: (0..report.cases.len()).filter(|index| report.cases[*index].partial).collect(),
            notes: report.cases.iter().enumerate().filter_map(note).collect(),
        }
    }
}

pub(crate) fn render(book: &Gradebook) -> Result<String> {
    let problem = |id: &String| {
        let report = &book.results.iter().find(|entry| entry.report.problem == *id)?.report;
        let cases = report.cases.iter().map(|case| case.name.as_str()).collect();
        Some(Problem { id: &report.problem, title: &report.title, cases })
    };
    let problems: Vec<_> = book.problems.iter().filter_map(problem).collect();
    let submissions: Vec<_> = book.results.iter().map(Submission::new).collect();
    // With no `<` in it, nothing in the data can end its element.
    let data = serde_json::to_string(&(problems, submissions))
        .context("report.html")?
        .replace('<', "\\u003c");
    let (head, body) = (frame::head("Grading report", ""), include_str!("body.html"));
    let script = [
        include_str!("elements.js"),
        include_str!("charts.js"),
        include_str!("submission.js"),
        include_str!("page.js"),
    ]
    .join("\n");
    Ok(format!(
        "{head}{body}\
         <script type=\"application/json\" id=\"data\">{data}</script>\n\
         <script>\n{script}</script>\n"
    ))
}
