//! `verify`'s page: submissions against cases, and their times against the limit. It has no script.

use std::collections::HashMap;

use super::frame;
use crate::base::model::{CaseResult, Verdict};
use crate::base::text::{self, plural};
use crate::report::style::{reason, time};
use crate::workflows::verify::{Checked, Verification};

/// More columns than this cannot be read, so only the cases that catch something are then drawn.
const MAX_COLUMNS: usize = 400;
const LABEL_CHARACTERS: usize = 42;
/// The chart of times, in its own units.
const WIDTH: f64 = 900.0;
const LEFT: f64 = 270.0;
const RIGHT: f64 = 875.0;
const TOP: f64 = 34.0;
const ROW: f64 = 20.0;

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
    let name = html(format!("{} {}", found.problem, found.title).trim_end());
    let facts = crate::report::verification::facts(found);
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
        page += &format!(
            "<h3>Submissions against cases</h3>\n<p class=quiet>A frame marks the first case that \
             catches a submission. A dot is a case that was not run.</p>\n\
             <div class=scroll>{}</div>\n<h3>Times against the limit</h3>\n\
             <p class=quiet>One dot for each case, by CPU time. An arrow marks a run that was \
             stopped, and would have taken longer.</p><div class=scroll>{}</div>\n",
            matrix(found),
            times(found)
        );
    }
    page + "</section>\n"
}

fn class_of(case: &CaseResult) -> String {
    if case.partial { "PART".to_owned() } else { case.verdict.to_string() }
}

fn tooltip(case: &CaseResult) -> String {
    let used = format!("{}{}", if case.stopped { "stopped after " } else { "" }, time(case.cpu_ms));
    let text = format!("{}: {}, {used}. {}", case.name, case.verdict, reason(case));
    html(&text::shorten(text.trim_end(), 200))
}

fn matrix(found: &Verification) -> String {
    let mut catches = HashMap::<_, usize>::new();
    let results = found.submissions.iter().flat_map(|checked| &checked.report.cases);
    for case in results.filter(|case| case.has_lost()) {
        *catches.entry(&case.name).or_default() += 1;
    }
    let is_drawn = |name: &&String| found.cases <= MAX_COLUMNS || catches.contains_key(name);
    let names: Vec<_> = found.case_names.iter().filter(is_drawn).take(MAX_COLUMNS).collect();
    let heading: String =
        names.iter().map(|name| format!("<th><span>{}</span></th>", html(name))).collect();
    let rows: String = found.submissions.iter().map(|checked| row(checked, &names)).collect();
    let counts: String =
        names.iter().map(|name| format!("<td>{}</td>", catches.get(name).unwrap_or(&0))).collect();
    let remark = match found.cases - names.len() {
        0 => String::new(),
        left => format!("<p class=quiet>{} left out for room.</p>", plural(left, "case")),
    };
    format!(
        "<table class=heat><thead><tr><td><td>{heading}</thead>\n<tbody>{rows}</tbody>\
         <tfoot><tr><th>Submissions caught<td>{counts}</tfoot></table>{remark}"
    )
}

fn row(checked: &Checked, names: &[&String]) -> String {
    let Checked { report, as_expected, caught_by, .. } = checked;
    let by_name: HashMap<_, _> = report.cases.iter().map(|case| (&case.name, case)).collect();
    let cell = |name: &&String| match by_name.get(name) {
        Some(case) if case.verdict != Verdict::Skipped => {
            let frame = if caught_by.as_ref() == Some(name) { " catch" } else { "" };
            let sign = if case.has_lost() { &class_of(case)[..1] } else { "" };
            format!(
                "<td class=\"{}{frame}\" title=\"{}\">{sign}</td>",
                class_of(case),
                tooltip(case)
            )
        }
        _ => "<td class=SKIP>·</td>".to_owned(),
    };
    let (name, verdict) = (html(&report.submission), report.verdict);
    let remark = if *as_expected { "" } else { " <b>not as expected</b>" };
    let cells: String = names.iter().map(cell).collect();
    format!("<tr><th>{name}<th><span class=\"verdict {verdict}\">{verdict}</span>{remark}{cells}\n")
}

fn mark(case: &CaseResult, x: f64, y: f64) -> String {
    let (class, title) = (class_of(case), format!("<title>{}</title>", tooltip(case)));
    if case.stopped {
        format!("<path class=\"stopped {class}\" d=\"M{x} {y}m-4 -5l10 5l-10 5z\">{title}</path>")
    } else {
        format!("<circle class={class} cx={x} cy={y} r=4>{title}</circle>")
    }
}

/// On a logarithmic axis from 1 ms, as right and too slow lie orders of magnitude apart.
fn times(found: &Verification) -> String {
    let results = found.submissions.iter().flat_map(|checked| &checked.report.cases);
    let limits = found.submissions.iter().map(|checked| checked.report.time_limit_ms * 2.0);
    let longest =
        results.map(|case| case.cpu_ms).chain(limits).chain(found.suggested_time_limit_ms);
    let decades = longest.fold(10.0, f64::max).log10();
    let x = |ms: f64| (LEFT + (RIGHT - LEFT) * ms.max(1.0).log10() / decades).round();
    let bottom = TOP + ROW * found.submissions.len() as f64;
    let rule = |class: &str, ms: f64, label: &str, y: f64| {
        let (x, label) = (x(ms), format!("{label}{}", time(ms)));
        format!(
            "<path class={class} d=\"M{x} {TOP}V{bottom}\"/>\
             <text x={x} y={y} text-anchor=middle>{label}</text>"
        )
    };
    let tick = |decade| rule("grid", 10_f64.powi(decade), "", bottom + 14.0);
    let mut marks: String = (0..=decades as i32).map(tick).collect();
    marks += &rule("limit", found.time_limit_ms, "limit ", TOP - 6.0);
    marks.extend(found.suggested_time_limit_ms.map(|ms| rule("suggested", ms, "suggested ", 12.0)));
    for (Checked { report, .. }, place) in found.submissions.iter().zip(0..) {
        let y = TOP + ROW * (f64::from(place) + 0.5);
        let mut name = text::shorten(&report.submission, LABEL_CHARACTERS);
        if report.time_limit_ms != found.time_limit_ms {
            name += &format!(" (limit {})", time(report.time_limit_ms));
        }
        marks += &format!(
            "\n<text x={} y={y} dy=4 text-anchor=end>{}</text>\
             <path class=grid d=\"M{LEFT} {y}H{RIGHT}\"/>",
            LEFT - 12.0,
            html(&name)
        );
        let run = report.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
        marks.extend(run.map(|case| mark(case, x(case.cpu_ms), y)));
    }
    format!("<svg class=times viewBox=\"0 0 {WIDTH} {}\" role=img>{marks}</svg>", bottom + 20.0)
}
