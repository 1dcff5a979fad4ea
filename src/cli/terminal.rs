//! Results go to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use super::advice::Advisor;
use super::progress;
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::Event;
use crate::base::text::{escape, escape_lines};
use crate::report::style::{BAD, ODD, paint};

pub(super) fn observe(event: Event, advisor: &Advisor) {
    match event {
        Event::StageStarted(title, steps) => progress::start(title, steps),
        Event::StageEnded => progress::end(),
        Event::Advanced(steps) => progress::advance(steps),
        Event::Tried => progress::count_try(),
        Event::CaseMade { problem, done, total, started } if progress::is_line_due(started) => {
            remark(format_args!("Making the cases of {}: {done} of {total}", escape(problem)));
        }
        Event::CaseMade { .. } | Event::CaseJudged(_) => {}
        Event::Warning(warning) => warn(advisor.note(&warning.to_note())),
    }
}

/// Writes a line, already made safe, to standard error without disturbing the progress bar.
pub(super) fn remark(line: impl Display) {
    progress::suspend(|| drop(writeln!(anstream::stderr(), "{line}")));
}

/// Tells the user that a file they asked for is ready.
pub(super) fn wrote(path: &Path) {
    remark(format_args!("Wrote {}", escape(files::shown(path))));
}

pub(super) fn warn(warning: impl Display) {
    remark(format_args!("{} {}", paint(ODD.bold(), "warning:"), escape_lines(warning.to_string())));
}

pub(super) fn error(error: impl Display) {
    remark(format_args!("{} {}", paint(BAD.bold(), "error:"), escape_lines(error.to_string())));
}

/// A reader that has seen enough, such as `head`, is no error.
pub(super) fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the result"),
    }
}

pub(super) fn print(text: &str) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    unless_closed(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

pub(super) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    unless_closed(
        serde_json::to_writer(&mut stdout, value)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(stdout))
            .and_then(|()| stdout.flush()),
    )
}
