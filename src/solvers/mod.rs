//! Built-in solvers and input generators for the bundled problems.
//!
//! Everything here is pure: text in, text out, with no files, clocks or processes. Each problem
//! has a folder that exports one [`Family`], and this file looks them up by name. Pinned test data
//! depends on the exact bytes that the generators make.

mod blind_maze;
mod fewest_turns;
mod generate;
mod grid;
mod hdu1010;
mod hdu1175;
mod hdu1728;
mod interface;
mod layouts;
mod maze;
mod scanner;
mod sketch;
#[cfg(test)]
mod tests;
mod turns;
mod yes_no;

use interface::Named;
pub(crate) use interface::{Family, Filter, SolveError};

static FAMILIES: [Family; 5] =
    [hdu1010::FAMILY, hdu1175::FAMILY, hdu1728::FAMILY, fewest_turns::FAMILY, blind_maze::FAMILY];

pub(crate) fn family(id: &str) -> Option<&'static Family> {
    FAMILIES.iter().find(|family| family.id == id)
}

/// The solver `builtin:NAME` of a problem, or what to say about its absence.
pub(crate) fn find(id: &str, name: &str) -> Result<Filter, String> {
    pick(id, "solver", name, family(id).map_or(&[], |family| family.solvers))
}

pub(crate) fn find_generator(id: &str, name: &str) -> Result<fn(u64) -> String, String> {
    pick(id, "generator", name, family(id).map_or(&[], |family| family.generators))
}

fn pick<T: Copy>(id: &str, kind: &str, name: &str, known: &[Named<T>]) -> Result<T, String> {
    let names: Vec<_> = known.iter().map(|it| it.name).collect();
    match known.iter().find(|it| it.name == name) {
        Some(found) => Ok(found.run),
        None if names.is_empty() => {
            Err(format!("`{id}` has no built-in {kind}s; only the bundled problems do"))
        }
        None => Err(format!("{id} has no {kind} `builtin:{name}`; it has {}", names.join(", "))),
    }
}
