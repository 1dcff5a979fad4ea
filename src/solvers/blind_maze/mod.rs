//! Blind Maze: find the exit of an unseen maze, told only which ways are open at each cell.

mod explore;
mod generators;
mod walker;

use super::{Family, Solver};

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

const LONGEST_SIDE: usize = 30;
