//! Backtracking on bit boards, with parity, reachability, dead-end, pocket and colour cuts.
//!
//! Exponential in principle, but the cuts leave few positions and none is searched twice.
//! The recursion is no deeper than the maze has cells.

use std::collections::HashSet;

use super::bits::{Cells, beside, bit, cell, sides};
use super::cuts;
use crate::solvers::grid::Route;
use crate::solvers::maze::Maze;

/// A walk from start to goal of exactly `steps` steps that never re-enters a cell.
pub fn walk(maze: &Maze, steps: usize) -> Option<Route> {
    if steps % 2 != maze.start.distance(maze.goal) % 2 {
        return None;
    }
    let (start, goal) = (bit(maze.start), bit(maze.goal));
    let floor = maze.floor.cells().filter(|&cell| maze.floor[cell]);
    let free = floor.map(bit).sum::<Cells>() & !start & !goal;
    search(&mut Tried::new(), start, goal, free, steps)
}

/// Ends, usable cells and steps left. Many walks leave the same usable cells behind.
type Tried = HashSet<(Cells, Cells, usize)>;

/// A walk from `head` to `tail` through `free` cells. It grows at the end that has fewer
/// choices, so that a trap near either end is met early.
fn search(tried: &mut Tried, head: Cells, tail: Cells, free: Cells, steps: usize) -> Option<Route> {
    if steps == 1 {
        return (beside(head) & tail != 0).then(|| vec![cell(head), cell(tail)]);
    }
    let usable = cuts::usable(head, tail, free, steps)?;
    if !tried.insert((head | tail, usable, steps)) {
        return None;
    }
    let choices = |end| (beside(end) & usable).count_ones();
    let from_head = choices(head) <= choices(tail);
    let (end, other_end) = if from_head { (head, tail) } else { (tail, head) };
    // Hugging walls first wastes the fewest cells, which is what long walks need.
    let mut moves = sides(end).map(|next| next & usable);
    moves.sort_by_key(|&next| choices(next));
    let mut route = moves
        .into_iter()
        .filter(|&next| next != 0)
        .find_map(|next| search(tried, other_end, next, usable & !next, steps - 1))?;
    route.push(cell(end));
    if from_head {
        route.reverse();
    }
    Some(route)
}
