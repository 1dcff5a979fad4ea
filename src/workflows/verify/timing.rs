//! Holding the example submissions' times against the limit, and suggesting one.
//!
//! Margins depend on the machine, so a narrow one is a note and not a fault.

use std::time::Duration;

use super::verification::{Checked, Timed, Verification};
use crate::base::model::{Time, Verdict, milliseconds};
use crate::base::suggestion::Note;
use crate::base::text::some_of;
use crate::engine::judge::TestSet;
use crate::engine::problem::{Bound, Timing};

/// Every run may go on for this multiple of the limit.
const USUAL_MARGIN: f64 = 1.5;
/// A limit is sought in steps of the problem's resolution, and then of these parts of it.
const FINER_STEPS: [u32; 3] = [1, 5, 50];

/// The multiple of the limit at which a submission that should be too slow is stopped.
pub(super) fn stopping_margin(set: &TestSet) -> f64 {
    set.judge.problem.limits().timing.too_slow_margin.max(USUAL_MARGIN)
}

impl Verification {
    pub(super) fn weigh_times(&mut self, set: &TestSet) {
        let (timing, limit) = (set.judge.problem.limits().timing, Time(set.judge.limits.time));
        let times = |bound, counts: &dyn Fn(&Checked) -> bool| {
            let bounding = self.submissions.iter().filter(|checked| {
                checked.bound == Some(bound)
                    && checked.report.time_limit_ms == self.time_limit_ms
                    && counts(checked)
            });
            let mut times: Vec<_> = bounding.map(|checked| timed(checked, set)).collect();
            times.sort_by(|one, other| one.cpu_ms.total_cmp(&other.cpu_ms));
            times
        };
        let slowest = times(Bound::Lower, &|checked| checked.as_expected).pop();
        let is_accepted = |checked: &Checked| checked.report.verdict == Verdict::Accepted;
        let accepted =
            times(Bound::Lower, &|checked| checked.as_expected && is_accepted(checked)).pop();
        let too_slow = times(Bound::Upper, &|checked| checked.as_expected || is_accepted(checked));
        // An idle submission says nothing about how much time the problem needs.
        let busy = times(Bound::Upper, &|checked| checked.as_expected && !was_idle(checked));
        (self.slowest_accepted, self.fastest_too_slow) = (accepted, busy.into_iter().next());
        if let Some(slowest) = slowest {
            self.suggest_limit(timing, &slowest, &too_slow);
            if slowest.cpu_ms * timing.accepted_margin > self.time_limit_ms {
                self.notes.push(Note::new(format!(
                    "the limit of {limit} is tight for {}: it is less than {}× that solution's \
                     time",
                    slowest.submission, timing.accepted_margin
                )));
            }
        }
        if let Some(fastest) = &self.fastest_too_slow
            && fastest.cpu_ms < self.time_limit_ms * timing.too_slow_margin
        {
            self.notes.push(Note::new(format!(
                "{} should be too slow, but needs less than {}× the limit of {limit}",
                fastest.submission, timing.too_slow_margin
            )));
        }
    }

    /// The roundest limit that leaves both sides their margin, or else that for `slowest` alone.
    fn suggest_limit(&mut self, timing: Timing, slowest: &Timed, too_slow: &[Timed]) {
        let needed = Duration::from_secs_f64(slowest.cpu_ms / 1000.0);
        let limits = FINER_STEPS.map(|parts| {
            milliseconds(
                Timing { resolution: timing.resolution / parts, ..timing }.limit_for(needed),
            )
        });
        let stops = |limit: f64, slow: &Timed| {
            limit * timing.too_slow_margin <= slow.cpu_ms
                || (slow.stopped && limit <= self.time_limit_ms)
        };
        let fitting =
            limits.into_iter().find(|limit| too_slow.iter().all(|slow| stops(*limit, slow)));
        let suggested = fitting.unwrap_or(limits[0]);
        let passing = too_slow.iter().filter(|slow| !stops(suggested, slow));
        let passing: Vec<_> = passing.map(|slow| &slow.submission).collect();
        if !passing.is_empty() {
            self.notes.push(Note::new(format!(
                "the suggested limit may let {} pass, which should be too slow; add cases on \
                 which it is much slower than {}",
                some_of(&passing),
                slowest.submission
            )));
        }
        self.suggested_time_limit_ms = Some(suggested);
    }
}

fn was_idle(checked: &Checked) -> bool {
    checked.report.verdict == Verdict::TimeLimit
        && checked.report.longest_ms() <= checked.report.time_limit_ms
}

fn timed(checked: &Checked, set: &TestSet) -> Timed {
    let (cpu_ms, report) = (checked.report.longest_ms(), &checked.report);
    let stopped = cpu_ms >= report.time_limit_ms * stopping_margin(set) || was_idle(checked);
    Timed { submission: report.submission.clone(), cpu_ms, stopped }
}
