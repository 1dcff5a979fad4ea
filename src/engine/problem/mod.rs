//! One validated, immutable [`Problem`], and a loader for each format.
//!
//! Nothing after the loaders knows which format a problem came from, so a new format is one more
//! loader, its marker in `format`, and its line in `locate`.

mod annotations;
mod boundary;
mod bundled;
mod calling;
mod case;
mod cms;
mod contest;
mod definition;
mod description;
pub(crate) mod descriptor;
mod dmoj;
mod editors;
mod example;
mod format;
mod group;
mod hydro;
mod icpc;
mod library_checker;
mod limits;
mod listed;
mod locate;
mod nearby;
mod overrides;
mod pins;
mod plain;
mod polygon;
mod selection;
mod self_test;
mod settings;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use annotations::{Annotations, repository_of};
pub(crate) use case::{
    ARGUMENTS_EXTENSION, Answer, CALL_EXTENSION, Case, CaseSettings, DIALOGUE_EXTENSION, Delivery,
    EXIT_EXTENSION, FILES_EXTENSION, GUESSED_EXTENSION, Generator, Input, Patterns, Recipe,
    SAVED_BY_HARDEN, SAVED_BY_STRESS, ScoreFile, Subtask, is_saved_name,
};
pub(crate) use contest::described_below;
pub(crate) use definition::Origin;
pub use definition::Problem;
pub(crate) use description::InputDescription;
pub(crate) use editors::file_for as case_file_for;
pub(crate) use example::{Bound, Example, Expectation};
pub(crate) use format::DESCRIPTOR;
pub(crate) use group::{Acceptance, Aggregation, Group, Member, Overall, Scoring};
pub(crate) use icpc::codes as icpc_codes;
pub(crate) use limits::Timing;
pub(crate) use locate::{Loader, is_problem, known_ids, problems_in};
pub(crate) use nearby::{described_near, is_described, problem_near};
pub(crate) use pins::{Pins, pin_name};
pub(crate) use selection::Selection;
pub(crate) use self_test::{Claim, SelfTest};
pub(crate) use settings::{Overrides, parse_share};
pub(crate) use task::{Argument, JuryProgram, NamedFiles, Protocol, Scale, Task};
