//! `watch` judges again after each save.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::advice::Advisor;
use super::arguments::{self, RunningArguments};
use super::exit::ExitStatus;
use super::judging::JudgingArguments;
use super::overrides::OverrideArguments;
use super::submission::SubmissionArguments;
use super::terminal;
use crate::error::{Context, Result};
use crate::generate::prepare;
use crate::judge::Policy;
use crate::model::{Event, ProgramSpec};
use crate::problem;
use crate::program::{Access, Settings};
use crate::report::style::{DIM, paint};
use crate::text;
use crate::watch::{Snapshot, Watcher};

const EXAMPLES: &str = "\
Examples:
  grader watch hdu1728 mine.cpp
  grader watch test/ mine.py --fail-fast";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    submission: SubmissionArguments,
    #[command(flatten)]
    judging: JudgingArguments,
    #[command(flatten)]
    overrides: OverrideArguments,
    #[command(flatten)]
    running: RunningArguments,
}

impl Arguments {
    pub fn run(self, advisor: &Advisor) -> Result<ExitStatus> {
        let interrupted = arguments::interruption()?;
        // A mistyped name ends the command; whatever breaks later can be mended while it waits.
        let problem = problem::load_allowing_empty(
            &self.submission.problem,
            &problem::Overrides { as_plain: self.overrides.plain, ..Default::default() },
            &arguments::store()?,
        )?;
        if let ProgramSpec::Source(source) = self.submission.spec(&problem, self.judging.debug)? {
            source.path.metadata().at(&source.path)?;
        }
        let mut watcher = Watcher::new()?;
        let mut failures = Vec::new();
        loop {
            let seen = self.look();
            let stale = Arc::<AtomicBool>::default();
            let has_changed = std::thread::scope(|scope| {
                scope.spawn(|| self.round(advisor, &stale, &mut failures));
                let has_changed =
                    watcher.wait_for_change(&seen, || self.look(), || interrupted.load(Relaxed));
                stale.store(true, Relaxed);
                has_changed
            })?;
            if !has_changed {
                return Ok(ExitStatus::Interrupted);
            }
        }
    }

    fn look(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        let Self { submission, overrides, running, .. } = self;
        let descriptor = submission.problem.join(problem::DESCRIPTOR);
        [&submission.problem, &descriptor, &"grader.toml".into()]
            .into_iter()
            .chain(&submission.submission)
            .for_each(|path| snapshot.add(path));
        let access = if running.no_sandbox {
            Access::Unrestricted
        } else {
            Access::Sandboxed(
                running.allow_read.iter().flat_map(|path| path.canonicalize()).collect(),
            )
        };
        // What cannot be loaded now is reported by the round itself.
        let mut add_the_rest = || {
            let settings = Settings::load()?;
            let problem = problem::load_allowing_empty(
                &submission.problem,
                &overrides.read()?,
                &arguments::store()?,
            )?;
            snapshot.add_problem(&problem, &settings);
            submission
                .spec(&problem, self.judging.debug)
                .map(|spec| snapshot.add_program(&spec, &settings, &access))
        };
        let _: Result<()> = add_the_rest();
        snapshot
    }

    fn round(&self, advisor: &Advisor, stale: &Arc<AtomicBool>, failures: &mut Vec<String>) {
        if std::io::stdout().is_terminal() {
            let _ = terminal::print("\x1b[H\x1b[2J");
        }
        match self.judge(advisor, stale, failures) {
            Err(error) if error.is_cancelled() => return,
            Err(error) => terminal::error(advisor.error(&error)),
            Ok(()) => {}
        }
        terminal::remark(paint(DIM, "Watching for changes. Ctrl-C stops."));
    }

    fn judge(
        &self,
        advisor: &Advisor,
        stale: &Arc<AtomicBool>,
        failures: &mut Vec<String>,
    ) -> Result<()> {
        let first_failure = failures.first().cloned();
        let tell_early = move |event: &Event| {
            if let Event::CaseJudged(result) = event
                && first_failure.as_ref() == Some(&result.name)
            {
                let change = if result.verdict.is_failure() { "still fails" } else { "passes now" };
                terminal::remark(paint(
                    DIM,
                    format_args!("{} {change}", text::escape(&result.name)),
                ));
            }
        };
        let engine = self.running.engine_with(advisor, stale.clone(), tell_early)?;
        let problem = engine.load(&self.submission.problem, &self.overrides.read()?)?;
        let set = prepare(&engine, &problem, &self.overrides.selection())?;
        let submission = set.admit(&self.submission.spec(&problem, self.judging.debug)?)?;

        let policy = Policy { first: failures, ..self.judging.policy() };
        let mut report = set.evaluate(&submission, policy)?;
        if report.was_judged() {
            *failures = report
                .cases
                .iter()
                .filter(|case| case.verdict.is_failure())
                .map(|case| case.name.clone())
                .collect();
        }
        advisor.complete_report(&mut report);
        report.cases.iter_mut().for_each(|case| advisor.complete_hint(case));
        self.judging.print(&report, advisor)
    }
}
