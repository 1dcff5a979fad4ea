//! What `verify` found, for a problem setter.

use super::style::{self, BAD, BOLD, DIM, GOOD, code, indent, paint, time};
use crate::base::text::{escape, escape_lines, plural, some_of};
use crate::workflows::verify::{Checked, Timed, Verification};

pub(crate) fn render(found: &Verification) -> String {
    let facts = facts(found);
    let name = format!("{}  {}", paint(BOLD, escape(&found.problem)), escape(&found.title));
    let mut body = submissions(&found.submissions) + &timing(found) + &style::notes(&found.notes);
    for fault in &found.faults {
        body += &format!("{} {}\n", paint(BAD.bold(), "fault:"), escape_lines(&fault.text));
    }
    format!("{}   {facts}\n{}", name.trim_end(), indent(&body, 2))
}

/// Submissions by groups.
fn submissions(checked: &[Checked]) -> String {
    let Some(widest) =
        checked.iter().map(|checked| &checked.report.groups).max_by_key(|groups| groups.len())
    else {
        return String::new();
    };
    let score_column = (!widest.is_empty()).then_some("points");
    let names = widest.iter().map(|group| group.name.as_str());
    let mut rows = vec![style::heading(
        ["submission", "verdict"].into_iter().chain(names).chain(score_column).chain([
            "caught by",
            "slowest",
            "",
        ]),
    )];
    for Checked { report, as_expected, caught_by, .. } in checked {
        let mut row = vec![escape(&report.submission), code(report.verdict)];
        for index in 0..widest.len() {
            row.push(report.groups.get(index).map_or(paint(DIM, "-"), |group| {
                format!("{} {}", code(group.verdict), style::points(group.score))
            }));
        }
        row.extend(score_column.map(|_| {
            if report.groups.is_empty() { paint(DIM, "-") } else { style::points(report.score) }
        }));
        row.push(caught_by.as_ref().map_or(paint(DIM, "-"), escape));
        row.push(format!("{:>7}", time(report.longest_ms())));
        row.push(if *as_expected {
            paint(GOOD, "as expected")
        } else {
            paint(BAD.bold(), "NOT as expected")
        });
        rows.push(row);
    }
    style::table(rows)
}

pub(super) fn timing(found: &Verification) -> String {
    let over = |timed: &Timed| if timed.stopped { "over " } else { "" };
    let describe = |timed: &Timed| {
        format!("{}{} ({})", over(timed), time(timed.cpu_ms), escape(&timed.submission))
    };
    let mut text = String::new();
    if let Some(accepted) = &found.slowest_accepted {
        text = format!("Slowest accepted: {}.", describe(accepted));
        if let Some(slow) = &found.fastest_too_slow {
            let (margin, over) = (slow.cpu_ms / accepted.cpu_ms.max(1.0), over(slow));
            text += &format!(
                " Fastest that should be too slow: {}, which is {over}{margin:.1} times slower.",
                describe(slow)
            );
        }
        text += "\n";
    }
    if let Some(suggested) = found.suggested_time_limit_ms {
        let (limit, suggested) = (time(found.time_limit_ms), time(suggested));
        text += &format!("Time limit: {limit}; suggested: {suggested}.\n");
    }
    text
}

pub(crate) fn summary(all: &[Verification]) -> String {
    match all.iter().map(|found| found.faults.len()).sum() {
        0 => {
            let remark = match all.iter().map(|found| found.notes.len()).sum() {
                0 => String::new(),
                notes => format!(" {} above may need a look.", plural(notes, "note")),
            };
            let problems = plural(all.len(), "problem");
            format!("{}: {problems} verified.{remark}\n", paint(GOOD.bold(), "All well"))
        }
        faults => {
            let faulty: Vec<_> = all
                .iter()
                .filter(|found| !found.faults.is_empty())
                .map(|found| escape(&found.problem))
                .collect();
            format!("{} in {}.\n", paint(BAD.bold(), plural(faults, "fault")), some_of(&faulty))
        }
    }
}

/// How many cases it has, and which checks they passed.
pub(super) fn facts(found: &Verification) -> String {
    [vec![plural(found.cases, "case")], found.checks.clone()].concat().join(", ")
}
