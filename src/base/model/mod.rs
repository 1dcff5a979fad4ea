//! Plain data that the layers pass between them: limits, verdicts, scores, results and events.
//!
//! Nothing here runs a program or prints, so loaders, the judge and the reports can all depend on
//! it without depending on each other.

mod data;
mod event;
mod harness;
mod hint;
mod limits;
mod program;
mod purpose;
mod report;
mod score;
mod status;
mod verdict;

pub(crate) use data::{Data, Spool};
pub(crate) use event::{Event, Warning};
pub(crate) use harness::{
    CaseKind, Framework, Harness, ListedTest, PRINTS, RAISES, TestList, UnitTests,
};
pub(crate) use hint::{Hint, Mistake};
pub(crate) use limits::{Bytes, Limits, MIB, Time};
pub(crate) use program::{
    BuildOptions, BuildRules, ExactFlags, GraderFiles, JuryContext, MakeProduct, OutsideAccess,
    ProgramSpec, SourceSpec,
};
pub(crate) use purpose::Purpose;
pub use report::{CaseResult, DiffLine, GroupResult, Report, Side};
pub(crate) use report::{CaseTexts, JSON_VERSION, Printed, milliseconds, number};
pub(crate) use score::{Credit, Score};
pub(crate) use status::Status;
pub use verdict::Verdict;
