//! From a failing case to the lines that may be at fault, and to an edit that mends them.
//!
//! An [`Inquiry`] builds variants of the submission and runs them like any other program. Each
//! source of evidence has a file that turns what its variant did into suspects.

mod checks;
mod clues;
mod diagnosis;
mod inquiry;
mod memory;
mod mended;
mod output;
mod repair;
mod subject;
mod survey;
mod suspect;
mod symptoms;
mod trace;
mod warnings;

pub(crate) use diagnosis::Diagnosis;
pub(crate) use inquiry::Inquiry;
pub(crate) use memory::MEMORY_CHECKER;
pub(crate) use suspect::{Repair, Suspect};
