//! `harden` measures a problem's tests with faulty variants, and finds the cases that they lack.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::{Format, SharedArguments};
use super::exit::ExitStatus;
use super::searching::SearchArguments;
use super::terminal;
use crate::base::error::Result;
use crate::base::model::Time;
use crate::engine::generate::{Saved, prepare, save_and_pin};
use crate::engine::problem::SAVED_BY_HARDEN;
use crate::report;
use crate::workflows::harden::{Hardening, harden};

const EXAMPLES: &str = "\
Examples:
  grader harden my-problem                       See what its tests let through
  grader harden my-problem --time 5min --save    Add the cases that they lack
  grader harden test/ --reference right.c --input 'a b c: -1000..1000' --save";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// A folder, a zip, or an id from `grader list`
    problem: PathBuf,
    #[command(flatten)]
    search: SearchArguments,
    /// How long to run mutants and search for inputs
    #[arg(long, value_name = "TIME", default_value = "60s")]
    time: Time,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    shared: SharedArguments,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let (engine, problem) = self.shared.load(&self.problem, advisor)?;
        let request = self.search.options(self.shared.overrides.selection(), self.time)?;
        let set = prepare(&engine, &problem, &request.selection)?.without_slip_credit();
        let mut found = harden(&set, &request)?;
        let mut saved = Saved::default();
        if let Some(folder) = &self.search.save
            && !found.new_cases.is_empty()
            && (self.search.trust_guess || !found.rests_on_guess())
        {
            saved = save_and_pin(
                &set,
                &Vec::from_iter(&found.new_cases),
                SAVED_BY_HARDEN,
                folder.as_deref(),
            )?;
            found.notes.append(&mut saved.notes);
        }
        advisor.complete(&mut found.notes);
        let is_unsaved = saved.cases.len() < found.new_cases.len();
        let advice = is_unsaved.then(|| self.advice(&found));
        match self.format {
            Format::Human => terminal::print(&report::hardening::render(&found, &saved, advice)?)?,
            Format::Json => {
                terminal::print_json(&report::json::of_hardening(&found, &saved)?)?;
                if let (Some(advice), Some(_)) = (advice, &self.search.save) {
                    terminal::warn(advice);
                }
            }
        }
        let lets_wrong_pass = found.wrong.iter().any(|wrong| wrong.exposed_by.is_none());
        Ok(ExitStatus::failed_if(is_unsaved || lets_wrong_pass))
    }

    fn advice(&self, found: &Hardening) -> &'static str {
        match (found.rests_on_guess(), &self.search.save) {
            (false, _) => "Next: add --save to keep these cases.",
            (true, None) => {
                "Next: if the statement allows these inputs, add --save --trust-guess to keep \
                 them. If not, correct the description and give it with --input."
            }
            (true, Some(_)) if found.guess.as_ref().is_some_and(|it| it.is_whole_statement) => {
                "Nothing was saved, because no person has checked the input description. If it \
                 agrees with the statement, add --trust-guess."
            }
            (true, Some(_)) => {
                "Nothing was saved, because the input description is a guess. If the statement \
                 allows these inputs, add --trust-guess. If not, correct the description and \
                 give it with --input."
            }
        }
    }
}
