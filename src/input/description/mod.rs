//! The input description language: one description gives a validator, a generator and a shrinker.
//!
//! `parse` turns text into the types of `model`; `read`, `generate`, `vary` and `shrink` use those.
//! Each adds its methods to [`Description`].
//! `docs/input-language.md` is the manual. Nothing here touches files, processes or the clock.

mod bags;
mod error;
mod expression;
mod form;
mod generate;
mod graph;
mod model;
mod number;
mod parse;
mod polygon;
mod primes;
mod reach;
mod read;
mod repair;
mod scope;
mod shrink;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod vary;

pub(crate) use error::DescriptionError;
pub(crate) use model::Description;
pub(crate) use polygon::is_convex;
pub(crate) use primes::is_prime;
pub(crate) use reach::{RangeEnd, Reach, Unreached};
pub(crate) use read::canonical_number;
pub(crate) use vary::Constants;
