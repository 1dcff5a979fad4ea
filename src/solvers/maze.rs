//! A grid of walls with a start and a goal, and its written form.

use super::grid::{Cell, Grid};
use super::interface::SolveError;
use super::scanner::Scanner;

/// True where a walk may go, false at a wall.
pub type Floor = Grid<bool>;

#[derive(Clone, Debug)]
pub struct Maze {
    pub floor: Floor,
    pub start: Cell,
    pub goal: Cell,
}

/// How a problem writes its mazes. Floor is always `.` and the start `S`.
#[derive(Clone, Copy)]
pub struct Symbols {
    pub wall: char,
    pub goal: char,
}

impl Symbols {
    /// For the problems that are not from another judge.
    pub const STANDARD: Self = Self { wall: '#', goal: 'E' };
}

impl Maze {
    /// Clears any wall from `start` and `goal`.
    pub fn new(mut floor: Floor, start: Cell, goal: Cell) -> Self {
        floor[start] = true;
        floor[goal] = true;
        Self { floor, start, goal }
    }

    /// From the top left corner to the bottom right one.
    pub fn across(floor: Floor) -> Self {
        let goal = floor.last_cell();
        Self::new(floor, Cell::new(0, 0), goal)
    }

    pub fn read(
        scanner: &mut Scanner,
        rows: usize,
        columns: usize,
        symbols: Symbols,
    ) -> Result<Self, SolveError> {
        let alphabet = format!(".{}S{}", symbols.wall, symbols.goal);
        let marks = [b'S', symbols.goal as u8];
        let (text, [start, goal]) = scanner.characters(rows, columns, &alphabet, marks)?;
        let floor = text.map(|symbol| char::from(symbol) != symbols.wall);
        Ok(Self { floor, start, goal })
    }

    pub fn symbol(&self, cell: Cell, symbols: Symbols) -> char {
        if cell == self.start {
            'S'
        } else if cell == self.goal {
            symbols.goal
        } else if self.floor[cell] {
            '.'
        } else {
            symbols.wall
        }
    }

    /// The rows, each ending in a line break.
    pub fn text(&self, symbols: Symbols) -> String {
        rows_text(&self.floor, |cell| self.symbol(cell, symbols))
    }

    /// A line with the numbers of rows and columns, then the rows in the standard symbols.
    pub fn standard_text(&self) -> String {
        let (rows, columns) = (self.floor.rows(), self.floor.columns());
        format!("{rows} {columns}\n{}", self.text(Symbols::STANDARD))
    }
}

pub fn rows_text(floor: &Floor, symbol: impl Fn(Cell) -> char) -> String {
    let mut text = String::new();
    for row in 0..floor.rows() {
        text.extend((0..floor.columns()).map(|column| symbol(Cell::new(row, column))));
        text.push('\n');
    }
    text
}
