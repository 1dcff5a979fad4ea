//! The problem's limits and input format, and the search behind each of its solvers.

use std::io;

use crate::solvers::grid::{Cell, Grid, Route};
use crate::solvers::interface::SolveError;
use crate::solvers::scanner::Scanner;
use crate::solvers::sketch::Sketch;
use crate::solvers::turns::{Trip, dijkstra, rays, table};
use crate::solvers::yes_no::YesNo;

pub const MOST_ROWS: usize = 1000;
pub const MOST_COLUMNS: usize = 999;
pub const MOST_QUERIES: usize = 49;
const MOST_TURNS: usize = 2;
pub const EMPTY: u32 = 0;
pub const LARGEST_KIND: u32 = (1 << 31) - 1;

/// The kind of tile in each cell.
pub type Board = Grid<u32>;

pub struct Lianliankan;

pub struct Query<'a> {
    board: &'a Board,
    pub trip: Trip<'a>,
}

impl Query<'_> {
    /// The line to look for, provided that the ends are two tiles of one kind.
    pub fn link(&self) -> Option<Trip<'_>> {
        let Trip { start, goal, .. } = self.trip;
        let kind = self.board[start];
        (start != goal && kind != EMPTY && kind == self.board[goal]).then_some(self.trip)
    }

    fn symbol(&self, cell: Cell) -> char {
        match self.board[cell] {
            _ if cell == self.trip.start => 'A',
            _ if cell == self.trip.goal => 'B',
            EMPTY => '.',
            kind => char::from_digit(kind, 10).unwrap_or('#'),
        }
    }
}

impl YesNo for Lianliankan {
    type Question<'a> = Query<'a>;
    const YES: &'static str = "YES";
    const NO: &'static str = "NO";

    fn read(
        scanner: &mut Scanner,
        mut visit: impl FnMut(&Query) -> io::Result<()>,
    ) -> Result<(), SolveError> {
        while let Some(board) = &read_board(scanner)? {
            let floor = board.map(|kind| kind == EMPTY);
            for _ in 0..scanner.number("the number of queries", 1..=MOST_QUERIES)? {
                let trip = Trip {
                    floor: &floor,
                    start: read_cell(scanner, board)?,
                    goal: read_cell(scanner, board)?,
                    most_turns: MOST_TURNS,
                };
                visit(&Query { board, trip })?;
            }
        }
        Ok(())
    }

    fn fast(query: &Query) -> Option<Route> {
        query.link().and_then(rays::route)
    }

    fn dfs(query: &Query) -> bool {
        query.link().is_some_and(table::exists)
    }

    fn brute(query: &Query) -> bool {
        query.link().and_then(dijkstra::route).is_some()
    }

    fn sketch<'a>(query: &'a Query) -> Sketch<'a> {
        let ends = [query.trip.start, query.trip.goal];
        let [first, second] = ends.map(|cell| match query.board[cell] {
            EMPTY => format!("{cell} (empty)"),
            kind => format!("{cell} (kind {kind})"),
        });
        Sketch {
            caption: format!("from A at {first} to B at {second}"),
            floor: query.trip.floor,
            ends,
            symbol: Box::new(|cell| query.symbol(cell)),
        }
    }
}

fn read_board(scanner: &mut Scanner) -> Result<Option<Board>, SolveError> {
    let Some(rows) = scanner.number_or_terminator("the number of rows", 1..=MOST_ROWS, 2)? else {
        return Ok(None);
    };
    let columns = scanner.number("the number of columns", 1..=MOST_COLUMNS)?;
    let mut kinds = vec![EMPTY; rows * columns];
    scanner.numbers("a tile kind", LARGEST_KIND, &mut kinds)?;
    Ok(Some(Grid::from_values(columns, kinds)))
}

fn read_cell(scanner: &mut Scanner, board: &Board) -> Result<Cell, SolveError> {
    let row = scanner.number("a row", 1..=board.rows())?;
    let column = scanner.number("a column", 1..=board.columns())?;
    Ok(Cell::new(row - 1, column - 1))
}
