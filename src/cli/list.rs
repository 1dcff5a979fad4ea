//! `list` shows the problems that can be named by id.

use std::path::Path;

use super::advice::Advisor;
use super::arguments::{self, Format};
use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::Result;
use crate::engine::problem::{self, Overrides};
use crate::report;
use crate::report::json::{Problems, versioned};
use crate::report::style::table;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader list\n  grader list --format json")]
pub(super) struct Arguments {
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let problems: Vec<_> = arguments::with_loader(&[], |loader| {
            let load = |id: &String| {
                let problem = loader.load(Path::new(id), &Overrides::default());
                problem.map_err(|error| terminal::warn(advisor.error(&error))).ok()
            };
            Ok(problem::known_ids()?.iter().filter_map(load).collect())
        })?;
        match self.format {
            Format::Human => terminal::print(&table(problems.iter().map(report::problem::row)))?,
            Format::Json => {
                let problems: Vec<_> = problems.iter().map(report::json::of_problem).collect();
                terminal::print_json(&versioned(Problems { problems }))?;
            }
        }
        Ok(ExitStatus::Success)
    }
}
