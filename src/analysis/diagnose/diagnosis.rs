//! What a diagnosis concludes.

use super::confirmed::ConfirmedRepair;
use super::suspect::{Clue, Evidence, Repair, Suspect, ranked};
use super::symptoms::Symptoms;
use crate::base::suggestion::Note;

/// What is known of why one case fails.
#[derive(Default)]
pub(crate) struct Diagnosis {
    /// The likeliest first.
    pub suspects: Vec<Suspect>,
    /// The first suspect was seen to go wrong, and is no guess.
    pub is_certain: bool,
    /// What a run-time check said of a place outside the author's lines.
    pub unplaced_cause: Option<String>,
    pub notes: Vec<Note>,
    /// Time ran out, or the machine failed a step, before all the evidence was gathered.
    pub is_unfinished: bool,
    pub(super) symptoms: Symptoms,
    pub(super) confirmed: Option<ConfirmedRepair>,
}

impl Diagnosis {
    pub fn cause(&self) -> Option<&Suspect> {
        self.suspects.first().filter(|_| self.is_certain)
    }

    pub fn repair(&self) -> Option<&Repair> {
        self.confirmed.as_ref().map(|confirmed| &confirmed.repair)
    }

    pub(super) fn rank(&mut self, clues: Vec<Clue>) {
        let clues = ranked(clues);
        self.is_certain = clues.first().is_some_and(|(evidence, _)| *evidence == Evidence::Cause);
        self.suspects = clues.into_iter().map(|(_, suspect)| suspect).collect();
    }
}
