use std::path::PathBuf;

use super::Status;
use super::common::Format;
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
    pub fn run(self) -> Result<Status> {
        super::grade::publish(&crate::class::merge(&self.shards)?, &self.out, self.format)
    }
}
