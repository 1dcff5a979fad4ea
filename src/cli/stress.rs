use std::path::PathBuf;

use super::common::{Format, Running, Subject, adjusted_allowing_empty};
use super::{Status, explain, terminal};
use crate::error::{Result, bail};
use crate::generate::Vacancy;
use crate::model::Time;
use crate::problem::Adjustments;
use crate::stress::{Search, stress};
use crate::text::escape;

const EXAMPLES: &str = "\
Examples:
  grader stress hdu1175 mine.cpp
  grader stress . mine.cpp --reference brute.py --input 'n: 1..1e5; a[n]: 1..1e9' --save
  grader stress . mine.cpp --reference brute.py --generator gen.py --time 1min";

/// Where a case is saved for a problem that must not be written into.
const SPARE_FOLDER_SUFFIX: &str = "-cases";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// A program that prints an input, given a seed as its argument
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// How long to search
    #[arg(long, visible_alias = "budget", value_name = "TIME", default_value = "10s")]
    time: Time,
    /// Stop after this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// The same seed gives the same result, with any number of jobs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long shrinking may take
    #[arg(long, value_name = "TIME", default_value = "10s")]
    shrink_time: Time,
    /// Keep the failing case among the problem's, or with --save=DIR in that folder
    #[arg(long, value_name = "DIR", num_args = 0..=1, require_equals = true)]
    save: Option<Option<PathBuf>>,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    running: Running,
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        let engine = self.running.engine()?;
        let problem = adjusted_allowing_empty(&engine, &self.subject.problem, &self.adjustments)?;
        let spec = self.subject.spec(&problem)?;
        if problem.reference.as_ref() == Some(&spec)
            && problem.checker.is_none()
            && problem.interactor.is_none()
        {
            bail!("{spec} is the reference itself; name another submission, or another --reference");
        }
        let generator = self.generator.as_deref().map(Adjustments::own_program).transpose()?;
        let search = Search {
            generator,
            seed: self.seed,
            budget: self.time.0,
            max_runs: self.runs,
            shrink_budget: self.shrink_time.0,
        };
        let finding = stress(&engine, &problem, &spec, &search)?;
        let advice = (finding.failure.is_some() && self.save.is_none()).then(|| {
            "Next: add --save to keep this case; `grader explain` on it looks for the guilty line.".to_owned()
        });
        let status = explain::print(&finding, self.format, advice)?;
        if let (Some(failure), Some(folder)) = (&finding.failure, self.save) {
            let spare = problem
                .case_folder
                .is_none()
                .then(|| PathBuf::from(format!("{}{SPARE_FOLDER_SUFFIX}", problem.id)));
            let path =
                Vacancy::find(&problem, folder.or(spare).as_deref(), None, "stress")?.fill(&failure.case)?;
            terminal::remark(format_args!("Saved {}", escape(crate::files::shown(&path))));
        }
        Ok(status)
    }
}
