use std::path::{Path, PathBuf};

use super::common::{Format, Running, adjusted};
use super::{Status, terminal};
use crate::class::{Assignment, Gradebook, Shard, grade};
use crate::error::Result;
use crate::problem::Adjustments;
use crate::report;
use crate::text::{escape, plural};

const EXAMPLES: &str = "\
Examples:
  grader grade hdu1010 hdu1728 --submissions moodle.zip --out grades
  grader grade week3/* --submissions handed-in/ --out grades --scoring sum     Points for each case
  grader grade hdu1010 --submissions class/ --out part-2 --shard 2/8";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    /// Folders, zips, or ids from `grader list`
    #[arg(required = true, value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// A folder or zip with a file, folder or zip for each student
    #[arg(long, value_name = "DIR")]
    submissions: PathBuf,
    /// Where grades.csv, report.html, results.json and feedback/ go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run everything afresh, whatever results are stored
    #[arg(long)]
    rejudge: bool,
    /// Do only part K of N; `grader merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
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
        let problems = self
            .problems
            .iter()
            .map(|name| adjusted(&engine, name, &self.adjustments))
            .collect::<Result<Vec<_>>>()?;
        let assignment = Assignment {
            submissions: self.submissions,
            out: self.out,
            shard: self.shard,
            rejudge: self.rejudge,
        };
        publish(&grade(&engine, &problems, &assignment)?, &assignment.out, self.format)
    }
}

pub(super) fn publish(book: &Gradebook, out: &Path, format: Format) -> Result<Status> {
    for path in report::outputs::write(book, out)? {
        terminal::warn(format_args!(
            "a file that the grader did not write, or that was edited since, is kept as {}",
            path.display()
        ));
    }
    let unjudged = book.results.iter().filter(|entry| entry.report.has_judge_error()).count();
    let written = match book.shard {
        Some(Shard { index, count }) => {
            format!("Shard {index}/{count} is in {}. Next: grader merge", out.display())
        }
        None => format!(
            "{} graded. In {}: grades.csv, report.html, results.json, feedback/",
            plural(book.by_student().count(), "student"),
            out.display()
        ),
    };
    match format {
        Format::Human => terminal::print(&format!("{}{}\n", report::class::table(book), escape(written)))?,
        Format::Json => terminal::print_json(book)?,
    }
    if unjudged == 0 {
        return Ok(Status::Well);
    }
    terminal::error(format_args!(
        "{} could not be judged (JE); mend the cause and run again",
        plural(unjudged, "submission")
    ));
    Ok(Status::CouldNotJudge)
}
