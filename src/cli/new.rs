use std::path::PathBuf;

use super::{Status, terminal};
use crate::daily::scaffold::{self, Kind};
use crate::error::Result;
use crate::report::style::command_line;
use crate::text::escape;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader new sum\n  grader new problems/guess --kind interactive")]
pub(super) struct Arguments {
    /// The folder to make; it must not exist
    name: PathBuf,
    /// How submissions are checked
    #[arg(long, value_enum, default_value_t)]
    kind: Kind,
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        let made: String =
            scaffold::create(&self.name, self.kind)?.iter().map(|name| format!("  {name}\n")).collect();
        let name = self.name.to_string_lossy();
        terminal::print(&format!(
            "Made {}:\n{made}Next: {}\n",
            escape(&*name),
            command_line(&["grader", "verify", &name])
        ))?;
        Ok(Status::Well)
    }
}
