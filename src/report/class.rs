//! A class's results for the terminal.

use std::collections::BTreeMap;

use super::style::{self, BOLD, ODD, code, indent, paint};
use crate::base::model::{Status, Verdict};
use crate::base::text::{escape, escape_lines, first_line, plural, shorten, some_of};
use crate::workflows::class::{Entry, Gradebook, Notice, Step};

const SHOWN_MISTAKES: usize = 5;
const SHOWN_COUNTEREXAMPLES: usize = 10;

/// Why a submission has no ordinary result, or what was passed over.
pub(super) fn remark(entry: &Entry) -> Option<String> {
    let all = reason(entry).into_iter().chain(entry.notes.iter().cloned());
    all.reduce(|all, next| format!("{all}; {next}"))
}

fn reason(Entry { report, doubt, .. }: &Entry) -> Option<String> {
    let judge_error = report
        .cases
        .iter()
        .find(|case| case.verdict == Verdict::JudgeError)
        .map(|case| format!("case {}: {}", case.name, case.message));
    let unjudged = (!matches!(report.status, Status::Judged | Status::CompileError))
        .then(|| report.message.clone());
    judge_error.or(doubt.clone()).or(unjudged)
}

/// For one student: each problem's id or `total`, with what there is to say on it.
pub(super) fn remarks<'a>(book: &Gradebook, entries: &'a [Entry]) -> Vec<(&'a str, String)> {
    let by_teacher = |steps: &[Step]| -> Vec<_> {
        steps.iter().filter(|step| step.by_teacher).map(|step| step.reason.clone()).collect()
    };
    let on_problem = |entry: &'a Entry| {
        (
            entry.report.problem.as_str(),
            [Vec::from_iter(remark(entry)), by_teacher(&entry.steps)].concat(),
        )
    };
    let all =
        entries.iter().map(on_problem).chain([("total", by_teacher(book.steps_to_total(entries)))]);
    all.filter(|(_, said)| !said.is_empty())
        .map(|(subject, said)| (subject, said.join("; ")))
        .collect()
}

pub(super) fn name_cell(entries: &[Entry]) -> String {
    let mark = if entries.iter().any(|it| it.late) { paint(ODD, " (late)") } else { String::new() };
    escape(&entries[0].student.name) + &mark
}

/// What needs the teacher comes last, where a long table cannot push it out of sight.
pub(crate) fn summary(book: &Gradebook) -> String {
    let mut text = table(book);
    let note = |said: String| format!("{} {}\n", paint(ODD, "note:"), escape(said));
    for entries in book.by_student() {
        // A grade that is held back is listed below, with its reason.
        let is_listed = |subject: &str| {
            let is_held = |it: &Entry| it.report.problem == subject && it.is_open();
            book.shard.is_none() && entries.iter().any(|it| is_held(it) && it.notes.is_empty())
        };
        for (subject, remark) in remarks(book, entries).iter().filter(|it| !is_listed(it.0)) {
            text += &note(format!("{}, {subject}: {remark}", entries[0].student.name));
        }
    }
    if book.shard.is_some() {
        return text;
    }
    text += &(mistakes(book) + &cross_checks(book));
    let notice = |Notice { student, text }: &Notice| match student {
        Some(student) => escape(format!("{student} {text}")),
        None => escape(text),
    };
    text +=
        &section("Needs your attention", held_grades(book).chain(book.notices.iter().map(notice)));
    if let Some(import) = &book.import {
        let (grades, columns) = (plural(import.grades, "grade"), import.columns.join(", "));
        text += &(escape(format!("import.csv has {grades} in the column {columns}.")) + "\n");
    }
    text
}

/// A line for each reason for which grades are held back, and one that says what to do.
fn held_grades(book: &Gradebook) -> impl Iterator<Item = String> {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for entry in book.results.iter().filter(|entry| entry.is_open()) {
        let reason = shorten(&first_line(reason(entry).unwrap_or_default()), 200);
        by_reason.entry((&entry.report.problem, reason)).or_default().push(&*entry.student.name);
    }
    let kept = book.import.as_ref().map_or("", |_| "Their cells in import.csv are unchanged. ");
    let advice = "Fix the cause and run `grade` again, or give a score in adjustments.toml.";
    let advice = (!by_reason.is_empty()).then(|| format!("{kept}{advice}"));
    let line = |((problem, reason), names): (_, Vec<_>)| {
        escape(format!("no grade yet for {} on {problem}: {reason}", names.join(", ")))
    };
    by_reason.into_iter().map(line).chain(advice)
}

fn table(book: &Gradebook) -> String {
    let ids = book.problems.iter().map(String::as_str);
    let mut rows = vec![style::heading(["student"].into_iter().chain(ids).chain(["total"]))];
    for entries in book.by_student() {
        let cell = |id: &String| {
            let Some(entry) = entries.iter().find(|entry| entry.report.problem == *id) else {
                return String::new();
            };
            let score = entry.grade().map_or("?".to_owned(), style::points);
            format!("{score:>5} {}", code(entry.verdict()))
        };
        let sum = book.total(entries).map_or("?".to_owned(), style::points);
        let cells = [name_cell(entries)].into_iter().chain(book.problems.iter().map(cell));
        rows.push(cells.chain([paint(BOLD, format!("{sum:>5}"))]).collect());
    }
    style::table(rows)
}

/// Nothing if there are no lines.
fn section(title: &str, lines: impl IntoIterator<Item = String>) -> String {
    let body: String = lines.into_iter().map(|line| indent(&line, 2)).collect();
    if body.is_empty() { body } else { format!("{}\n{body}", paint(BOLD, escape(title))) }
}

fn mistakes(book: &Gradebook) -> String {
    let rows = book.mistakes.iter().take(SHOWN_MISTAKES).map(|it| {
        let count = plural(it.students.len(), "student");
        vec![count, escape(&it.problem), escape(shorten(&it.title, 110))]
    });
    section("Most common mistakes", [style::table(rows)])
}

fn cross_checks(book: &Gradebook) -> String {
    let mut text = String::new();
    for (id, check) in book.problems.iter().filter_map(|id| Some((id, book.cross_checks.get(id)?)))
    {
        let of_problem = book.results.iter().filter(|entry| entry.report.problem == *id);
        let wrong: Vec<_> = of_problem
            .filter_map(|it| Some((escape(&it.student.name), it.counterexample.as_ref()?)))
            .collect();
        let rows = wrong.iter().take(SHOWN_COUNTEREXAMPLES).map(|(name, found)| {
            let input = escape(shorten(found.input.trim_end(), 30));
            vec![
                name.clone(),
                code(found.verdict),
                format!("on \"{input}\""),
                escape(shorten(&found.message, 70)),
            ]
        });
        let mut lines = vec![style::table(rows)];
        let rest: Vec<_> = wrong.iter().skip(SHOWN_COUNTEREXAMPLES).map(|(name, _)| name).collect();
        lines.extend((!rest.is_empty()).then(|| format!("and {}", some_of(&rest))));
        lines.push(match check.cases.len() {
            0 => format!("Each program was tried on {}.", plural(check.inputs, "generated input")),
            count => format!(
                "{} in proposed-cases/ would catch them. No grade has changed.",
                plural(count, "case")
            ),
        });
        lines.extend(check.guess.iter().map(|guess| {
            format!(
                "The inputs follow this guessed description, so some may be illegal:\n{}",
                indent(&escape_lines(guess), 4)
            )
        }));
        lines.extend(
            check.notes.iter().map(|note| format!("{} {}", paint(ODD, "note:"), escape(note))),
        );
        let title = format!(
            "Cross-check of {id}: {} of {} accepted programs fail",
            wrong.len(),
            check.checked
        );
        text += &section(&title, lines);
    }
    text
}
