//! The last steps of `grade` and `merge`: writing a class's files, and saying what they hold.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use super::advice::Advisor;
use super::arguments::Format;
use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::{Context, Error, Result};
use crate::base::files;
use crate::base::text::{escape_lines, plural};
use crate::report;
use crate::workflows::class::{Entry, Gradebook, Shard, finish};

/// Moodle skips rows in silence. Uploading feedback creates a grade record, newer than the sheet.
const MOODLE_ADVICE: &str = "\
In Moodle, upload import.csv first and feedback.zip second: Moodle skips a student whose record is
newer than the worksheet. To grade again, download a new worksheet. Some versions of Moodle skip
a grade of 0, so check those.
";

/// Keeps other graders from `out` until what is returned is dropped. Waits while another has it.
pub(super) fn claim(out: &Path, is_cancelled: impl Fn() -> bool) -> Result<File> {
    fs::create_dir_all(out).at(out)?;
    let lock = files::open_lock(&out.join(files::RESULTS_LOCK)).at(out)?;
    let is_taken = || matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    let mut must_wait = is_taken();
    if must_wait {
        let out = out.display();
        terminal::warn(format!("waiting for another `grader` command to finish writing to {out}"));
    }
    while must_wait {
        std::thread::sleep(Duration::from_millis(50));
        if is_cancelled() {
            return Err(Error::cancelled());
        }
        must_wait = is_taken();
    }
    Ok(lock)
}

pub(super) fn publish(
    mut book: Gradebook,
    out: &Path,
    format: Format,
    advisor: &Advisor,
) -> Result<ExitStatus> {
    if book.shard.is_none() {
        finish(&mut book)?;
    }
    for path in report::outputs::write(&book, out)? {
        terminal::warn(format_args!(
            "a file in the results folder had changes of your own, so it was kept as {}",
            path.display()
        ));
    }
    match format {
        Format::Human => {
            let (summary, written) = (report::class::summary(&book), written(&book, out, advisor));
            terminal::print(&format!("{summary}{}\n", escape_lines(written)))?
        }
        Format::Json => terminal::print_json(&book)?,
    }
    let is_unjudged = |entry: &&Entry| entry.is_open() && entry.report.has_judge_error();
    let unjudged = book.results.iter().filter(is_unjudged).count();
    if unjudged == 0 {
        return Ok(ExitStatus::Success);
    }
    terminal::error(format_args!(
        "{} could not be judged (JE); fix the cause and run `grade` again",
        plural(unjudged, "submission")
    ));
    Ok(ExitStatus::CouldNotJudge)
}

fn written(book: &Gradebook, out: &Path, advisor: &Advisor) -> String {
    if let Some(Shard { index, count }) = book.shard {
        let shards = [out.as_os_str(), "OTHER-SHARDS...".as_ref()];
        let merge = advisor.suggest("merge", &shards, &["--out", "DIR"]);
        return format!("Shard {index}/{count} is in {}. Next: {merge}", out.display());
    }
    let moodle = book.import.as_ref().filter(|import| import.is_for_moodle).map(|_| MOODLE_ADVICE);
    format!(
        "{}{} graded. In {}: report.html, grades.csv, {}feedback.zip and more",
        moodle.unwrap_or_default(),
        plural(book.by_student().count(), "student"),
        out.display(),
        if book.import.is_some() { "import.csv, " } else { "" }
    )
}
