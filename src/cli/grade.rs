//! `grade` judges a whole class and writes the gradebook.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use encoding_rs::Encoding;

use super::advice::Advisor;
use super::arguments::{Format, RunningArguments};
use super::exit::ExitStatus;
use super::overrides::OverrideArguments;
use super::terminal;
use crate::class::{Assignment, Gradebook, Shard, grade};
use crate::error::{Error, Result};
use crate::model::Time;
use crate::text::{escape, plural};
use crate::{problem, report};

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
    /// A folder or archive with a file, folder or archive for each student
    #[arg(long, value_name = "DIR")]
    submissions: PathBuf,
    /// Where grades.csv, report.html, results.json and feedback/ go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The encoding of file names in zips that are not UTF-8, such as gbk or shift_jis
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    name_encoding: Option<&'static Encoding>,
    /// Run everything afresh, whatever results are stored
    #[arg(long)]
    rejudge: bool,
    /// Add suspect lines to the feedback, searching each program for TIME (10s by default)
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "10s")]
    explain: Option<Time>,
    /// Let students see the edit that makes their program pass
    #[arg(long, requires = "explain")]
    show_repairs: bool,
    /// Do only part K of N; `grader merge` joins the parts
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    overrides: OverrideArguments,
    #[command(flatten)]
    running: RunningArguments,
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label(label.as_bytes())
        .ok_or("expected a name such as gbk, big5, shift_jis, euc-kr, ibm866 or windows-874")
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let engine = self.running.engine(advisor)?;
        let overrides = self.overrides.read()?;
        let names = self
            .problems
            .iter()
            .flat_map(|name| problem::problems_in(name, &overrides, engine.store()));
        let problems =
            names.map(|name| engine.load(&name, &overrides)).collect::<Result<Vec<_>>>()?;
        let assignment = Assignment {
            submissions: self.submissions,
            name_encoding: self.name_encoding,
            selection: self.overrides.selection(),
            out: self.out,
            shard: self.shard,
            rejudge: self.rejudge,
            explain: self.explain.map(|time| time.0),
            shows_repairs: self.show_repairs,
        };
        let _claim = claim(&assignment.out, || engine.is_cancelled())?;
        let mut book = grade(&engine, &problems, &assignment)?;
        for entry in &mut book.results {
            advisor.complete_report(&mut entry.report);
        }
        publish(&book, &assignment.out, self.format, advisor)
    }
}

/// Waits for any other grader that is working on `out`.
pub(super) fn claim(out: &Path, is_cancelled: impl Fn() -> bool) -> Result<File> {
    let first_wait = Once::new();
    report::outputs::claim(out, || {
        first_wait.call_once(|| {
            terminal::warn(format_args!("waiting for another grader that uses {}", out.display()))
        });
        std::thread::sleep(Duration::from_millis(50));
        if is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    })
}

pub(super) fn publish(
    book: &Gradebook,
    out: &Path,
    format: Format,
    advisor: &Advisor,
) -> Result<ExitStatus> {
    for path in report::outputs::write(book, out)? {
        terminal::warn(format_args!(
            "a file that the grader did not write, or that was edited since, is kept as {}",
            path.display()
        ));
    }
    let unjudged = book.results.iter().filter(|entry| entry.report.has_judge_error()).count();
    let written = match book.shard {
        Some(Shard { index, count }) => {
            let shards = [out.as_os_str(), "OTHER-SHARDS...".as_ref()];
            let merge = advisor.suggest("merge", &shards, &["--out", "DIR"]);
            format!("Shard {index}/{count} is in {}. Next: {merge}", out.display())
        }
        None => format!(
            "{} graded. In {}: grades.csv, report.html, results.json, feedback/",
            plural(book.by_student().count(), "student"),
            out.display()
        ),
    };
    match format {
        Format::Human => {
            terminal::print(&format!("{}{}\n", report::class::table(book), escape(written)))?
        }
        Format::Json => terminal::print_json(book)?,
    }
    if unjudged == 0 {
        return Ok(ExitStatus::Success);
    }
    terminal::error(format_args!(
        "{} could not be judged (JE); mend the cause and run again",
        plural(unjudged, "submission")
    ));
    Ok(ExitStatus::CouldNotJudge)
}
