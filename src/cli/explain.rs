//! `explain` says why the first failing case fails.

use std::path::Path;

use super::advice::Advisor;
use super::arguments::{Format, SharedArguments};
use super::exit::ExitStatus;
use super::locations::from_current_folder;
use super::submission::SubmissionArguments;
use super::{remembered, terminal};
use crate::analysis::counterexample::Finding;
use crate::base::error::Result;
use crate::base::model::{ProgramSpec, Time};
use crate::engine::generate::prepare_for;
use crate::engine::problem::{Overrides, Selection};
use crate::report;
use crate::workflows::explain::{Budget, explain};

const EXAMPLES: &str = "Examples:
  grader explain hdu1728 mine.cpp
  grader explain hdu1010 mine.cpp --case sample-1     Look for bugs, even if the case passes
  grader explain test/ mine.cpp --reference brute.py  With a reference, wrong answers shrink too";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    submission: SubmissionArguments,
    /// How long to look for the line and for an edit that fixes it
    #[arg(long, value_name = "TIME", default_value = "20s")]
    time: Time,
    /// How long shrinking may take
    #[arg(long, value_name = "TIME", default_value = "10s")]
    shrink_time: Time,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    shared: SharedArguments,
}

/// Prints the failing input, or that there is none, if the output is for people.
pub(super) fn print_outcome(finding: &Finding, spec: &ProgramSpec, format: Format) -> Result<()> {
    let locate = &|said: &str| from_current_folder(said, spec);
    match format {
        Format::Human => terminal::print(&report::finding::render_outcome(finding, locate)?),
        Format::Json => Ok(()),
    }
}

/// Prints what follows the outcome. `next` is a last line for people.
pub(super) fn print_rest(
    finding: &Finding,
    spec: &ProgramSpec,
    format: Format,
    next: Option<String>,
) -> Result<ExitStatus> {
    match format {
        Format::Human => {
            let text =
                report::finding::render_diagnosis(finding, &|said| from_current_folder(said, spec));
            terminal::print(&(text + &next.map(|line| line + "\n").unwrap_or_default()))?
        }
        Format::Json => terminal::print_json(&report::json::of_finding(finding)?)?,
    }
    Ok(ExitStatus::failed_if(finding.failure.is_some() || finding.compile_error.is_some()))
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let engine = self.shared.running.engine(advisor)?;
        let operands = self.submission.operands(engine.settings());
        let load = |name: &Path, overrides: &Overrides| engine.load(name, overrides);
        let problem = remembered::load(&engine, &operands, &self.shared.overrides, load)?;
        let spec = operands.spec(&problem, engine.settings(), false)?;
        operands.warn_of_mixed_cases(&problem);
        let selection = self.shared.overrides.selection();
        let is_chosen = selection != Selection::All;
        // Lost points want explaining too.
        let set = prepare_for(&engine, &problem, &selection, &spec)?.without_slip_credit();
        let budget = Budget { shrinking: self.shrink_time.0, diagnosis: self.time.0 };
        let mut finding = explain(&set, &spec, is_chosen, budget)?;
        if let Some(failure) = &mut finding.failure {
            advisor.complete_hint(&mut failure.result);
        }
        advisor.complete(finding.notes.iter_mut().chain(&mut finding.compile_error));
        let next = if finding.failure.is_some() || finding.compile_error.is_some() {
            None
        } else if is_chosen {
            Some("Run-time checks found nothing either.".to_owned())
        } else if problem.authoring().description.is_none()
            && problem.authoring().reference.is_none()
        {
            Some("Next: add --case '*' to look for bugs in the cases that pass".to_owned())
        } else {
            let stress = advisor.rephrase("stress");
            Some(format!(
                "Next: add --case '*' to look for bugs in the cases that pass, or try {stress}"
            ))
        };
        print_outcome(&finding, &spec, self.format)?;
        print_rest(&finding, &spec, self.format, next)
    }
}
