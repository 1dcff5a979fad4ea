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
    /// The line that was seen to go wrong, and is no guess.
    pub cause: Option<Suspect>,
    /// What a run-time check said of a place outside the author's lines.
    pub unplaced_cause: Option<String>,
    pub notes: Vec<Note>,
    /// Time ran out, or the machine failed a step, before all the evidence was gathered.
    pub is_unfinished: bool,
    pub(super) symptoms: Symptoms,
    pub(super) confirmed: Option<ConfirmedRepair>,
}

impl Diagnosis {
    pub fn repair(&self) -> Option<&Repair> {
        self.confirmed.as_ref().map(|confirmed| &confirmed.repair)
    }

    pub(super) fn rank(&mut self, clues: Vec<Clue>) {
        let seen = clues.iter().find(|(evidence, _)| *evidence == Evidence::Cause);
        let (seen, lines) = (seen.map(|(_, suspect)| suspect.clone()), ranked(clues));
        // Its entry among the suspects also tells of the other faults in its line.
        let is_listed = |seen: &Suspect, (evidence, it): &&Clue| {
            *evidence == Evidence::Cause && (&it.file, it.line) == (&seen.file, seen.line)
        };
        self.cause = seen.map(|seen| {
            lines.iter().find(|it| is_listed(&seen, it)).map_or(seen, |it| it.1.clone())
        });
        self.suspects = lines.into_iter().map(|(_, suspect)| suspect).collect();
    }
}
