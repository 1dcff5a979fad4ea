//! The suspect lines of a student's failing program, kept by content like its results.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::analysis::diagnose::{Diagnoser, Effort, Repair, Suspect};
use crate::analysis::search::InputPool;
use crate::base::error::Result;
use crate::base::model::Report;
use crate::engine::judge::MEMORY_CHECKER;
use crate::engine::judge::{ResultStore, Submission, TestSet};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Explanation {
    /// The likeliest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<Suspect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repair: Option<Repair>,
    /// Time ran out, or the machine failed a step, so the search may have missed a line.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub search_unfinished: bool,
}

/// The case to explain. A student can do more with a sample.
pub(super) fn failing_case(report: &Report) -> Option<usize> {
    if !report.was_judged() || report.has_judge_error() {
        return None;
    }
    let failing = report.cases.iter().enumerate().filter(|(_, case)| case.verdict.is_failure());
    failing.min_by_key(|(_, case)| !case.sample).map(|(index, _)| index)
}

pub(super) fn explain(
    set: &TestSet,
    stored: &ResultStore,
    submission: &Submission,
    report: &Report,
    pool: Option<&InputPool>,
    budget: Duration,
) -> Result<Explanation> {
    let Some(index) = failing_case(report) else { return Ok(Explanation::default()) };
    let (engine, result) = (set.judge.engine, &report.cases[index]);
    let key = submission
        .identity()
        .of("explanation")
        .with(submission.label())
        .with(submission.installed_state())
        .with(set.judge.identity());
    let limits = set.judge.limits_for(submission.language());
    let has_valgrind = engine.helper(MEMORY_CHECKER).is_ok();
    let key =
        key.with_value(&(&stored.case_keys, index, result.verdict, limits, budget, has_valgrind));
    let key = key.with_value(&pool.map(InputPool::identity));
    if let Some(known) = engine.store().recall(key).filter(|_| !stored.rejudges) {
        return Ok(known);
    }
    let Some(diagnoser) =
        submission.program()?.ok().and_then(|program| Diagnoser::new(set, submission, program))
    else {
        return Ok(Explanation::default());
    };
    let effort = Effort { pool, also_failing: None, budget };
    let diagnosis = diagnoser.examine(&set.cases[index], result, effort, None)?;
    let explanation = Explanation {
        repair: diagnosis.repair().cloned(),
        search_unfinished: diagnosis.is_unfinished,
        suspects: diagnosis.suspects,
    };
    // The next run may get further.
    if !explanation.search_unfinished {
        engine.store().remember(key, &explanation)?;
    }
    Ok(explanation)
}
