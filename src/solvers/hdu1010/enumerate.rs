//! The oracle: lists every walk that never re-enters a cell, with no cuts. O(3^cells).

use std::collections::BTreeSet;

use crate::solvers::maze::Maze;

/// The numbers of steps after which some walk stands on the goal.
pub fn lengths(maze: &Maze) -> BTreeSet<usize> {
    let mut lengths = BTreeSet::new();
    let mut walk = Vec::new();
    let mut stack = vec![(maze.start, 0)];
    while let Some((cell, steps)) = stack.pop() {
        walk.truncate(steps);
        walk.push(cell);
        if cell == maze.goal {
            lengths.insert(steps);
        }
        for (_, next) in maze.floor.neighbours(cell) {
            if maze.floor[next] && !walk.contains(&next) {
                stack.push((next, steps + 1));
            }
        }
    }
    lengths
}
