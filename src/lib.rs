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

mod analysis;
mod api;
mod base;
mod cli;
mod engine;
mod input;
#[allow(unsafe_code)]
mod platform;
mod report;
mod solvers;
mod workflows;

pub use api::{Grader, Options, Submission, solve};
pub use base::error::{Error, ErrorKind};
pub use base::model::{CaseResult, DiffLine, GroupResult, Report, Side, Verdict};
pub use cli::{command_line, init};
pub use engine::problem::Problem;
