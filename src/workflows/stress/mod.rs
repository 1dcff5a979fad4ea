//! Finding, shrinking and explaining a failing input.
//!
//! `search` looks among made-up inputs and `explain` among the problem's own. Both hand what they
//! find to the same `shrinking`, and both return a [`Finding`]. Where the problem has no
//! description, both take a guessed one. A [`Supply`] lends the same inputs to other workflows.

mod explain;
mod finding;
mod growth;
mod premises;
mod rounds;
mod search;
mod shrinking;
mod supply;
mod trial;
mod widening;

pub(crate) use explain::{Budget, explain};
pub(crate) use finding::{Failure, Finding, Guessed, SearchStats};
pub(crate) use search::{Search, stress};
pub(crate) use supply::{GuessUsed, Supply};
