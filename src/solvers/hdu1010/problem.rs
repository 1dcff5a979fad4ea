//! The problem's limits and input format, and the search behind each of its solvers.

use std::io;

use super::{backtrack, bitboard, enumerate};
use crate::solvers::grid::Route;
use crate::solvers::interface::SolveError;
use crate::solvers::maze::{Maze, Symbols};
use crate::solvers::scanner::Scanner;
use crate::solvers::sketch::Sketch;
use crate::solvers::yes_no::YesNo;

pub const SYMBOLS: Symbols = Symbols { wall: 'X', goal: 'D' };
pub const LONGEST_SIDE: usize = 6;
pub const MOST_STEPS: usize = 49;

#[derive(Clone)]
pub struct TimedMaze {
    pub maze: Maze,
    pub steps: usize,
}

impl YesNo for TimedMaze {
    type Question<'a> = Self;
    const YES: &'static str = "YES";
    const NO: &'static str = "NO";

    fn read(
        scanner: &mut Scanner,
        mut visit: impl FnMut(&Self) -> io::Result<()>,
    ) -> Result<(), SolveError> {
        let side = || 2..=LONGEST_SIDE;
        while let Some(rows) = scanner.number_or_terminator("the number of rows", side(), 3)? {
            let columns = scanner.number("the number of columns", side())?;
            let steps = scanner.number("the number of steps", 1..=MOST_STEPS)?;
            let maze = Maze::read(scanner, rows, columns, SYMBOLS)?;
            visit(&Self { maze, steps })?;
        }
        Ok(())
    }

    fn fast(question: &Self) -> Option<Route> {
        bitboard::walk(&question.maze, question.steps)
    }

    fn dfs(question: &Self) -> bool {
        backtrack::exists(&question.maze, question.steps)
    }

    fn brute(question: &Self) -> bool {
        enumerate::lengths(&question.maze).contains(&question.steps)
    }

    fn sketch<'a>(question: &'a Self::Question<'_>) -> Sketch<'a> {
        let detail = format!("at step {} exactly", question.steps);
        Sketch::of_maze(&question.maze, SYMBOLS, &detail)
    }
}
