//! Turns sentences into facts, and applies facts to a layout.
//!
//! `reading` takes a sentence apart. `formulas` reads its relations, such as `1 ≤ l < r ≤ N`.
//! `phrases` finds the known wordings around them, and `meaning` makes facts of those. `apply` and
//! `relate` record a fact with the variables that it is about.

mod apply;
mod formulas;
mod meaning;
mod phrases;
mod reading;
mod relate;

pub(super) use reading::read;

use super::text::{Relation, Term};

/// They are applied in this order, because each may need those before it.
#[derive(Clone, Debug)]
pub(super) enum Fact {
    /// The variable is text, which may hold these characters.
    Letters(Term, String),
    Decimals(Term, usize),
    Relation(Term, Relation, Term),
    /// The first plus the number is at most the second. It only fills in a bound that is missing.
    Implied(Term, i64, Term),
    /// A word of the description language, such as `sorted`.
    Option(Term, &'static str),
    /// These values together occur only once.
    Distinct(Vec<Term>),
    Permutation(Term),
    /// A limit on a sum.
    Total {
        term: Term,
        limit: Term,
        is_over_cases: bool,
    },
    /// `tree`, or an option of a graph.
    Graph(&'static str),
}

impl Fact {
    pub fn rank(&self) -> usize {
        match self {
            Self::Letters(..) | Self::Decimals(..) => 0,
            Self::Relation(..) => 1,
            Self::Implied(..) => 2,
            Self::Graph("directed") => 5,
            Self::Graph(_) => 4,
            _ => 3,
        }
    }
}
