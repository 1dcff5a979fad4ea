//! What a student is told: the samples in full, and nothing of the data of hidden cases.

use std::collections::BTreeMap;

use super::class::name_cell;
use super::style::{self, indent};
use super::{run, suspects};
use crate::class::{Entry, Explanation, Gradebook, Step};
use crate::model::{CaseResult, CaseTexts};
use crate::text::{escape, plural};

pub(super) const NOT_JUDGED: &str = "This could not be judged yet, through no fault of yours.";

/// `entries` are one student's.
pub(super) fn render(book: &Gradebook, entries: &[Entry]) -> String {
    let mut text = format!("Results for {}\n", name_cell(entries));
    text += &indent(&book.title, 0);
    for entry @ Entry { report, notes, explanation, .. } in entries {
        let title = format!("{}  {}", report.problem, report.title);
        let mut body = String::new();
        if !report.submission.is_empty() {
            body += &format!("File: {}\n", escape(&report.submission));
        }
        body.extend(notes.iter().map(|note| format!("Note: {note}\n")));
        body += &outcome(entry);
        body += &steps(&entry.steps);
        body += &where_to_look(explanation, book.shows_repairs);
        text += &format!("\n{}\n{}", escape(title.trim_end()), indent(&body, 2));
    }
    if let Some(sum) = book.total(entries) {
        let adjusted = book.steps_to_total(entries);
        text += &format!("\n{}Total: {}\n", steps(adjusted), style::points(sum));
    }
    anstream::adapter::strip_str(&text).to_string()
}

/// What is the same for all of a team's members.
pub(super) fn render_for_team(entries: &[Entry]) -> String {
    let part = |entry: &Entry| {
        format!("\n{}\n{}", escape(&entry.report.problem), indent(&outcome(entry), 2))
    };
    let text = format!(
        "Results for your team, before any weights, lateness and adjustments\n{}",
        entries.iter().map(part).collect::<String>()
    );
    anstream::adapter::strip_str(&text).to_string()
}

fn steps(steps: &[Step]) -> String {
    let row = |step: &Step| vec![style::out_of(step.score, step.max_score), step.reason.clone()];
    let table = style::table(&steps.iter().map(row).collect::<Vec<_>>());
    if steps.is_empty() { table } else { format!("Points\n{}", indent(&table, 4)) }
}

fn outcome(entry: &Entry) -> String {
    let (report, (score, most)) = (&entry.report, entry.judged_points());
    if report.has_judge_error() {
        return if entry.is_settled() { String::new() } else { format!("{NOT_JUDGED}\n") };
    }
    let mut text =
        format!("{}; {} points\n", report.verdict.in_words(), style::out_of(score, most));
    if !report.was_judged() {
        return text + &indent(&report.message, 2);
    }
    let (samples, hidden): (Vec<_>, Vec<_>) = report.cases.iter().partition(|case| case.sample);
    let samples: Vec<_> = samples.into_iter().map(CaseResult::for_student).collect();
    let details = |case: &CaseResult, is_first_of_kind| {
        if is_first_of_kind { sample_details(case) } else { String::new() }
    };
    text += &run::cases(&samples.iter().collect::<Vec<_>>(), details);
    if !hidden.is_empty() {
        text += &hidden_cases(&hidden);
    }
    text + &run::groups(report)
}

pub(super) fn sample_details(case: &CaseResult) -> String {
    let Some(CaseTexts { input, expected, actual }) = case.texts.as_deref() else {
        return style::details(case);
    };
    let section = |title: &str, body: &str| {
        format!("{title}\n{}", indent(if body.is_empty() { "(nothing)" } else { body }, 4))
    };
    let mut text = section("Input", input) + &section("Expected output", expected);
    text += &section("Your output", actual);
    if !case.diff.is_empty() {
        text += "First difference (- expected, + yours)\n";
    }
    text + &style::details(case)
}

fn hidden_cases(cases: &[&CaseResult]) -> String {
    let (mut verdicts, mut slips) = (BTreeMap::new(), BTreeMap::new());
    for case in cases {
        let kind =
            format!("{}{}", case.verdict, if case.partial { " for part credit" } else { "" });
        *verdicts.entry(kind).or_insert(0) += 1;
        if let Some(slip) = case.slip {
            *slips.entry(slip).or_insert(0) += 1;
        }
    }
    let counts: Vec<_> = verdicts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    let mut text = format!("{}: {}\n", plural(cases.len(), "hidden case"), counts.join(", "));
    for (slip, count) in slips {
        text += &format!("    hint, for {count} of them: {}\n", slip.in_words());
    }
    text
}

fn where_to_look(
    Explanation { suspects, repair, .. }: &Explanation,
    shows_repairs: bool,
) -> String {
    let mut text = String::new();
    if !suspects.is_empty() {
        text += "Lines to look at, the likeliest first\n";
    }
    for suspect in suspects {
        let reason = suspect.reason_for_student();
        text += &indent(&suspects::suspect(suspect, reason), 4);
    }
    if let Some(repair) = repair
        && shows_repairs
        && !repair.quotes_hidden_answer
    {
        text += &format!("{}\n{}", suspects::REPAIR_TITLE, indent(&suspects::repair(repair), 4));
    }
    text
}
