//! `merge` joins the shards of one class.

use std::path::{Path, PathBuf};

use super::advice::Advisor;
use super::arguments::Format;
use super::exit::ExitStatus;
use super::publishing::{claim, publish};
use super::terminal;
use crate::base::error::{Result, bail};
use crate::platform::expand_wildcards;
use crate::workflows::class::{Adjustments, merge};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader merge parts/* --out grades")]
pub(super) struct Arguments {
    /// The --out folder of every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where grades.csv, report.html and the other results go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let mut book = merge(&expand_wildcards(&self.shards))?;
        let path = self.out.join(Adjustments::FILE_NAME);
        if path.exists() {
            let own = Adjustments::read(&path)?;
            if *book.pending_adjustments.get_or_insert_with(|| own.clone()) != own {
                bail!(
                    "{} differs from the adjustments that the shards were graded with; grade \
                     the shards again",
                    path.display()
                );
            }
        }
        let nearby = Path::new(Adjustments::FILE_NAME);
        if nearby.exists() && Adjustments::read(nearby).ok() != book.pending_adjustments {
            terminal::warn(format_args!(
                "{} is not read, because the shards were graded without it; grade the shards \
                 again to apply it",
                nearby.display()
            ));
        }
        let _claim = claim(&self.out, || false)?;
        publish(book, &self.out, self.format, advisor)
    }
}
