//! Finding out why a program is wrong: its syntax, its mutants, generated inputs and suspect lines.

pub(crate) mod diagnose;
pub(crate) mod guess;
pub(crate) mod syntax;
