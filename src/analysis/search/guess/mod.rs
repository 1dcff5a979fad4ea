//! A problem's guessed description: which of its `cases` are shown to `infer`, and the `validation`
//! of the draft that comes back.

mod cases;
mod guessed;
mod validation;

pub(crate) use cases::{SAVED_PREFIX, evidence, is_saved, smallest, stored_cases};
pub(crate) use guessed::{Guess, describe};
pub(crate) use validation::check_validators;
