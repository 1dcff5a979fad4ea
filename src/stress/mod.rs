//! Finding, shrinking and explaining a failing input.
//!
//! `search` looks among made-up inputs and `explain` among the problem's own. Both hand what they
//! find to the same `trial` to shrink, and both return a [`Finding`].

mod explain;
mod finding;
mod growth;
mod search;
mod trial;

pub(crate) use explain::{Budget, explain};
pub(crate) use finding::{Failure, Finding, SearchStats};
pub(crate) use search::{Search, stress};
