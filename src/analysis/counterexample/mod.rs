//! An input that one submission fails on: finding it, shrinking it, and what is known about it.
//!
//! `stress` and `explain` both work through a [`Trial`], and both return a [`Finding`].

mod basis;
mod finding;
mod growth;
mod trial;

pub(crate) use basis::Basis;
pub(crate) use finding::{Failure, Finding, Guessed, SearchStats, Slowest};
pub(crate) use trial::{Attempt, Trial};
