//! What a search or an explanation found.

use serde::Serialize;

use crate::diagnose::Diagnosis;
use crate::judge::{Run, TestCase};
use crate::model::{CaseResult, Data};
use crate::program::CompileError;
use crate::remedy::Note;

/// A case, and what the submission did on it in one run.
pub(crate) struct Failure {
    pub case: TestCase,
    pub result: CaseResult,
    pub output: Data,
}

/// What `stress` or `explain` found.
#[derive(Default)]
pub(crate) struct Finding {
    pub failure: Option<Failure>,
    /// The size of the input that failed first, if it has been shrunk.
    pub shrunk_from: Option<u64>,
    pub diagnosis: Diagnosis,
    /// How the time grows, in words.
    pub growth: Option<String>,
    /// The input drawn with the routes that prove each yes.
    pub drawing: Option<String>,
    /// What the compiler said, if the submission does not compile.
    pub compile_error: Option<Note>,
    pub stats: Option<SearchStats>,
    pub notes: Vec<Note>,
}

/// How much was searched.
#[derive(Serialize)]
pub(crate) struct SearchStats {
    pub seed: u64,
    pub runs: u64,
    pub seconds: f64,
    /// The generator gave one input over and over, so the search showed nothing.
    #[serde(skip)]
    pub is_one_input: bool,
}

impl Failure {
    pub(super) fn new(case: TestCase, run: Run) -> Self {
        Self { case, result: run.result, output: run.output }
    }
}

impl Finding {
    pub(super) fn not_compiled(error: &CompileError) -> Self {
        Self { compile_error: Some(error.message.clone()), ..Self::default() }
    }
}
