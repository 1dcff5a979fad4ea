//! `infer` prints a guess at the description of a problem's input.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::RunningArguments;
use super::exit::ExitStatus;
use super::settings::Flags;
use super::terminal;
use crate::analysis::search::guess;
use crate::base::error::{Result, bail};
use crate::engine::problem::Overrides;

const EXAMPLES: &str = "\
Examples:
  grader infer test/ > input.txt            Then correct it, and pass it as --input input.txt
  grader infer test/ --validator valid.py   Test each guess";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    #[arg(default_value = ".")]
    problem: PathBuf,
    #[command(flatten)]
    overrides: Flags<Overrides>,
    #[command(flatten)]
    running: RunningArguments,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        if self.overrides.input.is_some() {
            bail!("`infer` makes a description, so it takes no --input");
        }
        let engine = self.running.engine(advisor)?;
        let problem = engine.load(&self.problem, &self.overrides)?;
        terminal::print(&guess::describe(&engine, &problem, &self.overrides.selection())?)?;
        Ok(ExitStatus::Success)
    }
}
