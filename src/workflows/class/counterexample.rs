//! What a cross-check finds, as the results hold it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::model::Verdict;

/// An input on which an accepted program fails. A line that begins with `…` marks a cut.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Counterexample {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub verdict: Verdict,
    pub message: String,
    /// The input comes from a guessed description, and so may be illegal.
    pub guessed: bool,
}

/// The cross-check of one problem.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct CrossCheck {
    pub inputs: usize,
    /// How many accepted submissions were run on them.
    pub checked: usize,
    /// The description of the inputs, if it is a guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
    /// Whether the inputs are calls.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub calls: bool,
    /// The one that catches the most comes first.
    pub cases: Vec<ProposedCase>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ProposedCase {
    pub input: String,
    pub answer: String,
    /// The students whose programs it is known to fail.
    pub catches: BTreeSet<String>,
}

impl CrossCheck {
    /// Joins that of another shard.
    pub(super) fn add(&mut self, mut other: Self) {
        self.checked += other.checked;
        self.calls |= other.calls;
        (self.inputs, self.guess) =
            (self.inputs.max(other.inputs), self.guess.take().or(other.guess));
        other.notes.retain(|note| !self.notes.contains(note));
        self.notes.extend(other.notes);
        for case in other.cases {
            match self.cases.iter_mut().find(|known| known.input == case.input) {
                Some(known) => known.catches.extend(case.catches),
                None => self.cases.push(case),
            }
        }
    }

    /// Takes the case that catches the most of those not yet caught, until all are.
    pub(super) fn keep_fewest_cases(&mut self) {
        let (mut left, mut caught) = (std::mem::take(&mut self.cases), BTreeSet::new());
        loop {
            let gain = |case: &ProposedCase| case.catches.difference(&caught).count();
            left.retain(|case| gain(case) > 0);
            left.sort_by_cached_key(|case| {
                (gain(case), Reverse((case.input.len(), case.input.clone())))
            });
            let Some(best) = left.pop() else { return };
            caught.extend(best.catches.iter().cloned());
            self.cases.push(best);
        }
    }
}
