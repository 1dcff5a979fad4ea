//! Writing a problem as an ICPC package, for DOMjudge and Kattis, or as a package for `student`s.
//!
//! Each file here adds one part to a `Package`, and names there what the format cannot hold. The
//! package needs nothing of ours: `adapter.c` and `validator.py` go into it as sources.

mod adapter;
mod comparison;
mod config;
mod data;
mod description;
mod input_validators;
mod latex;
mod output_validator;
mod package;
mod programs;
mod scoring;
mod solutions;
mod statement;
mod student;
mod subtasks;
mod workflow;
mod writing;

pub(crate) use package::Version;
pub(crate) use student::export_for_students;
pub(crate) use workflow::{Exported, export};
pub(crate) use writing::check_free;
