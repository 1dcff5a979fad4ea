//! Results that are kept by content as they finish, so that judging again runs only what changed.
//!
//! A compile error is never kept. Its cause may be a file that the compiler did not find, and no
//! key can cover that.

use std::collections::HashMap;

use super::run_limits::RunLimits;
use super::schedule::Results;
use super::submission::Submission;
use super::test_case::TestCase;
use super::test_set::TestSet;
use crate::base::error::Result;
use crate::base::model::{CaseResult, Credit, Verdict};
use crate::base::store::{Journal, Key};

/// A case's key, with its result.
type Record = (String, CaseResult, Credit);

/// Where the results on one test set are kept.
pub(crate) struct ResultStore {
    /// Each case's identity.
    pub case_keys: Vec<String>,
    /// What is stored is ignored, and replaced.
    pub rejudges: bool,
}

/// What is stored of one program under one set of limits.
pub(super) struct History<'a> {
    pub program: Key,
    pub known: Results,
    case_keys: &'a [String],
    journal: Journal<'a>,
}

impl ResultStore {
    pub fn new(set: &TestSet, rejudges: bool) -> Result<Self> {
        let key = |case: &TestCase| Ok(case.identity()?.to_string());
        Ok(Self { case_keys: set.judge.engine.workers.map(&set.cases, key)?, rejudges })
    }

    pub(super) fn history<'a>(
        &'a self,
        set: &'a TestSet,
        submission: &Submission,
        program: Key,
        RunLimits { nominal: limits, margin, .. }: &RunLimits,
    ) -> History<'a> {
        // A program may also answer wrongly for want of memory or of a process.
        let inherited: Vec<_> = set.judge.engine.executor().tight_limits().collect();
        let (installed, rules) = (submission.installed_state(), set.judge.identity());
        let key = program.with(installed).with(rules);
        // A teacher who doubts a result may turn warm starts off, and must then get new runs.
        let warm_mode = set.judge.engine.executor().warm_mode;
        let key = key.with_value(&(limits, margin, inherited, warm_mode));
        let journal = set.judge.engine.store().journal(key);
        let records: Vec<Record> = if self.rejudges { Vec::new() } else { journal.read() };
        let by_key: HashMap<_, _> = records.iter().map(|record| (&record.0, record)).collect();
        let recall = |(key, case): (&String, &TestCase)| {
            let (_, result, credit) = (*by_key.get(key)?).clone();
            Some(CaseResult { name: case.name.clone(), sample: case.sample, credit, ..result })
        };
        let known: Results = self.case_keys.iter().zip(&set.cases).map(recall).collect();
        log::debug!(
            "cache has {} of {} results of {}; they depend on the program {program}, installed \
             software {installed}, the checker {rules} and {limits:?}",
            known.iter().flatten().count(),
            known.len(),
            submission.label()
        );
        History { program, known, case_keys: &self.case_keys, journal }
    }
}

impl History<'_> {
    /// A judge error is not kept, as it says nothing about the program.
    pub fn record(&self, index: usize, result: &CaseResult) -> Result<()> {
        match result.verdict {
            Verdict::JudgeError => Ok(()),
            _ => self.journal.append(&(&self.case_keys[index], result, &result.credit)),
        }
    }
}
