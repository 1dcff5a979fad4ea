use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::common::{self, Running, Subject};
use super::{Status, terminal};
use crate::daily::watch::{Snapshot, Watcher};
use crate::error::{Context, Result};
use crate::generate::TestSet;
use crate::judge::{Course, Skipping};
use crate::model::{CaseResult, ProgramSpec};
use crate::problem::{self, Adjustments};
use crate::program::Settings;
use crate::report::style::{DIM, paint};
use crate::{report, text};

const EXAMPLES: &str = "\
Examples:
  grader watch hdu1728 mine.cpp
  grader watch test/ mine.py --fail-fast";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Run no case after the first that fails
    #[arg(long)]
    fail_fast: bool,
    /// List every case, not just the first failure
    #[arg(long, short)]
    all: bool,
    #[command(flatten)]
    adjustments: Adjustments,
    #[command(flatten)]
    running: Running,
}

impl Arguments {
    pub fn run(self) -> Result<Status> {
        let interrupted = common::interruption()?;
        // A mistyped name ends the command; whatever breaks later can be mended while it waits.
        let problem = problem::load_allowing_empty(&self.subject.problem, &common::store()?)?;
        if let ProgramSpec::Source(source) = self.subject.spec(&problem)? {
            source.path.metadata().at(&source.path)?;
        }
        let mut watcher = Watcher::new()?;
        let mut failures = Vec::new();
        loop {
            let seen = self.look();
            let stale = Arc::<AtomicBool>::default();
            let has_changed = std::thread::scope(|scope| {
                scope.spawn(|| self.round(&stale, &mut failures));
                let has_changed =
                    watcher.wait_for_change(&seen, || self.look(), || interrupted.load(Relaxed));
                stale.store(true, Relaxed);
                has_changed
            })?;
            if !has_changed {
                return Ok(Status::Interrupted);
            }
        }
    }

    fn look(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        let Self { subject, adjustments, running, .. } = self;
        let descriptor = subject.problem.join(problem::descriptor::FILE_NAME);
        [&subject.problem, &descriptor, &"grader.toml".into()]
            .into_iter()
            .chain(&subject.submission)
            .for_each(|path| snapshot.add(path));
        let open: Vec<PathBuf> = if running.no_sandbox {
            vec!["/".into()]
        } else {
            running.allow_read.iter().flat_map(|path| path.canonicalize()).collect()
        };
        // What cannot be loaded now is reported by the round itself.
        let mut add_the_rest = || {
            let settings = Settings::load()?;
            let mut problem = problem::load_allowing_empty(&subject.problem, &common::store()?)?;
            adjustments.apply(&mut problem)?;
            snapshot.add_problem(&problem, &settings);
            subject.spec(&problem).map(|spec| snapshot.add_program(&spec, &settings, &open))
        };
        let _: Result<()> = add_the_rest();
        snapshot
    }

    fn round(&self, stale: &Arc<AtomicBool>, failures: &mut Vec<String>) {
        if std::io::stdout().is_terminal() {
            let _ = terminal::print("\x1b[H\x1b[2J");
        }
        match self.judge(stale, failures) {
            Err(error) if error.is_cancelled() => return terminal::end_progress(),
            Err(error) => terminal::error(error),
            Ok(()) => {}
        }
        terminal::remark(paint(DIM, "Watching for changes. Ctrl-C stops."));
    }

    fn judge(&self, stale: &Arc<AtomicBool>, failures: &mut Vec<String>) -> Result<()> {
        let engine = self.running.engine_until(stale.clone())?;
        let problem = common::adjusted(&engine, &self.subject.problem, &self.adjustments)?;
        let set = TestSet::prepare(&engine, &problem)?;
        let tell_early = |_, result: &CaseResult| {
            if failures.first() == Some(&result.name) {
                let change = if result.verdict.is_failure() { "still fails" } else { "passes now" };
                terminal::remark(paint(DIM, format_args!("{} {change}", text::escape(&result.name))));
            }
            Ok(())
        };
        let skipping = if self.fail_fast { Skipping::AfterFailure } else { Skipping::ByGroups };
        let course = Course { skipping, first: failures, record: Some(&tell_early), recall: None };
        let report = set.judge.judge(&self.subject.spec(&problem)?, &set.cases, course)?;
        if report.message.is_empty() {
            *failures = report
                .cases
                .iter()
                .filter(|case| case.verdict.is_failure())
                .map(|case| case.name.clone())
                .collect();
        }
        terminal::print(&report::run::render(&report, self.all, &Subject::rephrased("explain")))
    }
}
