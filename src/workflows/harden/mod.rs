//! Measuring a problem's tests with faulty variants of its solutions, and finding what they lack.
//!
//! `solution` makes the variants, and `killing` runs them on the cases. Whatever gets through is a
//! `gap`. `search` looks for inputs that close the gaps, and `cover` keeps a few of those, shrunk.

mod baseline;
mod breadth;
mod cover;
mod examples;
mod gap;
mod hardening;
mod killing;

mod search;
mod solution;
mod workflow;

pub(crate) use hardening::{Change, Hardening, Weakness};
pub(crate) use workflow::harden;
