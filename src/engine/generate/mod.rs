//! Making test data: on demand for judging, and as files for a problem's author.
//!
//! [`prepare()`] turns a loaded problem into the test set that `judge` works on.

mod cache;
mod found;
mod generator;
mod joining;
mod maker;
mod pins;
mod prepare;
mod save;
mod time_limit;
mod write;

pub(crate) use cache::CacheUse;
pub(crate) use found::{Saved, SavedCase, save_and_pin, save_found};
pub(crate) use maker::DataMaker;
pub(crate) use pins::{check_pins, hashes_of};
pub(crate) use prepare::{make_test_set, prepare, prepare_for};
pub(crate) use save::{NewCaseFiles, files_of_case, key_of_answer};
pub(crate) use time_limit::settle_time_limit;
pub(crate) use write::{Changes, Request, refuse_invalid, write_data};
