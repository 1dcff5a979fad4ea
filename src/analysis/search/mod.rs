//! Generating legal inputs with their answers, and shrinking an input that fails.
//!
//! An [`InputSource`] makes inputs, and the [`Oracle`] validates and answers them. Round N's input
//! depends only on the seed, on N and on earlier batches of rounds, so results do not depend on the
//! number of threads. Every workflow that generates or shrinks inputs does it through this module.

mod corpus;
mod domain;
pub(crate) mod guess;
mod inputs;
mod manner;
mod oracle;
mod pool;
mod preflight;
mod shrink;
mod source;
mod widening;

use std::time::Duration;

pub(crate) use corpus::{Novelty, answer_class};
pub(crate) use domain::{Domain, signatures};
pub(crate) use inputs::Inputs;
pub(crate) use manner::Manner;
pub(crate) use oracle::{Oracle, Skip, Skipped, Skips, on_input};
pub(crate) use pool::{GuessUsed, InputPool};
pub(crate) use preflight::{reference_fault, smallest_stored_cases};
pub(crate) use shrink::{Shrinker, is_same_failure};
pub(crate) use source::InputSource;
pub(crate) use widening::Step;

use crate::base::model::ProgramSpec;
use crate::engine::problem::Selection;

/// What the user asks of a search for inputs.
pub(crate) struct SearchOptions {
    /// Without one, inputs come from the problem's description, or else from a guessed one.
    pub generator: Option<ProgramSpec>,
    /// The cases to guess from, and to check the description and the reference on.
    pub selection: Selection,
    pub seed: u64,
    /// It counts from when the given programs have been built and tried on the stored cases.
    pub budget: Duration,
    pub max_runs: Option<u64>,
}
