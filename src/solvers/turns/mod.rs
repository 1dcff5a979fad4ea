//! Searches for routes that change heading as seldom as possible.
//!
//! Three problems share them. Each search takes a [`Trip`] and works in a way of its own, so that
//! they can be checked against each other.

pub mod dijkstra;
pub mod rays;
pub mod sweep;
pub mod table;
mod trip;

pub use trip::{Trip, count};
