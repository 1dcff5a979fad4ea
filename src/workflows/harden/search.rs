//! Trying generated inputs on all open gaps. Each gap goes to the first input that closes it.

use std::time::Duration;

use super::gap::{Candidate, Gaps};
use crate::analysis::mutation::Runner;
use crate::analysis::search::InputPool;
use crate::base::error::Result;
use crate::base::model::Event;
use crate::engine::judge::{Deadline, TestCase};

/// So many inputs are made at a time, whatever the number of threads.
const BATCH: usize = 8;
/// An input is slow if it costs this many times as much as the quickest so far.
const SLOW_FACTOR: u32 = 10;

/// A case, and the gaps that it closes.
pub(super) struct Exposure {
    pub case: TestCase,
    pub gaps: Vec<usize>,
}

pub(super) struct ExposureSearch<'a> {
    /// Its deadline holds once something is found, so that there is time to shrink that.
    pub brief: Runner<'a>,
    pub patient: Runner<'a>,
    pub max_rounds: u64,
}

/// Passes over slow inputs from some time on, as a few of those can take nearly all the time.
struct Pace<'a> {
    hurries_from: Deadline<'a>,
    least_cost: Duration,
}

impl Pace<'_> {
    fn thin_out(&mut self, runner: &Runner, gaps: &Gaps, batch: &mut Vec<Candidate>) -> Result<()> {
        let costs = runner.judge.engine.workers.map(batch, |it| gaps.cost(runner, it))?;
        let measured = costs.iter().copied().filter(|cost| !cost.is_zero());
        self.least_cost = measured.fold(self.least_cost, Duration::min);
        if self.hurries_from.has_passed() {
            let mut costs = costs.into_iter();
            batch.retain(|_| costs.next().is_some_and(|it| it / SLOW_FACTOR <= self.least_cost));
        }
        Ok(())
    }
}

/// Also returns how many inputs were tried on every gap that stays open.
pub(super) fn search(
    plan: &ExposureSearch,
    pool: &InputPool,
    gaps: &Gaps,
) -> Result<(Vec<Exposure>, u64)> {
    let (engine, mut runner) = (plan.brief.judge.engine, &plan.patient);
    let _stage = engine.stage("searching for inputs that the surviving mutants fail", None);
    let mut open: Vec<_> = (0..gaps.all.len()).collect();
    let (mut exposures, mut inputs, mut rounds) = (Vec::new(), 0, 0..plan.max_rounds);
    let half_way = plan.brief.deadline.after_share(0.5);
    let mut pace = Pace { hurries_from: half_way, least_cost: Duration::MAX };
    while !open.is_empty() && !rounds.is_empty() && !runner.must_stop() {
        let batch: Vec<_> = rounds.by_ref().take(BATCH).collect();
        let make =
            |round: &u64| runner.deadline.unless_late(pool.case(*round, &|| runner.must_stop()));
        let cases = engine.workers.map(&batch, make)?.into_iter().flatten().flatten();
        let mut candidates: Vec<_> = cases.map(|case| gaps.candidate(case, false)).collect();
        // Only the largest inputs catch slow solutions and short arrays.
        if !batch.iter().any(|round| pool.is_largest(*round)) {
            pace.thin_out(runner, gaps, &mut candidates)?;
        }
        let closing =
            engine.workers.map(&open, |gap| first_closing(runner, gaps, *gap, &candidates))?;
        let is_whole = !runner.must_stop();
        for (place, candidate) in candidates.into_iter().enumerate() {
            let closed = open.iter().zip(&closing).filter(|(_, first)| **first == Some(place));
            let closed: Vec<_> = closed.map(|(gap, _)| *gap).collect();
            if !closed.is_empty() {
                exposures.push(Exposure { case: candidate.case, gaps: closed });
                runner = &plan.brief;
            }
            inputs += u64::from(is_whole);
            engine.tell(Event::Tried);
        }
        let mut closing = closing.into_iter();
        open.retain(|_| closing.next() == Some(None));
    }
    Ok((exposures, inputs))
}

fn first_closing(
    runner: &Runner,
    gaps: &Gaps,
    gap: usize,
    candidates: &[Candidate],
) -> Result<Option<usize>> {
    for (place, candidate) in candidates.iter().enumerate() {
        if gaps.is_closed_by(runner, gap, candidate)? && gaps.is_agreed(runner, candidate)? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}
