//! The order in which a search goes from what the cases show to what they do not.
//!
//! Bounds widen before properties are dropped. Larger values are mostly legal, while a property
//! that is dropped wrongly makes nearly every input illegal, and brings a false alarm at once.

use super::guess::Guess;
use super::source::{InputSource, Variety};
use crate::base::error::Result;

use crate::input::infer::Level::{Far, Huge, Likely, Near, Seen, Smaller};
use crate::input::infer::{Level, Reading};

/// The levels of the bounds and of the properties, and a share of the time.
const ORDER: [(Level, Level, u32); 8] = [
    (Seen, Seen, 2),
    (Smaller, Smaller, 3),
    (Near, Smaller, 3),
    (Far, Smaller, 2),
    (Likely, Likely, 3),
    (Far, Likely, 2),
    (Near, Near, 3),
    (Huge, Huge, 6),
];
/// After so many rounds a step gives way to the next, even if it has time left.
const MAX_ROUNDS: u64 = 1000;
/// Slow programs get few rounds in a step, which must not all go to the generator's tiny opening.
const FIRST_GROWN_ROUND: u64 = 30;

pub(crate) struct Step<'a> {
    pub source: InputSource<'a>,
    pub variety: Variety,
    /// How a guess was read to give `source`.
    pub reading: Reading,
    /// Far beyond the cases, a crash or a broken limit may only show the problem's bounds.
    pub counts_crashes: bool,
    share: u32,
    /// The shares of this step and all after it.
    shares_left: u32,
}

/// The steps whose descriptions differ. A wary search leaves out the largest sizes.
pub(super) fn steps<'a>(guess: &Guess, is_wary: bool) -> Result<Vec<Step<'a>>> {
    let mut steps: Vec<Step> = Vec::new();
    for (bounds, properties, share) in ORDER {
        let reading =
            Reading { bounds: if is_wary { bounds.min(Far) } else { bounds }, properties };
        let text = guess.text(reading);
        match steps.iter_mut().find(|step| guess.text(step.reading) == text) {
            Some(same) => same.share += share,
            None => {
                let first_round = if steps.is_empty() { 0 } else { FIRST_GROWN_ROUND };
                let description = guess.description(reading)?;
                let step = Step::only(InputSource::Guessed { description, first_round });
                let counts_crashes = !is_wary || reading.bounds < Far;
                steps.push(Step { reading, counts_crashes, share, ..step });
            }
        }
    }
    let mut shares = 0;
    for step in steps.iter_mut().rev() {
        shares += step.share;
        step.shares_left = shares;
    }
    Ok(steps)
}

impl<'a> Step<'a> {
    /// A step that takes all the time and all the rounds.
    pub(super) fn only(source: InputSource<'a>) -> Self {
        let (variety, reading) = (Variety::default(), Seen.into());
        Self { source, variety, reading, counts_crashes: true, share: 1, shares_left: 1 }
    }

    /// Its share of the time that is left when it starts.
    pub fn share_of_rest(&self) -> f64 {
        f64::from(self.share) / f64::from(self.shares_left)
    }

    /// Its part of the rounds that are `left`. The last step takes them all.
    pub fn rounds(&self, left: u64) -> u64 {
        if self.share == self.shares_left {
            return left;
        }
        left.div_ceil(self.shares_left.into())
            .saturating_mul(self.share.into())
            .min(left)
            .min(MAX_ROUNDS)
    }
}
