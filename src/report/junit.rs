//! JUnit XML, for CI systems.

use std::io;

use anstream::adapter::strip_str;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::style;
use crate::base::error::{Context, Result};
use crate::base::model::{CaseResult, Report, Verdict};
use crate::base::text::{escape, escape_lines, first_line};
use crate::workflows::verify::{TestResult, TestStatus, Verification};

type Xml = Writer<Vec<u8>>;

#[derive(Default)]
struct Test {
    name: String,
    seconds: f64,
    /// The element that says why it did not pass.
    outcome: Option<&'static str>,
    kind: String,
    /// For a test that passed, this is a remark.
    message: String,
    details: String,
}

/// A name, and the tests under it.
type Suite = (String, Vec<Test>);

/// Each case is a test.
pub(crate) fn render(report: &Report) -> Result<String> {
    write(&report.submission, &[(report.problem.clone(), tests_in(report))])
}

/// Each test of a library is a test, and so is each problem. `unchecked` has names and reasons.
pub(crate) fn render_verification(
    tests: &[TestResult],
    problems: &[Verification],
    unchecked: &[(String, String)],
) -> Result<String> {
    let checked = problems.iter().map(|found| {
        let faults = Vec::from_iter(found.faults.iter().map(ToString::to_string)).join("\n");
        unrun(&found.problem, (!faults.is_empty()).then_some("failure"), "fault", &faults)
    });
    let broken = unchecked.iter().map(|(name, why)| unrun(name, Some("error"), "JE", why));
    let mut suites: Vec<Suite> = vec![
        ("tests".to_owned(), tests.iter().map(of_library_test).collect()),
        ("problems".to_owned(), checked.chain(broken).collect()),
    ];
    suites.retain(|(_, tests)| !tests.is_empty());
    write("verify", &suites)
}

fn unrun(name: &str, outcome: Option<&'static str>, kind: &str, why: &str) -> Test {
    let (message, details) = (first_line(why), escape_lines(why));
    Test { name: name.to_owned(), seconds: 0.0, outcome, kind: kind.to_owned(), message, details }
}

fn of_library_test(result: &TestResult) -> Test {
    let Some(report) = &result.judged.report else {
        let why = result.reason.as_ref().map_or("", |note| &note.text);
        let is_error = result.status == TestStatus::Error;
        let (element, kind) = if is_error { ("error", "JE") } else { ("skipped", "SKIP") };
        return unrun(&result.source, Some(element), kind, why);
    };
    let cases = tests_in(report);
    let seconds = cases.iter().map(|case| case.seconds).sum();
    let mut test = match cases.into_iter().find(|it| it.outcome.is_some_and(|it| it != "skipped")) {
        _ if result.status == TestStatus::Passed => {
            let message = result.judged.slowdown.as_ref().map(|it| format!("slower: {it}"));
            Test { message: message.unwrap_or_default(), ..Test::default() }
        }
        Some(case) => Test { message: format!("{}: {}", case.name, case.message), ..case },
        None => unrun("", Some("failure"), "WA", "it does not get full marks"),
    };
    (test.name, test.seconds) = (result.source.clone(), seconds);
    test
}

fn tests_in(report: &Report) -> Vec<Test> {
    let name = if report.was_judged() { "score" } else { "build" };
    let whole = (!report.was_judged() || report.is_rejected_by_scorer()).then(|| CaseResult {
        detail: report.message.clone(),
        ..CaseResult::new(name, report.verdict, String::new())
    });
    whole.iter().chain(&report.cases).map(of_case).collect()
}

fn of_case(case: &CaseResult) -> Test {
    let outcome = match case.verdict {
        Verdict::Accepted => None,
        Verdict::Skipped | Verdict::Ran => Some("skipped"),
        Verdict::JudgeError => Some("error"),
        _ => Some("failure"),
    };
    let message = match style::reason(case) {
        _ if outcome.is_none() && !case.partial => String::new(),
        reason if reason.is_empty() => case.verdict.in_words().to_owned(),
        reason => reason,
    };
    let (name, kind) = (case.name.clone(), case.verdict.to_string());
    let details = strip_str(&style::details(case)).to_string();
    Test { name, seconds: case.cpu().as_secs_f64(), outcome, kind, message, details }
}

fn write(name: &str, suites: &[Suite]) -> Result<String> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 4);
    let write_suite = |xml: &mut Xml, (name, tests): &Suite| {
        counted(xml, "testsuite", name, &Vec::from_iter(tests), |xml| {
            tests.iter().try_for_each(|test| write_test(xml, test, &escape(name)))
        })
    };
    let all: Vec<_> = suites.iter().flat_map(|(_, tests)| tests).collect();
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))
        .and_then(|()| {
            counted(&mut xml, "testsuites", name, &all, |xml| {
                suites.iter().try_for_each(|suite| write_suite(xml, suite))
            })
        })
        .context("cannot write JUnit")?;
    Ok(String::from_utf8_lossy(xml.get_ref()).into_owned() + "\n")
}

/// Writes an element that has the totals of `tests`.
fn counted(
    xml: &mut Xml,
    element: &str,
    name: &str,
    tests: &[&Test],
    fill: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let count = |outcome| tests.iter().filter(|it| it.outcome == Some(outcome)).count().to_string();
    let attributes = [
        ("name", escape(name)),
        ("tests", tests.len().to_string()),
        ("skipped", count("skipped")),
        ("failures", count("failure")),
        ("errors", count("error")),
    ];
    let attributes = attributes.each_ref().map(|(name, value)| (*name, value.as_str()));
    xml.create_element(element).with_attributes(attributes).write_inner_content(fill).map(drop)
}

fn write_test(xml: &mut Xml, test: &Test, suite: &str) -> io::Result<()> {
    let (name, message) = (escape(&test.name), escape(&test.message));
    let seconds = format!("{:.3}", test.seconds);
    let attributes = [("name", name.as_str()), ("classname", suite), ("time", &seconds)];
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        if let Some(element) = test.outcome {
            xml.create_element(element)
                .with_attributes([("message", message.as_str()), ("type", &test.kind)])
                .write_text_content(BytesText::new(&test.details))?;
        } else if !message.is_empty() {
            xml.create_element("system-out").write_text_content(BytesText::new(&message))?;
        }
        Ok(())
    })?;
    Ok(())
}
