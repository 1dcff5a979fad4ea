//! The question that all the searches answer, and the count of turns that they minimise.

use crate::solvers::grid::{Cell, headings};
use crate::solvers::maze::{Floor, Maze};

/// A request for a route of at most `most_turns` turns; the first heading is free.
///
/// Only the cells between the ends need be floor, since the ends may be tiles.
#[derive(Clone, Copy)]
pub struct Trip<'a> {
    pub floor: &'a Floor,
    pub start: Cell,
    pub goal: Cell,
    pub most_turns: usize,
}

impl<'a> Trip<'a> {
    pub fn through(maze: &'a Maze, most_turns: usize) -> Self {
        Self { floor: &maze.floor, start: maze.start, goal: maze.goal, most_turns }
    }

    pub(super) fn may_enter(&self, cell: Cell) -> bool {
        self.floor[cell] || cell == self.goal
    }
}

pub fn count(route: &[Cell]) -> usize {
    let pairs = headings(route).zip(headings(route).skip(1));
    pairs.filter(|(before, after)| before != after).count()
}
