//! The input description language: one description gives a validator, a generator and a shrinker.
//!
//! `docs/input-language.md` is the manual. Nothing here touches files, processes or the clock.

mod expression;
mod generate;
mod graph;
mod model;
mod number;
mod parse;
mod read;
mod shrink;
#[cfg(test)]
mod tests;
mod text;

use std::ops::Range;

use model::{Field, Step};

/// What the inputs of a problem look like.
#[derive(Debug, Clone)]
pub(crate) struct Description {
    fields: Vec<Field>,
    steps: Vec<Step>,
}

/// A fault in the description itself.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct DescriptionError {
    /// Bytes of the description's text, on character boundaries.
    pub span: Range<usize>,
    pub message: String,
}

/// The first place where an input departs from its description.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub(crate) struct Violation {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// An input of a chosen size, with the name and value of its main size variable.
#[derive(Debug)]
pub(crate) struct Scaled {
    pub input: Vec<u8>,
    pub variable: String,
    pub size: u64,
}

impl Description {
    pub fn parse(text: &str) -> Result<Self, DescriptionError> {
        parse::description(text)
    }

    /// Checks every constraint and the exact layout: single spaces, LF, canonical numbers.
    pub fn validate(&self, input: &[u8]) -> Result<(), Violation> {
        read::validate(self, input)
    }

    /// Input number `round` of the search with this `seed`. Early rounds are tiny.
    pub fn generate(&self, seed: u64, round: u64) -> Result<Vec<u8>, DescriptionError> {
        generate::for_round(self, seed, round)
    }

    /// A random input whose sizes are at `fraction` of their largest, with the fewest data sets.
    pub fn generate_scaled(&self, seed: u64, fraction: f64) -> Result<Scaled, DescriptionError> {
        generate::scaled(self, seed, fraction)
    }

    /// The smallest valid input found for which `fails` says `Some(true)`; `None` ends the search.
    ///
    /// `input` is taken to fail and may be loosely spaced. It comes back unchanged if nothing
    /// else fails.
    pub fn shrink(
        &self,
        input: &[u8],
        fails: &mut dyn FnMut(&[u8]) -> Option<bool>,
    ) -> Result<Vec<u8>, Violation> {
        shrink::smallest(self, input, fails)
    }
}

impl DescriptionError {
    fn new(span: &Range<usize>, message: impl Into<String>) -> Self {
        Self { span: span.clone(), message: message.into() }
    }
}
