//! Gradescope's `results.json`. A student sees the samples, and nothing of the other cases.

use anstream::adapter::strip_str;
use serde_json::{Value, json};

use super::student_view::{HiddenCase, Outcome, StudentView};
use super::{feedback, style};
use crate::base::error::{Error, ErrorKind};
use crate::base::model::{CaseResult, Verdict};
use crate::base::text::{escape, plural};
use crate::workflows::class::Entry;

/// Gradescope would read `output` as HTML if it were not told otherwise.
fn as_plain_text() -> Value {
    json!({
        "output_format": "text", "test_output_format": "text", "test_name_format": "text",
        "visibility": "visible", "stdout_visibility": "hidden",
    })
}

/// For a submission that was not judged. It gets a score only if the fault is surely its own.
pub(crate) fn refusal(error: &Error) -> Value {
    let mut results = as_plain_text();
    // Another error may be about the problem's files, and may quote them.
    let is_about_submission =
        matches!(error.kind(), ErrorKind::InvalidSubmission | ErrorKind::NoToolchain);
    results["output"] =
        if is_about_submission { error.to_string().into() } else { feedback::NOT_JUDGED.into() };
    if error.kind() == ErrorKind::InvalidSubmission && std::error::Error::source(error).is_none() {
        results["score"] = 0.into();
    }
    results
}

/// It has no score if the submission could not be judged, or if its points are in doubt.
pub(crate) fn json(entry: &Entry) -> Value {
    let mut results = as_plain_text();
    let Some(outcome) = StudentView::of(entry, false).outcome else {
        results["output"] = feedback::NOT_JUDGED.into();
        return results;
    };
    let Outcome { verdict, samples, hidden, .. } = &outcome;
    let mut lines = vec![match hidden.len() {
        0 => verdict.in_words().to_owned(),
        count => format!("Your grade also depends on {}.", plural(count, "hidden case")),
    }];
    let of_samples = samples.iter().map(|case| (sample_test(case), case.score, case.max_score));
    let of_hidden = hidden
        .iter()
        .zip(1..)
        .map(|(it, number)| (hidden_test(it, number), it.score, it.max_score));
    let tests: Vec<_> = of_samples.chain(of_hidden).collect();
    let total = |points: Vec<Option<f64>>| points.into_iter().flatten().sum::<f64>();
    let (sum, most) = tests.iter().map(|test| (test.1, test.2)).unzip();
    let is_near = |one: f64, other: f64| (one - other).abs() < 1e-6;
    let adds_up = matches!(outcome.points, Some((score, Some(max_score)))
        if is_near(total(sum), score) && is_near(total(most), max_score));
    match outcome.points {
        Some((score, _)) => results["score"] = score.into(),
        None => lines.push(format!("There is {}.", feedback::no_grade_yet(&outcome))),
    }
    lines.extend(outcome.message.clone());
    results["output"] = lines.join("\n").into();
    // A test has points only where the tests' points make the total.
    let with_points = |(mut test, score, most): (Value, Option<f64>, Option<f64>)| {
        if let (true, Some(score), Some(most)) = (adds_up, score, most) {
            (test["score"], test["max_score"]) = (score.into(), most.into());
        }
        test
    };
    results["tests"] = tests.into_iter().map(with_points).collect();
    results
}

fn status(verdict: Verdict, is_partial: bool) -> &'static str {
    if verdict == Verdict::Accepted && !is_partial { "passed" } else { "failed" }
}

fn sample_test(case: &CaseResult) -> Value {
    let details = feedback::sample_details(case);
    let output = format!("{}\n{}\n{details}", case.verdict.in_words(), style::reason(case));
    json!({
        "name": escape(&case.name),
        "status": status(case.verdict, case.partial),
        "visibility": "visible",
        "output": strip_str(output.trim_end()).to_string(),
    })
}

/// While any test is `hidden`, Gradescope hides the total too. So these appear when the grades are
/// published, and hold only what a student may see.
fn hidden_test(case: &HiddenCase, number: usize) -> Value {
    let hint = case.slip.map(|slip| format!("\nhint: {}", slip.in_words())).unwrap_or_default();
    json!({
        "name": format!("Hidden case {number}"),
        "status": status(case.verdict, case.partial),
        "visibility": "after_published",
        "output": feedback::hidden_verdict(case, case.verdict.in_words()) + &hint,
    })
}
