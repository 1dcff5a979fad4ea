//! `receive` takes problems from the browser.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::channel;
use std::time::Duration;

use super::advice::Advisor;
use super::exit::ExitStatus;
use super::{arguments, terminal};
use crate::base::error::Result;
use crate::base::text::{escape, plural};
use crate::engine::program::Settings;
use crate::report::style::{DIM, paint};
use crate::workflows::receive::{Inbox, PORTS, Received, listen};

/// Also lets the last reply leave before the process does.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader receive\n  grader receive --out contest --count 6")]
pub(super) struct Arguments {
    /// Where to create the problems' folders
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
        let settings = Settings::load()?;
        let has_template = settings.template.is_some();
        let ports = self.port.as_ref().map_or(&PORTS[..], std::slice::from_ref);
        let port = listen(ports, Inbox::new(&self.out, settings)?, &sender)?;
        terminal::remark(format_args!(
            "Listening on localhost:{port}. \
             Click the extension's button on a problem or contest page. Ctrl-C stops."
        ));
        if !has_template {
            let tip =
                "With template = \"FILE\" in grader.toml, each problem starts with a copy of it.";
            terminal::remark(paint(DIM, tip));
        }
        let mut received = 0;
        while !interrupted.load(Relaxed) {
            match results.recv_timeout(POLL_INTERVAL) {
                Ok(Ok(problem)) => {
                    received += 1;
                    announce(problem, advisor)?;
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

fn announce(problem: Received, advisor: &Advisor) -> Result<()> {
    let Received { folder, is_known, new_samples, source, notes } = problem;
    let facts = match is_known {
        true => format!("already here, {}", plural(new_samples, "new sample")),
        false => plural(new_samples, "sample"),
    };
    let next = advisor.suggest("watch", &[source.as_ref().unwrap_or(&folder).as_os_str()], &[]);
    let folder = escape(&*folder.to_string_lossy());
    terminal::print(&format!("{folder}: {facts}.  Next: {next}\n"))?;
    notes.iter().for_each(|note| terminal::warn(advisor.note(note)));
    Ok(())
}
