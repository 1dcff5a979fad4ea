//! Which cases run, and in what order, with a result that does not depend on their timing.
//!
//! Nothing here starts a program: how a case is run is the caller's business.

use std::sync::{PoisonError, RwLock};

use super::scoring::needed_cases;
use super::workers::Workers;
use crate::base::error::Result;
use crate::base::model::CaseResult;
use crate::engine::exec::IsCancelled;
use crate::engine::problem::Group;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Skipping {
    Nothing,
    /// Cases that no live group needs.
    #[default]
    ByGroups,
    /// All after the first failure.
    AfterFailure,
}

/// A result for each case, or none for one that was skipped.
pub(super) type Results = Vec<Option<CaseResult>>;

pub(super) struct Schedule<'a> {
    pub groups: &'a [Group],
    pub skipping: Skipping,
    /// Every case's index, in the order in which they are started.
    pub order: Vec<usize>,
}

struct Progress {
    has_failed: Vec<bool>,
    is_needed: Vec<bool>,
}

impl Schedule<'_> {
    /// `run_case` gets a case's index, and a way to ask whether its result has become needless;
    /// it may then give up with a cancellation. `on_step` is called once for every case.
    pub fn run(
        &self,
        workers: &Workers,
        run_case: impl Fn(usize, IsCancelled) -> Result<CaseResult> + Sync,
        on_step: impl Fn() + Sync,
    ) -> Result<Results> {
        let count = self.order.len();
        let progress =
            RwLock::new(Progress { has_failed: vec![false; count], is_needed: vec![true; count] });
        let is_needed =
            |index: usize| progress.read().unwrap_or_else(PoisonError::into_inner).is_needed[index];
        let finished = workers.map(&self.order, |&index| {
            let is_cancelled = || workers.is_cancelled() || !is_needed(index);
            let result = match is_needed(index).then(|| run_case(index, &is_cancelled)) {
                Some(Err(error)) if error.is_cancelled() && !workers.is_cancelled() => None,
                ran => ran.transpose()?,
            };
            if has_failed(&result) {
                let mut progress = progress.write().unwrap_or_else(PoisonError::into_inner);
                progress.has_failed[index] = true;
                if self.can_skip() {
                    progress.is_needed = self.needed(&progress.has_failed);
                }
            }
            on_step();
            Ok(result)
        })?;
        let mut results = vec![None; count];
        // A case that finished before it was known to be needless is skipped all the same.
        for (&index, result) in self.order.iter().zip(finished) {
            if is_needed(index) {
                results[index] = result;
            }
        }
        Ok(results)
    }

    /// What [`Self::run`] would give, if every case that it would need is among those `known`.
    pub fn complete(&self, known: &[Option<CaseResult>]) -> Option<Results> {
        let is_needed = self.needed(&known.iter().map(has_failed).collect::<Vec<_>>());
        let kept = |(result, is_needed): (&Option<CaseResult>, bool)| {
            if is_needed { result.clone().map(Some) } else { Some(None) }
        };
        known.iter().zip(is_needed).map(kept).collect()
    }

    fn can_skip(&self) -> bool {
        let can_end_early = |group: &Group| group.stops_at_failure || !group.requires.is_empty();
        match self.skipping {
            Skipping::Nothing => false,
            Skipping::ByGroups => self.groups.iter().any(can_end_early),
            Skipping::AfterFailure => true,
        }
    }

    /// More failures never make more cases needed, so this may be asked while cases still run.
    fn needed(&self, has_failed: &[bool]) -> Vec<bool> {
        match self.skipping {
            Skipping::Nothing => vec![true; has_failed.len()],
            Skipping::ByGroups => needed_cases(self.groups, has_failed),
            // Groups play no part: a later case, which need not have run, could end one.
            Skipping::AfterFailure => {
                let first = has_failed.iter().position(|has_failed| *has_failed);
                (0..has_failed.len())
                    .map(|index| first.is_none_or(|first| index <= first))
                    .collect()
            }
        }
    }
}

fn has_failed(result: &Option<CaseResult>) -> bool {
    result.as_ref().is_some_and(|result| result.verdict.is_failure())
}
