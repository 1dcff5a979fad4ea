//! The flags that every search for inputs has.

use std::path::PathBuf;

use crate::analysis::search::SearchOptions;
use crate::base::error::Result;
use crate::base::model::{ProgramSpec, Time};
use crate::engine::problem::Selection;

#[derive(clap::Args)]
pub(super) struct SearchArguments {
    /// A program that prints an input, given a seed as its argument
    #[arg(long, value_name = "FILE")]
    generator: Option<PathBuf>,
    /// Stop searching after this many inputs
    #[arg(long, value_name = "N")]
    pub runs: Option<u64>,
    /// The same seed gives the same result, unless --time ends the search
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Add the cases that are found to the problem, or with --save=DIR write them to that folder
    #[arg(long, value_name = "DIR", num_args = 0..=1, require_equals = true)]
    pub save: Option<Option<PathBuf>>,
    /// Save the cases and grade with them, even if they come from a guessed input description
    #[arg(long, requires = "save")]
    pub trust_guess: bool,
}

impl SearchArguments {
    pub fn options(&self, selection: Selection, budget: Time) -> Result<SearchOptions> {
        let generator = self.generator.as_deref().map(ProgramSpec::trusted).transpose()?;
        let (seed, max_runs) = (self.seed, self.runs);
        Ok(SearchOptions { generator, selection, seed, budget: budget.0, max_runs })
    }
}
