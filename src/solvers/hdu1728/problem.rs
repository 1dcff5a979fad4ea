//! The problem's limits and input format, and the search behind each of its solvers.

use std::io;

use crate::solvers::grid::{Cell, Route};
use crate::solvers::interface::SolveError;
use crate::solvers::maze::{Floor, Maze, Symbols};
use crate::solvers::scanner::Scanner;
use crate::solvers::sketch::Sketch;
use crate::solvers::turns::{Trip, dijkstra, sweep, table};
use crate::solvers::yes_no::YesNo;

pub const WALL: char = '*';
pub const MOST_MAZES: usize = 100;
pub const LONGEST_SIDE: usize = 100;
pub const MOST_TURNS: usize = 10;

#[derive(Clone)]
pub struct Escape {
    pub maze: Maze,
    pub most_turns: usize,
}

impl Escape {
    pub fn trip(&self) -> Trip<'_> {
        Trip::through(&self.maze, self.most_turns)
    }
}

impl YesNo for Escape {
    type Question<'a> = Self;
    const YES: &'static str = "yes";
    const NO: &'static str = "no";

    fn read(
        scanner: &mut Scanner,
        mut visit: impl FnMut(&Self) -> io::Result<()>,
    ) -> Result<(), SolveError> {
        for _ in 0..scanner.number("the number of mazes", 1..=MOST_MAZES)? {
            let rows = scanner.number("the number of rows", 1..=LONGEST_SIDE)?;
            let columns = scanner.number("the number of columns", 1..=LONGEST_SIDE)?;
            let (text, []) = scanner.characters(rows, columns, ".*", [])?;
            let floor = text.map(|symbol| char::from(symbol) != WALL);
            let most_turns = scanner.number("the most turns", 1..=MOST_TURNS)?;
            let start = read_free_cell(scanner, &floor)?;
            let goal = read_free_cell(scanner, &floor)?;
            let maze = Maze { floor, start, goal };
            visit(&Self { maze, most_turns })?;
        }
        Ok(())
    }

    fn fast(escape: &Self) -> Option<Route> {
        sweep::route(escape.trip())
    }

    fn dfs(escape: &Self) -> bool {
        table::exists(escape.trip())
    }

    fn brute(escape: &Self) -> bool {
        dijkstra::route(escape.trip()).is_some()
    }

    fn sketch<'a>(escape: &'a Self::Question<'_>) -> Sketch<'a> {
        let symbols = Symbols { wall: WALL, ..Symbols::STANDARD };
        let detail = format!("(row,column) with a turn limit of {}", escape.most_turns);
        Sketch::of_maze(&escape.maze, symbols, &detail)
    }
}

/// This problem gives the column first.
fn read_free_cell(scanner: &mut Scanner, floor: &Floor) -> Result<Cell, SolveError> {
    let column = scanner.number("a column", 1..=floor.columns())?;
    let row = scanner.number("a row", 1..=floor.rows())?;
    let cell = Cell::new(row - 1, column - 1);
    if floor[cell] {
        Ok(cell)
    } else {
        let found = format!("a wall at column {column}, row {row}");
        Err(scanner.malformed("a free cell".into(), found))
    }
}
