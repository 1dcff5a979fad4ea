//! `merge` joins the shards of one class.

use std::path::PathBuf;

use super::advice::Advisor;
use super::arguments::Format;
use super::exit::ExitStatus;
use super::grade::{claim, publish};
use crate::class::merge;
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader merge parts/* --out grades")]
pub(super) struct Arguments {
    /// The --out folder of every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// Where grades.csv, report.html, results.json and feedback/ go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How the result is printed
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let book = merge(&self.shards)?;
        let _claim = claim(&self.out, || false)?;
        publish(&book, &self.out, self.format, advisor)
    }
}
