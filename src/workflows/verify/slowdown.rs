//! Noticing that a solution has become slower since it last passed.
//!
//! Times from two runs only give a suspicion, because the machine may have been busier. It is
//! confirmed by running the earlier build and the new one in turns.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::files::RealPath;
use crate::base::model::{ProgramSpec, Report, Verdict};
use crate::base::store::Key;
use crate::engine::judge::{Submission, TestCase, TestSet};
use crate::engine::program::Program;

/// A case is slower if it takes this multiple of its earlier time, and `LEAST_MS` more.
const LEAST_RATIO: f64 = 1.25;
const LEAST_MS: f64 = 10.0;
const ROUNDS: usize = 5;
const MAX_SUSPECTS: usize = 3;

/// The best times of the two builds on one case.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Slowdown {
    pub case: String,
    pub before_ms: f64,
    pub after_ms: f64,
}

/// What is remembered of a solution's last passing run.
#[derive(Serialize, Deserialize)]
struct Passed {
    /// The cache's entry with the build.
    build: PathBuf,
    times: BTreeMap<String, f64>,
    slowdown: Option<Slowdown>,
}

fn is_slower(before_ms: f64, after_ms: f64) -> bool {
    after_ms >= before_ms * LEAST_RATIO + LEAST_MS
}

/// Compares a passing `report` with the last one of the same file, and takes its place.
pub(super) fn find(
    set: &TestSet,
    (spec, submission): (&ProgramSpec, &Submission),
    report: &Report,
) -> Result<Option<Slowdown>> {
    let is_comparable = report.verdict == Verdict::Accepted && set.is_whole();
    let Some(source) = spec.source().filter(|_| is_comparable) else { return Ok(None) };
    let Ok(program) = submission.program()? else { return Ok(None) };
    let Some(build) = program.build_folder() else { return Ok(None) };
    let (store, root) = (set.judge.engine.store(), &set.judge.problem.origin().root);
    let key = Key::new("times").with_value(&(root, source.path.real_path().ok(), &source.language));
    let times = report.cases.iter().map(|case| (case.name.clone(), case.cpu_ms)).collect();
    let mut passed = Passed { build: build.to_owned(), times, slowdown: None };
    match store.recall::<Passed>(key) {
        Some(last) if last.build == build => return Ok(last.slowdown),
        Some(last) if store.is_whole(&last.build) => {
            let earlier = program.with_build_folder(&last.build);
            for case in suspects(set, &last, &passed).into_iter().take(MAX_SUSPECTS) {
                let recorded_ms = last.times[&case.name];
                passed.slowdown =
                    confirm(set, [&earlier, program], &case.to_confirm(), recorded_ms)?;
                if passed.slowdown.is_some() {
                    break;
                }
            }
        }
        _ => {}
    }
    store.remember(key, &passed).map(|()| passed.slowdown)
}

/// The cases that took longer than last time, with the largest loss first.
fn suspects<'a>(set: &'a TestSet, last: &Passed, now: &Passed) -> Vec<&'a TestCase> {
    let loss = |case: &'a TestCase| {
        let (before, after) = (*last.times.get(&case.name)?, *now.times.get(&case.name)?);
        is_slower(before, after).then_some((after - before, case))
    };
    let mut found: Vec<_> = set.cases.iter().filter_map(loss).collect();
    found.sort_by(|one, other| other.0.total_cmp(&one.0));
    found.into_iter().map(|(_, case)| case).collect()
}

/// Noise only adds time, so the best runs count. One quick run of the new build ends the suspicion.
fn confirm(
    set: &TestSet,
    [earlier, new]: [&Program; 2],
    case: &TestCase,
    recorded_ms: f64,
) -> Result<Option<Slowdown>> {
    let time = |program| -> Result<_> {
        let run = set.judge.run_to_end(program, set.judge.run_limits_for(program), case)?;
        Ok((run.result.verdict == Verdict::Accepted).then_some(run.result.cpu_ms))
    };
    let (mut before_ms, mut after_ms) = (f64::INFINITY, f64::INFINITY);
    for round in 0..ROUNDS {
        let Some(ms) = time(new)?.filter(|ms| is_slower(recorded_ms, *ms)) else { return Ok(None) };
        after_ms = after_ms.min(ms);
        let Some(ms) = time(earlier)? else { return Ok(None) };
        before_ms = before_ms.min(ms);
        if round > 0 && !is_slower(before_ms, after_ms) {
            return Ok(None);
        }
    }
    Ok(Some(Slowdown { case: case.name.clone(), before_ms, after_ms }))
}

impl fmt::Display for Slowdown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { case, before_ms, after_ms } = self;
        write!(
            formatter,
            "the case {case} takes {after_ms:.0} ms, and took {before_ms:.0} ms before"
        )
    }
}
