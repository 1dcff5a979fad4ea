//! The progress bar, which shows the outermost stage on a terminal's standard error.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

use crate::base::text::escape;

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// Where no bar can be shown, long work prints a line this often.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

static IS_SHOWN: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
static PROGRESS: Mutex<Progress> =
    Mutex::new(Progress { open_stages: 0, bar: None, last_line: None });

struct Progress {
    open_stages: usize,
    bar: Option<ProgressBar>,
    last_line: Option<Instant>,
}

fn progress() -> MutexGuard<'static, Progress> {
    PROGRESS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn new_bar(title: &str, steps: Option<usize>) -> ProgressBar {
    let template = match steps {
        Some(_) => "{bar:24} {pos}/{len}  {eta} left  {wide_msg}",
        None => "{spinner} {wide_msg} {count} {elapsed}",
    };
    let count = |state: &ProgressState, text: &mut dyn Write| {
        if state.pos() > 0 {
            let _ = write!(text, "{} tried,", state.pos());
        }
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = ProgressBar::new(steps.unwrap_or(0) as u64)
        .with_style(style.with_key("count", count))
        .with_message(escape(title));
    bar.enable_steady_tick(REDRAW_INTERVAL);
    bar
}

pub(super) fn start(title: &str, steps: Option<usize>) {
    let mut progress = progress();
    progress.open_stages += 1;
    if progress.open_stages == 1 && *IS_SHOWN {
        progress.bar = Some(new_bar(title, steps));
    }
}

pub(super) fn advance(steps: usize) {
    if let Some(bar) = progress().bar.as_ref().filter(|bar| bar.length() != Some(0)) {
        bar.inc(steps as u64);
    }
}

pub(super) fn count_try() {
    if let Some(bar) = progress().bar.as_ref().filter(|bar| bar.length() == Some(0)) {
        bar.inc(1);
    }
}

/// Whether the work that began at `started` should now print a line, because no bar counts it.
pub(super) fn is_line_due(started: Instant) -> bool {
    let mut progress = progress();
    let has_bar = *IS_SHOWN && progress.open_stages == 1;
    let is_due =
        !has_bar && progress.last_line.unwrap_or(started).max(started).elapsed() > LINE_INTERVAL;
    progress.last_line = is_due.then(Instant::now).or(progress.last_line);
    is_due
}

pub(super) fn end() {
    let mut progress = progress();
    progress.open_stages -= 1;
    if progress.open_stages == 0
        && let Some(bar) = progress.bar.take()
    {
        bar.finish_and_clear();
    }
}

/// Takes the bar off the screen while `write` prints.
pub(super) fn suspend(write: impl FnOnce()) {
    match &progress().bar {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
