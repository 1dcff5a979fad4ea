use std::path::PathBuf;

use super::common::{Running, Subject, adjusted};
use super::{Status, terminal};
use crate::class::Gradebook;
use crate::error::{Result, bail};
use crate::generate::TestSet;
use crate::judge::{Course, Skipping};
use crate::model::{Report, Verdict};
use crate::problem::Adjustments;
use crate::program::{Plan, Profile};
use crate::{files, report};

const EXAMPLES: &str = "\
Examples:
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
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Run no case after the first that fails
    #[arg(long)]
    fail_fast: bool,
    /// List every case, not just the first failure
    #[arg(long, short)]
    all: bool,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the result as an HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    running: Running,
}

pub(super) fn status(report: &Report) -> Status {
    if report.has_judge_error() || report.verdict == Verdict::Skipped {
        Status::CouldNotJudge
    } else {
        Status::failed_if(report.verdict.is_failure())
    }
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        if let Some(path) = self
            .report
            .as_ref()
            .filter(|path| path.metadata().is_ok_and(|file| file.len() > 0 || !file.is_file()))
            && !files::starts_with(path, report::page::SIGNATURE.as_bytes())
        {
            bail!("{} exists and is not a report, so it is left as it is", path.display());
        }
        let engine = self.running.engine()?;
        let problem = adjusted(&engine, &self.subject.problem, &self.adjustments)?;
        let spec = self.subject.spec(&problem)?;
        let set = TestSet::prepare(&engine, &problem)?;
        let skipping = if self.fail_fast { Skipping::AfterFailure } else { Skipping::ByGroups };
        let report = set.judge.judge(&spec, &set.cases, Course { skipping, ..Course::default() })?;
        match self.format {
            Format::Human => {
                terminal::print(&report::run::render(&report, self.all, &Subject::rephrased("explain")))?
            }
            Format::Json => terminal::print_json(&report)?,
            Format::Junit => terminal::print(&report::junit::render(&report)?)?,
        }
        let status = status(&report);
        if let Some(path) = &self.report {
            let plan = engine.builder.plan(&spec, Profile::Judging).ok();
            files::write(
                path,
                report::page::render(&Gradebook::of_one(report, plan.as_ref().and_then(Plan::sources)))?,
            )?;
        }
        Ok(status)
    }
}
