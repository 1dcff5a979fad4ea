//! Blind Maze: find the exit of an unseen maze, told only which ways are open at each cell.
//!
//! The problem is interactive: `walker` talks to the judge, and `explore` decides where to go.

mod explore;
mod generators;
mod problem;
mod walker;

use super::interface::{Family, Solver};

pub const FAMILY: Family = Family {
    id: "blind-maze",
    solvers: &[
        Solver::new("fast", |input, output| explore::escape(input, output, explore::shortcut)),
        Solver::new("dfs", |input, output| explore::escape(input, output, explore::retrace)),
    ],
    generators: generators::ALL,
    witness: None,
    draw: None,
};
