//! `verify` checks a problem's data and example submissions.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::{Format, SharedArguments};
use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::Result;
use crate::base::files;
use crate::engine::problem;
use crate::platform::expand_wildcards;
use crate::report;
use crate::report::json::{Problems, versioned};
use crate::workflows::verify::{Verification, verify};

const EXAMPLES: &str = "\
Examples:
  grader verify                                 Every problem that `grader list` shows
  grader verify my-problem package.zip --report tests.html
  grader verify test/ --reference right.cpp --validator validator.cpp";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Folders, zips, or ids [default: all that `grader list` shows]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write an HTML page with each submission's result and time on each case
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    shared: SharedArguments,
}

impl Arguments {
    pub fn run(mut self, advisor: &Advisor) -> Result<ExitStatus> {
        self.report.as_deref().map_or(Ok(()), report::page::check_replaceable)?;
        let engine = self.shared.running.engine(advisor)?;
        self.problems = expand_wildcards(&self.problems);
        if self.problems.is_empty() {
            self.problems = problem::known_ids()?.into_iter().map(PathBuf::from).collect();
        }
        let mut all = Vec::new();
        // Each problem that could not be checked, with the reason.
        let mut unchecked = Vec::new();
        let overrides = &*self.shared.overrides;
        for name in self
            .problems
            .iter()
            .flat_map(|name| problem::problems_in(name, overrides, engine.store()))
        {
            match engine.load(&name, overrides).and_then(|problem| {
                verify(&engine, &problem, &self.shared.overrides.selection(), self.report.is_some())
            }) {
                Ok(mut found) => {
                    advisor.complete(found.notes.iter_mut().chain(&mut found.faults));
                    for checked in &mut found.submissions {
                        advisor.complete_report(&mut checked.report);
                    }
                    if self.format == Format::Human {
                        terminal::print(&(report::verification::render(&found) + "\n"))?;
                    }
                    all.push(found);
                }
                Err(error) if error.is_cancelled() => return Err(error),
                // One broken problem does not keep the others from being checked.
                Err(error) => {
                    terminal::error(advisor.error(&error));
                    unchecked.push((name.display().to_string(), advisor.error(&error)));
                }
            }
        }
        if let Some(path) = &self.report {
            files::write(path, report::page::verification::render(&all, &unchecked))?;
            terminal::wrote(path);
        }
        self.conclude(&all, unchecked.is_empty())
    }

    fn conclude(&self, all: &[Verification], is_complete: bool) -> Result<ExitStatus> {
        let has_faults = all.iter().any(|found| !found.faults.is_empty());
        match self.format {
            Format::Human if has_faults || is_complete => {
                terminal::print(&report::verification::summary(all))?
            }
            Format::Human => {}
            Format::Json => {
                let ok = Some(is_complete && !has_faults);
                terminal::print_json(&versioned(Problems { ok, problems: all }))?;
            }
        }
        Ok(if is_complete { ExitStatus::failed_if(has_faults) } else { ExitStatus::CouldNotJudge })
    }
}
