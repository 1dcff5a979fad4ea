//! What `stress` and `explain` found.

use serde_json::{Value, json};

use super::style::{self, BOLD, DIM, GOOD, ODD, code, indent, paint};
use crate::error::Result;
use crate::model::{Bytes, Data, JSON_VERSION, Verdict};
use crate::stress::{Failure, Finding};
use crate::text::{self, escape, plural};

const SHOWN_LINES: usize = 30;
const SHOWN_BYTES: u64 = 1 << 20;

fn verdict(finding: &Finding) -> Verdict {
    let failed = finding.failure.as_ref().map(|failure| failure.result.verdict);
    failed.or(finding.compile_error.as_ref().map(|_| Verdict::CompileError)).unwrap_or(Verdict::Accepted)
}

pub(crate) fn json(finding: &Finding) -> Result<Value> {
    let failure = finding.failure.as_ref();
    let text = |data: Option<&Data>| {
        Result::<_>::Ok(
            data.map(Data::bytes).transpose()?.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
        )
    };
    let line = finding.diagnosis.as_ref().map(ToString::to_string);
    let causes: Vec<_> =
        [line, finding.growth.clone(), finding.compile_error.clone()].into_iter().flatten().collect();
    let message = failure.map_or("", |failure| &failure.result.message);
    let place = finding.diagnosis.as_ref().and_then(|diagnosis| diagnosis.place.as_ref());
    Ok(json!({
        "version": JSON_VERSION,
        "found": failure.is_some(),
        "verdict": verdict(finding),
        "case": failure.filter(|_| finding.tally.is_none()).map(|failure| &failure.case.name),
        "input": text(failure.map(|failure| &failure.case.input))?,
        "expected": text(failure.and_then(|failure| failure.case.answer.as_ref()))?,
        "actual": text(failure.map(|failure| &failure.output))?,
        "message": message,
        "diagnosis": if causes.is_empty() { message.to_owned() } else { causes.join("\n") },
        "file": place.map(|place| &place.0),
        "line": place.map(|place| place.1),
        "drawing": finding.drawing,
        "seed": finding.tally.as_ref().map(|tally| tally.seed),
        "runs": finding.tally.as_ref().map(|tally| tally.runs),
        "seconds": finding.tally.as_ref().map(|tally| tally.seconds),
        "notes": finding.notes,
    }))
}

fn section(title: &str, body: &str) -> String {
    format!("{}\n{}", paint(BOLD, title), indent(body, 4))
}

fn excerpt(data: &Data) -> Result<String> {
    let bytes = data.start(SHOWN_BYTES)?;
    Ok(match data.len()? {
        0 => paint(DIM, "(nothing)"),
        size if size > SHOWN_BYTES => format!(
            "{}\n… {} in all",
            text::head(&bytes, SHOWN_LINES).rsplit_once('\n').map_or("", |(start, _)| start),
            Bytes(size)
        ),
        _ => text::head(&bytes, SHOWN_LINES),
    })
}

pub(crate) fn render(finding: &Finding) -> Result<String> {
    let searched = |runs: u64, tally: &crate::stress::Tally| {
        format!(
            "{} in {} (--seed {})",
            plural(runs as usize, "input"),
            style::time(tally.seconds * 1000.0),
            tally.seed
        )
    };
    let mut text = match (&finding.failure, &finding.compile_error, &finding.tally) {
        (Some(failure), _, tally) => {
            let origin = tally.as_ref().map_or(format!("on case {}", escape(&failure.case.name)), |tally| {
                format!("after {}", searched(tally.runs, tally))
            });
            describe(finding, failure, &origin)?
        }
        (_, Some(message), _) => format!(
            "{}{}.\n",
            indent(message, 2),
            paint(style::colour_of(Verdict::CompileError), "Compile error")
        ),
        (.., Some(tally)) if tally.is_one_input => format!(
            "{}: every input was the same, so the search shows nothing.\n",
            paint(ODD.bold(), "Inconclusive")
        ),
        (.., Some(tally)) => {
            format!("{} among {}.\n", paint(GOOD.bold(), "No failing input"), searched(tally.runs, tally))
        }
        _ => format!("{}: no case fails.\n", paint(GOOD.bold(), "Nothing to explain")),
    };
    for note in &finding.notes {
        text += &format!("{} {}\n", paint(ODD, "note:"), text::escape_lines(note));
    }
    Ok(text)
}

fn describe(finding: &Finding, failure: &Failure, origin: &str) -> Result<String> {
    let Failure { case, result, output } = failure;
    let mut text = match result.verdict.is_failure() {
        true => format!("{} {origin}\n", code(result.verdict)),
        false => format!("{} {origin}, but only by luck\n", code(result.verdict)),
    };
    let size = case.input.len()?;
    let title = match finding.shrunk_from {
        Some(from) if from > size => format!("Input, shrunk from {} to {}", Bytes(from), Bytes(size)),
        Some(_) => "Input, simplified".to_owned(),
        None => "Input".to_owned(),
    };
    text += &section(&title, &excerpt(&case.input)?);
    if let (Some(answer), Verdict::WrongAnswer) = (&case.answer, result.verdict)
        && answer.len()? + output.len()? > 0
    {
        let is_short = |data: &Data| {
            data.start(SHOWN_BYTES)
                .is_ok_and(|bytes| bytes.len() < 2000 && bstr::ByteSlice::lines(&bytes[..]).count() <= 12)
        };
        if result.diff.is_empty() || (is_short(answer) && is_short(output)) {
            text += &(section("Expected", &excerpt(answer)?) + &section("Got", &excerpt(output)?));
        } else {
            text += &section("Expected (-) and got (+)", &style::diff(&result.diff));
        }
    }
    if result.verdict.is_failure() {
        let detail = if finding.diagnosis.is_some() && result.verdict == Verdict::RuntimeError {
            ""
        } else {
            &result.detail
        };
        text += &section(result.verdict.in_words(), &format!("{}\n{detail}", result.message));
    }
    let diagnosis = finding.diagnosis.as_ref().map(ToString::to_string);
    for (title, body) in [("Drawn", &finding.drawing), ("Growth", &finding.growth), ("Cause", &diagnosis)] {
        text += &body.as_ref().map(|body| section(title, body)).unwrap_or_default();
    }
    Ok(text)
}
