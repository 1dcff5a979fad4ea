//! Deriving a time limit from the accepted submissions, for packages that give none.

use std::time::Duration;

use super::{Freshness, TestSet};
use crate::error::{Kind, Result, bail};
use crate::judge::{Course, Skipping, Terms};
use crate::model::{Limits, Verdict};
use crate::problem::Bound;
use crate::program::Profile;

/// What an accepted submission may take while the limit is not known.
const PATIENCE: Duration = Duration::from_secs(30);

impl TestSet<'_> {
    pub fn settle_time_limit(&mut self, freshness: Freshness) -> Result<()> {
        let (engine, problem) = (self.judge.engine, self.judge.problem);
        if !problem.timing.is_derived {
            return Ok(());
        }
        let mut plans = Vec::new();
        for example in problem.examples.iter().filter(|example| example.bound == Some(Bound::Lower)) {
            match engine.builder.plan(&example.program, Profile::Judging) {
                Err(error) if error.kind() == Kind::NoToolchain => {}
                plan => plans.push(plan?),
            }
        }
        let key = plans
            .iter()
            .fold(self.judge.identity().with("slowest"), |key, plan| key.with(engine.builder.identity(plan)));
        let key = self.cases.iter().try_fold(key, |key, case| Result::<_>::Ok(key.with(case.identity()?)))?;
        let mut slowest = engine.store().recall(key).filter(|_| freshness == Freshness::Cached);
        if slowest.is_none() {
            engine.stage("timing the accepted submissions", plans.len() * self.cases.len());
            for program in engine
                .map(&plans, |plan| engine.builder.build(plan, &|| engine.is_cancelled()))?
                .into_iter()
                .flatten()
            {
                let terms =
                    Terms::new(Limits { time: PATIENCE, ..self.judge.limits_for(program.language.as_ref()) });
                let results = self.judge.run_cases(
                    &program,
                    &terms,
                    &self.cases,
                    Course { skipping: Skipping::AfterFailure, ..Course::default() },
                )?;
                slowest = slowest.max(
                    results
                        .iter()
                        .filter(|case| case.verdict == Verdict::Accepted)
                        .map(|case| case.cpu())
                        .max(),
                );
            }
            slowest.map_or(Ok(()), |slowest| engine.store().remember(key, &slowest))?;
        }
        let Some(slowest) = slowest else {
            bail!(
                "{} gives no time limit, and has no accepted submission that runs here to derive one from; give --time-limit",
                problem.id
            )
        };
        self.judge.limits.time = problem.timing.limit_for(slowest);
        Ok(())
    }
}
