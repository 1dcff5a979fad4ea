//! What was found about one problem, in the shape of the JSON output.

use serde::Serialize;

use super::slowdown::Slowdown;
use crate::base::model::Report;
use crate::base::suggestion::Note;
use crate::engine::problem::Bound;

#[derive(Default, Serialize)]
pub(crate) struct Verification {
    pub problem: String,
    pub title: String,
    pub cases: usize,
    #[serde(skip)]
    pub case_names: Vec<String>,
    /// What was found to hold.
    pub checks: Vec<String>,
    pub faults: Vec<Note>,
    /// One of `faults` is a failed test of the checker.
    #[serde(skip)]
    pub is_checker_faulted: bool,
    /// What could not be checked, or deserves a look.
    pub notes: Vec<Note>,
    pub submissions: Vec<Checked>,
    pub time_limit_ms: f64,
    pub slowest_accepted: Option<Timed>,
    pub fastest_too_slow: Option<Timed>,
    pub suggested_time_limit_ms: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Checked {
    pub as_expected: bool,
    /// The first case that it fails, or that gives it only part credit.
    pub caught_by: Option<String>,
    /// Which side of the time limit it belongs on.
    #[serde(skip)]
    pub bound: Option<Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowdown: Option<Slowdown>,
    #[serde(flatten)]
    pub report: Report,
}

/// A submission's slowest case.
#[derive(Clone, Serialize)]
pub(crate) struct Timed {
    pub submission: String,
    pub cpu_ms: f64,
    /// It was stopped, so it needs at least this long.
    pub stopped: bool,
}
