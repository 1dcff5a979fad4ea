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
    after_help = "Examples:\n  grader new sum\n  grader new problems/guess --kind interactive\n  \
                  grader new abc300-c --from page.html"
)]
pub(super) struct Arguments {
    /// The folder to make; it must not exist
    name: PathBuf,
    /// How submissions are checked
    #[arg(long, value_enum, default_value_t)]
    kind: Kind,
    /// Take the samples, limits and input description from a statement: a file or a web address
    #[arg(long, value_name = "STATEMENT", conflicts_with = "kind")]
    from: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let (made, advice) = match &self.from {
            Some(statement) => scaffold::create_from(&self.name, statement)?,
            None => {
                let template = format!("{:?}", self.kind).to_lowercase();
                (scaffold::create(&self.name, &template)?, Vec::new())
            }
        };
        let made = made.iter().map(|name| format!("  {name}\n"));
        let lines: String = made.chain(advice.into_iter().map(|line| line + "\n")).collect();
        let next = match self.from {
            Some(_) => advisor.suggest("run", &[self.name.as_os_str(), "PROGRAM".as_ref()], &[]),
            None => advisor.suggest("verify", &[self.name.as_os_str()], &[]),
        };
        let name = escape(&*self.name.to_string_lossy());
        terminal::print(&format!("Made {name}:\n{lines}Next: {next}\n"))?;
        Ok(ExitStatus::Success)
    }
}
