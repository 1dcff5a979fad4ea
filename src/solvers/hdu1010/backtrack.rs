//! The classic method: backtracking, cut where the steps to spare are negative or odd.
//!
//! O(3^steps) at worst. The recursion is no deeper than the maze has cells.

use crate::solvers::grid::{Cell, Heading};
use crate::solvers::maze::{Floor, Maze};

pub fn exists(maze: &Maze, steps: usize) -> bool {
    let free_cells = maze.floor.cells().filter(|&cell| maze.floor[cell]).count();
    steps < free_cells && search(&mut maze.floor.clone(), maze.start, maze.goal, steps)
}

fn search(unvisited: &mut Floor, cell: Cell, goal: Cell, steps: usize) -> bool {
    if cell == goal {
        return steps == 0;
    }
    let spare = steps.checked_sub(cell.distance(goal));
    if spare.is_none_or(|spare| spare % 2 == 1) {
        return false;
    }
    unvisited[cell] = false;
    let found = Heading::ALL.into_iter().any(|heading| {
        let next = cell.step(heading);
        unvisited.contains(next) && unvisited[next] && search(unvisited, next, goal, steps - 1)
    });
    unvisited[cell] = true;
    found
}
