//! Lianliankan: can two tiles of one kind be joined by a line with at most two turns?
//!
//! `problem` reads the input and `generators` makes it. The searches are those
//! of `turns`.

mod generators;
mod problem;

pub use problem::Lianliankan;

use super::interface::Family;
use super::yes_no;

pub const FAMILY: Family = yes_no::family::<Lianliankan>("hdu1175", generators::ALL);
