//! What `run` and `watch` share: how the program is built, how much is run, and how much is shown.

use super::terminal;
use crate::base::error::Result;
use crate::base::model::Report;
use crate::engine::judge::{Policy, Skipping, Verbosity};
use crate::report;

#[derive(clap::Args)]
pub(super) struct JudgingArguments {
    /// Build with sanitizers, checked containers, warnings and -DLOCAL, and widen the limits
    #[arg(long, short, conflicts_with = "command")]
    pub debug: bool,
    /// Run no case after the first that fails
    #[arg(long)]
    fail_fast: bool,
    /// List every case with its standard error, not just the first failure
    #[arg(long, short)]
    all: bool,
    /// The same, with each case's output and dialogue, and no limit on lines
    #[arg(long, short)]
    pub verbose: bool,
}

impl JudgingArguments {
    fn verbosity(&self) -> Verbosity {
        match (self.verbose, self.all) {
            (true, _) => Verbosity::Full,
            (false, true) => Verbosity::EveryCase,
            (false, false) => Verbosity::Usual,
        }
    }

    pub fn policy(&self) -> Policy<'static> {
        let skipping = if self.fail_fast { Skipping::AfterFailure } else { Skipping::ByGroups };
        Policy { skipping, verbosity: self.verbosity(), ..Policy::default() }
    }

    /// The report for people, with the `explain` command after a failure.
    pub fn print(
        &self,
        report: &Report,
        explain: impl Fn(&[&str]) -> Option<String>,
    ) -> Result<()> {
        let can_be_explained =
            report.was_judged() && report.verdict.is_failure() && !report.has_judge_error();
        // The usual build may pass, and only a case that is named is then looked into.
        let flags: &[_] = match report.first_failure() {
            Some(case) if self.debug => &["--case", &case.name],
            _ => &[],
        };
        let advice = can_be_explained.then(|| explain(flags)).flatten();
        let advice = advice.map(|line| format!("Next: {line}"));
        terminal::print(&report::run::render(report, self.verbosity(), advice))
    }
}
