//! Arguments that several commands share.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::terminal;
use crate::error::{Context, Result, bail};
use crate::judge::{Engine, EngineOptions};
use crate::model::ProgramSpec;
use crate::problem::{self, Adjustments, Problem};
use crate::program::Settings;
use crate::report::style::command_line;
use crate::store::Store;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Human,
    Json,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct Running {
    /// How many programs run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Let compilers and programs read this too; may be repeated
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// Keep the limits, but let programs do whatever you can
    #[arg(long)]
    pub no_sandbox: bool,
}

/// A flag that Ctrl-C or a request to terminate sets.
pub(super) fn interruption() -> Result<Arc<AtomicBool>> {
    let flag = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        // A second signal ends the grader at once; the launchers then clean up.
        signal_hook::flag::register_conditional_shutdown(
            signal,
            super::Status::Interrupted as i32,
            flag.clone(),
        )
        .and_then(|_| signal_hook::flag::register(signal, flag.clone()))
        .context("cannot handle signals")?;
    }
    Ok(flag)
}

impl Running {
    pub fn engine(&self) -> Result<Engine> {
        self.engine_until(interruption()?)
    }

    pub fn engine_until(&self, cancelled: Arc<AtomicBool>) -> Result<Engine> {
        let jobs = self.jobs.and_then(|jobs| NonZero::new(jobs.into()));
        let options = EngineOptions {
            jobs,
            no_sandbox: self.no_sandbox,
            allow_read: self.allow_read.clone(),
            cancelled,
            ..EngineOptions::default()
        };
        Engine::new(options, Arc::new(terminal::observe))
    }
}

/// The cache, for a command that runs nothing.
pub(super) fn store() -> Result<Store> {
    Store::open(None, Settings::load()?.cache_size)
}

pub(super) fn adjusted(engine: &Engine, name: &Path, adjustments: &Adjustments) -> Result<Problem> {
    let mut problem = engine.load(name)?;
    adjustments.apply(&mut problem)?;
    Ok(problem)
}

/// For commands that make their own inputs, so that an empty folder will do.
pub(super) fn adjusted_allowing_empty(
    engine: &Engine,
    name: &Path,
    adjustments: &Adjustments,
) -> Result<Problem> {
    let mut problem = problem::load_allowing_empty(name, engine.store())?;
    engine.warn_about(&problem);
    adjustments.apply(&mut problem)?;
    Ok(problem)
}

/// A problem, and a submission to it.
#[derive(clap::Args)]
pub(super) struct Subject {
    /// A folder, a zip, or an id from `grader list`
    pub problem: PathBuf,
    /// A source file, a folder of sources, an executable or builtin:NAME [default: the reference]
    pub submission: Option<PathBuf>,
    /// A command line to judge, in place of a submission
    #[arg(long, short, value_name = "LINE", conflicts_with_all = ["submission", "language"])]
    command: Option<String>,
    /// The submission's language, where its extension does not say: see `grader doctor`
    #[arg(long, short, value_name = "ID")]
    language: Option<String>,
}

impl Subject {
    pub fn spec(&self, problem: &Problem) -> Result<ProgramSpec> {
        match (&self.submission, &self.command, &problem.reference) {
            (Some(path), ..) => Ok(problem.submission(path, self.language.as_deref())),
            (_, Some(line), _) => Ok(ProgramSpec::Command(line.clone())),
            (.., Some(reference)) => Ok(reference.clone()),
            _ => bail!("{} has no reference solution; name a submission, or give --command", problem.id),
        }
    }

    /// This invocation as another command, without the flags that only `run` and `watch` have.
    pub fn rephrased(command: &str) -> String {
        const BARE: [&str; 4] = ["--fail-fast", "--all", "--force", "-a"];
        const WITH_VALUE: [&str; 2] = ["--format", "--report"];
        let mut words = vec!["grader".to_owned(), command.to_owned()];
        let mut given = std::env::args_os().skip(2).map(|word| word.to_string_lossy().into_owned());
        while let Some(word) = given.next() {
            if WITH_VALUE.contains(&word.as_str()) {
                given.next();
            } else if !BARE.contains(&word.as_str()) && !WITH_VALUE.iter().any(|flag| word.starts_with(flag))
            {
                words.push(word);
            }
        }
        command_line(&words)
    }
}
