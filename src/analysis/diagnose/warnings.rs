//! The few warnings of a C or C++ compiler that nearly always mean a fault.

use super::subject::Subject;
use super::suspect::{Clue, Evidence};
use crate::analysis::syntax::Narrowing;
use crate::base::error::Result;
use crate::base::text::LazyRegex;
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
    "-Werror=conversion",
    "-Wno-sign-conversion",
    "-fdiagnostics-column-unit=byte",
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

/// From a signed type of 64 bits to `int`. Either may have another name too.
static NARROWING: LazyRegex = LazyRegex::new(
    r"conversion from .*[`'](?:long )?long int[`']\}? to .*[`']int[`']\}? may change value",
);

#[derive(Default)]
pub(super) struct Warnings {
    pub telling: Vec<Warning>,
    /// Most of these are harmless, so only a run can tell.
    pub narrowings: Vec<Narrowing>,
}

pub(super) fn find(subject: &Subject, variant: Variant) -> Result<Warnings> {
    let Err(message) = subject.build(Variant { flags: FLAGS, ..variant })? else {
        return Ok(Warnings::default());
    };
    let message = message.replace(['‘', '’'], "`");
    let narrowing = |line: &str| {
        let (place, _) =
            line.split_once(": error: ").filter(|(_, text)| NARROWING.is_match(text))?;
        let (place, column) = mentions(place, subject.sources).pop()?;
        Some(Narrowing { place, column: column? })
    };
    let warning = |line: &str| {
        let (place, text) = line.split_once(": error: ")?;
        let (text, _) = text.rsplit_once(" [-W").unwrap_or((text, ""));
        let (place, _) = mentions(place, subject.sources).pop()?;
        let text = text.to_owned();
        let is_of_unset = text.contains("uninitialized");
        TELLING.iter().any(|words| text.contains(words)).then_some(Warning {
            place,
            text,
            is_of_unset,
        })
    };
    let lines = || message.lines();
    Ok(Warnings {
        telling: lines().filter_map(warning).collect(),
        narrowings: lines().filter_map(narrowing).collect(),
    })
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
