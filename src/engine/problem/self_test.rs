//! Data that tests a problem's own validators and checker.

use std::sync::Arc;

use super::case::CaseSettings;
use crate::base::model::{Data, Verdict};

#[derive(Clone, Debug)]
pub(crate) struct SelfTest {
    pub name: String,
    pub input: Data,
    pub settings: Arc<CaseSettings>,
    pub claim: Claim,
}

/// What a self-test says must hold.
#[derive(Clone, Debug)]
pub(crate) enum Claim {
    Input {
        is_valid: bool,
    },
    /// Checked against `answer`, `output` gets `verdict`.
    Output {
        output: Data,
        answer: Data,
        verdict: Verdict,
    },
}
