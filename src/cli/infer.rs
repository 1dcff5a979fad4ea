//! `infer` prints a guess at the description of a problem's input.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::SharedArguments;
use super::exit::ExitStatus;
use super::terminal;
use crate::analysis::search::guess;
use crate::base::error::{Result, bail};

const EXAMPLES: &str = "\
Examples:
  grader infer test/ > input.txt            Then correct it, and pass it as --input input.txt
  grader infer test/ --statement page.html  Read the bounds from the statement
  grader infer test/ --validator valid.py   Test each guess";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    #[arg(default_value = ".")]
    problem: PathBuf,
    #[command(flatten)]
    shared: SharedArguments,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        if self.shared.overrides.input.is_some() {
            bail!("`infer` guesses the input description itself; leave out --input");
        }
        let (engine, problem) = self.shared.load(&self.problem, advisor)?;
        terminal::print(&guess::describe(&engine, &problem, &self.shared.overrides.selection())?)?;
        Ok(ExitStatus::Success)
    }
}
