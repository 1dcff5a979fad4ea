//! `report.html`: one file that works offline. The data is embedded as JSON, and the script puts
//! it into the page only as text.

use std::collections::BTreeMap;

use serde::Serialize;

use super::class::remark;
use crate::class::{Gradebook, SourceText};
use crate::error::{Context, Result};
use crate::model::{CaseResult, DiffLine, GroupResult, Verdict};

/// How every page of ours begins, which tells it from a user's own file.
pub(crate) const SIGNATURE: &str = "<!doctype html>\n<!-- A report by grader. -->";

#[derive(Serialize)]
struct Problem<'a> {
    id: &'a str,
    title: &'a str,
    cases: Vec<&'a str>,
}

#[derive(Serialize)]
struct Submission<'a> {
    student: &'a str,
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
    /// Verdict, CPU time and memory. Rows and not objects, as there may be a great many.
    cases: Vec<(Verdict, f64, u64)>,
    /// By the case's index.
    notes: BTreeMap<usize, Note<'a>>,
}

/// A case's message, diff and last words.
type Note<'a> = (&'a str, &'a [DiffLine], &'a str);

pub(crate) fn render(book: &Gradebook) -> Result<String> {
    let first_of =
        |id: &String| book.results.iter().map(|entry| &entry.report).find(|report| report.problem == *id);
    let problems: Vec<_> = (book.problems.iter().filter_map(first_of))
        .map(|report| Problem {
            id: &report.problem,
            title: &report.title,
            cases: report.cases.iter().map(|case| case.name.as_str()).collect(),
        })
        .collect();
    fn note((index, case): (usize, &CaseResult)) -> Option<(usize, Note<'_>)> {
        (!case.message.is_empty()).then_some((index, (&case.message, &case.diff, &case.detail)))
    }
    let submissions = book.results.iter().map(|entry| {
        let report = &entry.report;
        Submission {
            student: &entry.student,
            problem: &report.problem,
            file: &report.submission,
            language: report.language.as_deref(),
            verdict: if report.has_judge_error() { Verdict::JudgeError } else { report.verdict },
            score: report.score,
            max_score: report.max_score,
            remark: remark(entry),
            compiler_output: if report.verdict == Verdict::CompileError { &report.message } else { "" },
            time_limit_ms: report.time_limit_ms,
            memory_limit_kib: report.memory_limit_kib,
            groups: &report.groups,
            sources: &entry.sources,
            cases: report.cases.iter().map(|case| (case.verdict, case.cpu_ms, case.memory_kib)).collect(),
            notes: report.cases.iter().enumerate().filter_map(note).collect(),
        }
    });
    // With no `<` in it, nothing in the data can end its element.
    let data = serde_json::to_string(&(problems, submissions.collect::<Vec<_>>()))
        .context("report.html")?
        .replace('<', "\\u003c");
    Ok(format!(
        "{SIGNATURE}\n{}<style>\n{}</style>\n{}<script type=\"application/json\" id=\"data\">{data}</script>\n<script>\n{}\n{}\n{}\n{}</script>\n",
        include_str!("head.html"),
        include_str!("style.css"),
        include_str!("body.html"),
        include_str!("elements.js"),
        include_str!("charts.js"),
        include_str!("submission.js"),
        include_str!("page.js"),
    ))
}
