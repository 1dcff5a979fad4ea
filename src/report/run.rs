//! One submission's report in the terminal: the failure first, the rest in a line, then the next
//! step.

use super::style::{self, BOLD, DIM, ODD, code, indent, memory, paint, time};
use crate::base::model::{CaseResult, GroupResult, Mistake, Report, Verdict};
use crate::base::text::{escape, plural, shorten, some_of};
use crate::engine::judge::Verbosity;

/// How many cases with no answer are shown unasked.
const SHOWN_UNANSWERED: usize = 5;

/// `advice` ends the last line.
pub(crate) fn render(report: &Report, verbosity: Verbosity, advice: Option<String>) -> String {
    let mut text = header(report);
    text += &indent(&report.message, 2);
    text += &indent(&report.warnings, 2);
    let is_brief = verbosity == Verbosity::Usual;
    let shown = if is_brief { telling_cases(report) } else { report.cases.iter().collect() };
    let details = |case: &CaseResult, is_first| details(case, is_first, verbosity);
    text += &indent(&cases(&shown, details), 2);
    if is_brief && report.was_judged() {
        text += &indent(&rest(report, &shown), 2);
    }
    if report.was_judged() {
        text += &indent(&groups(&report.groups), 2);
    }
    text += &conclusion(report);
    if let Some(advice) = advice {
        text += &format!("  {advice}");
    }
    text + "\n"
}

/// One case of each kind that lost points, as a crash behind a wrong answer is worth knowing of,
/// and those that only the user can check.
fn telling_cases(report: &Report) -> Vec<&CaseResult> {
    let mut shown: Vec<&CaseResult> = Vec::new();
    for case in &report.cases {
        let room = match case.verdict {
            Verdict::Ran => SHOWN_UNANSWERED,
            verdict => usize::from(verdict.is_failure() || case.partial),
        };
        if shown.iter().filter(|other| kind(other) == kind(case)).count() < room {
            shown.push(case);
        }
    }
    shown
}

/// Cases of one kind have the same to tell.
fn kind(case: &CaseResult) -> (Verdict, Option<Mistake>) {
    (case.verdict, case.slip)
}

fn details(case: &CaseResult, is_first_of_kind: bool, verbosity: Verbosity) -> String {
    let Some(printed) = &case.printed else { return String::new() };
    let is_full = verbosity == Verbosity::Full;
    let is_explained = is_full || (is_first_of_kind && kind(case) != (Verdict::Accepted, None));
    let mut text = if is_explained { style::diff(&case.diff) } else { String::new() };
    if case.verdict == Verdict::Ran && printed.output.is_empty() {
        text += &(paint(DIM, "no output") + "\n");
    } else if case.verdict == Verdict::Ran || is_full {
        text += &stream("output", &printed.output);
    }
    if is_explained {
        text += &stream("printed", &printed.prints);
        text += &stream("dialogue", &printed.dialogue);
    }
    text += &stream("standard error", &printed.stderr);
    if is_explained { text + &style::hint(case) } else { text }
}

fn stream(name: &str, content: &str) -> String {
    if content.is_empty() {
        return String::new();
    }
    format!("{}\n{}", paint(DIM, format_args!("{name}:")), indent(content, 2))
}

fn header(report: &Report) -> String {
    let built = report.build_ms.map(|ms| format!("built in {}", time(ms)));
    let debug = report.debug.then(|| "debug build".to_owned());
    let facts: Vec<_> = report.language.iter().cloned().chain(debug).chain(built).collect();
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

/// A line for each case, and under it its `details`, which is told if it is the first of its kind.
pub(crate) fn cases(
    cases: &[&CaseResult],
    details: impl Fn(&CaseResult, bool) -> String,
) -> String {
    let row = |case: &&CaseResult| match case.verdict {
        Verdict::Skipped if !case.is_undecided() => vec![code(case.verdict), escape(&case.name)],
        _ => vec![
            if case.partial { paint(ODD.bold(), case.verdict) } else { code(case.verdict) },
            escape(&case.name),
            format!("{:>7}", time(case.cpu_ms)),
            format!("{:>9}", memory(case.memory_kib)),
            shorten(&style::reason(case), 300),
        ],
    };
    let lines = style::table(cases.iter().map(row));
    let mut text = String::new();
    let mut explained = Vec::new();
    for (line, case) in lines.lines().zip(cases) {
        text += &format!("{line}\n");
        let is_first_of_kind = !explained.contains(&kind(case));
        if is_first_of_kind {
            explained.push(kind(case));
        }
        text += &indent(&details(case, is_first_of_kind), 4);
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

pub(super) fn groups(groups: &[GroupResult]) -> String {
    if groups.is_empty() {
        return String::new();
    }
    let rows = groups.iter().map(|group| {
        vec![
            escape(&group.name),
            code(group.verdict),
            format!("{} of {}", group.passed, group.cases),
            style::out_of(group.score, group.max_score),
        ]
    });
    let heading = style::heading(["group", "verdict", "passed", "points"]);
    style::table([heading].into_iter().chain(rows))
}

fn conclusion(report: &Report) -> String {
    let in_words = |verdict| paint(style::colour_of(verdict), Verdict::in_words(verdict));
    let (passed, unanswered) = (report.count(Verdict::Accepted), report.count(Verdict::Ran));
    let compared = report.cases.iter().filter(|case| !case.is_undecided()).count();
    if !report.was_judged() || compared == 0 {
        return format!("{}.", in_words(report.verdict));
    }
    let verdict = match report.verdict {
        Verdict::Ran => paint(style::colour_of(Verdict::Ran), "Ran"),
        _ if passed == compared && !report.is_rejected_by_scorer() => in_words(Verdict::Accepted),
        verdict => in_words(verdict),
    };
    let mut text = format!("{verdict}: {passed} of {compared} passed");
    let partial = report.cases.iter().filter(|case| case.partial).count();
    if partial > 0 {
        text += &format!(" ({partial} for part credit)");
    }
    if !report.groups.is_empty()
        || report.max_score.is_some_and(|most| most != 100.0 && most > 0.0)
        || ((report.score != 0.0 || report.verdict == Verdict::Accepted)
            && Some(report.score) != report.max_score)
    {
        text += &format!(", {} points", style::out_of(report.score, report.max_score));
    }
    if unanswered > 0 {
        text += &format!("; {} with no answer to compare", plural(unanswered, "more case"));
    }
    text + "."
}
