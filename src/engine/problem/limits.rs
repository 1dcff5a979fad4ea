//! All the limits of a problem, and how its time limit follows from its submissions.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use crate::base::model::{Bytes, Limits, Time};

#[derive(Clone, Debug)]
pub(crate) struct ProblemLimits {
    /// For a submission, unless its language has limits of its own.
    pub usual: Limits,
    /// By language id.
    pub by_language: BTreeMap<String, LanguageLimits>,
    /// For the checker, the interactor and the validators.
    pub jury: Limits,
    pub timing: Timing,
    /// The package gives no time limit, so the usual one stands in.
    pub is_time_assumed: bool,
    pub is_memory_assumed: bool,
}

impl Default for ProblemLimits {
    fn default() -> Self {
        Self {
            usual: Limits::default(),
            by_language: BTreeMap::new(),
            jury: Limits::JURY,
            timing: Timing::default(),
            is_time_assumed: false,
            is_memory_assumed: false,
        }
    }
}

impl ProblemLimits {
    /// For a format that has no defaults of its own.
    pub(super) fn set(&mut self, time: Option<Time>, memory: Option<Bytes>) {
        self.usual.time = time.map_or(self.usual.time, |time| time.0);
        self.usual.memory = memory.map_or(self.usual.memory, |memory| memory.0);
        (self.is_time_assumed, self.is_memory_assumed) = (time.is_none(), memory.is_none());
    }

    /// In words, those that neither the package nor the user gave.
    pub(super) fn assumed(&self) -> Vec<String> {
        let time = self.is_time_assumed.then(|| Time(self.usual.time).to_string());
        time.into_iter()
            .chain(self.is_memory_assumed.then(|| Bytes(self.usual.memory).to_string()))
            .collect()
    }
}

/// Limits that replace the problem's for one language.
#[derive(Clone, Copy, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LanguageLimits {
    pub time: Option<Time>,
    pub memory: Option<Bytes>,
}

/// How the time limit relates to the example submissions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// The limit is not given, and follows from the accepted submissions.
    pub is_derived: bool,
    pub accepted_margin: f64,
    pub too_slow_margin: f64,
    pub resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self {
            is_derived: false,
            accepted_margin: 2.0,
            too_slow_margin: 1.5,
            resolution: Duration::from_millis(500),
        }
    }
}

impl Timing {
    /// The lowest limit that leaves the slowest accepted case its margin.
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps =
            (slowest.mul_f64(self.accepted_margin).div_duration_f64(self.resolution)).ceil();
        self.resolution.mul_f64(steps.max(1.0))
    }
}
