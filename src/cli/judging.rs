//! What `run` and `watch` share: how the program is built, how much is run, and how much is shown.

use super::{locations, terminal};
use crate::base::error::Result;
use crate::base::model::{ProgramSpec, Report};
use crate::engine::judge::{Policy, Skipping, Verbosity};
use crate::report;

#[derive(clap::Args)]
pub(super) struct JudgingArguments {
    /// Find bad indices and overflows, and define LOCAL
    #[arg(long, short, conflicts_with = "command")]
    pub debug: bool,
    /// Stop at the first case that fails
    #[arg(long)]
    fail_fast: bool,
    /// List every case, with the end of its standard error
    #[arg(long, short)]
    all: bool,
    /// Show every case's output and standard error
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
        spec: &ProgramSpec,
        explain: impl Fn(&[&str]) -> Option<String>,
    ) -> Result<()> {
        let can_be_explained = report.was_judged()
            && report.verdict.is_failure()
            && !report.has_judge_error()
            && !report.is_rejected_by_scorer();
        // The usual build may pass, and only a case that is named is then looked into.
        let flags: &[_] = match report.first_failure() {
            Some(case) if self.debug => &["--case", &case.name],
            _ => &[],
        };
        let advice = can_be_explained.then(|| explain(flags)).flatten();
        let advice = advice.map(|line| format!("Next: {line}"));
        let mut shown = report.clone();
        locations::in_report(&mut shown, spec);
        terminal::print(&report::run::render(&shown, self.verbosity(), advice))
    }
}
