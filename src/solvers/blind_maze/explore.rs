//! Depth-first exploration, in fewer than 2 × cells moves.
//!
//! Retracing crosses each edge of the search tree at most twice, and a shortcut is never longer
//! than the retracing that it replaces. Finding one takes O(cells).

use std::collections::VecDeque;
use std::io::{BufRead, Write};

use super::walker::Walker;
use crate::solvers::grid::Cell;
use crate::solvers::interface::SolveError;

/// Given the end of the trail, from a fork to the walker, the cells to step on to return to the
/// fork.
type WayBack = fn(&Walker, &[Cell]) -> Vec<Cell>;

pub fn escape(
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    way_back: WayBack,
) -> Result<(), SolveError> {
    let mut walker = Walker::new(input, output)?;
    let mut trail = vec![walker.position];
    while !walker.is_out {
        let mut forks = trail.iter().enumerate().rev();
        let Some((fork, next)) =
            forks.find_map(|(index, &cell)| Some((index, walker.unvisited_beside(cell)?)))
        else {
            let expected = "\"out\", as every cell has been visited";
            return Err(walker.replies.unexpected(expected.into()));
        };
        for cell in way_back(&walker, &trail[fork..]) {
            walker.step_to(cell)?;
        }
        walker.step_to(next)?;
        trail.truncate(fork + 1);
        trail.push(next);
    }
    Ok(())
}

/// Back the way the walker came.
pub fn retrace(_: &Walker, trail: &[Cell]) -> Vec<Cell> {
    trail.iter().rev().skip(1).copied().collect()
}

/// Back by the shortest way through visited cells.
pub fn shortcut(walker: &Walker, trail: &[Cell]) -> Vec<Cell> {
    let fork = trail[0];
    if fork == walker.position {
        return Vec::new();
    }
    let mut towards_fork = walker.visited.map(|_| None);
    let mut queue = VecDeque::from([fork]);
    while let Some(cell) = queue.pop_front()
        && cell != walker.position
    {
        for (_, next) in walker.visited.neighbours(cell) {
            if walker.visited[next] && next != fork && towards_fork[next].is_none() {
                towards_fork[next] = Some(cell);
                queue.push_back(next);
            }
        }
    }
    std::iter::successors(towards_fork[walker.position], |&cell| towards_fork[cell]).collect()
}
