//! Turns sentences into facts, and applies facts to a layout.
//!
//! `reading` takes a sentence apart. `formulas` reads its relations, such as `1 ≤ l < r ≤ N`, and
//! `logic` their "if" and "or". `phrases` finds the known wordings around them, `subjects` what
//! they are about, and `meaning` their facts. `apply`, `graphs` and `relate` record a fact with its
//! variables.

mod apply;
mod formulas;
mod graphs;
mod logic;
mod meaning;
mod phrases;
mod reading;
mod relate;
mod subjects;

pub(super) use graphs::Shape;
pub(super) use phrases::Wording;
pub(super) use reading::{Leftover, Reading, read};
pub(super) use subjects::Setting;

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
    /// The number is at least 0, or more than 0 if this is 1.
    Positive(Term, i64),
    /// The string has this length, if nothing else limits it.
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

/// Facts are applied in this order, because each may need those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Alphabets,
    Types,
    Lengths,
    Bounds,
    Conditions,
    MissingBounds,
    Properties,
    Graphs,
    Edges,
}

impl Fact {
    pub fn stage(&self) -> Stage {
        match self {
            Self::Letters(..) | Self::OneOf(..) | Self::Decimals(..) => Stage::Alphabets,
            Self::Huge { .. } | Self::Directed | Self::Option(_, "diagonal 0") => Stage::Types,
            Self::Relation(Term::Bars(_), Relation::Equal, _) => Stage::Lengths,
            Self::Relation(..) => Stage::Bounds,
            Self::When(..) | Self::Length(..) => Stage::Conditions,
            Self::Implied(..) => Stage::MissingBounds,
            Self::Graph(Shape::NoRepeats | Shape::Rooted) => Stage::Edges,
            Self::Graph(_) => Stage::Graphs,
            _ => Stage::Properties,
        }
    }
}
