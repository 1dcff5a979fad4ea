//! Built-in solvers and input generators for the bundled problems.
//!
//! Everything here is pure: text in, text out, with no files, clocks or processes.

mod blind_maze;
mod fewest_turns;
mod generate;
mod grid;
mod hdu1010;
mod hdu1175;
mod hdu1728;
mod layouts;
mod maze;
mod scanner;
mod sketch;
#[cfg(test)]
mod tests;
mod turns;
mod yes_no;

use std::io::{self, BufRead, Write};

/// All that is built in for one problem.
pub(crate) struct Family {
    pub id: &'static str,
    pub solvers: &'static [Solver],
    pub generators: &'static [Generator],
    /// `fast`'s answers, each yes followed on its line by its route as `row,column` cells (from 1).
    pub witness: Option<Filter>,
    /// For people: each grid with the route that proves a yes drawn on it.
    pub draw: Option<Filter>,
}

/// Reads a problem's input and writes its output. Only interactive filters flush.
pub(crate) type Filter = fn(&mut dyn BufRead, &mut dyn Write) -> Result<(), SolveError>;

pub(crate) struct Solver {
    pub name: &'static str,
    pub run: Filter,
}

/// Makes one legal input, the same bytes for the same seed.
pub(crate) struct Generator {
    pub name: &'static str,
    pub run: fn(seed: u64) -> String,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SolveError {
    /// `found` is ready to print: quoted, escaped and shortened.
    #[error("line {line}: expected {expected}, found {found}")]
    Malformed { line: usize, expected: String, found: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

static FAMILIES: [Family; 5] =
    [hdu1010::FAMILY, hdu1175::FAMILY, hdu1728::FAMILY, fewest_turns::FAMILY, blind_maze::FAMILY];

pub(crate) fn family(id: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| family.id == id)
}

/// The solver `builtin:NAME` of a problem, or what to say about its absence.
pub(crate) fn find(id: &str, name: &str) -> Result<Filter, String> {
    let solvers = family(id).map_or(&[][..], |family| family.solvers);
    pick(id, "solver", name, solvers.iter().map(|solver| (solver.name, solver.run)))
}

pub(crate) fn find_generator(id: &str, name: &str) -> Result<fn(u64) -> String, String> {
    let generators = family(id).map_or(&[][..], |family| family.generators);
    pick(id, "generator", name, generators.iter().map(|generator| (generator.name, generator.run)))
}

fn pick<T>(
    id: &str,
    kind: &str,
    name: &str,
    known: impl Iterator<Item = (&'static str, T)>,
) -> Result<T, String> {
    let (names, mut items): (Vec<_>, Vec<_>) = known.unzip();
    match names.iter().position(|known| *known == name) {
        Some(index) => Ok(items.swap_remove(index)),
        None if names.is_empty() => {
            Err(format!("`{id}` has no built-in {kind}s; only the bundled problems do"))
        }
        None => Err(format!("{id} has no {kind} `builtin:{name}`; it has {}", names.join(", "))),
    }
}

impl Solver {
    const fn new(name: &'static str, run: Filter) -> Self {
        Self { name, run }
    }
}

impl Generator {
    const fn new(name: &'static str, run: fn(u64) -> String) -> Self {
        Self { name, run }
    }
}
