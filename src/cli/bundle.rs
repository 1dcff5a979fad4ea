//! `bundle` prints a C or C++ source with its own headers in it.

use std::io::{self, Write};
use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::RunningArguments;
use super::exit::ExitStatus;
use super::{submission, terminal};
use crate::base::error::Result;
use crate::workflows::bundle::bundle;

const EXAMPLES: &str = "\
Examples:
  grader bundle a.cpp > submit.cpp
  grader bundle a.cpp --flags '-I ../ac-library'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A source in C or C++
    #[arg(value_name = "FILE")]
    source: PathBuf,
    /// More flags for the compiler, such as '-I lib'; may be repeated
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Vec<String>,
    #[command(flatten)]
    running: RunningArguments,
}

impl Arguments {
    pub fn run(mut self, advisor: &Advisor) -> Result<ExitStatus> {
        self.running.is_interactive = true;
        let options = submission::build_options(&self.flags, false)?;
        match bundle(&self.running.engine(advisor)?, &self.source, options)? {
            Ok(source) => {
                terminal::unless_closed(io::stdout().write_all(&source))?;
                Ok(ExitStatus::Success)
            }
            Err(why) => {
                terminal::error(why);
                Ok(ExitStatus::Failed)
            }
        }
    }
}
