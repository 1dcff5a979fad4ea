//! Tempter of the Bone: is there a walk of exactly so many steps that never re-enters a cell?
//!
//! `problem` reads the input and `generators` makes it. `bitboard` is the fast
//! solver, `backtrack` the usual one and `enumerate` the brute force.

mod backtrack;
mod bitboard;
mod bits;
mod cuts;
mod enumerate;
mod generators;
mod problem;

pub use problem::TimedMaze;

use super::interface::Family;
use super::yes_no;

pub const FAMILY: Family = yes_no::family::<TimedMaze>("hdu1010", generators::ALL);
