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
    /// How the result is printed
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
                    "{} is not the file of adjustments that the shards were given",
                    path.display()
                );
            }
        }
        let nearby = Path::new(Adjustments::FILE_NAME);
        if nearby.exists() && Adjustments::read(nearby).ok() != book.pending_adjustments {
            terminal::warn(format_args!(
                "{} is not what the shards were given, and is not read; grade them again",
                nearby.display()
            ));
        }
        let _claim = claim(&self.out, || false)?;
        publish(book, &self.out, self.format, advisor)
    }
}
