//! Deciding whether a program starts in its author's file, or in a driver that the problem brings.
//!
//! A problem's file can also be a library that students may use. Libraries often have a `main` of
//! their own, to try them out, so that alone does not make a file the driver.

use std::path::Path;

use bstr::ByteSlice;

use super::entry::{USUAL_NAMES, imported_names, loads_code};
use super::language::{Family, Language};
use crate::base::files;
use crate::base::text::LazyRegex;

/// A statement at the top level of a script, which does more than define something.
static STATEMENT: LazyRegex =
    LazyRegex::new(r"(?m)^(?:(?:if|for|while|try|with|assert|echo|puts)\b|[\w.]+\()");

/// The modules of Python that a teacher's helper usually imports.
const STANDARD_MODULES: &str = "__future__ abc bisect collections copy csv dataclasses datetime \
    decimal doctest enum fractions functools heapq io itertools json math operator os pathlib \
    random re statistics string sys time typing unittest";

/// Whether a script imports a file that may be the student's, under a name that it expects.
fn expects_a_file(source: &[u8], units: &[(&Path, &[u8])]) -> bool {
    let is_present = |name: &str| {
        STANDARD_MODULES.split(' ').any(|it| it == name)
            || units.iter().any(|(path, _)| files::stem(path) == name)
    };
    source.lines().any(|line| match imported_names(line)[..] {
        ["from", name, ..] | ["import", name, "as", _] => !is_present(name),
        ref names => names.iter().any(|name| *name != "import" && !is_present(name)),
    })
}

/// Places among a program's units.
pub(super) struct Start {
    pub unit: usize,
    /// The author's own start, if the choice of the problem's file is a guess.
    pub rival: Option<usize>,
}

/// `is_given` tells which of `units` are the problem's, and `first_own` is the file that was chosen
/// as its author's main one. For a whole folder, nothing has been chosen yet.
pub(super) fn choose(
    language: &Language,
    units: &[(&Path, &[u8])],
    is_given: &[bool],
    first_own: usize,
    is_folder: bool,
) -> Start {
    let (given, own): (Vec<_>, Vec<_>) = (0..units.len()).partition(|unit| is_given[*unit]);
    let starts_among = |places: &[usize]| -> Vec<usize> {
        let listed: Vec<_> = places.iter().map(|place| units[*place]).collect();
        language.starts(&listed).into_iter().map(|index| places[index]).collect()
    };
    let can_start = |unit: &usize| language.is_script() || language.has_start(units[*unit].1);
    let mentions = |reader: usize, other: usize| {
        let (text, stem) = (units[reader].1, files::stem(units[other].0));
        match language.is_script() {
            true => imported_names(text).contains(&stem.as_str()),
            false => text
                .fields_with(|c| !c.is_alphanumeric() && c != '_')
                .any(|it| it == stem.as_bytes()),
        }
    };
    let chosen = (!is_folder && !is_given[first_own]).then_some(first_own);
    let own_start = chosen.into_iter().chain(starts_among(&own)).find(can_start);
    let drivers: Vec<_> = starts_among(&given).into_iter().filter(can_start).collect();
    let is_surely_driver = |driver: &&usize| {
        USUAL_NAMES.contains(&files::stem(units[**driver].0).to_lowercase().as_str())
            || own.iter().any(|unit| mentions(**driver, *unit))
            || (language.is_script() && loads_code(units[**driver].1))
    };
    let may_be_driver = |driver: &&usize| {
        let text = units[**driver].1;
        !own.iter().any(|unit| mentions(*unit, **driver))
            && (!language.is_script()
                || (STATEMENT.is_match(&text.to_str_lossy()) && expects_a_file(text, units)))
    };
    if let Some(&unit) = drivers.iter().find(is_surely_driver) {
        return Start { unit, rival: None };
    }
    if let Some(&unit) = drivers.iter().find(may_be_driver) {
        let can_choose = language.is_script() || language.family == Some(Family::Java);
        return Start { unit, rival: own_start.filter(|_| can_choose) };
    }
    // The formats that problems come in take the first file when in doubt.
    Start { unit: own_start.or(drivers.first().copied()).unwrap_or(0), rival: None }
}
