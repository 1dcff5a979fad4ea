//! `schema` prints the JSON Schema of a file that users write.

use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::Result;
use crate::engine::problem::descriptor;
use crate::workflows::class::{Adjustments, AssignmentFile};

const EXAMPLES: &str = "\
Examples:
  grader schema > problem.schema.json
  grader schema assignment > assignment.schema.json

Then begin the file with a line such as: #:schema ./problem.schema.json";

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum File {
    #[default]
    Problem,
    Assignment,
    Adjustments,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// The name of the TOML file
    #[arg(value_enum, default_value_t)]
    file: File,
}

impl Arguments {
    pub fn run(self) -> Result<ExitStatus> {
        let schema = match self.file {
            File::Problem => descriptor::json_schema().to_value(),
            File::Assignment => AssignmentFile::json_schema(),
            File::Adjustments => Adjustments::json_schema().to_value(),
        };
        terminal::print(&format!("{schema:#}\n"))?;
        Ok(ExitStatus::Success)
    }
}
