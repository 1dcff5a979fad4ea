//! The inputs of one search: where they come from, and the making of each with its answer.

use super::guess::{self, Guess};
use super::oracle::{Oracle, Skipped};
use super::preflight::Preflight;
use super::source::InputSource;
use super::widening::{self, Step};
use crate::base::error::Result;
use crate::base::model::Purpose;
use crate::engine::exec::IsCancelled;
use crate::engine::judge::TestCase;
use crate::engine::problem::Selection;

pub(crate) struct Inputs<'a> {
    /// One step for a generator or a written description, and several for a guess.
    pub steps: Vec<Step<'a>>,
    pub guess: Option<Guess>,
    pub seed: u64,
    pub preflight: Preflight,
    /// What the runs that validate and answer an input are for.
    pub purpose: Purpose,
}

impl<'a> Inputs<'a> {
    /// Without a `given` source, a description is guessed from the cases of `selection`.
    pub fn new(
        oracle: &Oracle,
        given: Option<InputSource<'a>>,
        selection: &Selection,
        seed: u64,
    ) -> Result<Self> {
        let preflight = Preflight::check(oracle, selection)?;
        let purpose = Purpose::Search;
        if let Some(source) = given {
            return Ok(Self {
                steps: vec![Step::only(source)],
                guess: None,
                seed,
                preflight,
                purpose,
            });
        }
        let mut cases = guess::evidence(oracle.judge, selection)?;
        // One sample with huge values would otherwise leave a brute force nothing that it can do.
        if cases.len() > preflight.too_slow.len() {
            cases.retain(|case| !preflight.too_slow.contains(&case.name));
        }
        let guess = Guess::new(oracle.judge, &oracle.validators, &cases, None)?;
        // Past a limit that nobody knows, a right program may overrun an array.
        let is_wary = !oracle.validators.has_programs() && !oracle.lacks_answers();
        Ok(Self {
            steps: widening::steps(&guess, is_wary)?,
            guess: Some(guess),
            seed,
            preflight,
            purpose,
        })
    }

    /// The case that `step` gives in this round. `None` if it gives no input that can be tried.
    pub fn case(
        &self,
        oracle: &Oracle,
        step: &Step,
        round: u64,
        is_cancelled: IsCancelled,
    ) -> Result<Option<Result<TestCase, Skipped>>> {
        let Some(input) = step.source.input(oracle.judge.problem, self.seed, round)? else {
            return Ok(None);
        };
        step.variety.add(&input)?;
        oracle.case(input, self.purpose, is_cancelled)
    }
}
