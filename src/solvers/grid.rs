//! Cells, headings, routes and rectangular grids.

use std::fmt;
use std::ops::{Index, IndexMut};

/// Counted from 0, and displayed from 1 as `row,column`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

impl Cell {
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// The number of steps to `other` with no walls in the way.
    pub fn distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.column.abs_diff(other.column)
    }

    pub fn in_line_with(self, other: Self) -> bool {
        self.row == other.row || self.column == other.column
    }

    /// The heading that leads to `other`, a different cell in line with this one.
    pub fn heading_to(self, other: Self) -> Heading {
        if other.row < self.row {
            Heading::Up
        } else if other.row > self.row {
            Heading::Down
        } else if other.column < self.column {
            Heading::Left
        } else {
            Heading::Right
        }
    }

    /// A step off the top or the left wraps round to a cell that is in no grid.
    pub fn step(self, heading: Heading) -> Self {
        let (down, right) = [(-1, 0), (1, 0), (0, -1), (0, 1)][heading as usize];
        Self::new(self.row.wrapping_add_signed(down), self.column.wrapping_add_signed(right))
    }

    /// The cells after this one, up to and including `end`, which must be in line with it.
    pub fn line_to(self, end: Self) -> impl Iterator<Item = Self> {
        self.ray(self.heading_to(end)).take(self.distance(end))
    }

    fn ray(mut self, heading: Heading) -> impl Iterator<Item = Self> {
        std::iter::repeat_with(move || {
            self = self.step(heading);
            self
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{}", self.row + 1, self.column + 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Heading {
    Up,
    Down,
    Left,
    Right,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|way| way.letter() == letter)
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }
}

/// Every cell of a walk in order, both ends included.
pub type Route = Vec<Cell>;

/// The heading of each step of `route`.
pub fn headings(route: &[Cell]) -> impl Iterator<Item = Heading> {
    route.windows(2).map(|pair| pair[0].heading_to(pair[1]))
}

/// The route that runs straight from each of `corners` to the next.
pub fn route_through(corners: &[Cell]) -> Route {
    let lines = corners.windows(2).flat_map(|pair| pair[0].line_to(pair[1]));
    corners.iter().copied().take(1).chain(lines).collect()
}

#[derive(Clone, Debug)]
pub struct Grid<T> {
    rows: usize,
    columns: usize,
    values: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub fn filled(rows: usize, columns: usize, value: T) -> Self {
        Self::from_values(columns, vec![value; rows * columns])
    }

    pub fn from_fn(rows: usize, columns: usize, value: impl FnMut(Cell) -> T) -> Self {
        Self::from_values(columns, cells(rows, columns).map(value).collect())
    }

    /// `values` holds whole rows, one after another.
    pub fn from_values(columns: usize, values: Vec<T>) -> Self {
        Self { rows: values.len() / columns, columns, values }
    }

    pub fn map<U: Copy>(&self, convert: impl FnMut(T) -> U) -> Grid<U> {
        let values = self.values.iter().copied().map(convert).collect();
        Grid::from_values(self.columns, values)
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub fn last_cell(&self) -> Cell {
        Cell::new(self.rows - 1, self.columns - 1)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        cells(self.rows, self.columns)
    }

    pub fn each_row(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(self.columns)
    }

    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.rows && cell.column < self.columns
    }

    /// The cells after `from` on one heading, up to the edge.
    pub fn ray(&self, from: Cell, heading: Heading) -> impl Iterator<Item = Cell> + use<T> {
        from.ray(heading).take(match heading {
            Heading::Up => from.row,
            Heading::Down => self.rows - 1 - from.row,
            Heading::Left => from.column,
            Heading::Right => self.columns - 1 - from.column,
        })
    }

    /// The values strictly between two cells that are in line.
    pub fn between(&self, one: Cell, other: Cell) -> impl Iterator<Item = T> {
        let first = one.min(other);
        let stride = if one.row == other.row { 1 } else { self.columns };
        let line = &self.values[first.row * self.columns + first.column..];
        (1..one.distance(other)).map(move |steps| line[steps * stride])
    }

    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = (Heading, Cell)> {
        Heading::ALL
            .into_iter()
            .map(move |heading| (heading, cell.step(heading)))
            .filter(|&(_, next)| self.contains(next))
    }
}

fn cells(rows: usize, columns: usize) -> impl Iterator<Item = Cell> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| Cell::new(row, column)))
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    fn index(&self, cell: Cell) -> &T {
        &self.values[cell.row * self.columns + cell.column]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.values[cell.row * self.columns + cell.column]
    }
}
