//! Gradescope's `results.json`. A student sees the samples, and nothing of the other cases.

use anstream::adapter::strip_str;
use serde_json::{Value, json};

use super::{feedback, style};
use crate::error::{Error, ErrorKind};
use crate::model::{CaseResult, Report, Verdict};
use crate::text::{escape, plural};

/// Gradescope would read `output` as HTML if it were not told otherwise.
fn as_plain_text() -> Value {
    json!({
        "output_format": "text", "test_output_format": "text", "test_name_format": "text",
        "visibility": "visible", "stdout_visibility": "hidden",
    })
}

/// For a submission that could not be read. It gets a score only if the fault is surely its own.
pub(crate) fn refusal(error: &Error) -> Value {
    let mut results = as_plain_text();
    results["output"] = error.to_string().into();
    if error.kind() == ErrorKind::InvalidSubmission && std::error::Error::source(error).is_none() {
        results["score"] = 0.into();
    }
    results
}

pub(crate) fn json(report: &Report) -> Value {
    let mut results = as_plain_text();
    if report.has_judge_error() {
        // With no score, it is shown as the autograder's failure and not as a grade.
        results["output"] = feedback::NOT_JUDGED.into();
        return results;
    }
    let cases = if report.was_judged() { &report.cases[..] } else { &[] };
    let hidden = cases.iter().filter(|case| !case.sample).count();
    results["output"] = match hidden {
        _ if !report.was_judged() => format!("{}\n{}", report.verdict.in_words(), report.message),
        0 => report.verdict.in_words().to_owned(),
        _ => format!("Your grade also depends on {}.", plural(hidden, "hidden case")),
    }
    .into();
    let sum = |points: fn(&CaseResult) -> Option<f64>| cases.iter().filter_map(points).sum::<f64>();
    let adds_up =
        report.max_score.is_some_and(|most| (sum(|case| case.max_score) - most).abs() < 1e-6)
            && (sum(|case| case.score) - report.score).abs() < 1e-6;
    results["score"] = report.score.into();
    results["tests"] = cases.iter().map(|case| test(case, adds_up)).collect();
    results
}

/// It `has_points` only where the cases' points make the total.
fn test(case: &CaseResult, has_points: bool) -> Value {
    let shown = if case.sample { case.for_student() } else { case.clone() };
    let details = if case.sample { feedback::sample_details(&shown) } else { style::details(case) };
    let output = format!("{}\n{}\n{details}", case.verdict.in_words(), style::reason(&shown));
    let has_passed = matches!(case.verdict, Verdict::Accepted | Verdict::Ran) && !case.partial;
    let mut test = json!({
        "name": escape(&case.name),
        "status": if has_passed { "passed" } else { "failed" },
        "visibility": if case.sample { "visible" } else { "hidden" },
        "output": strip_str(output.trim_end()).to_string(),
    });
    if let (true, Some(score), Some(most)) = (has_points, case.score, case.max_score) {
        (test["score"], test["max_score"]) = (score.into(), most.into());
    }
    test
}
