//! From every input that closed a gap to a few small ones that close them all.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use super::gap::Gaps;
use super::runner::Runner;
use super::search::Exposure;
use crate::error::Result;
use crate::judge::TestCase;
use crate::model::Stage;
use crate::stress::Supply;

/// The last inputs closed the hardest gaps, and most earlier ones are then needless. Past the
/// deadline the rest are kept as they are. Also returns whether time ran out for any.
pub(super) fn cover(
    runner: &Runner,
    supply: &Supply,
    gaps: &Gaps,
    exposures: Vec<Exposure>,
) -> Result<(Vec<Exposure>, bool)> {
    let engine = runner.judge.engine;
    let mut open: BTreeSet<_> = exposures.iter().flat_map(|own| own.gaps.clone()).collect();
    let _stage = engine.stage(Stage::Shrinking, Some(exposures.len()));
    let (mut kept, mut is_unfinished) = (Vec::new(), false);
    for (earlier, mut exposure) in exposures.into_iter().enumerate().rev() {
        engine.advance(1);
        exposure.gaps.retain(|gap| open.remove(gap));
        if exposure.gaps.is_empty() {
            continue;
        }
        let share = share_of(runner, earlier);
        let case = shrunk(&share, supply, gaps, &exposure)?;
        is_unfinished |= share.must_stop();
        let mut candidate = gaps.candidate(case, false);
        if !gaps.is_agreed(&Runner { deadline: None, ..*runner }, &candidate)? {
            candidate = gaps.candidate(exposure.case, false);
        }
        let others = Vec::from_iter(open.iter().copied());
        let closes =
            engine.workers.map(&others, |gap| gaps.is_closed_by(runner, *gap, &candidate))?;
        let closed =
            others.into_iter().zip(closes).filter(|(gap, closes)| *closes && open.remove(gap));
        exposure.gaps.extend(closed.map(|(gap, _)| gap));
        kept.push(Exposure { case: candidate.case, gaps: exposure.gaps });
    }
    kept.reverse();
    Ok((kept, is_unfinished))
}

/// A part of the time that is left, with so many inputs still to come. Few of those will be kept.
fn share_of<'a>(runner: &Runner<'a>, to_come: usize) -> Runner<'a> {
    let now = Instant::now();
    let parts = to_come.min(5) as u32 + 1;
    runner
        .deadline
        .map_or(*runner, |end| runner.until(now + end.saturating_duration_since(now) / parts))
}

fn shrunk(runner: &Runner, supply: &Supply, gaps: &Gaps, exposure: &Exposure) -> Result<TestCase> {
    let closes_all = |case: &TestCase| {
        let candidate = gaps.candidate(case.clone(), true);
        for gap in &exposure.gaps {
            if !gaps.is_closed_by(runner, *gap, &candidate)? {
                return Ok(false);
            }
        }
        Ok(true)
    };
    let smaller =
        supply.shrink(&exposure.case, keeps_variety, closes_all, &|| runner.must_stop())?;
    Ok(smaller.unwrap_or_else(|| exposure.case.clone()))
}

/// The simplest input is often all zeroes, on which almost any program is right. So values may be
/// left out or made smaller, but two that differ are not made equal.
fn keeps_variety(input: &[u8], next: &[u8]) -> bool {
    let count = |input: &[u8]| {
        let words = input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        (words.clone().count(), words.collect::<HashSet<_>>().len())
    };
    let ((words, distinct), (next_words, next_distinct)) = (count(input), count(next));
    next_words < words || next_distinct >= distinct
}
