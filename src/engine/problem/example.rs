//! Submissions that come with a problem, and what is expected of them.

use super::case::Patterns;
use crate::base::model::{ProgramSpec, Score, Verdict};

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub program: ProgramSpec,
    /// It is judged on these cases only.
    pub only: Option<Patterns>,
    pub expectations: Vec<Expectation>,
    pub bound: Option<Bound>,
}

/// Which side of the time limit an example's time belongs on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bound {
    Lower,
    Upper,
}

#[derive(Clone, Debug)]
pub(crate) enum Expectation {
    /// The submission's verdict is one of these.
    Overall(Vec<Verdict>),
    /// No case in scope has another verdict than these.
    Only(Option<Patterns>, Vec<Verdict>),
    /// Some case in scope has one of these verdicts.
    Some(Option<Patterns>, Vec<Verdict>),
    /// Whether some case in scope is accepted with only part of its credit.
    PartCredit(Option<Patterns>, bool),
    /// Some case in scope has a message that holds this text.
    Message(Option<Patterns>, String),
    /// The named group's score, or the total, is in this closed range.
    Score(Option<Patterns>, Score, Score),
    /// It is accepted by the groups' rules, with less than full marks.
    Partial,
    /// No checker withholds any points.
    FullMarks,
}

/// Every way of failing a case.
pub(super) const FAILURES: [Verdict; 5] = [
    Verdict::WrongAnswer,
    Verdict::TimeLimit,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::RuntimeError,
];

impl Example {
    pub fn new(program: ProgramSpec, expectations: Vec<Expectation>, bound: Option<Bound>) -> Self {
        Self { program, only: None, expectations, bound }
    }
    /// A submission with one of these verdicts.
    pub fn with_verdict(program: ProgramSpec, verdicts: &[Verdict]) -> Self {
        let bound = match verdicts {
            [Verdict::Accepted] => Some(Bound::Lower),
            [Verdict::TimeLimit] => Some(Bound::Upper),
            _ => None,
        };
        Self::new(program, vec![Expectation::Overall(verdicts.to_vec())], bound)
    }

    /// Whether it is meant to be right, if only on some of the cases.
    pub fn must_pass(&self) -> bool {
        self.expectations.iter().any(|expectation| match expectation {
            Expectation::Overall(verdicts) | Expectation::Only(None, verdicts) => {
                *verdicts == [Verdict::Accepted]
            }
            _ => false,
        })
    }

    /// Whether some case is meant to reject it.
    pub fn must_fail(&self) -> bool {
        self.expectations.iter().any(|expectation| match expectation {
            Expectation::Overall(verdicts)
            | Expectation::Only(_, verdicts)
            | Expectation::Some(_, verdicts) => !verdicts.contains(&Verdict::Accepted),
            _ => false,
        })
    }
}
