//! Generating legal inputs with their answers, and shrinking an input that fails.
//!
//! An [`InputSource`] makes inputs, and the [`Oracle`] validates and answers them. Round N's input
//! depends only on the seed and N, so results do not depend on the number of threads. Every
//! workflow that generates or shrinks inputs does it through this module.

pub(crate) mod guess;
mod oracle;
mod pool;
mod preflight;
mod shrink;
mod source;
pub(crate) mod widening;

pub(crate) use oracle::{Oracle, Skip, Skipped, Skips, on_input};
pub(crate) use pool::{GuessUsed, InputPool};
pub(crate) use preflight::{Preflight, reference_fault, smallest_stored_cases};
pub(crate) use shrink::{Shrinker, is_same_failure};
pub(crate) use source::{InputSource, Variety};
