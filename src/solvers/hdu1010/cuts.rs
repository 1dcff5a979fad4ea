//! What rules out a cell, or the whole walk, between two ends. Each takes O(cells) floods at most.

use std::cmp::Ordering;

use super::bits::{Cells, DARK_SQUARES, beside, flood, in_at_least, neighbours_at_least, sides};

/// The `free` cells that a walk of `steps` steps might use; `None` if they cannot be enough.
pub fn usable(head: Cells, tail: Cells, free: Cells, steps: usize) -> Option<Cells> {
    let in_reach = flood(tail, flood(head, free, steps - 1), steps - 1);
    let enough = |cells| colours_allow(head, tail, cells, steps).then_some(cells);
    // Pockets cost the most to find, so the cheaper cuts get their chance first.
    let without_dead_ends = enough(without_dead_ends(in_reach, head | tail))?;
    enough(without_pockets(without_dead_ends, head | tail))
}

fn without_dead_ends(mut cells: Cells, ends: Cells) -> Cells {
    loop {
        let [_, with_two_exits, _] = neighbours_at_least(cells | ends);
        if cells & !with_two_exits == 0 {
            return cells;
        }
        cells &= with_two_exits;
    }
}

/// Drops each region that one cell cuts off from both ends: a walk could not come out again.
fn without_pockets(mut cells: Cells, ends: Cells) -> Cells {
    let mut doors = cells & (bottlenecks(cells) | beside(ends));
    while doors != 0 {
        let door = 1 << doors.trailing_zeros();
        cells &= door | flood(ends, cells & !door, usize::MAX);
        doors &= cells & !door;
    }
    cells
}

/// The places that cannot be walked round within their eight neighbours.
fn bottlenecks(cells: Cells) -> Cells {
    let [up, down, left, right] = sides(cells);
    let [_, _, up_left, up_right] = sides(up);
    let [_, _, down_left, down_right] = sides(down);
    // Going around a cell, each stretch of floor that touches it stops in one of these ways.
    let [_, with_two_stretches, _] = in_at_least([
        up & !(up_right & right),
        right & !(down_right & down),
        down & !(down_left & left),
        left & !(up_left & up),
    ]);
    with_two_stretches
}

/// A walk alternates colours, so it needs a known number of cells of each. If a colour has none to
/// spare, then all its cells must be used.
fn colours_allow(head: Cells, tail: Cells, usable: Cells, steps: usize) -> bool {
    let own_colour = if head & DARK_SQUARES == 0 { !DARK_SQUARES } else { DARK_SQUARES };
    let needs = [(own_colour, (steps - 1) / 2), (!own_colour, steps / 2)];
    needs.into_iter().all(|(colour, needed)| {
        match ((usable & colour).count_ones() as usize).cmp(&needed) {
            Ordering::Less => false,
            Ordering::Equal => can_all_be_crossed(usable & colour, usable & !colour, head | tail),
            Ordering::Greater => true,
        }
    })
}

/// A `required` cell with just two exits takes both. A neighbour can serve two such cells, or one
/// if it is an end, and is then closed to the others, which may leave them just two exits in turn.
fn can_all_be_crossed(mut required: Cells, others: Cells, ends: Cells) -> bool {
    let (mut open, mut half_used) = (others | ends, ends);
    loop {
        let [_, two_exits, three_exits] = neighbours_at_least(open);
        let forced = required & !three_exits;
        if forced == 0 {
            return true;
        }
        let [once, twice, thrice] = neighbours_at_least(forced);
        if forced & !two_exits != 0 || open & (thrice | (twice & half_used)) != 0 {
            return false;
        }
        open &= !(twice | (once & half_used));
        half_used |= once;
        required &= !forced;
    }
}
