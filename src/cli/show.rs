//! `show` prints a problem for people.

use std::path::PathBuf;

use super::exit::ExitStatus;
use super::{arguments, terminal};
use crate::base::error::Result;
use crate::engine::problem::{Loader, Overrides};
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader show hdu1728\n  grader show package.zip")]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    problem: PathBuf,
    /// Let the problem use this file or folder outside its own; may be repeated
    #[arg(long, value_name = "PATH")]
    allow_read: Vec<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<ExitStatus> {
        let load = |loader: &Loader| loader.load(&self.problem, &Overrides::default());
        let problem = arguments::with_loader(&self.allow_read, load)?;
        problem.origin().warnings.iter().for_each(terminal::warn);
        terminal::print(&report::problem::render(&problem)?).map(|()| ExitStatus::Success)
    }
}
