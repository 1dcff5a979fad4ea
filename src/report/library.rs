//! What `verify` found in a library's tests.

use super::style::{BAD, BOLD, DIM, GOOD, ODD, code, paint, time};
use crate::base::text::{escape, escape_lines, first_line, plural};
use crate::workflows::verify::{TestResult, TestStatus};

/// One line for a test that has just been judged, or that cannot be.
pub(crate) fn line(result: &TestResult) -> String {
    let source = escape(&result.source);
    let reason = result.reason.as_ref().map(|note| escape(first_line(note))).unwrap_or_default();
    let (word, facts) = match (&result.judged.report, result.status) {
        (Some(report), _) => {
            let facts = match report.first_failure() {
                Some(_) if result.problem.is_empty() => String::new(),
                Some(case) => format!("on case {}", escape(&case.name)),
                None if !report.was_judged() => String::new(),
                None => format!(
                    "{}, slowest {}",
                    plural(report.cases.len(), "case"),
                    time(report.longest_ms())
                ),
            };
            (code(report.verdict), facts)
        }
        (None, TestStatus::Unavailable) => (paint(ODD, "not available:"), reason),
        (None, TestStatus::Ignored) => (paint(DIM, "ignored:"), reason),
        (None, _) => (paint(BAD, "not judged:"), reason),
    };
    format!("{word} {source}  {}", paint(DIM, facts)).trim_end().to_owned() + "\n"
}

/// Why a test could not be judged, if its line had no room for that.
pub(crate) fn reason(result: &TestResult) -> Option<String> {
    let reason = result.reason.as_ref().filter(|note| note.text.contains('\n'))?;
    Some(format!("{}: {}\n", paint(BOLD, escape(&result.source)), escape_lines(&reason.text)))
}

pub(crate) fn summary(results: &[TestResult]) -> String {
    let mut text = String::new();
    for result in results {
        if let Some(slowdown) = &result.judged.slowdown {
            let (word, source) = (paint(ODD.bold(), "slower:"), escape(&result.source));
            text += &format!("{word} {source}: {}\n", escape(slowdown.to_string()));
        }
    }
    let kinds = [
        (TestStatus::Passed, "passed", GOOD),
        (TestStatus::Failed, "failed", BAD),
        (TestStatus::Error, "could not be judged", BAD),
        (TestStatus::Unavailable, "not available", ODD),
        (TestStatus::Ignored, "ignored", DIM),
    ];
    let counts = kinds.into_iter().filter_map(|(status, words, style)| {
        let count = results.iter().filter(|result| result.status == status).count();
        (count > 0 || status == TestStatus::Passed)
            .then(|| paint(if count > 0 { style.bold() } else { BOLD }, format!("{count} {words}")))
    });
    text += &format!("{}: {}.", plural(results.len(), "test"), Vec::from_iter(counts).join(", "));
    match results.iter().filter(|result| result.unchanged).count() {
        0 => text + "\n",
        1 => text + " 1 was not run again, because nothing that it uses has changed.\n",
        count => {
            text + &format!(
                " {count} were not run again, because nothing that they use has changed.\n"
            )
        }
    }
}
