//! What `stress` and `explain` found.

use super::style::{self, DIM, GOOD, ODD, code, indent, paint, section};
use super::suspects;

use crate::analysis::counterexample::{Failure, Finding, Guessed, SearchStats, Slowest};
use crate::analysis::diagnose::Suspect;
use crate::base::error::Result;
use crate::base::files;
use crate::base::model::{Bytes, CaseKind, CaseResult, Data, Mistake, Time, Verdict};
use crate::base::text::{escape, first_line, plural, shorten};
use crate::input::statement::Stated;

const SHOWN_LINES: usize = 30;
const SHOWN_BYTES: u64 = 1 << 20;

pub(super) fn verdict(finding: &Finding) -> Verdict {
    let failed = finding.failure.as_ref().map(|failure| failure.result.verdict);
    failed
        .or(finding.compile_error.as_ref().map(|_| Verdict::CompileError))
        .unwrap_or(Verdict::Accepted)
}

/// What was seen to go wrong.
pub(super) fn cause(Finding { diagnosis, .. }: &Finding) -> Option<String> {
    let placed = diagnosis.cause.as_ref().map(suspects::suspect);
    placed.or(diagnosis.unplaced_cause.clone())
}

fn excerpt(data: &Data) -> Result<String> {
    Ok(match data.head(SHOWN_LINES)? {
        _ if data.len()? == 0 => paint(DIM, "(nothing)"),
        head if head.is_empty() => paint(DIM, "(an empty line)"),
        head => head,
    })
}

/// Rewrites the source locations in a message. It is never given an input or an output.
type Locate<'a> = &'a dyn Fn(&str) -> String;

/// What comes before [`render_diagnosis`]: the failing input, or that there is none.
pub(crate) fn render_outcome(finding: &Finding, locate: Locate) -> Result<String> {
    let searched = |runs: u64, stats: &SearchStats| {
        format!(
            "{} in {} (seed {})",
            plural(runs as usize, "input"),
            style::time(stats.seconds * 1000.0),
            stats.seed
        )
    };
    Ok(match (&finding.failure, &finding.compile_error, &finding.stats) {
        (Some(failure), _, stats) => {
            let origin = match stats.as_ref().filter(|_| !finding.is_of_stored_case) {
                Some(stats) => format!("after {}", searched(stats.runs, stats)),
                None => format!("on case {}", escape(&failure.case.name)),
            };
            describe(finding, failure, &origin, locate)?
        }
        (_, Some(message), _) => format!(
            "{}{}.\n",
            indent(&locate(&message.text), 2),
            paint(style::colour_of(Verdict::CompileError), "Compile error")
        ),
        (.., Some(stats)) if stats.is_one_input => format!(
            "{}: every input was the same, so the search shows nothing.\n",
            paint(ODD.bold(), "Inconclusive")
        ),
        (.., Some(stats)) => {
            format!(
                "{} among {}.\n{}",
                paint(GOOD.bold(), "No failing input"),
                searched(stats.runs, stats),
                stats.slowest.as_ref().map(slowest).transpose()?.unwrap_or_default()
            )
        }
        _ => format!("{}: no case fails.\n", paint(GOOD.bold(), "Nothing to explain")),
    })
}

fn slowest(Slowest { input, cpu_ms, limit }: &Slowest) -> Result<String> {
    Ok(format!(
        "The slowest took {} of the {} limit. Its input has {} and starts with `{}`.\n",
        style::time(*cpu_ms),
        Time(*limit),
        Bytes(input.len()?),
        shorten(&first_line(input.head(1)?), 30)
    ))
}

/// The expected and the actual output: whole if they are short, and else as a diff.
fn outputs(answer: &Data, output: &Data, result: &CaseResult) -> Result<String> {
    let is_short = |data: &Data| {
        data.start(SHOWN_BYTES).is_ok_and(|bytes| {
            bytes.len() < 2000 && bstr::ByteSlice::lines(&bytes[..]).count() <= 12
        })
    };
    // Side by side, the texts would look alike.
    let is_invisible = matches!(result.slip, Some(Mistake::FinalLineBreak | Mistake::Spacing));
    let is_readable = is_short(answer) && is_short(output) && !is_invisible;
    Ok(if result.diff.is_empty() && answer.len()? == 0 {
        // A checker has judged it without an answer.
        section("Got", &excerpt(output)?)
    } else if result.diff.is_empty() || is_readable {
        section("Expected", &excerpt(answer)?) + &section("Got", &excerpt(output)?)
    } else {
        section("Expected (-) and got (+)", &style::diff(&result.diff))
    })
}

fn describe(finding: &Finding, failure: &Failure, origin: &str, locate: Locate) -> Result<String> {
    let Failure { case, result, output, stderr, dialogue } = failure;
    let caveat = caveat(finding, result);
    let mut text = format!("{} {origin}{caveat}\n", code(result.verdict));
    let size = case.input.len()?;
    let kind = case.settings.kind;
    let title = match finding.original.as_ref().map(Data::len).transpose()? {
        _ if kind == CaseKind::UnitTest => "Test".to_owned(),
        Some(_) if kind == CaseKind::Call => "Call, simplified".to_owned(),
        None if kind == CaseKind::Call => "Call".to_owned(),
        Some(from) if from > size => {
            format!("Input, shrunk from {} to {}", Bytes(from), Bytes(size))
        }
        Some(_) => "Input, simplified".to_owned(),
        None => "Input".to_owned(),
    };
    if !case.settings.arguments.is_empty() {
        text += &section("Arguments", &case.settings.shown_arguments());
    }
    for (name, data) in case.shown_files()? {
        text += &section(&escape(format!("File {}", files::slashed(&name))), &excerpt(&data)?);
    }
    text += &section(&title, &excerpt(&case.shown_input())?);
    if let (Some(answer), Verdict::WrongAnswer) = (&case.answer, result.verdict)
        && answer.len()? + output.len()? > 0
        && kind.is_program()
    {
        text += &outputs(answer, output, result)?;
    }
    if !stderr.is_empty() {
        text += &section("Standard error", &locate(stderr));
    }
    let said = |it: &String| if result.verdict.is_about_output() { it.clone() } else { locate(it) };
    if result.verdict.is_failure() {
        text +=
            &section(result.verdict.in_words(), &format!("{}\n{dialogue}", said(&result.message)));
    }
    text.extend(result.hint.iter().map(|hint| section("Hint", &said(hint))));
    text.extend(finding.drawing.iter().map(|drawing| section("Drawn", drawing)));
    Ok(text + &doubts(finding)?)
}

/// What follows the verdict in the first line.
fn caveat(finding: &Finding, result: &CaseResult) -> &'static str {
    match &finding.guessed {
        _ if !result.verdict.is_failure() => ", but only by luck",
        _ if finding.is_of_stored_case && finding.original.is_none() => "",
        Some(Guessed { stated: Some(stated), .. }) if stated.is_complete() => "",
        Some(Guessed { stated: Some(Stated { text: Some(_), unread, .. }), .. })
            if !unread.is_empty() =>
        {
            ", but the input may be illegal"
        }
        Some(Guessed { is_validated: false, beyond, .. }) if !beyond.is_empty() => {
            ", but the input may be illegal"
        }
        Some(Guessed { is_of_calls: true, .. }) => ", with guessed arguments",
        Some(Guessed { is_validated: false, .. }) if !finding.is_of_stored_case => {
            ", with a guessed input format"
        }
        _ => "",
    }
}

/// What makes the input's being legal less than certain.
fn doubts(finding: &Finding) -> Result<String> {
    let mut text = String::new();
    // A stored case that stayed as it was owes nothing to a guess.
    if let Some(guessed) = &finding.guessed
        && (!finding.is_of_stored_case || finding.original.is_some())
    {
        text += &section("Is this input legal?", &legality(guessed, !finding.is_of_stored_case));
    }
    // The name of a stored case leads to its input.
    let is_unsure = |it: &Guessed| !it.stated.as_ref().is_some_and(Stated::is_complete);
    let is_in_doubt = finding.is_original_surer || finding.guessed.as_ref().is_some_and(is_unsure);
    if let (Some(original), true, false) =
        (&finding.original, is_in_doubt, finding.is_of_stored_case)
    {
        text += &section(
            "The program also fails on this input, from before shrinking",
            &excerpt(original)?,
        );
    }
    Ok(text)
}

fn legality(guessed: &Guessed, is_generated: bool) -> String {
    let Some(stated) = &guessed.stated else { return legality_by_guess(guessed, is_generated) };
    let mut text = match &stated.text {
        None => legality_by_guess(guessed, is_generated),
        Some(_) if guessed.is_validated => "Yes, the problem's validator accepts it.".to_owned(),
        Some(_) if stated.unread.is_empty() => {
            "It meets the constraints found in the statement. All of them were understood."
                .to_owned()
        }
        Some(_) => "It meets those of the statement's constraints that were understood.".to_owned(),
    };
    if !stated.unread.is_empty() {
        text += "\nThese constraints were not understood, so check the input against them:";
        text.extend(stated.unread.iter().map(|it| format!("\n  {it}")));
    }
    if !stated.guessed.is_empty() {
        text += &format!("\nGuessed from the known inputs: {}.", stated.guessed.join(", "));
    }
    text
}

fn legality_by_guess(guessed: &Guessed, is_generated: bool) -> String {
    if guessed.is_of_calls {
        let calls = plural(guessed.evidence, "call");
        return format!(
            "Its arguments are like those of the {calls} in the problem. That is a guess, so \
             check it against the statement."
        );
    }
    let inputs = plural(guessed.evidence, "input");
    let origin = format!(
        "It was {} with an input format that was guessed from {inputs}",
        if is_generated { "made" } else { "shrunk" }
    );
    let reach = match &guessed.beyond[..] {
        [] if guessed.is_like_evidence => {
            "Its sizes and values stay within those of the known inputs.".to_owned()
        }
        [] => {
            "It has smaller numbers than the known inputs, but is otherwise like them.".to_owned()
        }
        [only] => format!("It goes beyond the known inputs: {}.", escape(only)),
        several => {
            let lines: Vec<_> = several.iter().map(|it| format!("  {}", escape(it))).collect();
            format!("It goes beyond the known inputs:\n{}", lines.join("\n"))
        }
    };
    if guessed.is_validated {
        format!("Yes, the problem's validator accepts it. {origin}.")
    } else {
        format!("{origin}, so check it against the statement.\n{reach}")
    }
}

/// The lines, the fix and the notes.
pub(crate) fn render_diagnosis(finding: &Finding, locate: Locate) -> String {
    let diagnosis = &finding.diagnosis;
    let is_cause = |it: &Suspect| {
        diagnosis
            .cause
            .as_ref()
            .is_some_and(|cause| (cause.line, &cause.reason) == (it.line, &it.reason))
    };
    let guesses = diagnosis.suspects.iter().filter(|suspect| !is_cause(suspect));
    let guesses = guesses.map(|suspect| locate(&suspects::suspect(suspect)));
    let repair_title = diagnosis.repair().map(suspects::repair_title).unwrap_or_default();
    let sections = [
        ("Growth", finding.growth.clone()),
        ("Cause", cause(finding).as_deref().map(locate)),
        ("Suspect lines, most likely first", guesses.reduce(|all, next| format!("{all}\n{next}"))),
        (&repair_title, diagnosis.repair().map(|it| locate(&suspects::repair(it)))),
    ];
    let sections = sections.into_iter().filter_map(|(title, body)| Some(section(title, &body?)));
    sections.chain([locate(&style::notes(&finding.notes))]).collect()
}
