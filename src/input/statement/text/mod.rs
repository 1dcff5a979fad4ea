//! From a statement's source to its sections, sentences and formulas.

mod html;
mod markup;
mod sections;
mod sentence;
mod term;
mod tokens;

pub(crate) use markup::Markup;
pub(super) use markup::Passage;
pub(crate) use sections::{MAX_BYTES, Statement};
pub(super) use sentence::{Piece, Sentence, number_in};
pub(super) use term::{Formula, Link, Relation, Term, atoms};
pub(super) use tokens::{Kind, tokens};
