//! Results that are kept by content as they finish, so that judging again runs only what changed.

use std::collections::HashMap;

use super::schedule::Results;
use super::submission::Submission;
use super::test_case::TestCase;
use super::test_set::TestSet;
use crate::error::Result;
use crate::model::{CaseResult, Credit, Limits, Verdict};
use crate::program::CompileError;
use crate::remedy::{Note, Remedy};
use crate::store::{Journal, Key};

/// A case's key, with its result.
type Record = (String, CaseResult, Credit);

/// It changes when records gain something that the earlier ones lack.
const RECORD_FORM: &str = "2";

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
        program: Key,
        limits: &Limits,
    ) -> History<'a> {
        // A program may also answer wrongly for want of memory or of a process.
        let inherited: Vec<_> = set.judge.engine.executor().tight_limits().collect();
        let key =
            program.with(RECORD_FORM).with(set.judge.identity()).with_value(&(limits, inherited));
        let journal = set.judge.engine.store().journal(key);
        let records: Vec<Record> = if self.rejudges { Vec::new() } else { journal.read() };
        let by_key: HashMap<_, _> = records.iter().map(|record| (&record.0, record)).collect();
        let recall = |(key, case): (&String, &TestCase)| {
            let (_, result, credit) = (*by_key.get(key)?).clone();
            Some(CaseResult { name: case.name.clone(), sample: case.sample, credit, ..result })
        };
        let known = self.case_keys.iter().zip(&set.cases).map(recall).collect();
        History { program, known, case_keys: &self.case_keys, journal }
    }

    pub(super) fn compile_error(&self, set: &TestSet, submission: &Submission) -> Option<Note> {
        if self.rejudges {
            return None;
        }
        let (text, remedy): (String, Option<Remedy>) =
            set.judge.engine.store().recall(compile_error_key(submission))?;
        Some(Note { text, remedy })
    }

    pub(super) fn record_compile_error(
        &self,
        set: &TestSet,
        submission: &Submission,
        error: &CompileError,
    ) -> Result<()> {
        if !error.is_certain {
            return Ok(());
        }
        let Note { text, remedy } = &error.message;
        set.judge.engine.store().remember(compile_error_key(submission), &(text, remedy))
    }
}

/// The compiler's message names the file, so the same text under another name has its own.
fn compile_error_key(submission: &Submission) -> Key {
    submission.identity().with("compile error").with(submission.label())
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
