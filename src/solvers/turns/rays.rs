//! Ray casting for routes of at most two turns.
//!
//! Such a route is a ray from each end, the two parallel, and a bridge between them; any of the
//! three may be empty. O(rows + columns) bridges are tried, so O(cells) at worst, with no table.

use super::trip::Trip;
use crate::solvers::grid::{Cell, Heading, Route, route_through};

/// A route of at most two turns, whatever the trip's own limit. The ends must be two tiles.
pub fn route(trip: Trip) -> Option<Route> {
    let Trip { start, goal, .. } = trip;
    let reach = |heading| {
        [start, goal].map(|end| {
            let ray = trip.floor.ray(end, heading);
            ray.take_while(|&cell| trip.floor[cell]).last().unwrap_or(end)
        })
    };
    let [top, bottom, left, right] = Heading::ALL.map(reach);
    let rows = top[0].row.max(top[1].row)..=bottom[0].row.min(bottom[1].row);
    let columns = left[0].column.max(left[1].column)..=right[0].column.min(right[1].column);
    let level = rows.map(|row| (Cell::new(row, start.column), Cell::new(row, goal.column)));
    let upright = columns.map(|column| (Cell::new(start.row, column), Cell::new(goal.row, column)));

    // Of the clear bridges, the nearest makes the route that a person would draw.
    let mut bridges: Vec<_> = level.chain(upright).collect();
    bridges.sort_by_key(|&(near, far)| start.distance(near) + far.distance(goal));
    let (near, far) =
        bridges.into_iter().find(|&(near, far)| trip.floor.between(near, far).all(|free| free))?;
    Some(route_through(&[start, near, far, goal]))
}
