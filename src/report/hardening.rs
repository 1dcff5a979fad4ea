//! What `harden` found, for a problem setter.

use super::saved;
use super::style::{self, BAD, BOLD, DIM, GOOD, ODD, indent, paint};
use crate::base::error::Result;
use crate::base::model::Bytes;
use crate::base::text::{self, escape, escape_lines, plural, some_of};
use crate::engine::generate::Saved;
use crate::workflows::harden::{Change, Hardening, Weakness};

/// Of each outcome, so many survivors are shown for one line.
const SHOWN_CHANGES: usize = 3;
const SHOWN_INPUT_LINES: usize = 8;

pub(super) fn status(found: &Hardening, exposed_by: Option<usize>) -> &'static str {
    match exposed_by {
        Some(_) => "exposed",
        None if found.inputs == 0 => "not searched",
        None => "not told apart",
    }
}

pub(crate) fn render(found: &Hardening, saved: &Saved, advice: Option<&str>) -> Result<String> {
    let mut text = survivors(found);
    for (title, all) in [
        ("Wrong solutions that pass", &found.wrong),
        ("Bounds that no case reaches", &found.bounds),
    ] {
        let row = |it: &Weakness<String>| vec![escape(&it.what), outcome(found, it.exposed_by)];
        text += &section(title, &style::table(all.iter().map(row)));
    }
    for (case, number) in found.new_cases.iter().zip(1..) {
        let title = format!("New case {number}, {}", Bytes(case.input.len()?));
        text += &section(&title, &text::head(case.input.start(1 << 16)?, SHOWN_INPUT_LINES));
    }
    if let Some(guess) = &found.guess {
        let guessed = if guess.is_whole_statement { "" } else { " guessed" };
        text += &section(
            &format!("The inputs follow this{guessed} description"),
            &escape_lines(&guess.description),
        );
    }
    text += &(style::notes(&found.notes) + &summary(found));
    text.extend(saved.cases.iter().map(|case| saved::line(case) + "\n"));
    if saved.new_pins > 0 {
        text += &format!("Pinned {}.\n", plural(saved.new_pins, "file"));
    }
    Ok(text + &advice.map_or(String::new(), |advice| format!("{advice}\n")))
}

/// Nothing if the `body` is empty.
fn section(title: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { style::section(title, body) }
}

fn outcome(found: &Hardening, exposed_by: Option<usize>) -> String {
    match exposed_by {
        Some(place) => paint(BAD, format_args!("caught by new case {}", place + 1)),
        None if found.inputs == 0 => paint(DIM, "not searched"),
        None => paint(DIM, "no input found"),
    }
}

fn survivors(found: &Hardening) -> String {
    let mut text = String::new();
    let is_same_file = |one: &Weakness<Change>, other: &Weakness<Change>| {
        (&one.what.solution, &one.what.file) == (&other.what.solution, &other.what.file)
    };
    for of_file in found.survivors.chunk_by(is_same_file) {
        let Change { solution, file, .. } = &of_file[0].what;
        let inner = if solution.ends_with(file) { String::new() } else { format!(", {file}") };
        text += &format!(
            "{}\n",
            paint(BOLD, escape(format!("Mutants of {solution}{inner} that pass every case")))
        );
        for of_line in of_file.chunk_by(|one, other| one.what.line == other.what.line) {
            let Change { line, before, .. } = &of_line[0].what;
            text += &format!("{line:>5}  {}\n", text::shorten(before, 100));
            let (exposed, alike): (Vec<_>, Vec<_>) =
                of_line.iter().partition(|survivor| survivor.exposed_by.is_some());
            text += &indent(&(changes(found, &exposed) + &changes(found, &alike)), 9);
        }
    }
    text
}

/// The survivors on one line. Each that an input exposes gets a row, and the rest share one.
fn changes(found: &Hardening, survivors: &[&Weakness<Change>]) -> String {
    let Some(first) = survivors.first() else { return String::new() };
    let shown = survivors.iter().take(SHOWN_CHANGES);
    let more = match survivors.len() - shown.len() {
        0 => String::new(),
        more => format!(", and {more} more"),
    };
    if first.exposed_by.is_none() {
        let all: Vec<_> = shown.map(|survivor| survivor.what.summary.as_str()).collect();
        return format!("{}: {}{more}\n", outcome(found, None), all.join(", "));
    }
    let row = |Weakness { what, exposed_by, is_stopped }: &&Weakness<Change>| {
        let (case, how) =
            (outcome(found, *exposed_by), if *is_stopped { ", where it is too slow" } else { "" });
        format!("{case}{how}: {} (column {})", what.summary, what.column)
    };
    shown.map(row).collect::<Vec<_>>().join("\n") + &more + "\n"
}

fn summary(found: &Hardening) -> String {
    let exposed = found.survivors.iter().filter(|it| it.exposed_by.is_some()).count();
    let (all, alike) = (found.variants(), found.survivors.len() - exposed);
    let colour = if exposed == 0 { GOOD } else { BAD };
    let mut text = format!(
        "{}: {} {} {} of {}",
        escape(&found.problem),
        plural(found.cases, "case"),
        if found.cases == 1 { "catches" } else { "catch" },
        paint(colour.bold(), format_args!("{} of {}", found.killed, plural(all, "mutant"))),
        escape(some_of(&found.solutions))
    );
    let by_time = |count: usize| match count {
        0 => ".\n".to_owned(),
        _ => format!(" ({count} only because they are over 10 times slower).\n"),
    };
    text += &by_time(found.stopped);
    if found.untried > 0 {
        let untried = plural(found.untried, "more mutant");
        text += &format!("{}: {untried} could not be tried in time.\n", paint(ODD, "Not finished"));
    }
    if exposed > 0 {
        let cases = plural(found.new_cases.len(), "new case");
        let stopped = found.survivors.iter().filter(|it| it.is_stopped).count();
        text += &format!("{cases} would catch {exposed} more{}", by_time(stopped));
    }
    match (alike, found.inputs) {
        (0, _) => text,
        (_, 0) => text + &format!("No input was tried on the other {alike}.\n"),
        (_, inputs) => {
            let inputs = plural(inputs as usize, "input");
            text + &format!(
                "No input was found that catches the other {alike} (tried {inputs}, seed {}).\n",
                found.seed
            )
        }
    }
}
