use std::path::PathBuf;

use super::{Status, common, terminal};
use crate::error::Result;
use crate::{problem, report};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader show hdu1728\n  grader show package.zip")]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    problem: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        let store = common::store()?;
        let problem = problem::load(&self.problem, &store)?;
        problem.warnings.iter().for_each(terminal::warn);
        terminal::print(&report::problem::render(&problem)?).map(|()| Status::Well)
    }
}
