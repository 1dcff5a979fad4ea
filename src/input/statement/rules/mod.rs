//! Turns sentences into facts, and applies facts to a layout.
//!
//! `reading` takes a sentence apart. `formulas` reads its relations, such as `1 ≤ l < r ≤ N`, and
//! `logic` their "if" and "or". `phrases` finds the known wordings around them, and `meaning` makes
//! facts of those. `apply`, `graphs` and `relate` record a fact with the variables that it is
//! about.

mod apply;
mod formulas;
mod graphs;
mod logic;
mod meaning;
mod phrases;
mod reading;
mod relate;

pub(super) use graphs::Shape;
pub(super) use phrases::Wording;
pub(super) use reading::{Reading, Setting, read};

use super::text::{Relation, Term};

pub(super) type Comparison = (Term, Relation, Term);

#[derive(Clone, Debug)]
pub(super) enum Fact {
    /// The variable is text, which may hold these characters.
    Letters(Term, String),
    /// One of these characters or whole numbers.
    OneOf(Term, Vec<Term>),
    Decimals(Term, usize),
    /// A whole number that does not fit in 64 bits, with at most this many digits.
    Huge {
        term: Term,
        digits: i64,
        is_signed: bool,
        /// The statement's limit is a power of ten, so the digits say it all.
        is_exact: bool,
    },
    Relation(Term, Relation, Term),
    /// If all of the first hold, so do all of the second.
    When(Vec<Comparison>, Vec<Comparison>),
    /// The first plus the number is at most the second. It only fills in a bound that is missing.
    Implied(Term, i64, Term),
    /// The two are equal, if nothing else limits that length.
    Length(Term, Term),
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
    /// Some query starts with one of these words.
    Asked(Vec<String>),
    Directed,
    Graph(Shape),
}

impl Fact {
    /// Facts are applied in this order, because each may need those before it.
    pub fn rank(&self) -> usize {
        match self {
            Self::Letters(..) | Self::OneOf(..) | Self::Decimals(..) => 0,
            Self::Huge { .. } | Self::Directed | Self::Option(_, "diagonal 0") => 1,
            Self::Relation(Term::Bars(_), Relation::Equal, _) => 2,
            Self::Relation(..) => 3,
            Self::When(..) | Self::Length(..) => 4,
            Self::Implied(..) => 5,
            Self::Graph(Shape::NoRepeats) => 8,
            Self::Graph(_) => 7,
            _ => 6,
        }
    }
}
