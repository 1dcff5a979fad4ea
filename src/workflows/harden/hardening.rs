//! What hardening a problem found.

use crate::analysis::search::GuessUsed;
use crate::base::suggestion::Note;
use crate::engine::judge::TestCase;

#[derive(Default)]
pub(crate) struct Hardening {
    pub problem: String,
    pub cases: usize,
    pub seed: u64,
    /// The solutions that mutants were made of.
    pub solutions: Vec<String>,
    /// Variants that the problem's cases reject.
    pub killed: usize,
    /// The killed mutants that were only stopped for being far slower than their solution.
    pub stopped: usize,
    pub not_compiled: usize,
    /// Variants for which there was no time.
    pub untried: usize,
    pub survivors: Vec<Weakness<Change>>,
    /// Listed wrong solutions that pass every case.
    pub wrong: Vec<Weakness<String>>,
    /// Ends of ranges that no case reaches.
    pub bounds: Vec<Weakness<String>>,
    /// How many generated inputs were tried.
    pub inputs: u64,
    /// Together they expose all that any input did.
    pub new_cases: Vec<TestCase>,
    pub guess: Option<GuessUsed>,
    pub notes: Vec<Note>,
}

/// Something that the problem's cases let through.
pub(crate) struct Weakness<What> {
    pub what: What,
    /// An index among the new cases.
    pub exposed_by: Option<usize>,
    /// That case only makes it far slower than its solution.
    pub is_stopped: bool,
}

/// How a variant differs from its solution.
#[derive(Clone, serde::Serialize)]
pub(crate) struct Change {
    pub solution: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The whole line, as it is and as it becomes.
    pub before: String,
    pub after: String,
    /// The change in a few words.
    #[serde(rename = "change")]
    pub summary: String,
}

impl Hardening {
    /// The variants that count: they compile, and were run to a result.
    pub fn variants(&self) -> usize {
        self.killed + self.survivors.len()
    }

    /// Whether only the user can say that the cases found are legal.
    pub fn rests_on_guess(&self) -> bool {
        self.guess.as_ref().is_some_and(|guess| !guess.is_validated)
    }
}
