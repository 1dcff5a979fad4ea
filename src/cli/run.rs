//! `run` judges one submission and prints the report.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::RunningArguments;
use super::exit::ExitStatus;
use super::judging::JudgingArguments;
use super::overrides::OverrideArguments;
use super::submission::SubmissionArguments;
use super::terminal;
use crate::class::Gradebook;
use crate::error::Result;
use crate::generate::prepare;
use crate::{files, report};

const EXAMPLES: &str = "\
Examples:
  grader run mine.cpp --debug      In a folder with cases
  grader run hdu1728 mine.cpp
  grader run test/ mine.py --time-limit 500ms --tolerance 1e-6
  grader run test/ --command 'ruby mine.rb'
  grader run package.zip mine.java --format json";

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Junit,
    Gradescope,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    submission: SubmissionArguments,
    #[command(flatten)]
    judging: JudgingArguments,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the result as an HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    overrides: OverrideArguments,
    #[command(flatten)]
    running: RunningArguments,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        self.report.as_deref().map_or(Ok(()), report::page::check_replaceable)?;
        let engine = self.running.engine(advisor)?;
        let operands = self.submission.operands(engine.settings());
        let problem = engine.load(&operands.problem(), &self.overrides.read()?)?;
        let spec =
            self.submission.spec(&operands, &problem, engine.settings(), self.judging.debug)?;
        let set = prepare(&engine, &problem, &self.overrides.selection())?;
        let submission = match (set.admit(&spec), self.format) {
            (Err(error), Format::Gradescope) => {
                terminal::print_json(&report::gradescope::refusal(&error))?;
                return Err(error);
            }
            (admitted, _) => admitted?,
        };
        let mut report = set.evaluate(&submission, self.judging.policy())?;
        advisor.complete_report(&mut report);
        if !matches!(self.format, Format::Gradescope) {
            report.cases.iter_mut().for_each(|case| advisor.complete_hint(case));
        }
        match self.format {
            Format::Human => self.judging.print(&report, advisor.rephrase("explain"))?,
            Format::Json => terminal::print_json(&report)?,
            Format::Junit => terminal::print(&report::junit::render(&report)?)?,
            Format::Gradescope => terminal::print_json(&report::gradescope::json(&report))?,
        }
        let status = ExitStatus::of_report(&report);
        if let Some(path) = &self.report {
            let book = Gradebook::of_one(&set, report, submission.sources())?;
            files::write_with(path, |file| report::page::write(&book, file))?;
        }
        Ok(status)
    }
}
