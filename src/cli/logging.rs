//! The log for bug reports, which `GRADER_LOG=1` switches on.

use std::time::Instant;

use log::{LevelFilter, Log, Metadata, Record};

use super::terminal;
use crate::base::text::escape;

struct Logger {
    started: Instant,
}

pub(super) fn start_if_wanted() {
    if std::env::var_os("GRADER_LOG").is_some_and(|value| !value.is_empty() && value != "0")
        && log::set_logger(Box::leak(Box::new(Logger { started: Instant::now() }))).is_ok()
    {
        log::set_max_level(LevelFilter::Debug);
        log::debug!("grader {}", crate::platform::BUILD_ID);
    }
}

impl Log for Logger {
    /// The libraries' own logs are left out.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("grader")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let (seconds, text) = (self.started.elapsed().as_secs_f64(), record.args().to_string());
            terminal::remark(format_args!("[{seconds:8.3}] {}", escape(text)));
        }
    }

    fn flush(&self) {}
}
