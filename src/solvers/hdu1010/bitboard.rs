//! Backtracking on bit boards, with parity, reachability, dead-end and colour-count cuts.
//!
//! Exponential in principle, but the cuts leave few positions and none is searched twice.
//! The recursion is no deeper than the maze has cells.

use std::collections::HashSet;

use crate::solvers::grid::{Cell, Route};
use crate::solvers::maze::Maze;

/// A set of cells, one bit each. Rows are wider than any maze, so no shift joins two of them.
type Cells = u64;
const ROW_BITS: usize = 8;
const DARK_SQUARES: Cells = 0xAA55_AA55_AA55_AA55;

/// A walk from start to goal of exactly `steps` steps that never re-enters a cell.
pub fn walk(maze: &Maze, steps: usize) -> Option<Route> {
    if steps % 2 != maze.start.distance(maze.goal) % 2 {
        return None;
    }
    let (start, goal) = (bit(maze.start), bit(maze.goal));
    let floor = maze.floor.cells().filter(|&cell| maze.floor[cell]);
    let free = floor.map(bit).sum::<Cells>() & !start & !goal;
    Search::default().walk(start, goal, free, steps)
}

#[derive(Default)]
struct Search {
    /// Ends, usable cells and steps left. Many walks leave the same usable cells behind.
    tried: HashSet<(Cells, Cells, usize)>,
}

impl Search {
    /// A walk from `head` to `tail` through `free` cells. It grows at the end that has fewer
    /// choices, so that a trap near either end is met early.
    fn walk(&mut self, head: Cells, tail: Cells, free: Cells, steps: usize) -> Option<Route> {
        if steps == 1 {
            return (beside(head) & tail != 0).then(|| vec![cell(head), cell(tail)]);
        }
        let usable = usable(head, tail, free, steps);
        if !has_enough_of_each_colour(head, usable, steps - 1)
            || !self.tried.insert((head | tail, usable, steps))
        {
            return None;
        }
        let choices = |end| (beside(end) & usable).count_ones();
        let from_head = choices(head) <= choices(tail);
        let (end, other_end) = if from_head {
            (head, tail)
        } else {
            (tail, head)
        };
        // Hugging walls first wastes the fewest cells, which is what long walks need.
        let mut moves = sides(end).map(|next| next & usable);
        moves.sort_by_key(|&next| choices(next));
        let mut route = moves
            .into_iter()
            .filter(|&next| next != 0)
            .find_map(|next| self.walk(other_end, next, usable & !next, steps - 1))?;
        route.push(cell(end));
        if from_head {
            route.reverse();
        }
        Some(route)
    }
}

/// The free cells left after dropping those too far from either end, and then dead ends.
fn usable(head: Cells, tail: Cells, free: Cells, steps: usize) -> Cells {
    let mut usable = flood(tail, flood(head, free, steps - 1), steps - 1);
    loop {
        let [up, down, left, right] = sides(usable | head | tail);
        let with_two_exits = (up & down) | (left & right) | ((up | down) & (left | right));
        if usable & !with_two_exits == 0 {
            return usable;
        }
        usable &= with_two_exits;
    }
}

/// A walk alternates colours, starting with the one that `head` is not on.
fn has_enough_of_each_colour(head: Cells, usable: Cells, cells_needed: usize) -> bool {
    let own_colour = if head & DARK_SQUARES == 0 {
        !DARK_SQUARES
    } else {
        DARK_SQUARES
    };
    (usable & own_colour).count_ones() as usize >= cells_needed / 2
        && (usable & !own_colour).count_ones() as usize >= cells_needed.div_ceil(2)
}

/// The `free` cells within `steps` of `source`.
fn flood(source: Cells, free: Cells, steps: usize) -> Cells {
    let mut reached = 0;
    for _ in 0..steps {
        let grown = beside(reached | source) & free;
        if grown == reached {
            break;
        }
        reached = grown;
    }
    reached
}

fn sides(cells: Cells) -> [Cells; 4] {
    [cells >> ROW_BITS, cells << ROW_BITS, cells >> 1, cells << 1]
}

fn beside(cells: Cells) -> Cells {
    let [up, down, left, right] = sides(cells);
    up | down | left | right
}

fn bit(cell: Cell) -> Cells {
    1 << (cell.row * ROW_BITS + cell.column)
}

fn cell(bit: Cells) -> Cell {
    let index = bit.trailing_zeros() as usize;
    Cell::new(index / ROW_BITS, index % ROW_BITS)
}
