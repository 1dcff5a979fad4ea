//! `new` makes a small problem to start from.

use std::path::PathBuf;

use super::advice::Advisor;
use super::exit::ExitStatus;
use super::terminal;
use crate::base::error::Result;
use crate::base::text::escape;
use crate::workflows::scaffold;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum Kind {
    /// The output is compared with one right answer
    #[default]
    Plain,
    /// Many outputs are right, and a program decides
    Checker,
    /// The submission talks to a program
    Interactive,
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grader new sum\n  grader new problems/guess --kind interactive"
)]
pub(super) struct Arguments {
    /// The folder to make; it must not exist
    name: PathBuf,
    /// How submissions are checked
    #[arg(long, value_enum, default_value_t)]
    kind: Kind,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let made = scaffold::create(&self.name, &format!("{:?}", self.kind).to_lowercase())?;
        let made: String = made.iter().map(|name| format!("  {name}\n")).collect();
        let name = self.name.to_string_lossy();
        terminal::print(&format!(
            "Made {}:\n{made}Next: {}\n",
            escape(&*name),
            advisor.suggest("verify", &[self.name.as_os_str()], &[])
        ))?;
        Ok(ExitStatus::Success)
    }
}
