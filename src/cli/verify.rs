use std::path::PathBuf;

use super::common::{Format, Running, adjusted};
use super::{Status, terminal};
use crate::error::Result;
use crate::model::JSON_VERSION;
use crate::problem::{self, Adjustments};
use crate::report;
use crate::verify::verify;

const EXAMPLES: &str = "\
Examples:
  grader verify                                 Every problem that `grader list` shows
  grader verify my-problem package.zip
  grader verify test/ --reference right.cpp --validator validator.cpp";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Folders, zips, or ids [default: all that `grader list` shows]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    running: Running,
}

impl Arguments {
    pub fn run(mut self) -> Result<Status> {
        let engine = self.running.engine()?;
        if self.problems.is_empty() {
            self.problems = problem::known_ids()?.into_iter().map(PathBuf::from).collect();
        }
        let mut all = Vec::new();
        let mut is_complete = true;
        for name in &self.problems {
            match adjusted(&engine, name, &self.adjustments)
                .and_then(|problem| verify(&engine, &problem, self.adjustments.cases.is_empty()))
            {
                Ok(found) => {
                    if self.format == Format::Human {
                        terminal::print(&(report::verification::render(&found) + "\n"))?;
                    }
                    all.push(found);
                }
                Err(error) if error.is_cancelled() => return Err(error),
                // One broken problem does not keep the others from being checked.
                Err(error) => {
                    terminal::error(error);
                    is_complete = false;
                }
            }
        }
        let has_faults = all.iter().any(|found| !found.faults.is_empty());
        match self.format {
            Format::Human if has_faults || is_complete => {
                terminal::print(&report::verification::summary(&all))?
            }
            Format::Human => {}
            Format::Json => terminal::print_json(
                &serde_json::json!({"version": JSON_VERSION, "ok": is_complete && !has_faults, "problems": all}),
            )?,
        }
        Ok(if is_complete { Status::failed_if(has_faults) } else { Status::CouldNotJudge })
    }
}
