//! Reads a problem's statement: its samples, its limits, and a description of its input.
//!
//! `text` turns a page into sections of sentences, and their formulas into terms. `layout` finds
//! the lines and variables of the input. `claims` picks the constraints, and `rules` applies them.
//! `describe` keeps what the samples agree with. Nothing here touches files, processes or the
//! clock.

mod claims;
mod describe;
mod judging;
mod layout;
mod rules;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use describe::Stated;
use judging::Judging;
pub(crate) use text::{MAX_BYTES, Markup, Statement};
