//! `receive` takes problems from the browser.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::advice::Advisor;
use super::exit::ExitStatus;
use super::{arguments, terminal};
use crate::error::Result;
use crate::receive::{PORTS, Received, listen};
use crate::text::{escape, plural};

/// Also lets the last reply leave before the process does.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader receive\n  grader receive --out contest --count 6")]
pub(super) struct Arguments {
    /// The folder in which each problem gets its own
    #[arg(long, visible_alias = "dir", value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// The port to listen on [default: the first free one of the extension's]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Stop after this many problems
    #[arg(long, value_name = "N")]
    count: Option<usize>,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let interrupted = arguments::interruption()?;
        let (sender, results) = channel();
        let port =
            listen(self.port.as_ref().map_or(&PORTS, std::slice::from_ref), &self.out, &sender)?;
        terminal::remark(format_args!(
            "Listening on localhost:{port}. \
             Click the extension's button on a problem or contest page. Ctrl-C stops."
        ));
        let mut received = 0;
        while !interrupted.load(Relaxed) {
            match results.recv_timeout(POLL_INTERVAL) {
                Ok(Ok(Received { folder, cases, notes })) => {
                    received += 1;
                    let next =
                        advisor.suggest("watch", &[folder.as_os_str(), "mine.cpp".as_ref()], &[]);
                    let folder = folder.to_string_lossy();
                    terminal::print(&format!(
                        "{}: {}.  Next: {next}\n",
                        escape(&*folder),
                        plural(cases, "sample")
                    ))?;
                    notes.iter().for_each(|note| terminal::warn(advisor.note(note)));
                }
                Ok(Err(error)) => terminal::warn(error),
                Err(_) if self.count.is_some_and(|count| received >= count) => {
                    return Ok(ExitStatus::Success);
                }
                Err(_) => {}
            }
        }
        Ok(ExitStatus::Interrupted)
    }
}
