//! Tempter of the Bone: is there a walk of exactly so many steps that never re-enters a cell?

mod backtrack;
mod bitboard;
mod bits;
mod cuts;
mod enumerate;
mod generators;

use std::io;

use super::grid::Route;
use super::maze::{Maze, Symbols};
use super::scanner::Scanner;
use super::sketch::Sketch;
use super::yes_no::{self, YesNo};
use super::{Family, SolveError};

pub const FAMILY: Family = yes_no::family::<TimedMaze>("hdu1010", generators::ALL);

const SYMBOLS: Symbols = Symbols { wall: 'X', goal: 'D' };
const LONGEST_SIDE: usize = 6;
const MOST_STEPS: usize = 49;

#[derive(Clone)]
pub struct TimedMaze {
    pub maze: Maze,
    pub steps: usize,
}

impl YesNo for TimedMaze {
    type Question<'a> = Self;
    const YES: &'static str = "YES";
    const NO: &'static str = "NO";

    fn read(scanner: &mut Scanner, mut visit: impl FnMut(&Self) -> io::Result<()>) -> Result<(), SolveError> {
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
