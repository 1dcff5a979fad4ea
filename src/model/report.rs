//! Results, in the shape that the JSON output has.

use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::{Credit, Verdict};

pub(crate) const JSON_VERSION: u32 = 1;

/// The result of judging one submission on one problem. It serializes as `grader run --format json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    pub(crate) version: u32,
    /// The problem's id.
    pub problem: String,
    /// The submission, as it was named.
    pub submission: String,
    /// The verdict of the first failing case, in case order.
    pub verdict: Verdict,
    /// The points earned. A problem without groups gives 100 or 0.
    #[serde(serialize_with = "number")]
    pub score: f64,
    pub(crate) max_score: Option<f64>,
    /// What the compiler printed, or why nothing was run.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) title: String,
    pub(crate) language: Option<String>,
    pub(crate) time_limit_ms: f64,
    pub(crate) memory_limit_kib: u64,
    /// Unset when nothing was compiled in this run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) build_ms: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) groups: Vec<GroupResult>,
    /// Every case, in case order.
    pub cases: Vec<CaseResult>,
}

/// The result of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// The case's name.
    pub name: String,
    /// How it came out.
    pub verdict: Verdict,
    /// CPU time of all threads and processes, in milliseconds.
    pub cpu_ms: f64,
    /// Time on the clock, in milliseconds.
    pub wall_ms: f64,
    /// Peak resident memory, in KiB.
    pub memory_kib: u64,
    /// Why, in one line; often empty for an accepted case.
    pub message: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sample: bool,
    /// Whether it ended near the time limit beside other cases, and was timed again alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) rerun: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) diff: Vec<DiffLine>,
    /// The end of standard error or of the dialogue.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) detail: String,
    #[serde(skip)]
    pub(crate) credit: Credit,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    #[serde(serialize_with = "number")]
    pub score: f64,
    pub max_score: Option<f64>,
    pub passed: usize,
    pub cases: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DiffLine {
    pub side: Side,
    pub line: u64,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Both,
    Expected,
    Actual,
}

impl Report {
    pub(crate) fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    pub(crate) fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    /// Whether any part could not be judged, even behind an earlier failure.
    pub(crate) fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::JudgeError || self.count(Verdict::JudgeError) > 0
    }
}

impl CaseResult {
    pub(crate) fn new(name: &str, verdict: Verdict, message: String) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message,
            sample: false,
            rerun: false,
            diff: Vec::new(),
            detail: String::new(),
            credit: Credit::Full,
        }
    }

    pub(crate) fn cpu(&self) -> Duration {
        Duration::from_secs_f64(self.cpu_ms / 1000.0)
    }
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// Whole scores are written as `100`, which every JSON reader takes for an integer.
fn number<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        serializer.serialize_i64(*value as i64)
    } else {
        serializer.serialize_f64(*value)
    }
}
