//! Breadth-first search in which one move is a whole straight line.
//!
//! O(cells) for any number of turns: each cell is swept over at most once on each heading.

use std::collections::VecDeque;

use super::trip::Trip;
use crate::solvers::grid::{Cell, Grid, Heading, Route, route_through};
use crate::solvers::maze::Floor;

const WALL: u32 = 0;
const START: u32 = 1;
const UNREACHED: u32 = u32::MAX;

/// For each cell reached, `START` plus the fewest straight lines that lead to it.
/// Walls rank below every cell, so that one comparison stops a line.
pub struct Sweep(Grid<u32>);

/// A route with the fewest turns, if that is within the trip's limit.
pub fn route(trip: Trip) -> Option<Route> {
    let mut sweep = Sweep::unreached(trip.floor);
    sweep.0[trip.goal] = UNREACHED;
    sweep.spread(trip.start, trip.most_turns, Some(trip.goal));
    sweep.route_to(trip.goal)
}

impl Sweep {
    /// Sweeps all the floor that lies within `most_turns` of `start`.
    pub fn new(floor: &Floor, start: Cell, most_turns: usize) -> Self {
        let mut sweep = Self::unreached(floor);
        sweep.spread(start, most_turns, None);
        sweep
    }

    /// The fewest turns to `cell`, if it was reached and is not the start.
    pub fn turns_to(&self, cell: Cell) -> Option<usize> {
        match self.0[cell] {
            WALL | START | UNREACHED => None,
            rank => Some((rank - START - 1) as usize),
        }
    }

    fn unreached(floor: &Floor) -> Self {
        Self(floor.map(|free| if free { UNREACHED } else { WALL }))
    }

    fn spread(&mut self, start: Cell, most_turns: usize, goal: Option<Cell>) {
        let ranks = &mut self.0;
        ranks[start] = START;
        let mut corners = VecDeque::from([start]);
        while let Some(corner) = corners.pop_front() {
            let rank = ranks[corner];
            let arrived = goal.is_some_and(|goal| ranks[goal] != UNREACHED);
            if arrived || (rank - START) as usize > most_turns {
                return;
            }
            for heading in Heading::ALL {
                for cell in ranks.ray(corner, heading) {
                    // A cell of no higher rank sweeps what lies beyond it by itself.
                    if ranks[cell] <= rank {
                        break;
                    }
                    if ranks[cell] == UNREACHED {
                        ranks[cell] = rank + 1;
                        corners.push_back(cell);
                    }
                }
            }
        }
    }

    fn route_to(&self, goal: Cell) -> Option<Route> {
        if self.0[goal] == UNREACHED {
            return None;
        }
        let mut corners: Vec<_> =
            std::iter::successors(Some(goal), |&cell| self.corner_before(cell)).collect();
        corners.reverse();
        Some(route_through(&corners))
    }

    /// Where the line that reached `cell` began; it crossed only cells of `cell`'s own rank.
    fn corner_before(&self, cell: Cell) -> Option<Cell> {
        let ranks = &self.0;
        let rank = ranks[cell];
        Heading::ALL
            .into_iter()
            .filter_map(|heading| ranks.ray(cell, heading).find(|&other| ranks[other] != rank))
            .find(|&other| (START..rank).contains(&ranks[other]))
    }
}
