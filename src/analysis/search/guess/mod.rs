//! A problem's guessed description: which of its `cases` are shown to `infer`, and the `validation`
//! of the draft that comes back. A description from the `statement` replaces the draft.

mod cases;
mod guessed;
mod statement;
mod validation;

pub(crate) use cases::{evidence, is_saved, smallest, stored_cases};
pub(crate) use guessed::{Guess, describe, stated_for};
pub(crate) use statement::StatementSource;
pub(crate) use validation::check_validators;
