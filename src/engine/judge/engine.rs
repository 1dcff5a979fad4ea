//! What every job shares: the builder, the worker threads, cancellation and events.

use std::collections::HashSet;
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};

use super::workers::Workers;
use crate::base::error::{Context, ErrorKind, Result};
use crate::base::files::RealPath;
use crate::base::model::{Data, Event, Limits, OutsideAccess, Purpose, Verdict, Warning};
use crate::base::store::{Key, Store};
use crate::engine::exec::{self, Executor, Finished, Slot, WarmMode};
use crate::engine::problem::{Loader, Overrides, Problem};
use crate::engine::program::{Builder, Language, Program, ServerPlan, Settings, Tool};
use crate::platform::{Command, Outcome, PauseLock, ServerKind, Termination};

pub(crate) type Observer = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Debug, Default)]
pub(crate) struct EngineOptions {
    /// `None` means one for each core.
    pub jobs: Option<NonZero<usize>>,
    pub no_sandbox: bool,
    pub no_warm_start: bool,
    pub allow_read: Vec<PathBuf>,
    /// `None` means this program.
    pub launcher: Option<PathBuf>,
    /// This process is the `grader` command, and not a host that may be large.
    pub is_command: bool,
    pub cache: Option<PathBuf>,
    /// Someone waits for each build, so what only speeds up later ones is left to a helper process.
    pub is_interactive: bool,
    /// Once set, running programs are stopped and no new one starts.
    pub cancelled: Arc<AtomicBool>,
}

pub(crate) struct Engine {
    pub(super) builder: Builder,
    pub workers: Workers,
    /// Pauses background builds from the first timed case on. `None` if there are no file locks.
    pause_lock: OnceLock<Option<PauseLock>>,
    sandbox_notice: Once,
    observer: Observer,
    warned: Mutex<Vec<Warning>>,
    /// The identities of the programs that have run to their end at least once.
    started_programs: Mutex<HashSet<Key>>,
}

impl Engine {
    pub fn new(options: EngineOptions, observer: Observer) -> Result<Self> {
        let launcher = options
            .launcher
            .map_or_else(std::env::current_exe, |path| path.real_path())
            .context("cannot find the launcher")
            .or_kind(ErrorKind::InvalidSettings)?;
        let told = observer.clone();
        let mut executor = Executor::new(
            launcher,
            options.is_command,
            !options.no_sandbox,
            Box::new(move |gaps| told(Event::Warning(&gaps))),
        )?;
        if executor.is_sandboxed() && !options.no_warm_start {
            let is_forced = std::env::var_os("GRADER_WARM_START").is_some_and(|it| it == "always");
            executor.warm_mode = if is_forced { WarmMode::Always } else { WarmMode::On };
        }
        let settings = Settings::load().or_kind(ErrorKind::InvalidSettings)?;
        let store = Store::open(options.cache, settings.cache_size)?;
        let mut builder = Builder::new(executor, store, settings, &options.allow_read)
            .or_kind(ErrorKind::InvalidSettings)?;
        builder.precompiles_in_background = options.is_interactive;
        Ok(Self {
            builder,
            pause_lock: OnceLock::new(),
            sandbox_notice: Once::new(),
            workers: Workers::new(options.jobs, options.cancelled),
            observer,
            warned: Mutex::default(),
            started_programs: Mutex::default(),
        })
    }

    pub fn executor(&self) -> &Executor {
        &self.builder.executor
    }

    pub fn settings(&self) -> &Settings {
        &self.builder.settings
    }

    pub fn store(&self) -> &Store {
        &self.builder.store
    }

    pub fn load(&self, name: &Path, overrides: &Overrides) -> Result<Problem> {
        self.with_loader(|it| it.load(name, overrides)).inspect(|problem| self.warn_about(problem))
    }

    pub fn with_loader<T>(&self, load: impl FnOnce(&Loader) -> T) -> T {
        let (store, access) = (self.store(), self.outside_access());
        let library_checker = self.settings().library_checker.as_deref();
        load(&Loader { store, access, lister: &|tests| self.list_tests(tests), library_checker })
    }

    pub fn outside_access(&self) -> OutsideAccess {
        self.settings().outside_access(&self.builder.allow_read)
    }

    pub fn load_allowing_empty(&self, name: &Path, overrides: &Overrides) -> Result<Problem> {
        self.with_loader(|it| it.load_allowing_empty(name, overrides))
            .inspect(|problem| self.warn_about(problem))
    }

    /// The verdict may be another from within `folder`.
    pub fn warn_of_settings_in(&self, folder: &Path) {
        if let Some(path) = self.settings().unread_in(folder) {
            self.warn(Warning::SettingsNotRead(path));
        }
    }

    fn warn_about(&self, problem: &Problem) {
        self.warn_of_settings_in(&problem.origin().root);
        if let cases @ [_, ..] = &problem.origin().foreign_cases[..] {
            self.warn(Warning::ForeignCases(cases.to_vec()));
        }
        for text in &problem.origin().warnings {
            self.warn(Warning::Problem { id: problem.id().to_owned(), text: text.clone() });
        }
    }

    /// Makes every helper for this cache stand still, for as long as this engine lives.
    pub(super) fn halt_background(&self) {
        self.pause_lock
            .get_or_init(|| PauseLock::create(self.store().root()).and_then(PauseLock::pause).ok());
    }

    /// Nothing can be done about it, so it is said only once for each cache.
    pub(super) fn warn_if_system_has_no_sandbox(&self) {
        if self.executor().is_sandboxed() || !self.executor().wants_sandbox() {
            return;
        }
        self.sandbox_notice.call_once(|| {
            let key = Key::new("told of no sandbox");
            if self.store().recall::<()>(key).is_none() {
                self.warn(Warning::NoSandbox);
                let _ = self.store().remember(key, &());
            }
        });
    }

    pub(super) fn has_run(&self, program: &Program) -> bool {
        let started = self.started_programs.lock().unwrap_or_else(PoisonError::into_inner);
        started.contains(&program.identity)
    }

    pub(super) fn note_run(&self, program: &Program) {
        let mut started = self.started_programs.lock().unwrap_or_else(PoisonError::into_inner);
        started.insert(program.identity);
    }

    pub fn is_cancelled(&self) -> bool {
        self.workers.is_cancelled()
    }

    /// The stage lasts until what is returned is dropped.
    pub fn stage(&self, title: &str, steps: Option<usize>) -> StageGuard<'_> {
        self.tell(Event::StageStarted(title, steps));
        StageGuard(self)
    }

    pub fn tell(&self, event: Event) {
        (self.observer)(event);
    }

    pub fn advance(&self, steps: usize) {
        self.tell(Event::Advanced(steps));
    }

    /// Each warning is given once.
    pub fn warn(&self, warning: Warning) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if !warned.contains(&warning) {
            self.tell(Event::Warning(&warning));
            warned.push(warning);
        }
    }

    /// Finds a language's compiler or interpreter.
    pub fn tool(&self, language: &Language) -> Result<Tool> {
        self.builder.tool(language)
    }

    /// Finds a program that belongs to no language.
    pub fn helper(&self, name: &str) -> Result<Tool> {
        self.builder.tool_named(name, None)
    }

    /// Fails unless it can build a trivial program and run it.
    pub fn probe(&self, language: &Language) -> Result<()> {
        self.builder.probe(language, &|| self.is_cancelled())
    }

    /// The kind of server that the language's programs can have here, if any.
    pub fn probe_warm_start(&self, language: &Language) -> Option<ServerKind> {
        self.executor().is_sandboxed().then(|| self.builder.probe_warm_start(language))?
    }

    pub(super) fn warm_start<'a>(
        &self,
        program: &'a Program,
        purpose: Purpose,
    ) -> Option<&'a ServerPlan> {
        self.builder.warm_start(program, purpose, &|| self.is_cancelled())
    }

    /// A slot in which `command` starts warm, if it has a `server_plan` and that pays.
    pub(super) fn slot_for(
        &self,
        server_plan: Option<&ServerPlan>,
        command: &Command,
        input: &Data,
    ) -> Result<Slot<'_>> {
        // A server that is in the run's sandbox already could not open a file as `/dev/stdin`.
        let can_read = |it: &&ServerPlan| it.kind.is_trusted() || input.path().is_none();
        self.executor()
            .slot_for(server_plan.filter(can_read).map(|server_plan| server_plan.server(command)))
    }

    /// Whether programs may read files that no cache key covers.
    pub fn has_opened_files(&self) -> bool {
        !self.builder.allow_read.is_empty()
    }

    /// Also returns the slot, in which the program may have left files.
    pub fn run_jury(
        &self,
        call: &JuryCall,
        stderr_copy: &mut dyn Write,
    ) -> Result<(Finished, Slot<'_>)> {
        let JuryCall { program, input, .. } = *call;
        let command = program.command(call.limits, call.arguments);
        let mut slot = self.slot_for(self.warm_start(program, call.purpose), &command, input)?;
        slot.place_all(call.files)?;
        let is_cancelled = || self.is_cancelled();
        let run = || {
            exec::run_copying_stderr(&mut slot, &command, Some(input), stderr_copy, &is_cancelled)
        };
        let finished = self.executor().shared(run).0?;
        let Outcome { termination, start_up, .. } = finished.outcome;
        let failure = Verdict::RuntimeError;
        if start_up.is_none() || termination == call.success || program.warm.has_agreed(failure) {
            return Ok((finished, slot));
        }
        drop(slot);
        let again =
            self.run_jury(&JuryCall { purpose: Purpose::Confirmation, ..*call }, stderr_copy)?;
        program.warm.note_repeat(failure, again.0.outcome.termination == termination);
        Ok(again)
    }
}

/// One run of a validator or a generator.
#[derive(Clone, Copy)]
pub(crate) struct JuryCall<'a> {
    pub program: &'a Program,
    pub limits: &'a Limits,
    pub arguments: &'a [String],
    pub input: &'a Data,
    /// What its working folder must hold.
    pub files: &'a [(PathBuf, Data)],
    pub purpose: Purpose,
    /// If a warm run ends in another way, an ordinary run checks that once.
    pub success: Termination,
}

#[must_use]
pub(crate) struct StageGuard<'a>(&'a Engine);

impl Drop for StageGuard<'_> {
    fn drop(&mut self) {
        self.0.tell(Event::StageEnded);
    }
}
