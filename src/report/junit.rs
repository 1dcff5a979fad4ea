//! JUnit XML, for CI systems.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::style;
use crate::error::{Context, Result};
use crate::model::{CaseResult, Report, Verdict};
use crate::text::escape;

pub(crate) fn render(report: &Report) -> Result<String> {
    let mut suite = TestSuite::new(escape(&report.problem));
    let build = (!report.message.is_empty()).then(|| CaseResult {
        detail: report.message.clone(),
        ..CaseResult::new("build", report.verdict, report.verdict.in_words().to_owned())
    });
    for case in build.iter().chain(&report.cases) {
        let mut status = match case.verdict {
            Verdict::Accepted => TestCaseStatus::success(),
            Verdict::Skipped | Verdict::Ran => TestCaseStatus::skipped(),
            Verdict::JudgeError => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        let message = if case.message.is_empty() { case.verdict.in_words() } else { &case.message };
        status
            .set_type(case.verdict.to_string())
            .set_message(message)
            .set_description(style::diff(&case.diff) + &case.detail);
        let mut test = TestCase::new(escape(&case.name), status);
        test.set_classname(escape(&report.problem)).set_time(case.cpu());
        suite.add_test_case(test);
    }
    let mut document = quick_junit::Report::new(escape(&report.submission));
    document.add_test_suite(suite);
    document.to_string().context("cannot write JUnit")
}
