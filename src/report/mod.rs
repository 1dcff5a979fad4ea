//! Results for people and for programs. Text for a terminal carries colour codes, which the
//! printer strips where they are not wanted.

pub(crate) mod class;
mod feedback;
pub(crate) mod finding;
pub(crate) mod gradescope;
pub(crate) mod hardening;
pub(crate) mod json;
pub(crate) mod junit;
mod ledger;
pub(crate) mod library;
pub(crate) mod outputs;
pub(crate) mod page;
pub(crate) mod problem;
mod redaction;
pub(crate) mod run;
pub(crate) mod saved;
mod spreadsheet;
mod student_view;
pub(crate) mod style;
mod suspects;
pub(crate) mod verification;
