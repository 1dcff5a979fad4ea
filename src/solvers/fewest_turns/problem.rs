//! The problem's limits and input format.

use std::io::{self, BufRead};

use crate::solvers::interface::SolveError;
use crate::solvers::maze::{Maze, Symbols};
use crate::solvers::scanner::Scanner;

pub const MOST_MAZES: usize = 100;
pub const LONGEST_SIDE: usize = 500;

pub fn each_maze(
    input: &mut dyn BufRead,
    mut visit: impl FnMut(&Maze) -> io::Result<()>,
) -> Result<(), SolveError> {
    let mut scanner = Scanner::new(input)?;
    for _ in 0..scanner.number("the number of mazes", 1..=MOST_MAZES)? {
        let rows = scanner.number("the number of rows", 1..=LONGEST_SIDE)?;
        let columns = scanner.number("the number of columns", 1..=LONGEST_SIDE)?;
        visit(&Maze::read(&mut scanner, rows, columns, Symbols::STANDARD)?)?;
    }
    scanner.finish()
}
