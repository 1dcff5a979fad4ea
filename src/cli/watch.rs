//! `watch` judges again after each save.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::advice::Advisor;
use super::arguments::{self, SharedArguments};
use super::exit::ExitStatus;
use super::judging::JudgingArguments;
use super::submission::{Operands, SubmissionArguments};
use super::terminal;
use crate::base::error::{Context, Result};
use crate::base::files::RealPath;
use crate::base::model::{Event, ProgramSpec};
use crate::base::text;
use crate::engine::generate::prepare_for;
use crate::engine::judge::Policy;
use crate::engine::problem::{self, Overrides, Problem};
use crate::engine::program::{Access, Settings};
use crate::platform::HAS_SANDBOX;
use crate::report::style::{DIM, paint};
use crate::workflows::watch::{Snapshot, Watcher};

const EXAMPLES: &str = "\
Examples:
  grader watch                     In a folder with cases and one source
  grader watch hdu1728 mine.cpp
  grader watch test/ mine.cpp --debug --fail-fast";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Arguments {
    #[command(flatten)]
    submission: SubmissionArguments,
    #[command(flatten)]
    judging: JudgingArguments,
    #[command(flatten)]
    shared: SharedArguments,
}

impl Arguments {
    pub fn run(mut self, advisor: &Advisor) -> Result<ExitStatus> {
        self.shared.running.is_interactive = true;
        let interrupted = arguments::interruption()?;
        // A mistyped name ends the command; whatever breaks later can be fixed while it waits.
        let operands = self.submission.operands(&Settings::load()?);
        let mut session = Session { problem: operands.problem(), operands, arguments: &self };
        let overrides = Overrides { plain: self.shared.overrides.plain, ..Overrides::default() };
        let problem = session.load_with(&overrides)?;
        if let Some(name) = &session.operands.submission
            && let ProgramSpec::Source(source) = problem.submission(name, None)
        {
            source.path.metadata().at(&source.path)?;
        }
        let mut watcher = Watcher::new()?;
        let mut failures = Vec::new();
        loop {
            session.settle_source();
            let seen = session.look();
            let stale = Arc::<AtomicBool>::default();
            let has_changed = std::thread::scope(|scope| {
                scope.spawn(|| session.round(advisor, &stale, &mut failures));
                let has_changed =
                    watcher.wait_for_change(&seen, || session.look(), || interrupted.load(Relaxed));
                stale.store(true, Relaxed);
                has_changed
            })?;
            if !has_changed {
                return Ok(ExitStatus::Interrupted);
            }
        }
    }
}

struct Session<'a> {
    arguments: &'a Arguments,
    operands: Operands<'a>,
    problem: PathBuf,
}

impl Session<'_> {
    fn load_with(&self, overrides: &Overrides) -> Result<Problem> {
        let running = &self.arguments.shared.running;
        arguments::with_loader(&running.allow_read, |it| {
            it.load_allowing_empty(&self.problem, overrides)
        })
    }

    fn load(&self) -> Result<(Problem, Settings)> {
        Ok((self.load_with(&self.arguments.shared.overrides)?, Settings::load()?))
    }

    fn spec(&self, problem: &Problem, settings: &Settings) -> Result<ProgramSpec> {
        self.operands.spec(problem, settings, self.arguments.judging.debug)
    }

    /// Once a folder's only source is found it stays the submission, whatever is put beside it.
    fn settle_source(&mut self) {
        if self.operands.submission.is_none()
            && let Ok((problem, settings)) = self.load()
            && let Ok(path) = self.operands.path(&problem, &settings)
        {
            self.operands.submission = path;
        }
    }

    fn look(&self) -> Snapshot {
        let mut snapshot = Snapshot::default();
        let running = &self.arguments.shared.running;
        let descriptor = self.problem.join(problem::DESCRIPTOR);
        [&self.problem, &descriptor, &"grader.toml".into()]
            .into_iter()
            .chain(&self.operands.submission)
            .for_each(|path| snapshot.add(path));
        let access = if running.no_sandbox || !HAS_SANDBOX {
            Access::Unrestricted
        } else {
            Access::Sandboxed(running.allow_read.iter().flat_map(|path| path.real_path()).collect())
        };
        // What cannot be loaded now is reported by the round itself.
        if let Ok((problem, settings)) = self.load() {
            snapshot.add_problem(&problem, &settings);
            if let Ok(spec) = self.spec(&problem, &settings) {
                snapshot.add_program(&spec, &settings, &access);
            }
        }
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
        let Arguments { shared: SharedArguments { running, overrides }, judging, .. } =
            self.arguments;
        let engine = running.engine_with(advisor, stale.clone(), tell_early)?;
        let source = self.operands.submission.as_ref();
        let problem = engine.load(&self.problem, &overrides.for_program(source))?;
        self.operands.warn_of_mixed_cases(&problem);
        let spec = self.spec(&problem, engine.settings())?;
        let set = prepare_for(&engine, &problem, &overrides.selection(), &spec)?;
        let submission = set.admit(&spec)?;

        let policy = Policy { first: failures, ..judging.policy() };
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
        // An editor's file of cases is found again from the source.
        let problem = [&self.problem].into_iter().filter(|it| {
            self.operands.submission.as_deref().and_then(problem::case_file_for).as_ref()
                != Some(it)
        });
        let named = problem.chain(&self.operands.submission);
        let named: Vec<_> = named.map(|path| path.as_os_str()).collect();
        judging.print(&report, &spec, |flags| Some(advisor.suggest("explain", &named, flags)))
    }
}
