//! Draws a grid and a route as plain text.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use super::grid::{Cell, headings};
use super::maze::{Floor, Maze, Symbols};

/// At two characters a cell, this fits 80 columns.
const MOST_CELLS_A_SIDE: usize = 40;
/// Cells kept around the route when the grid is cropped.
const MARGIN: usize = 3;

pub struct Sketch<'a> {
    /// What is asked, in a few words.
    pub caption: String,
    pub floor: &'a Floor,
    pub ends: [Cell; 2],
    pub symbol: Box<dyn Fn(Cell) -> char + 'a>,
}

impl<'a> Sketch<'a> {
    pub fn of_maze(maze: &'a Maze, symbols: Symbols, detail: &str) -> Self {
        Self {
            caption: format!("from {} to {} {detail}", maze.start, maze.goal),
            floor: &maze.floor,
            ends: [maze.start, maze.goal],
            symbol: Box::new(move |cell| maze.symbol(cell, symbols)),
        }
    }

    /// Writes the caption with `answer`, the grid with arrows along `route`, and a blank line.
    pub fn draw(&self, output: &mut dyn Write, answer: &str, route: &[Cell]) -> io::Result<()> {
        writeln!(output, "{answer}: {}", self.caption)?;
        let (height, width) = (self.floor.rows(), self.floor.columns());
        let wanted = || self.ends.iter().chain(route);
        let (Some(rows), Some(columns)) = (
            window(height, wanted().map(|cell| cell.row)),
            window(width, wanted().map(|cell| cell.column)),
        ) else {
            return writeln!(output, "({height} by {width}: too big to draw)\n");
        };
        if (rows.len(), columns.len()) != (height, width) {
            let first = Cell::new(rows.start, columns.start);
            let last = Cell::new(rows.end - 1, columns.end - 1);
            writeln!(output, "({height} by {width}: cropped from {first} to {last})")?;
        }
        let arrows = headings(route).map(|heading| ['^', 'v', '<', '>'][heading as usize]);
        let arrows: HashMap<_, _> = route.iter().zip(arrows).skip(1).collect();
        for row in rows {
            let mut line = String::new();
            for cell in columns.clone().map(|column| Cell::new(row, column)) {
                let arrow = arrows.get(&cell).copied();
                line.extend([arrow.unwrap_or_else(|| (self.symbol)(cell)), ' ']);
            }
            writeln!(output, "{}", line.trim_end())?;
        }
        writeln!(output)
    }
}

/// The part of `0..size` to show so that all of `wanted` is seen, if a terminal can hold it.
fn window(size: usize, wanted: impl Iterator<Item = usize> + Clone) -> Option<Range<usize>> {
    if size <= MOST_CELLS_A_SIDE {
        return Some(0..size);
    }
    let (start, end) = (wanted.clone().min()?, wanted.max()? + 1);
    let margin = MARGIN.min(MOST_CELLS_A_SIDE.checked_sub(end - start)? / 2);
    Some(start.saturating_sub(margin)..size.min(end + margin))
}
