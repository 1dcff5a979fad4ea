//! The steps of a search, from the cheap and the surely legal inputs to the others.
//!
//! For a guess, bounds widen before properties are dropped. Larger values are mostly legal, while a
//! property that is dropped wrongly makes nearly every input illegal, and brings a false alarm.

use super::guess::Guess;
use super::manner::{Manner, OPENING_ROUNDS, SHAPES};
use super::source::{InputSource, Variety};
use crate::base::error::Result;
use crate::input::infer::Level::{Far, Huge, Likely, Near, Seen, Smaller};
use crate::input::infer::{Level, Reading};

/// For a guess: the levels of the bounds and of the properties, and a share of the time.
const WIDENING: [(Level, Level, Manner, u32); 9] = [
    (Seen, Seen, Manner::Drawn, 2),
    (Smaller, Smaller, Manner::Drawn, 3),
    (Near, Smaller, Manner::Drawn, 3),
    (Near, Smaller, Manner::Varied, 2),
    (Far, Smaller, Manner::Drawn, 2),
    (Likely, Likely, Manner::Drawn, 3),
    (Far, Likely, Manner::Drawn, 2),
    (Near, Near, Manner::Drawn, 3),
    (Huge, Huge, Manner::Drawn, 6),
];
/// Where the real limits are known: a share of the time, the first round and the most rounds.
const WITHIN_LIMITS: [(Manner, u32, u64, u64); 5] = [
    (Manner::Small, 2, 0, 400),
    (Manner::Varied, 3, 400, MAX_ROUNDS),
    (Manner::Growing, 2, 0, 36),
    (Manner::Largest, 3, 0, SHAPES),
    (Manner::Mixed, 1, OPENING_ROUNDS + 2 * MAX_ROUNDS, u64::MAX),
];
/// After so many rounds a step gives way to the next, even if it has time left.
const MAX_ROUNDS: u64 = 1000;
/// Slow programs get few rounds in a step, which must not all go to the generator's tiny opening.
const FIRST_GROWN_ROUND: u64 = 30;

pub(crate) struct Step<'a> {
    pub source: InputSource<'a>,
    pub manner: Manner,
    pub variety: Variety,
    /// How a guess was read to give `source`.
    pub reading: Reading,
    /// Far beyond the cases, a crash or a broken limit may only show the problem's bounds.
    pub counts_crashes: bool,
    pub(super) first_round: u64,
    max_rounds: u64,
    share: u32,
    /// The shares of this step and all after it.
    shares_left: u32,
}

/// The steps for a description whose limits are those of the problem.
pub(super) fn within_limits<'a>(source: impl Fn() -> InputSource<'a>) -> Vec<Step<'a>> {
    let step = |(manner, share, first_round, max_rounds)| Step {
        manner,
        share,
        first_round,
        max_rounds,
        ..Step::only(source())
    };
    with_shares(WITHIN_LIMITS.map(step).into())
}

/// The steps whose descriptions differ. A wary search leaves out the largest sizes.
pub(super) fn steps<'a>(guess: &Guess, is_wary: bool) -> Result<Vec<Step<'a>>> {
    if guess.stated_text().is_some() {
        let description = guess.description(Seen)?;
        return Ok(within_limits(|| InputSource::Guessed(description.clone())));
    }
    let mut steps: Vec<Step> = Vec::new();
    for (bounds, properties, manner, share) in WIDENING {
        let reading =
            Reading { bounds: if is_wary { bounds.min(Far) } else { bounds }, properties };
        let text = guess.text(reading);
        match steps
            .iter_mut()
            .find(|step| step.manner == manner && guess.text(step.reading) == text)
        {
            Some(same) => same.share += share,
            None => {
                let first_round = if steps.is_empty() { 0 } else { FIRST_GROWN_ROUND };
                let step = Step::only(InputSource::Guessed(guess.description(reading)?));
                let counts_crashes = !is_wary || reading.bounds < Far;
                steps.push(Step { manner, reading, counts_crashes, first_round, share, ..step });
            }
        }
    }
    Ok(with_shares(steps))
}

fn with_shares(mut steps: Vec<Step>) -> Vec<Step> {
    let mut shares = 0;
    for step in steps.iter_mut().rev() {
        shares += step.share;
        step.shares_left = shares;
    }
    steps
}

impl<'a> Step<'a> {
    /// A step that takes all the time and all the rounds.
    pub(super) fn only(source: InputSource<'a>) -> Self {
        Self {
            source,
            manner: Manner::Drawn,
            variety: Variety::default(),
            reading: Seen.into(),
            counts_crashes: true,
            first_round: 0,
            max_rounds: MAX_ROUNDS,
            share: 1,
            shares_left: 1,
        }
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
        let part = left.div_ceil(self.shares_left.into()).saturating_mul(self.share.into());
        part.min(left).min(self.max_rounds)
    }
}
