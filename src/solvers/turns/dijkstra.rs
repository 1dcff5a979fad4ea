//! The oracle: Dijkstra's algorithm over every pair of cell and heading, with no cuts.
//!
//! O(cells × log cells), but at some 100 bytes a pair it suits only small grids.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::trip::Trip;
use crate::solvers::grid::{Heading, Route};

/// A route with the fewest turns, if that is within the trip's limit.
pub fn route(trip: Trip) -> Option<Route> {
    let mut came_from = HashMap::new();
    let first_states = Heading::ALL.map(|heading| Reverse((0, (trip.start, heading), None)));
    let mut queue = BinaryHeap::from(first_states);
    while let Some(Reverse((turns, state, previous))) = queue.pop() {
        if turns > trip.most_turns || came_from.contains_key(&state) {
            continue;
        }
        came_from.insert(state, previous);
        let (cell, arrival) = state;
        if cell == trip.goal {
            let states = std::iter::successors(Some(state), |state| came_from[state]);
            let mut route: Route = states.map(|(cell, _)| cell).collect();
            route.reverse();
            return Some(route);
        }
        for (heading, next) in trip.floor.neighbours(cell) {
            if trip.may_enter(next) {
                let turns = turns + usize::from(heading != arrival);
                queue.push(Reverse((turns, (next, heading), Some(state))));
            }
        }
    }
    None
}
