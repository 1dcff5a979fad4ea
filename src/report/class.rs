//! A class's table for the terminal, and each student's feedback.

use super::run;
use super::style::{self, BOLD, ODD, code, indent, paint};
use crate::class::{Entry, Gradebook, total};
use crate::model::Verdict;
use crate::text::{escape, plural};

/// Why a submission has no ordinary result, or what was passed over.
pub(super) fn remark(Entry { report, notes, .. }: &Entry) -> Option<String> {
    let judge_error = report
        .cases
        .iter()
        .find(|case| case.verdict == Verdict::JudgeError)
        .map(|case| format!("case {}: {}", case.name, case.message));
    let unjudged =
        matches!(report.verdict, Verdict::Skipped | Verdict::JudgeError).then(|| report.message.clone());
    judge_error
        .or(unjudged)
        .into_iter()
        .chain(notes.iter().cloned())
        .reduce(|all, next| format!("{all}; {next}"))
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
            [escape(&entries[0].student)]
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
                escape(format!("{student}, {}: {remark}", report.problem))
            );
        }
    }
    text
}

/// Shows the samples in full. Of hidden cases it gives only how many had each verdict.
pub(super) fn feedback(entries: &[Entry]) -> String {
    let mut text = format!("Results for {}\n", escape(&entries[0].student));
    for Entry { report, notes, .. } in entries {
        let title = format!("{}  {}", report.problem, report.title);
        text += &format!("\n{}\n", escape(title.trim_end()));
        let mut body = if report.submission.is_empty() {
            String::new()
        } else {
            format!("File: {}\n", escape(&report.submission))
        };
        body.extend(notes.iter().map(|note| format!("Note: {note}\n")));
        if report.has_judge_error() {
            text += &indent(&(body + "This could not be judged yet, through no fault of yours."), 2);
            continue;
        }
        body += &format!(
            "{}; {} points\n",
            report.verdict.in_words(),
            style::out_of(report.score, report.max_score)
        );
        body += &indent(&report.message, 2);
        if report.message.is_empty() {
            body += &run::cases(&report.cases.iter().filter(|case| case.sample).collect::<Vec<_>>());
            let mut hidden: Vec<_> = report
                .cases
                .iter()
                .filter(|case| !case.sample)
                .map(|case| case.verdict.to_string())
                .collect();
            hidden.sort();
            let counts: Vec<_> =
                hidden.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same.len(), same[0])).collect();
            if !hidden.is_empty() {
                body += &format!("{}: {}\n", plural(hidden.len(), "hidden case"), counts.join(", "));
            }
            body += &run::groups(report);
        }
        text += &indent(&body, 2);
    }
    text += &total(entries).map(|sum| format!("\nTotal: {}\n", style::points(sum))).unwrap_or_default();
    anstream::adapter::strip_str(&text).to_string()
}
