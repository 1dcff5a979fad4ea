//! Grading a whole class: every student on every problem.
//!
//! `intake` sorts a download into hand-ins, `matching` picks each one's file for a problem, and
//! `grading` judges those into a [`Gradebook`].

mod download;
mod explaining;
mod gradebook;
mod gradescope;
mod grading;
mod hand_in;
mod intake;
mod matching;
mod merge;
mod naming;
mod platforms;
mod student;
#[cfg(test)]
mod tests;

pub(crate) use explaining::Explanation;
pub(crate) use gradebook::{Entry, Gradebook, Shard, SourceText, total};
pub(crate) use grading::{Assignment, grade};
pub(crate) use merge::merge;
