//! From every input that closed a gap to a few small ones that close them all.

use std::collections::{BTreeSet, HashSet};

use super::baseline::Outcome;
use super::gap::Gaps;
use super::search::Exposure;
use crate::analysis::mutation::Runner;
use crate::analysis::search::{InputPool, Shrinker};
use crate::base::error::Result;
use crate::engine::judge::{Deadline, TestCase};

#[derive(Default)]
pub(super) struct Cover {
    pub kept: Vec<Exposure>,
    /// The gaps whose variants their case only slows down.
    pub stopped: BTreeSet<usize>,
    /// Whether time ran out while a case was shrunk.
    pub is_unfinished: bool,
}

/// The last inputs closed the hardest gaps, and most earlier ones are then needless. Past the
/// deadline the rest are kept as they are.
pub(super) fn cover(
    runner: &Runner,
    pool: &InputPool,
    gaps: &Gaps,
    exposures: Vec<Exposure>,
) -> Result<Cover> {
    let engine = runner.judge.engine;
    let unhurried = &Runner { deadline: engine.no_deadline(), ..*runner };
    let mut open: BTreeSet<_> = exposures.iter().flat_map(|it| it.gaps.clone()).collect();
    let _stage = engine.stage("shrinking the input", Some(exposures.len()));
    let mut cover = Cover::default();
    for (earlier, mut exposure) in exposures.into_iter().enumerate().rev() {
        engine.advance(1);
        exposure.gaps.retain(|gap| open.remove(gap));
        if exposure.gaps.is_empty() {
            continue;
        }
        let share = share_of(runner, earlier);
        let mut candidate =
            gaps.candidate(shrunk(&share, pool, gaps, &exposure)?.to_confirm(), false);
        cover.is_unfinished |= share.must_stop();
        if !gaps.is_agreed(unhurried, &candidate)? {
            candidate = gaps.candidate(exposure.case.to_confirm(), false);
        }
        let closed_among = |runner: &Runner, among: Vec<usize>| {
            let outcome = |gap: &usize| Ok((*gap, gaps.outcome(runner, *gap, &candidate)?));
            let outcomes = engine.workers.map(&among, outcome)?.into_iter();
            Result::<Vec<_>>::Ok(outcomes.filter(|(_, outcome)| outcome.is_kill()).collect())
        };
        let mut closed = closed_among(unhurried, exposure.gaps)?;
        if !catches_any(&share_of(runner, earlier), gaps, &closed, &candidate.case)? {
            continue;
        }
        closed.extend(closed_among(runner, open.iter().copied().collect())?);
        for (gap, outcome) in &closed {
            open.remove(gap);
            cover.stopped.extend((*outcome == Outcome::Stopped).then_some(*gap));
        }
        let closed = closed.into_iter().map(|(gap, _)| gap).collect();
        cover.kept.push(Exposure { case: candidate.case, gaps: closed });
    }
    cover.kept.reverse();
    Ok(cover)
}

/// False if the case only slows variants down, and the judge would accept them all the same.
fn catches_any(
    runner: &Runner,
    gaps: &Gaps,
    closed: &[(usize, Outcome)],
    case: &TestCase,
) -> Result<bool> {
    if closed.iter().any(|(_, outcome)| *outcome == Outcome::Rejected) {
        return Ok(true);
    }
    for (gap, _) in closed {
        if !gaps.passes_in_time(runner, *gap, case)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A part of the time that is left, with so many inputs still to come. Few of those will be kept.
fn share_of<'a>(runner: &Runner<'a>, to_come: usize) -> Runner<'a> {
    runner.for_share(1.0 / (to_come.min(5) + 1) as f64)
}

fn shrunk(runner: &Runner, pool: &InputPool, gaps: &Gaps, exposure: &Exposure) -> Result<TestCase> {
    let closes_all = |case: TestCase, deadline: Deadline| {
        let (runner, candidate) = (&Runner { deadline, ..*runner }, gaps.candidate(case, true));
        for gap in &exposure.gaps {
            if !gaps.is_closed_by(runner, *gap, &candidate)? {
                return Ok(None);
            }
        }
        Ok(Some(candidate.case))
    };
    let Some(shrinker) = pool.shrinker(runner.deadline) else { return Ok(exposure.case.clone()) };
    let shrinker = Shrinker { allows_step: keeps_variety, ..shrinker };
    let smaller = shrinker.shrink(&exposure.case, closes_all)?.unwrap_or_default();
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
