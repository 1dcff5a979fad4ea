//! Gradescope's `results.json`. A student sees the samples, and nothing of the other cases.

use anstream::adapter::strip_str;
use serde::Serialize;

use super::student_view::{HiddenCase, Outcome, StudentView};
use super::{feedback, style};
use crate::base::error::{Error, ErrorKind};
use crate::base::model::{CaseResult, Verdict};
use crate::base::text::{escape, plural};
use crate::workflows::class::Entry;

#[derive(Serialize)]
pub(crate) struct Results {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tests: Vec<Test>,
    /// Gradescope would read texts as HTML if it were not told otherwise.
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    visibility: &'static str,
    stdout_visibility: &'static str,
}

#[derive(Serialize)]
struct Test {
    name: String,
    status: &'static str,
    visibility: &'static str,
    output: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
}

impl Results {
    fn new(score: Option<f64>, output: String, tests: Vec<Test>) -> Self {
        let [output_format, test_output_format, test_name_format] = ["text"; 3];
        let (visibility, stdout_visibility) = ("visible", "hidden");
        Self {
            score,
            output,
            tests,
            output_format,
            test_output_format,
            test_name_format,
            visibility,
            stdout_visibility,
        }
    }
}

/// For a submission that was not judged. It gets a score only if the fault is surely its own.
pub(crate) fn refusal(error: &Error) -> Results {
    // Another error may be about the problem's files, and may quote them.
    let is_about_submission =
        matches!(error.kind(), ErrorKind::InvalidSubmission | ErrorKind::NoToolchain);
    let output = if is_about_submission { error.to_string() } else { feedback::NOT_JUDGED.into() };
    let is_own_fault =
        error.kind() == ErrorKind::InvalidSubmission && std::error::Error::source(error).is_none();
    Results::new(is_own_fault.then_some(0.0), output, Vec::new())
}

/// It has no score if the submission could not be judged, or if its points are in doubt.
pub(crate) fn json(entry: &Entry) -> Results {
    let Some(outcome) = StudentView::of(entry, false).outcome else {
        return Results::new(None, feedback::NOT_JUDGED.into(), Vec::new());
    };
    let Outcome { verdict, samples, hidden, .. } = &outcome;
    let mut lines = vec![match hidden.len() {
        0 => verdict.in_words().to_owned(),
        count => format!("Your grade also depends on {}.", plural(count, "hidden case")),
    }];
    if outcome.points.is_none() {
        lines.push(format!("There is {}.", feedback::no_grade_yet(&outcome)));
    }
    lines.extend(outcome.message.clone());
    let mut tests: Vec<_> = samples.iter().map(sample_test).collect();
    tests.extend(hidden.iter().zip(1..).map(|(case, number)| hidden_test(case, number)));
    let adds_up_to = |points: fn(&Test) -> Option<f64>, total: f64| {
        (tests.iter().filter_map(points).sum::<f64>() - total).abs() < 1e-6
    };
    let adds_up = matches!(outcome.points, Some((score, Some(most)))
        if adds_up_to(|test| test.score, score) && adds_up_to(|test| test.max_score, most));
    // A test has points only where the tests' points make the total.
    for test in &mut tests {
        (test.score, test.max_score) = test.score.zip(test.max_score).filter(|_| adds_up).unzip();
    }
    Results::new(outcome.points.map(|(score, _)| score), lines.join("\n"), tests)
}

fn status(verdict: Verdict, is_partial: bool) -> &'static str {
    if verdict == Verdict::Accepted && !is_partial { "passed" } else { "failed" }
}

fn sample_test(case: &CaseResult) -> Test {
    let details = feedback::sample_details(case);
    let output = format!("{}\n{}\n{details}", case.verdict.in_words(), style::reason(case));
    Test {
        name: escape(&case.name),
        status: status(case.verdict, case.partial),
        visibility: "visible",
        output: strip_str(output.trim_end()).to_string(),
        score: case.score,
        max_score: case.max_score,
    }
}

/// While any test is `hidden`, Gradescope hides the total too. So these appear when the grades are
/// published, and hold only what a student may see.
fn hidden_test(case: &HiddenCase, number: usize) -> Test {
    let hint = case.slip.map(|slip| format!("\nhint: {}", slip.in_words())).unwrap_or_default();
    Test {
        name: format!("Hidden case {number}"),
        status: status(case.verdict, case.partial),
        visibility: "after_published",
        output: feedback::hidden_verdict(case, case.verdict.in_words()) + &hint,
        score: case.score,
        max_score: case.max_score,
    }
}
