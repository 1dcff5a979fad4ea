//! Writing a problem as an ICPC package, for DOMjudge, Kattis and the tools round them.
//!
//! Each file here adds one part to a `Package`, and names there what the format cannot hold. The
//! package needs nothing of ours: `adapter.c` and `validator.py` go into it as sources.

mod comparison;
mod config;
mod data;
mod description;
mod jury;
mod latex;
mod package;
mod programs;
mod scoring;
mod solutions;
mod statement;
mod subtasks;
mod workflow;
mod writing;

pub(crate) use package::Version;
pub(crate) use workflow::{Exported, export};
pub(crate) use writing::check_free;
