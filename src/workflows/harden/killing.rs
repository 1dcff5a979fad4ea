//! Running the variants on the problem's cases.

use super::baseline::Outcome;
use super::hardening::Hardening;
use super::solution::Solution;
use crate::analysis::mutation::Runner;
use crate::base::error::Result;
use crate::base::random::Random;
use crate::engine::judge::TestCase;
use crate::engine::program::Program;

/// A variant that every case lets pass.
pub(super) struct Survivor {
    /// Its index among the solutions.
    pub solution: usize,
    pub number: usize,
    pub program: Program,
}

enum Fate {
    NotCompiled,
    Ended(Outcome),
    Survived(Box<Survivor>),
}

/// Counts into `found`. The order is random, so that those tried in time are a fair sample.
pub(super) fn kill(
    runner: &Runner,
    solutions: &[Solution],
    cases: &[&TestCase],
    found: &mut Hardening,
) -> Result<Vec<Survivor>> {
    let engine = runner.judge.engine;
    let of_solution = |(place, it): (usize, &Solution)| {
        it.numbers().into_iter().map(move |number| (place, number))
    };
    let mut variants: Vec<_> = solutions.iter().enumerate().flat_map(of_solution).collect();
    Random::new(found.seed).shuffle(&mut variants);
    let _stage = engine.stage("running the mutants on the cases", Some(variants.len()));
    let fates = engine.workers.map(&variants, |&(place, number)| {
        let fate = fate(runner, (place, &solutions[place]), number, cases);
        engine.advance(1);
        fate
    })?;
    let mut survivors = Vec::new();
    for fate in fates {
        match fate {
            Fate::NotCompiled => found.not_compiled += 1,
            Fate::Ended(Outcome::Unfinished) => found.untried += 1,
            Fate::Ended(outcome) => {
                found.killed += 1;
                found.stopped += usize::from(outcome == Outcome::Stopped);
            }
            Fate::Survived(survivor) => survivors.push(*survivor),
        }
    }
    Ok(survivors)
}

fn fate(
    runner: &Runner,
    (place, solution): (usize, &Solution),
    number: usize,
    cases: &[&TestCase],
) -> Result<Fate> {
    if runner.must_stop() {
        return Ok(Fate::Ended(Outcome::Unfinished));
    }
    let Some(program) = solution.mutants.program(runner, number)? else {
        return Ok(Fate::NotCompiled);
    };
    for (case, baseline) in cases.iter().zip(&solution.baselines) {
        match baseline.outcome(runner, &program, case)? {
            Outcome::Passed => {}
            outcome => return Ok(Fate::Ended(outcome)),
        }
    }
    Ok(Fate::Survived(Box::new(Survivor { solution: place, number, program })))
}
