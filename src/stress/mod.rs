//! Finding, shrinking and explaining a failing input.

mod diagnosis;
mod explain;
mod growth;
mod search;
mod trial;

pub(crate) use explain::explain;
pub(crate) use search::{Search, stress};
use serde::Serialize;

use crate::judge::TestCase;
use crate::model::{CaseResult, Data};
pub(crate) use diagnosis::Diagnosis;

/// A case, and what the submission did on it.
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
    pub diagnosis: Option<Diagnosis>,
    /// How the time grows, in words.
    pub growth: Option<String>,
    /// The input drawn with the routes that prove each yes.
    pub drawing: Option<String>,
    /// What the compiler said, if the submission does not compile.
    pub compile_error: Option<String>,
    pub tally: Option<Tally>,
    pub notes: Vec<String>,
}

/// How much was searched.
#[derive(Serialize)]
pub(crate) struct Tally {
    pub seed: u64,
    pub runs: u64,
    pub seconds: f64,
    /// The generator gave one input over and over, so the search showed nothing.
    #[serde(skip)]
    pub is_one_input: bool,
}
