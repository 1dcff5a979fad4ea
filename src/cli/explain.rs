use super::common::{Format, Running, Subject, adjusted};
use super::{Status, terminal};
use crate::error::Result;
use crate::generate::TestSet;
use crate::model::Time;
use crate::problem::Adjustments;
use crate::report;
use crate::stress::{Finding, explain};

const EXAMPLES: &str = "\
Examples:
  grader explain hdu1728 mine.cpp
  grader explain hdu1010 mine.cpp --case sample-1     Look for hidden faults, even if it passes
  grader explain test/ mine.cpp --reference brute.py --input 'n: 1..1e5; a[n]: 1..1e9'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// How long shrinking may take
    #[arg(long, value_name = "TIME", default_value = "10s")]
    shrink_time: Time,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    running: Running,
}

/// `next` is a last line for people.
pub(super) fn print(finding: &Finding, format: Format, next: Option<String>) -> Result<Status> {
    match format {
        Format::Human => terminal::print(
            &(report::finding::render(finding)? + &next.map(|line| line + "\n").unwrap_or_default()),
        )?,
        Format::Json => terminal::print_json(&report::finding::json(finding)?)?,
    }
    Ok(Status::failed_if(finding.failure.is_some() || finding.compile_error.is_some()))
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        let engine = self.running.engine()?;
        let problem = adjusted(&engine, &self.subject.problem, &self.adjustments)?;
        let spec = self.subject.spec(&problem)?;
        let is_chosen = !self.adjustments.cases.is_empty();
        let finding = explain(&TestSet::prepare(&engine, &problem)?, &spec, is_chosen, self.shrink_time.0)?;
        let found_nothing = finding.failure.is_none() && finding.compile_error.is_none();
        let next = match is_chosen {
            true => "Run-time checks found nothing either.".to_owned(),
            false => format!(
                "Next: add --case '*' to look for hidden faults, or try {}",
                Subject::rephrased("stress")
            ),
        };
        print(&finding, self.format, Some(next).filter(|_| found_nothing))
    }
}
