//! `show` prints a problem for people.

use std::path::PathBuf;

use super::exit::ExitStatus;
use super::{arguments, terminal};
use crate::error::Result;
use crate::problem::Overrides;
use crate::{problem, report};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader show hdu1728\n  grader show package.zip")]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    problem: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<ExitStatus> {
        let store = arguments::store()?;
        let problem = problem::load(&self.problem, &Overrides::default(), &store)?;
        problem.origin().warnings.iter().for_each(terminal::warn);
        terminal::print(&report::problem::render(&problem)?).map(|()| ExitStatus::Success)
    }
}
