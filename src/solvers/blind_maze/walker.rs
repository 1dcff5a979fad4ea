//! The contestant's side of the dialogue, and the map that it builds up.

use std::io::{BufRead, Write};

use super::problem::LONGEST_SIDE;
use crate::solvers::grid::{Cell, Grid, Heading};
use crate::solvers::interface::SolveError;
use crate::solvers::scanner::Scanner;

/// The start could be any cell, so the map has room for a whole maze on each side of it.
const MAP_SIDE: usize = 2 * LONGEST_SIDE - 1;
const START: Cell = Cell::new(LONGEST_SIDE - 1, LONGEST_SIDE - 1);

pub struct Walker<'a> {
    pub replies: Scanner<'a>,
    moves: &'a mut dyn Write,
    pub position: Cell,
    /// The cells that the judge has called open.
    pub floor: Grid<bool>,
    pub visited: Grid<bool>,
    pub is_out: bool,
}

impl<'a> Walker<'a> {
    pub fn new(input: &'a mut dyn BufRead, moves: &'a mut dyn Write) -> Result<Self, SolveError> {
        let unknown = Grid::filled(MAP_SIDE, MAP_SIDE, false);
        let mut walker = Self {
            replies: Scanner::new(input)?,
            moves,
            position: START,
            floor: unknown.clone(),
            visited: unknown,
            is_out: false,
        };
        walker.floor[START] = true;
        walker.listen()?;
        Ok(walker)
    }

    /// Moves to `next`, a neighbour known to be floor.
    pub fn step_to(&mut self, next: Cell) -> Result<(), SolveError> {
        writeln!(self.moves, "{}", self.position.heading_to(next).letter())?;
        self.moves.flush()?;
        self.position = next;
        self.listen()
    }

    pub fn unvisited_beside(&self, cell: Cell) -> Option<Cell> {
        let mut neighbours = self.floor.neighbours(cell).map(|(_, next)| next);
        neighbours.find(|&next| self.floor[next] && !self.visited[next])
    }

    fn listen(&mut self) -> Result<(), SolveError> {
        self.visited[self.position] = true;
        let reply = self.replies.word()?;
        if reply == b"out" {
            self.is_out = true;
            return Ok(());
        }
        let letters = reply.iter().map(|&letter| char::from(letter));
        let open: Option<Vec<_>> = letters.map(Heading::from_letter).collect();
        let Some(open) = open.filter(|open| !open.is_empty()) else {
            let expected = "letters from \"UDLR\", or \"out\"";
            return Err(self.replies.unexpected(expected.into()));
        };
        for next in open.into_iter().map(|heading| self.position.step(heading)) {
            if !self.floor.contains(next) {
                let expected = format!("a maze of at most {LONGEST_SIDE} cells a side");
                return Err(self.replies.unexpected(expected));
            }
            self.floor[next] = true;
        }
        Ok(())
    }
}
