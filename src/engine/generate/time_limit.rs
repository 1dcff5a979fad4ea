//! Deriving a time limit from the accepted submissions, for packages that give none.

use std::time::Duration;

use super::cache::CacheUse;
use super::maker::DataMaker;
use crate::base::error::{Error, ErrorKind, Result, bail};
use crate::base::model::{CaseResult, Verdict};
use crate::base::suggestion::Suggestion;
use crate::engine::judge::{Policy, Skipping, Submission, TestSet};
use crate::engine::problem::{Bound, Selection};

/// What an accepted submission may take while the limit is not known.
const PATIENCE: Duration = Duration::from_secs(30);

/// The limit comes from all the problem's cases, whichever of them `set` has.
pub(crate) fn settle_time_limit(set: &mut TestSet, cache_use: CacheUse) -> Result<()> {
    let problem = set.judge.problem;
    let timing = problem.limits().timing;
    if !timing.is_derived {
        return Ok(());
    }
    let slowest = if set.is_whole() {
        slowest_accepted(set, cache_use)?
    } else {
        let all = Selection::All.cases_of(problem)?;
        let (cases, _) = DataMaker::new(&set.judge, CacheUse::Reuse).cases(&all)?;
        slowest_accepted(&TestSet::new(set.judge.clone(), cases), cache_use)?
    };
    let Some(slowest) = slowest else {
        bail!(
            Suggestion::GiveTimeLimit =>
            "{} gives no time limit, and none can be derived: it has no accepted submission \
             that runs here",
            problem.id()
        )
    };
    set.judge.limits.time = timing.limit_for(slowest);
    Ok(())
}

/// The longest that an accepted submission takes on a case. It is measured once and remembered.
fn slowest_accepted(set: &TestSet, cache_use: CacheUse) -> Result<Option<Duration>> {
    let mut key = set.judge.identity().with("slowest");
    let mut submissions = Vec::new();
    let examples = &set.judge.problem.authoring().examples;
    for example in examples.iter().filter(|example| example.bound == Some(Bound::Lower)) {
        let submission = match set.admit(&example.program) {
            Err(error) if error.kind() == ErrorKind::NoToolchain => continue,
            admitted => admitted?,
        };
        key = key.with(submission.identity());
        submissions.push(submission);
    }
    for case in &set.cases {
        key = key.with(case.identity()?);
    }
    let store = set.judge.engine.store();
    if cache_use == CacheUse::Reuse
        && let Some(slowest) = store.recall(key)
    {
        return Ok(Some(slowest));
    }
    let slowest = measure(set, &submissions)?;
    match slowest {
        Some(slowest) => store.remember(key, &slowest)?,
        None if submissions.is_empty() => {}
        None => {
            let message = format!(
                "{} gives no time limit, and none can be derived: no accepted submission passes \
                 a case",
                set.judge.problem.id()
            );
            return Err(Error::of(ErrorKind::BadData, message).with(Suggestion::GiveTimeLimit));
        }
    }
    Ok(slowest)
}

fn measure(set: &TestSet, submissions: &[Submission]) -> Result<Option<Duration>> {
    let engine = set.judge.engine;
    let _stage =
        engine.stage("timing the accepted submissions", Some(submissions.len() * set.cases.len()));
    engine.workers.map(submissions, |submission| submission.program().map(drop))?;
    let policy = Policy {
        skipping: if set.can_stop_at_failure() {
            Skipping::AfterFailure
        } else {
            Skipping::ByGroups
        },
        time_limit: Some(PATIENCE),
        ..Policy::default()
    };
    let mut slowest = None;
    for submission in submissions {
        let cases = set.evaluate(submission, policy)?.cases;
        let accepted = cases.iter().filter(|case| case.verdict == Verdict::Accepted);
        slowest = slowest.max(accepted.map(CaseResult::cpu).max());
    }
    Ok(slowest)
}
