//! The few warnings of a C or C++ compiler that nearly always mean a fault.

use super::subject::Subject;
use super::suspect::{Clue, Evidence};
use crate::base::error::Result;
use crate::engine::judge::crash::{Place, mentions};
use crate::engine::program::Variant;

/// As errors, they are all that a failed build says.
const FLAGS: &[&str] = &[
    "-Wno-error",
    "-Wno-unused-result",
    "-Werror=uninitialized",
    "-Werror=maybe-uninitialized",
    "-Werror=format",
    "-Werror=return-type",
    "-Werror=parentheses",
    "-Werror=empty-body",
    "-Werror=misleading-indentation",
];
/// The other warnings under those flags are matters of style.
const TELLING: [&str; 8] = [
    "uninitialized",
    "expects",
    "format specifies",
    "too many arguments for format",
    "control reaches end",
    "assignment",
    "empty body",
    "does not guard",
];

pub(super) struct Warning {
    pub place: Place,
    pub text: String,
    pub is_of_unset: bool,
}

pub(super) fn find(subject: &Subject, variant: Variant) -> Result<Vec<Warning>> {
    let Err(message) = subject.build(Variant { flags: FLAGS, ..variant })? else {
        return Ok(Vec::new());
    };
    let warning = |line: &str| {
        let (place, text) = line.split_once(": error: ")?;
        let (text, _) = text.rsplit_once(" [-W").unwrap_or((text, ""));
        let (place, _) = mentions(place, subject.sources).pop()?;
        let text = text.replace(['‘', '’'], "`");
        let is_of_unset = text.contains("uninitialized");
        TELLING.iter().any(|words| text.contains(words)).then_some(Warning {
            place,
            text,
            is_of_unset,
        })
    };
    Ok(message.lines().filter_map(warning).collect())
}

/// Reports at most one uninitialised variable, and none if a run has already shown one.
pub(super) fn clues(subject: &Subject, warnings: &[Warning], mut knows_uninit: bool) -> Vec<Clue> {
    let mut clues = Vec::new();
    for Warning { place, text, is_of_unset } in warnings {
        if *is_of_unset && std::mem::replace(&mut knows_uninit, true) {
            continue;
        }
        let evidence = if *is_of_unset { Evidence::MaybeUninit } else { Evidence::Warning };
        let reason = format!("the compiler warns: {text}");
        clues.extend(subject.suspect(&place.path, place.line, reason).map(|line| (evidence, line)));
    }
    clues
}
