//! The exit statuses, which scripts rely on.

use crate::base::model::{Report, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ExitStatus {
    Success = 0,
    /// Not accepted, or a fault was found.
    Failed = 1,
    CouldNotJudge = 2,
    Interrupted = 130,
}

impl ExitStatus {
    pub fn failed_if(has_failed: bool) -> Self {
        if has_failed { Self::Failed } else { Self::Success }
    }

    pub fn of_report(report: &Report) -> Self {
        if report.has_judge_error() || report.verdict == Verdict::Skipped {
            Self::CouldNotJudge
        } else {
            Self::failed_if(report.verdict.is_failure())
        }
    }
}
