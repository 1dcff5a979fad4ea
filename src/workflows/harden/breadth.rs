//! Choosing one input to keep as it was found.
//!
//! Shrinking leaves what the variants need, which is mostly one query in one data set. A program
//! that carries something over from one to the next would pass every such case.

use std::ops::RangeInclusive;

use super::gap::Gaps;
use super::search::Exposure;
use crate::analysis::mutation::Runner;
use crate::base::error::Result;
use crate::engine::judge::TestCase;

/// Long enough to have several parts, and short enough to store.
const BYTES: RangeInclusive<u64> = 256..=16 << 10;
/// Inputs are ranked on about so many of the gaps.
const SAMPLED_GAPS: usize = 48;

/// The input of a middling size that closes the most gaps by itself.
pub(super) fn broadest(
    runner: &Runner,
    gaps: &Gaps,
    exposures: &[Exposure],
) -> Result<Option<TestCase>> {
    let closed: Vec<_> = exposures.iter().flat_map(|it| &it.gaps).collect();
    let sample: Vec<_> = closed.iter().step_by(closed.len() / SAMPLED_GAPS + 1).collect();
    let mut ranked = Vec::new();
    for Exposure { case, .. } in exposures {
        if BYTES.contains(&case.input.len()?) {
            let candidate = gaps.candidate(case.clone(), false);
            let workers = &runner.judge.engine.workers;
            let closes =
                workers.map(&sample, |gap| gaps.is_closed_by(runner, ***gap, &candidate))?;
            ranked.push((closes.into_iter().filter(|closes| *closes).count(), case));
        }
    }
    Ok(ranked.into_iter().max_by_key(|(count, _)| *count).map(|(_, case)| case.clone()))
}
