//! `stress` searches for an input that a submission gets wrong, and then for the line and the fix.

use std::path::Path;
use std::sync::Arc;

use super::advice::Advisor;
use super::arguments::{Format, SharedArguments};
use super::exit::ExitStatus;
use super::searching::SearchArguments;
use super::submission::SubmissionArguments;
use super::{explain, remembered, terminal};
use crate::analysis::counterexample::Finding;
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::model::Time;
use crate::base::text::escape;
use crate::engine::generate::save_found;
use crate::engine::judge::{Engine, Judge, TestCase};
use crate::engine::problem::{GUESSED_EXTENSION, Overrides, Problem, SAVED_BY_STRESS};
use crate::report;
use crate::workflows::stress::stress;

const EXAMPLES: &str = "\
Examples:
  grader stress hdu1175 mine.cpp
  grader stress . mine.cpp --reference brute.py          Guess the input from the samples
  grader stress . mine.cpp --reference brute.py --input 'n: 1..1e5; a[n]: 1..1e9' --save
  grader stress . mine.cpp --reference brute.py --generator gen.py --time 1min";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    submission: SubmissionArguments,
    #[command(flatten)]
    search: SearchArguments,
    /// How long to search for an input. The line and the fix then get about as long
    #[arg(long, visible_alias = "budget", value_name = "TIME", default_value = "10s")]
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

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        if self.search.runs == Some(0) {
            bail!("--runs must be at least 1");
        }
        let engine = self.shared.running.engine(advisor)?;
        let operands = self.submission.operands(engine.settings());
        let load = |name: &Path, overrides: &Overrides| engine.load_allowing_empty(name, overrides);
        let problem = remembered::load(&engine, &operands, &self.shared.overrides, load)?;
        let spec = operands.spec(&problem, engine.settings(), false)?;
        if problem.authoring().reference.as_ref() == Some(&spec)
            && problem.task().checker().is_none()
            && problem.task().interactor().is_none()
        {
            bail!(
                "{spec} is the reference itself; name another submission, or another --reference"
            );
        }
        let search = self.search.options(self.shared.overrides.selection(), self.time)?;
        let on_input = &mut |finding: &mut Finding| {
            finding.failure.iter_mut().for_each(|it| advisor.complete_hint(&mut it.result));
            explain::print_outcome(finding, &spec, self.format)?;
            self.keep(&engine, &problem, finding)
        };
        let mut finding = stress(&engine, &problem, &spec, &search, self.shrink_time.0, on_input)?;
        advisor.complete(finding.notes.iter_mut().chain(&mut finding.compile_error));
        if finding.failure.is_none() {
            explain::print_outcome(&finding, &spec, self.format)?;
        }
        let next = (is_new(&finding) && self.search.save.is_none())
            .then(|| "Next: add --save to keep this case.".to_owned());
        explain::print_rest(&finding, &spec, self.format, next)
    }

    /// It comes before the search for the line, so that an interrupt loses no input.
    fn keep(&self, engine: &Engine, problem: &Problem, finding: &Finding) -> Result<()> {
        if let (Some(original), Format::Human, false) =
            (&finding.original, self.format, finding.is_of_stored_case)
        {
            let path = engine.store().file("original.in", original.bytes()?)?;
            terminal::remark(format_args!(
                "The input before shrinking is kept in {}",
                escape(files::shown(&path))
            ));
        }
        let (Some(failure), Some(folder)) = (&finding.failure, &self.search.save) else {
            return Ok(());
        };
        if !is_new(finding) && folder.is_none() {
            terminal::remark("Nothing was saved, because the problem has this case already.");
            return Ok(());
        }
        let is_guessed = finding.rests_on_guess() && !self.search.trust_guess;
        save(&Judge::new(engine, problem)?, &failure.case, is_guessed, folder.as_deref())
    }
}

/// Whether it has a failing input that the problem lacks.
fn is_new(finding: &Finding) -> bool {
    finding.failure.is_some() && (!finding.is_of_stored_case || finding.original.is_some())
}

fn save(judge: &Judge, case: &TestCase, is_guessed: bool, folder: Option<&Path>) -> Result<()> {
    let mut case = case.clone();
    Arc::make_mut(&mut case.settings).is_guessed = is_guessed;
    let saved = save_found(judge, &[&case], SAVED_BY_STRESS, folder)?;
    saved.cases.iter().for_each(|case| terminal::remark(report::saved::line(case)));
    saved.notes.iter().for_each(terminal::warn);
    for case in saved.cases.iter().filter(|_| is_guessed) {
        terminal::warn(format_args!(
            "the case comes from a guessed input description, so it changes no grade. If its \
             input is legal, delete {} to make it count. If not, delete the case",
            files::shown(&case.path.with_extension(GUESSED_EXTENSION))
        ));
    }
    Ok(())
}
