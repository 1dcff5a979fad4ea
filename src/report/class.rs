//! A class's table for the terminal.

use super::style::{self, BOLD, ODD, code, paint};
use crate::class::{Entry, Gradebook, total};
use crate::model::{Status, Verdict};
use crate::text::escape;

/// Why a submission has no ordinary result, or what was passed over.
pub(super) fn remark(Entry { report, notes, .. }: &Entry) -> Option<String> {
    let judge_error = report
        .cases
        .iter()
        .find(|case| case.verdict == Verdict::JudgeError)
        .map(|case| format!("case {}: {}", case.name, case.message));
    let unjudged = (!matches!(report.status, Status::Judged | Status::CompileError))
        .then(|| report.message.clone());
    judge_error
        .or(unjudged)
        .into_iter()
        .chain(notes.iter().cloned())
        .reduce(|all, next| format!("{all}; {next}"))
}

pub(super) fn name_cell(entry: &Entry) -> String {
    let mark = if entry.late { paint(ODD, " (late)") } else { String::new() };
    escape(&entry.student.name) + &mark
}

pub(crate) fn table(book: &Gradebook) -> String {
    let mut rows = vec![style::heading(
        ["student"].into_iter().chain(book.problems.iter().map(String::as_str)).chain(["total"]),
    )];
    for entries in book.by_student() {
        let cell = |id: &String| match entries
            .iter()
            .map(|entry| &entry.report)
            .find(|report| report.problem == *id)
        {
            Some(report) if report.has_judge_error() => code(Verdict::JudgeError),
            Some(report) => format!("{:>5} {}", style::points(report.score), code(report.verdict)),
            None => String::new(),
        };
        let sum = total(entries).map_or("?".to_owned(), style::points);
        rows.push(
            [name_cell(&entries[0])]
                .into_iter()
                .chain(book.problems.iter().map(cell))
                .chain([paint(BOLD, format!("{sum:>5}"))])
                .collect(),
        );
    }
    let mut text = style::table(&rows);
    for entry @ Entry { student, report, .. } in &book.results {
        if let Some(remark) = remark(entry) {
            text += &format!(
                "{} {}\n",
                paint(ODD, "note:"),
                escape(format!("{}, {}: {remark}", student.name, report.problem))
            );
        }
    }
    text
}
