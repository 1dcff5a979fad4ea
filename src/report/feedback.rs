//! A student's feedback file, written from what `student_view` lets them see.

use std::collections::BTreeMap;

use super::class::name_cell;
use super::student_view::{HiddenCase, Outcome, StudentView};
use super::style::{self, indent};
use super::{run, suspects};
use crate::base::model::{CaseKind, CaseResult, CaseTexts};
use crate::base::text::{escape, plural};
use crate::workflows::class::{Entry, Gradebook, Step};

pub(super) const NOT_JUDGED: &str = "Your program could not be judged yet. This is not your fault.";

/// `entries` are one student's.
pub(super) fn render(book: &Gradebook, entries: &[Entry]) -> String {
    let mut text = format!("Results for {}\n", name_cell(entries));
    text += &indent(&book.title, 0);
    for view in entries.iter().map(|entry| StudentView::of(entry, book.shows_repairs)) {
        let title = format!("{}  {}", view.problem, view.title);
        let mut body = String::new();
        if !view.file.is_empty() {
            body += &format!("File: {}\n", escape(view.file));
        }
        body.extend(view.notes.iter().map(|note| format!("Note: {note}\n")));
        body += &(outcome(&view) + &steps(view.steps) + &where_to_look(&view));
        text += &format!("\n{}\n{}", escape(title.trim_end()), indent(&body, 2));
    }
    if let Some(sum) = book.total(entries) {
        let adjusted = book.steps_to_total(entries);
        let most = entries.iter().map(|entry| entry.report.max_score).sum();
        text += &format!("\n{}Total: {}\n", steps(adjusted), style::out_of(sum, most));
    }
    anstream::adapter::strip_str(&text).to_string()
}

/// What is the same for all of a team's members.
pub(super) fn render_for_team(entries: &[Entry]) -> String {
    let part = |entry| {
        let view = StudentView::of(entry, false);
        format!("\n{}\n{}", escape(view.problem), indent(&outcome(&view), 2))
    };
    let text = format!(
        "Results for your team, before any weights, lateness and adjustments\n{}",
        entries.iter().map(part).collect::<String>()
    );
    anstream::adapter::strip_str(&text).to_string()
}

fn steps(steps: &[Step]) -> String {
    let row = |step: &Step| vec![style::out_of(step.score, step.max_score), step.reason.clone()];
    let table = style::table(steps.iter().map(row));
    if steps.is_empty() { table } else { format!("Points\n{}", indent(&table, 4)) }
}

/// What stands in place of the points while a grade is held back.
pub(super) fn no_grade_yet(outcome: &Outcome) -> String {
    let reason = outcome.doubt.map(|doubt| format!(": {doubt}")).unwrap_or_default();
    format!("no grade until your teacher has looked at it{reason}")
}

fn outcome(view: &StudentView) -> String {
    let Some(outcome @ Outcome { verdict, samples, hidden, .. }) = &view.outcome else {
        return if view.is_open { format!("{NOT_JUDGED}\n") } else { String::new() };
    };
    let points =
        outcome.points.map(|(score, most)| format!("{} points", style::out_of(score, most)));
    let mut text =
        format!("{}; {}\n", verdict.in_words(), points.unwrap_or_else(|| no_grade_yet(outcome)));
    text.extend(outcome.message.iter().map(|message| indent(message, 2)));
    let details = |case: &CaseResult, is_first_of_kind| {
        if is_first_of_kind { sample_details(case) } else { String::new() }
    };
    text += &run::cases(&samples.iter().collect::<Vec<_>>(), details);
    if !hidden.is_empty() {
        text += &hidden_cases(hidden);
    }
    text + &run::groups(outcome.groups)
}

pub(super) fn sample_details(case: &CaseResult) -> String {
    let Some(CaseTexts { kind, arguments, files, input, expected, actual }) = case.texts.as_deref()
    else {
        return style::details(case);
    };
    let section = |title: &str, body: &str| {
        format!("{title}\n{}", indent(if body.is_empty() { "(nothing)" } else { body }, 4))
    };
    let mut text =
        if arguments.is_empty() { String::new() } else { section("Arguments", arguments) };
    text.extend(files.iter().map(|(name, start)| section(&format!("File {name}"), start)));
    let [asked, wanted, given] = match kind {
        CaseKind::Program => ["Input", "Expected output", "Your output"],
        CaseKind::Call => ["Call", "Expected result", "Your result"],
        CaseKind::UnitTest => ["Test", "", "Your output"],
    };
    text += &section(asked, input);
    if *kind != CaseKind::UnitTest {
        text += &section(wanted, expected);
    }
    if *kind != CaseKind::UnitTest || !actual.is_empty() {
        text += &section(given, actual);
    }
    if !case.diff.is_empty() {
        text += "First difference (- expected, + yours)\n";
    }
    text + &style::details(case)
}

/// Such as `RE (IndexError)`, given the verdict's name.
pub(super) fn hidden_verdict(case: &HiddenCase, name: impl std::fmt::Display) -> String {
    let credit = if case.partial { " for part credit" } else { "" };
    let exception = case.exception.map(|name| format!(" ({name})")).unwrap_or_default();
    format!("{name}{credit}{exception}")
}

fn hidden_cases(cases: &[HiddenCase]) -> String {
    let (mut verdicts, mut slips) = (BTreeMap::new(), BTreeMap::new());
    for case in cases {
        *verdicts
            .entry(hidden_verdict(case, case.verdict.in_words().to_lowercase()))
            .or_insert(0) += 1;
        if let Some(slip) = case.slip {
            *slips.entry(slip).or_insert(0) += 1;
        }
    }
    let counts: Vec<_> = verdicts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    let mut text = format!("{}: {}\n", plural(cases.len(), "hidden case"), counts.join(", "));
    for (slip, count) in slips {
        text += &format!("    hint for {count} of these cases: {}\n", slip.in_words());
    }
    text
}

fn where_to_look(view: &StudentView) -> String {
    let mut text = String::new();
    if !view.suspects.is_empty() {
        text += "Lines to look at, most likely first\n";
    }
    for suspect in &view.suspects {
        text += &indent(&suspects::suspect(suspect), 4);
    }
    if let Some(repair) = view.repair {
        text += &format!(
            "{}\n{}",
            suspects::repair_title(repair),
            indent(&suspects::repair(repair), 4)
        );
    }
    if view.search_unfinished {
        text += "The search ran out of time, so it may have missed the faulty line.\n";
    }
    text
}
