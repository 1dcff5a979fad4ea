//! `verify`'s page: each submission's result on each case, and its times against the limit.
//!
//! The page has no script. Every result is text in a table, so it can be printed and read aloud.

use std::collections::{HashMap, HashSet};

use super::frame;
use crate::base::model::{CaseResult, Verdict};
use crate::base::text::{self, plural};
use crate::report::style::{out_of, reason, time};
use crate::report::verification::{facts, timing};
use crate::workflows::verify::{Checked, Verification};

/// With more cases than this, the cases that catch a submission are kept first.
const MAX_ROWS: usize = 1000;
/// This many submissions fit across a sheet of paper. Further ones get another table.
const COLUMNS: usize = 6;
/// The height of one submission's row in the chart of times, in pixels.
const ROW: usize = 48;

const KEY: &str = "AC: accepted. PART: part credit. WA: wrong answer. TLE: too slow. \
    MLE: too much memory. OLE: too much output. RE: crashed. JE: could not be judged. \
    A frame marks the first case that catches a submission.";

fn html(text: &str) -> String {
    quick_xml::escape::escape(text::escape_lines(text)).into_owned()
}

/// `unchecked` has each problem that could not be checked, with the reason.
pub(crate) fn render(all: &[Verification], unchecked: &[(String, String)]) -> String {
    let head = frame::head("Verification report", include_str!("verification.css"));
    let faults: usize = all.iter().map(|found| found.faults.len()).sum();
    let (verified, faults_found) = (plural(all.len(), "problem"), plural(faults, "fault"));
    let result = match unchecked.len() {
        0 if faults == 0 => format!("All well: {verified} verified."),
        0 => format!("{faults_found} in {verified}."),
        count => format!(
            "{} could not be checked. {faults_found} in the others.",
            plural(count, "problem")
        ),
    };
    let failure = |(name, why): &(String, String)| {
        let (name, why) = (html(name), html(why));
        format!("<section><h2>{name}</h2><p><b>Not checked:</b></p><pre>{why}</pre></section>\n")
    };
    let sections: String = unchecked.iter().map(failure).chain(all.iter().map(section)).collect();
    format!("{head}<h1>Verification report</h1>\n<p id=result><b>{result}</b></p>\n{sections}")
}

fn section(found: &Verification) -> String {
    let title = if found.title.eq_ignore_ascii_case(&found.problem) { "" } else { &found.title };
    let name = html(format!("{} {title}", found.problem).trim_end());
    let facts = facts(found);
    let faults = found.faults.iter().map(|fault| ("WA", "Fault", fault));
    let notes = found.notes.iter().map(|note| ("TLE", "Note", note));
    let findings: String = faults
        .chain(notes)
        .map(|(class, kind, note)| {
            format!("<li class={class}><b>{kind}:</b> {}</li>", html(&note.text))
        })
        .collect();
    let mut page =
        format!("<section><h2>{name}</h2><p class=quiet>{facts}</p><ul>{findings}</ul>\n");
    if !found.submissions.is_empty() {
        let summaries: String = found.submissions.iter().map(summary).collect();
        page += &format!(
            "<h3>Submissions</h3>\n<ul class=summaries>{summaries}</ul>\n\
             <h3>Times against the limit</h3>\n<p>{}</p><p class=quiet>Each dot is the CPU time \
             of one case. An arrow marks a run that was stopped, and would have taken longer. \
             The red line is the limit.</p>{}\n<h3>Each case</h3>\n<p class=quiet>{KEY}</p>\n{}",
            html(&timing(found)),
            times(found),
            tables(found)
        );
    }
    page + "</section>\n"
}

fn class_of(case: &CaseResult) -> String {
    if case.partial { "PART".to_owned() } else { case.verdict.to_string() }
}

fn used(case: &CaseResult) -> String {
    let time = time(case.cpu_ms).to_string().replace(' ', "&nbsp;");
    format!("{}{time}", if case.stopped { "stopped after " } else { "" })
}

fn summary(Checked { report, as_expected, caught_by, .. }: &Checked) -> String {
    let mut facts =
        vec![if *as_expected { "As expected" } else { "<b>Not as expected</b>" }.into()];
    facts.push(format!("{} points", out_of(report.score, report.max_score)));
    let run = report.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
    if let Some(case) = run.max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms)) {
        facts.push(format!("Slowest case: {}, {}", html(&case.name), used(case)));
    }
    if let Some(case) = report.cases.iter().find(|it| caught_by.as_ref() == Some(&it.name)) {
        let why = html(&text::shorten(&reason(case), 200));
        facts.push(format!("Caught by <b>{}</b>: {why}", html(&case.name)));
    }
    let (name, verdict, facts) = (html(&report.submission), report.verdict, facts.join(". "));
    format!("<li><span class=\"verdict {verdict}\">{verdict}</span> <b>{name}</b><br>{facts}\n")
}

/// The names of the cases that get a row, in their own order.
fn shown_cases(found: &Verification) -> Vec<&String> {
    let results = found.submissions.iter().flat_map(|checked| &checked.report.cases);
    let failed = results.filter(|case| case.has_lost()).map(|case| &case.name);
    let mut kept: HashSet<_> = found.submissions.iter().flat_map(|it| &it.caught_by).collect();
    for name in failed.chain(&found.case_names) {
        kept.extend((kept.len() < MAX_ROWS).then_some(name));
    }
    found.case_names.iter().filter(|name| kept.contains(name)).collect()
}

fn tables(found: &Verification) -> String {
    let names = shown_cases(found);
    let tables: String = found.submissions.chunks(COLUMNS).map(|it| table(it, &names)).collect();
    match found.cases - names.len() {
        0 => tables,
        left => format!("<p>{} left out to keep the page small.</p>{tables}", plural(left, "case")),
    }
}

fn table(submissions: &[Checked], names: &[&String]) -> String {
    let mut rows: Vec<_> = names.iter().map(|name| format!("\n<tr><th>{}", html(name))).collect();
    let mut heading = String::new();
    for Checked { report, caught_by, .. } in submissions {
        heading += &format!("<th>{}", html(&report.submission));
        let by_name: HashMap<_, _> = report.cases.iter().map(|case| (&case.name, case)).collect();
        for (row, name) in rows.iter_mut().zip(names) {
            *row += &match by_name.get(name).filter(|case| case.verdict != Verdict::Skipped) {
                Some(case) => cell(case, caught_by.as_ref() == Some(name)),
                None => "<td class=\"SKIP\">not run".to_owned(),
            };
        }
    }
    let rows = rows.concat();
    format!(
        "<div class=scroll tabindex=0><table class=results><thead><tr><th>Case{heading}</thead>\
         <tbody>{rows}\n</tbody></table></div>\n"
    )
}

fn cell(case: &CaseResult, is_catch: bool) -> String {
    let (class, frame) = (class_of(case), if is_catch { " catch" } else { "" });
    let points = case
        .score
        .filter(|_| case.partial)
        .map(|score| format!(", {} points", out_of(score, case.max_score)));
    let points = points.unwrap_or_default();
    format!("<td class=\"{class}{frame}\"><b>{class}</b> {}{points}", used(case))
}

/// The axis is logarithmic from 1 ms, because right and slow programs differ by large factors.
/// Its positions are percentages, so the chart fits any width and its text keeps its size.
fn times(found: &Verification) -> String {
    let results = found.submissions.iter().flat_map(|checked| &checked.report.cases);
    let limits = found.submissions.iter().map(|checked| checked.report.time_limit_ms * 2.0);
    let decades = results.map(|case| case.cpu_ms).chain(limits).fold(10.0, f64::max).log10();
    let x = |ms: f64| format!("{:.1}%", 5.0 + 90.0 * ms.max(1.0).log10() / decades);
    let rule = |class: &str, ms: f64, from: usize, to: usize| {
        format!("<line class={class} x1={0} x2={0} y1={from} y2={to} />", x(ms))
    };
    let bottom = ROW * found.submissions.len();
    let mut marks = String::new();
    for ms in (0..=decades as i32).map(|decade| 10_f64.powi(decade)) {
        let (x, y, label) = (x(ms), bottom + 14, time(ms));
        marks += &rule("grid", ms, 0, bottom);
        marks += &format!("<text x={x} y={y} text-anchor=middle>{label}</text>");
    }
    for (place, Checked { report, .. }) in found.submissions.iter().enumerate() {
        let (name, limit, y) = (html(&report.submission), report.time_limit_ms, ROW * place + 32);
        marks += &format!("\n<text x=0 y={}>{name} (limit {})</text>", y - 14, time(limit));
        marks += &rule("limit", limit, y - 9, y + 9);
        for case in report.cases.iter().filter(|case| case.verdict != Verdict::Skipped) {
            let (class, x) = (class_of(case), x(case.cpu_ms));
            marks += &match case.stopped {
                true => format!("<text class=\"stopped {class}\" x={x} y={y} dy=4>►</text>"),
                false => format!("<circle class={class} cx={x} cy={y} r=4 />"),
            };
        }
    }
    format!("<svg class=times height={} aria-hidden=true>{marks}</svg>", bottom + 20)
}
