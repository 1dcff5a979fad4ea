//! All that the rest of the crate can do with a description.

use super::error::{DescriptionError, Violation};
use super::generate::{self, Scaled};
use super::model::Schema;
use super::reach::{RangeEnd, Reach, Unreached};
use super::{parse, read, shrink};

/// What the inputs of a problem look like. An exported validator reads its serialised form.
#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct Description(Schema);

impl Description {
    pub fn parse(text: &str) -> Result<Self, DescriptionError> {
        parse::schema(text, text.len()).map(Self)
    }

    /// The description in the first `length` bytes of `text`, under the conditions that follow it.
    pub fn parse_narrowed(text: &str, length: usize) -> Result<Self, DescriptionError> {
        parse::schema(text, length).map(Self)
    }

    /// Checks every constraint and the exact layout: single spaces, LF, canonical numbers.
    pub fn validate(&self, input: &[u8]) -> Result<(), Violation> {
        read::validate(&self.0, input)
    }

    /// Checks every constraint, with any white space between the words.
    pub fn validate_loosely(&self, input: &[u8]) -> Result<(), Violation> {
        read::validate_loosely(&self.0, input)
    }

    /// Checks only that the words are of the right kind and number, whatever their values.
    pub fn validate_layout(&self, input: &[u8]) -> Result<(), Violation> {
        read::validate_layout(&self.0, input)
    }

    /// How near a loosely valid input comes to the ends of each range.
    pub fn reach(&self, input: &[u8]) -> Result<Reach, Violation> {
        read::reach(&self.0, input)
    }

    pub fn unreached(&self, reach: &Reach) -> Vec<Unreached> {
        reach.unreached(&self.0.fields)
    }

    /// Whether `end` lies elsewhere than in `wider`, from which this was narrowed.
    pub fn has_moved(&self, end: RangeEnd, wider: &Self) -> bool {
        end.extent(&self.0.fields) != end.extent(&wider.0.fields)
    }

    /// Input number `round` of the search with this `seed`. Early rounds are tiny.
    pub fn generate(&self, seed: u64, round: u64) -> Result<Vec<u8>, DescriptionError> {
        generate::for_round(&self.0, seed, round)
    }

    /// A random input whose sizes are at `fraction` of their largest, with the fewest data sets.
    pub fn generate_scaled(&self, seed: u64, fraction: f64) -> Result<Scaled, DescriptionError> {
        generate::scaled(&self.0, seed, fraction)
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
        shrink::smallest(&self.0, input, fails)
    }
}
