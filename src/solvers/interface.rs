//! What each bundled problem offers to the rest of the crate, and how a solver can fail.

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

/// A function that `builtin:NAME` stands for.
pub(crate) struct Named<Run> {
    pub name: &'static str,
    pub run: Run,
}

pub(crate) type Solver = Named<Filter>;

/// Makes one legal input, the same bytes for the same seed.
pub(crate) type Generator = Named<fn(seed: u64) -> String>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SolveError {
    /// `found` is ready to print: quoted, escaped and shortened.
    #[error("line {line}: expected {expected}, found {found}")]
    Malformed { line: usize, expected: String, found: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl<Run> Named<Run> {
    pub(super) const fn new(name: &'static str, run: Run) -> Self {
        Self { name, run }
    }
}
