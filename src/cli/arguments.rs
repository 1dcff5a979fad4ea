//! Arguments that several commands share.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::advice::{Advisor, RUNNING_HEADING};
use super::exit::ExitStatus;
use super::settings::Flags;
use super::terminal;
use crate::base::error::{Context, Result};
use crate::base::model::Event;
use crate::base::store::Store;
use crate::engine::judge::{Engine, EngineOptions};
use crate::engine::problem::{Loader, Overrides, Problem};
use crate::engine::program::Settings;
use crate::platform;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub(super) enum Format {
    #[default]
    Human,
    Json,
}

#[derive(Default, clap::Args)]
#[command(next_help_heading = RUNNING_HEADING)]
pub(super) struct RunningArguments {
    /// How many programs run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Let compilers and programs read this file or folder; may be repeated
    #[arg(long, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// Turn the sandbox off. Programs can then read and change your files
    #[arg(long)]
    pub no_sandbox: bool,
    /// Start every run as a new process, and never from a runtime that is running already
    #[arg(long)]
    no_warm_start: bool,
    /// The command is a step of the edit-and-run loop.
    #[arg(skip)]
    pub is_interactive: bool,
}

// What every command takes that loads a problem and runs its programs. A doc comment here would
// become each command's help.
#[derive(clap::Args)]
pub(super) struct SharedArguments {
    #[command(flatten)]
    pub overrides: Flags<Overrides>,
    #[command(flatten)]
    pub running: RunningArguments,
}

impl SharedArguments {
    pub fn load(&self, name: &Path, advisor: &Advisor) -> Result<(Engine, Problem)> {
        let engine = self.running.engine(advisor)?;
        engine.load(name, &self.overrides).map(|problem| (engine, problem))
    }
}

/// A flag that Ctrl-C or a request to terminate sets.
pub(super) fn interruption() -> Result<Arc<AtomicBool>> {
    let flag = Arc::<AtomicBool>::default();
    platform::on_interrupt(&flag, ExitStatus::Interrupted as i32)
        .context("cannot handle signals")?;
    Ok(flag)
}

impl RunningArguments {
    /// An engine that Ctrl-C stops in good order.
    pub fn engine(&self, advisor: &Advisor) -> Result<Engine> {
        self.engine_with(advisor, interruption()?, |_| {})
    }

    /// For a command that waits for typed input, which Ctrl-C must end at once.
    pub fn engine_for_typing(&self, advisor: &Advisor) -> Result<Engine> {
        self.engine_with(advisor, Arc::default(), |_| {})
    }

    /// `listener` hears every event before the terminal shows it.
    pub fn engine_with(
        &self,
        advisor: &Advisor,
        cancelled: Arc<AtomicBool>,
        listener: impl Fn(&Event) + Send + Sync + 'static,
    ) -> Result<Engine> {
        let options = EngineOptions {
            jobs: self.jobs.and_then(|jobs| NonZero::new(jobs.into())),
            no_sandbox: self.no_sandbox,
            no_warm_start: self.no_warm_start,
            allow_read: self.allow_read.clone(),
            is_command: true,
            is_interactive: self.is_interactive,
            cancelled,
            ..EngineOptions::default()
        };
        let advisor = advisor.clone();
        let observer = move |event: Event| {
            listener(&event);
            terminal::observe(event, &advisor);
        };
        Engine::new(options, Arc::new(observer))
    }
}

/// For loading a problem with no engine. One is started only if unit tests must be listed.
pub(super) fn with_loader<T>(
    allow_read: &[PathBuf],
    load: impl FnOnce(&Loader) -> Result<T>,
) -> Result<T> {
    let settings = Settings::load()?;
    let (store, allow_read) = (&Store::open(None, settings.cache_size)?, allow_read.to_vec());
    let access = settings.outside_access(&allow_read);
    let options = EngineOptions { allow_read, is_command: true, ..EngineOptions::default() };
    let lister = |tests: &_| Engine::new(options.clone(), Arc::new(|_| {}))?.list_tests(tests);
    load(&Loader {
        store,
        access,
        lister: &lister,
        library_checker: settings.library_checker.as_deref(),
    })
}
