//! JUnit XML, for CI systems.

use std::io;

use anstream::adapter::strip_str;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::style;
use crate::base::error::{Context, Result};
use crate::base::model::{CaseResult, Report, Verdict};
use crate::base::text::escape;

type Xml = Writer<Vec<u8>>;

pub(crate) fn render(report: &Report) -> Result<String> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 4);
    write_report(&mut xml, report).context("cannot write JUnit")?;
    Ok(String::from_utf8_lossy(xml.get_ref()).into_owned() + "\n")
}

/// The element that says why a case did not pass.
fn outcome_element(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted => None,
        Verdict::Skipped | Verdict::Ran => Some("skipped"),
        Verdict::JudgeError => Some("error"),
        _ => Some("failure"),
    }
}

fn write_report(xml: &mut Xml, report: &Report) -> io::Result<()> {
    let build = (!report.was_judged()).then(|| CaseResult {
        detail: report.message.clone(),
        ..CaseResult::new("build", report.verdict, String::new())
    });
    let cases: Vec<_> = build.iter().chain(&report.cases).collect();
    let count = |element| {
        cases
            .iter()
            .filter(|case| outcome_element(case.verdict) == Some(element))
            .count()
            .to_string()
    };
    let totals = [
        ("tests", cases.len().to_string()),
        ("skipped", count("skipped")),
        ("failures", count("failure")),
        ("errors", count("error")),
    ];
    let totals = totals.each_ref().map(|(name, count)| (*name, count.as_str()));
    let (submission, problem) = (escape(&report.submission), escape(&report.problem));
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let suites = xml.create_element("testsuites").with_attribute(("name", submission.as_str()));
    suites.with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attribute(("name", problem.as_str()));
        suite.with_attributes(totals).write_inner_content(|xml| {
            cases.iter().try_for_each(|case| write_case(xml, case, &problem))
        })?;
        Ok(())
    })?;
    Ok(())
}

fn write_case(xml: &mut Xml, case: &CaseResult, problem: &str) -> io::Result<()> {
    let (name, seconds) = (escape(&case.name), format!("{:.3}", case.cpu().as_secs_f64()));
    let attributes = [("name", name.as_str()), ("classname", problem), ("time", &seconds)];
    let reason = style::reason(case);
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        if let Some(element) = outcome_element(case.verdict) {
            let message =
                if reason.is_empty() { case.verdict.in_words().into() } else { escape(&reason) };
            let details = strip_str(&style::details(case)).to_string();
            xml.create_element(element)
                .with_attributes([
                    ("message", message.as_str()),
                    ("type", &case.verdict.to_string()),
                ])
                .write_text_content(BytesText::new(&details))?;
        } else if case.partial {
            xml.create_element("system-out").write_text_content(BytesText::new(&reason))?;
        }
        Ok(())
    })?;
    Ok(())
}
