//! Results go to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::error::{Context, Result};
use crate::model::Event;
use crate::report::style::{BAD, ODD, paint};
use crate::text::{escape, escape_lines};

static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn progress() -> MutexGuard<'static, Option<ProgressBar>> {
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn observe(event: Event) {
    match event {
        Event::Stage(name, steps) if io::stderr().is_terminal() => {
            let mut style = ProgressStyle::with_template(match steps {
                0 => "{spinner} {wide_msg} {count} {elapsed}",
                _ => "{bar:24} {pos}/{len}  {eta} left  {wide_msg}",
            });
            let count = |state: &indicatif::ProgressState, text: &mut dyn std::fmt::Write| {
                if state.pos() > 0 {
                    let _ = write!(text, "{} tried,", state.pos());
                }
            };
            style = style.map(|style| style.with_key("count", count));
            let bar = ProgressBar::new(steps as u64)
                .with_style(style.expect("the templates are valid"))
                .with_message(escape(name));
            end_progress();
            bar.enable_steady_tick(Duration::from_millis(100));
            *progress() = Some(bar);
        }
        Event::Stage(..) => {}
        Event::Advance(steps) => progress().iter().for_each(|bar| bar.inc(steps as u64)),
        Event::Warning(warning) => warn(warning),
    }
}

pub(super) fn end_progress() {
    if let Some(bar) = progress().take() {
        bar.finish_and_clear();
    }
}

/// Writes a line, already made safe, to standard error without disturbing the progress bar.
pub(super) fn remark(line: impl Display) {
    let write = || drop(writeln!(anstream::stderr(), "{line}"));
    progress().as_ref().map_or_else(write, |bar| bar.suspend(write));
}

pub(super) fn warn(warning: impl Display) {
    remark(format_args!("{} {}", paint(ODD.bold(), "warning:"), escape_lines(warning.to_string())));
}

pub(super) fn error(error: impl Display) {
    end_progress();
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
    end_progress();
    let mut stdout = anstream::stdout().lock();
    unless_closed(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

pub(super) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    end_progress();
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    unless_closed(
        serde_json::to_writer(&mut stdout, value)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(stdout))
            .and_then(|()| stdout.flush()),
    )
}
