//! From a failing case to the lines that may be at fault, and to an edit that fixes them.
//!
//! A [`Diagnoser`] builds variants of the submission and runs them like any other program. Each
//! source of evidence has a file that turns what its variant did into suspects.

mod challenge;
mod checks;
mod clues;
mod confirmed;
mod coverage;
mod diagnoser;
mod diagnosis;
mod lines;
mod memory;
mod output;
mod repair;
mod sampling;
mod screening;
mod subject;
mod suspect;
mod symptoms;
mod tally;
mod trace;
mod warnings;

pub(crate) use diagnoser::{Diagnoser, Effort};
pub(crate) use diagnosis::Diagnosis;
pub(crate) use sampling::unless_unusable;
pub(crate) use suspect::{Repair, Suspect};
