//! The limits of one run, which a workflow may stretch beyond the problem's.

use crate::base::model::Limits;

/// The limits of a run, and how far past them it may go on.
#[derive(Clone, Copy)]
pub(crate) struct RunLimits {
    pub nominal: Limits,
    /// It is stopped at this multiple of the time limit, if that is later than usual.
    pub margin: f64,
    /// `None` means all of the memory limit.
    pub stack: Option<u64>,
}

impl From<Limits> for RunLimits {
    fn from(limits: Limits) -> Self {
        Self { nominal: limits, margin: 1.0, stack: None }
    }
}
