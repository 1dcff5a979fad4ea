//! Depth-first search with a table of the fewest turns seen at each cell.
//!
//! O(turns × cells): a cell is entered again only with fewer turns or on a new heading.

use super::trip::Trip;
use crate::solvers::grid::Heading;

/// The best arrivals at one cell so far.
#[derive(Clone, Copy)]
struct Best {
    turns: u8,
    /// One bit for each heading that has arrived with that many turns.
    headings: u8,
}

impl Best {
    const NONE: Self = Self { turns: u8::MAX, headings: 0 };

    /// Records an arrival; false if an earlier one can do all that it can.
    /// A tie on a new heading is kept, because it can go straight on for free.
    fn admit(&mut self, turns: u8, heading: Heading) -> bool {
        if turns < self.turns {
            *self = Self { turns, headings: 0 };
        }
        let bit = 1 << heading as u8;
        let admitted = turns == self.turns && self.headings & bit == 0;
        if admitted {
            self.headings |= bit;
        }
        admitted
    }
}

/// Whether the trip can be made. Its limit must be under 255 turns.
pub fn exists(trip: Trip) -> bool {
    let mut table = trip.floor.map(|_| Best::NONE);
    let mut stack = vec![(trip.start, None, 0)];
    while let Some((cell, arrival, turns_so_far)) = stack.pop() {
        if cell == trip.goal {
            return true;
        }
        for (heading, next) in trip.floor.neighbours(cell) {
            let turns = turns_so_far + u8::from(arrival.is_some_and(|before| before != heading));
            let turns_needed = usize::from(turns) + usize::from(!next.in_line_with(trip.goal));
            if turns_needed <= trip.most_turns
                && trip.may_enter(next)
                && table[next].admit(turns, heading)
            {
                stack.push((next, Some(heading), turns));
            }
        }
    }
    false
}
