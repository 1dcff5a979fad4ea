//! Plain data shared by every layer: limits, verdicts, scores, results and events.

mod data;
mod limits;
mod program;
mod report;
mod score;
mod verdict;

pub(crate) use data::{Data, Spool};
pub(crate) use limits::{Bytes, Limits, MIB, Time};
pub(crate) use program::{Extra, Jury, ProgramSpec, SourceSpec};
pub use report::{CaseResult, Report};
pub(crate) use report::{DiffLine, GroupResult, JSON_VERSION, Side, milliseconds};
pub(crate) use score::{Credit, Score};
pub use verdict::Verdict;

/// What a long job tells whoever watches it.
pub(crate) enum Event {
    /// A new stage began, with this many steps; 0 if that is not known.
    Stage(String, usize),
    /// This many steps were finished.
    Advance(usize),
    Warning(String),
}
