//! Trying made-up inputs on all open gaps. Each gap goes to the first input that closes it.

use super::gap::{Candidate, Gaps};
use super::runner::Runner;
use crate::error::Result;
use crate::judge::TestCase;
use crate::model::{Event, Stage};
use crate::stress::Supply;

/// So many inputs are made at a time, whatever the number of threads.
const BATCH: usize = 8;

/// A case, and the gaps that it closes.
pub(super) struct Exposure {
    pub case: TestCase,
    pub gaps: Vec<usize>,
}

/// It ends at the deadline of `brief` once it has found something, and else at that of `patient`.
/// Also returns how many inputs were tried on every gap that stays open.
pub(super) fn search(
    [brief, patient]: [Runner; 2],
    supply: &Supply,
    gaps: &Gaps,
    max_rounds: u64,
) -> Result<(Vec<Exposure>, u64)> {
    let (engine, mut runner) = (brief.judge.engine, &patient);
    let _stage = engine.stage(Stage::ExposingSurvivors, None);
    let mut open: Vec<_> = (0..gaps.all.len()).collect();
    let (mut exposures, mut inputs, mut rounds) = (Vec::new(), 0, 0..max_rounds);
    while !open.is_empty() && !rounds.is_empty() && !runner.must_stop() {
        let batch: Vec<_> = rounds.by_ref().take(BATCH).collect();
        let make = |round: &u64| runner.unless_late(supply.case(*round, &|| runner.must_stop()));
        let cases = engine.workers.map(&batch, make)?.into_iter().flatten().flatten();
        let candidates: Vec<_> = cases.map(|case| gaps.candidate(case, false)).collect();
        let closing =
            engine.workers.map(&open, |gap| first_closing(runner, gaps, *gap, &candidates))?;
        let is_whole = !runner.must_stop();
        for (place, candidate) in candidates.into_iter().enumerate() {
            let closed = open.iter().zip(&closing).filter(|(_, first)| **first == Some(place));
            let closed: Vec<_> = closed.map(|(gap, _)| *gap).collect();
            if !closed.is_empty() {
                exposures.push(Exposure { case: candidate.case, gaps: closed });
                runner = &brief;
            }
            inputs += u64::from(is_whole);
            engine.tell(Event::Tried);
        }
        open = open
            .into_iter()
            .zip(closing)
            .filter(|(_, first)| first.is_none())
            .map(|(gap, _)| gap)
            .collect();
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
