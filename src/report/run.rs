//! One submission's report in the terminal: the failure first, the rest in a line, then the next
//! step.

use super::style::{self, BOLD, DIM, ODD, code, indent, memory, paint, time};
use crate::model::{CaseResult, Report, Slip, Verdict};
use crate::text::{escape, plural, shorten, some_of};

/// `advice` ends the last line.
pub(crate) fn render(report: &Report, lists_every_case: bool, advice: Option<String>) -> String {
    let mut text = header(report);
    text += &indent(&report.message, 2);
    // One case of each kind that lost points: a crash behind a wrong answer is worth knowing of.
    let mut shown: Vec<&CaseResult> = Vec::new();
    for case in &report.cases {
        let is_first_of_kind = shown.iter().all(|other| kind(other) != kind(case));
        if lists_every_case || ((case.verdict.is_failure() || case.partial) && is_first_of_kind) {
            shown.push(case);
        }
    }
    text += &indent(&cases(&shown, style::details), 2);
    if !lists_every_case && report.was_judged() {
        text += &indent(&rest(report, &shown), 2);
    }
    text += &indent(&groups(report), 2);
    text += &conclusion(report);
    if let Some(advice) = advice {
        text += &format!("  {advice}");
    }
    text + "\n"
}

/// Cases of one kind have the same to tell.
fn kind(case: &CaseResult) -> (Verdict, Option<Slip>) {
    (case.verdict, case.slip)
}

fn header(report: &Report) -> String {
    let built = report.build_ms.map(|ms| format!("built in {}", time(ms)));
    let facts: Vec<_> = report.language.iter().cloned().chain(built).collect();
    let facts = if facts.is_empty() {
        String::new()
    } else {
        paint(DIM, format_args!(" ({})", escape(facts.join(", "))))
    };
    let name = format!("{}  {}", paint(BOLD, escape(&report.problem)), escape(&report.title));
    format!(
        "{}   {}, {}   {}{facts}\n",
        name.trim_end(),
        time(report.time_limit_ms),
        memory(report.memory_limit_kib),
        escape(&report.submission)
    )
}

/// A line for each case, and under the first failure of each kind its `details`.
pub(crate) fn cases(cases: &[&CaseResult], details: fn(&CaseResult) -> String) -> String {
    let row = |case: &&CaseResult| match case.verdict {
        Verdict::Skipped => vec![code(case.verdict), escape(&case.name)],
        _ => vec![
            if case.partial { paint(ODD.bold(), case.verdict) } else { code(case.verdict) },
            escape(&case.name),
            format!("{:>7}", time(case.cpu_ms)),
            format!("{:>9}", memory(case.memory_kib)),
            shorten(&style::reason(case), 300),
        ],
    };
    let lines = style::table(&cases.iter().map(row).collect::<Vec<_>>());
    let mut text = String::new();
    let mut explained = Vec::new();
    for (line, case) in lines.lines().zip(cases) {
        text += &format!("{line}\n");
        if !explained.contains(&kind(case)) {
            explained.push(kind(case));
            text += &indent(&details(case), 4);
        }
    }
    text
}

fn rest(report: &Report, shown: &[&CaseResult]) -> String {
    let mut verdicts: Vec<_> = Vec::new();
    for case in &report.cases {
        if !verdicts.contains(&case.verdict) {
            verdicts.push(case.verdict);
        }
    }
    verdicts.sort_by_key(|verdict| (!verdict.is_failure(), *verdict == Verdict::Skipped));
    let summary = |verdict: Verdict| {
        let listed = shown.iter().filter(|case| case.verdict == verdict).count();
        let count = report.count(verdict) - listed;
        let slowest = report
            .cases
            .iter()
            .filter(|case| case.verdict == verdict)
            .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))?;
        let words = match verdict {
            Verdict::Skipped => plural(count, "case"),
            _ if listed > 0 => plural(count, "more case"),
            _ => format!(
                "{}, slowest {} ({})",
                plural(count, "case"),
                time(slowest.cpu_ms),
                escape(&slowest.name)
            ),
        };
        (count > 0).then(|| format!("{}  {words}", code(verdict)))
    };
    let mut text = verdicts.into_iter().filter_map(summary).collect::<Vec<_>>().join("      ");
    let rerun: Vec<_> =
        report.cases.iter().filter(|case| case.rerun).map(|case| escape(&case.name)).collect();
    if !rerun.is_empty() {
        text += &format!("\nClose to the time limit, so run again alone: {}", some_of(&rerun));
    }
    text.trim_start().to_owned()
}

pub(super) fn groups(report: &Report) -> String {
    if report.groups.is_empty() || !report.was_judged() {
        return String::new();
    }
    let rows = report.groups.iter().map(|group| {
        vec![
            escape(&group.name),
            code(group.verdict),
            format!("{} of {}", group.passed, group.cases),
            style::out_of(group.score, group.max_score),
        ]
    });
    style::table(
        &[style::heading(["group", "verdict", "passed", "points"])]
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>(),
    )
}

pub(super) fn conclusion(report: &Report) -> String {
    let verdict = paint(style::colour_of(report.verdict), report.verdict.in_words());
    if !report.was_judged() {
        return format!("{verdict}.");
    }
    let mut text =
        format!("{verdict}: {} of {} passed", report.count(Verdict::Accepted), report.cases.len());
    let partial = report.cases.iter().filter(|case| case.partial).count();
    if partial > 0 {
        text += &format!(" ({partial} for part credit)");
    }
    if !report.groups.is_empty()
        || ((report.score != 0.0 || report.verdict == Verdict::Accepted)
            && Some(report.score) != report.max_score)
    {
        text += &format!(", {} points", style::out_of(report.score, report.max_score));
    }
    text + "."
}
