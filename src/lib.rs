//! A local online judge: it runs a program on every case of a problem, in parallel, under limits
//! and in a sandbox, and says how it did.
//!
//! Most people want the `grader` command. This library does the same judging from Rust:
//!
//! ```standalone_crate
//! use grader::{Grader, Options, Submission, Verdict};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     // First thing in `main`: programs are started by copies of this executable.
//!     grader::init();
//!
//!     let folder = tempfile::tempdir()?;
//!     let source = folder.path().join("always-no.c");
//!     std::fs::write(&source, "#include <stdio.h>\nint main(void) { puts(\"no\"); }")?;
//!
//!     let grader = Grader::new(Options::default().cache_folder(folder.path()))?;
//!     let problem = grader.problem("hdu1728")?;
//!
//!     let report = grader.judge(&problem, &Submission::path(&source))?;
//!     assert_eq!(report.verdict, Verdict::WrongAnswer);
//!     println!("{}: {}", report.cases[0].name, report.cases[0].message);
//!
//!     let report = grader.judge(&problem, &Submission::builtin("fast"))?;
//!     assert_eq!((report.verdict, report.score), (Verdict::Accepted, 100.0));
//!     Ok(())
//! }
//! ```

#![warn(missing_docs, clippy::too_many_lines, clippy::undocumented_unsafe_blocks)]
#![deny(unsafe_code)]

mod api;
mod archive;
mod class;
mod cli;
mod compare;
mod diagnose;
mod error;
mod exec;
mod export;
mod files;
mod generate;
mod guess;
mod harden;
mod infer;
mod input;
mod judge;
mod model;
#[allow(unsafe_code)]
mod platform;
mod problem;
mod program;
mod random;
mod receive;
mod remedy;
mod report;
mod scaffold;
mod solvers;
mod store;
mod stress;
mod syntax;
mod text;
mod verify;
mod watch;
mod yaml;

pub use api::{Grader, Options, Submission, solve};
pub use cli::{command_line, init};
pub use error::{Error, ErrorKind};
pub use model::{CaseResult, DiffLine, GroupResult, Report, Side, Verdict};
pub use problem::Problem;
