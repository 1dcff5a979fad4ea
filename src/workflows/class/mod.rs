//! Grading a whole class: every student on every problem.
//!
//! `intake` sorts a download into each student's attempts, and `enrolment` holds those against the
//! roster and the deadline. `matching` picks each one's file for a problem, and `grading` judges
//! those into a [`Gradebook`]. What needs the whole class, or no judging, is left to `finishing`.

mod adjustments;
mod assignment;
mod assignment_file;
mod attempts;
mod counterexample;
mod cross_check;
mod deadline;
mod download;
mod enrolment;
mod entry;
mod exercise;
mod explaining;
mod finishing;
mod gradebook;
mod gradescope;
mod grading;
mod hand_in;
mod intake;
mod matching;
mod merge;
mod mistakes;
mod moment;
mod naming;
mod participant;
mod platforms;
mod previews;
mod problem_ids;
mod roster;
mod settings;
mod student;
#[cfg(test)]
mod tests;

pub(crate) use adjustments::Adjustments;
pub(crate) use assignment::{AssignedProblem, Assignment};
pub(crate) use assignment_file::AssignmentFile;
pub(crate) use counterexample::{Counterexample, CrossCheck};
pub(crate) use deadline::Deadline;
pub(crate) use entry::{Entry, SourceText, Step};
pub(crate) use explaining::Explanation;
pub(crate) use finishing::finish;
pub(crate) use gradebook::{Gradebook, Shard};
pub(crate) use grading::grade;
pub(crate) use merge::merge;
pub(crate) use mistakes::MistakeGroup;
pub(crate) use previews::Preview;
pub(crate) use roster::Roster;
pub(crate) use settings::{ClassSettings, ProblemSettings, USUAL_OUT};
pub(crate) use student::Notice;
