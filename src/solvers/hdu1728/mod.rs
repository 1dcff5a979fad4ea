//! Escape the Maze: is there a route with at most so many turns?
//!
//! `problem` reads the input and `generators` makes it. The searches are those
//! of `turns`.

mod generators;
mod problem;

pub use problem::Escape;

use super::interface::Family;
use super::yes_no;

pub const FAMILY: Family = yes_no::family::<Escape>("hdu1728", generators::ALL);
