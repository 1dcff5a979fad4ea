//! What every job shares: the builder, the worker threads, cancellation and events.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Context, Error, Result};
use crate::exec::Executor;
use crate::model::{Event, ProgramSpec};
use crate::problem::{self, Problem};
use crate::program::{Builder, Built, Profile, Program, Settings};
use crate::store::Store;

pub(crate) type Observer = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Debug, Default)]
pub(crate) struct EngineOptions {
    /// Unset: one for each core.
    pub jobs: Option<NonZero<usize>>,
    pub no_sandbox: bool,
    pub allow_read: Vec<PathBuf>,
    /// Unset: this program.
    pub launcher: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    /// Once set, running programs are stopped and no new one starts.
    pub cancelled: Arc<AtomicBool>,
}

pub(crate) struct Engine {
    pub builder: Builder,
    jobs: Option<NonZero<usize>>,
    pool: OnceLock<Result<ThreadPool>>,
    cancelled: Arc<AtomicBool>,
    observer: Observer,
    warned: Mutex<BTreeSet<String>>,
}

impl Engine {
    pub fn new(options: EngineOptions, observer: Observer) -> Result<Self> {
        let launcher = options
            .launcher
            .map_or_else(std::env::current_exe, |path| path.canonicalize())
            .context("cannot find the launcher")?;
        let told = observer.clone();
        let executor =
            Executor::new(launcher, !options.no_sandbox, Box::new(move |gaps| told(Event::Warning(gaps))))?;
        let settings = Settings::load()?;
        let store = Store::open(options.cache, settings.cache_size)?;
        let builder = Builder::new(executor, store, settings, &options.allow_read)?;
        Ok(Self {
            builder,
            jobs: options.jobs,
            pool: OnceLock::new(),
            cancelled: options.cancelled,
            observer,
            warned: Mutex::default(),
        })
    }

    pub fn executor(&self) -> &Executor {
        &self.builder.executor
    }

    pub fn store(&self) -> &Store {
        &self.builder.store
    }

    pub fn load(&self, name: &std::path::Path) -> Result<Problem> {
        let problem = problem::load(name, self.store())?;
        self.warn_about(&problem);
        Ok(problem)
    }

    pub fn warn_about(&self, problem: &Problem) {
        problem.warnings.iter().for_each(|warning| self.warn(format!("{}: {warning}", problem.id)));
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn stage(&self, name: impl Into<String>, steps: usize) {
        (self.observer)(Event::Stage(name.into(), steps));
    }

    pub fn advance(&self, steps: usize) {
        (self.observer)(Event::Advance(steps));
    }

    /// Each warning is given once.
    pub fn warn(&self, warning: String) {
        if self.warned.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.clone()) {
            (self.observer)(Event::Warning(warning));
        }
    }

    pub fn build(&self, spec: &ProgramSpec, profile: Profile) -> Result<Built> {
        self.builder.build(&self.builder.plan(spec, profile)?, &|| self.is_cancelled())
    }

    pub fn build_jury(&self, role: &str, spec: &ProgramSpec) -> Result<Program> {
        self.builder.build_jury(role, spec, &|| self.is_cancelled())
    }

    /// Runs `worker` on every thread, or on `most` of them.
    ///
    /// Workers may call this again. Threads that are free then join the inner job, so one queue
    /// keeps every core busy to the end.
    pub fn on_every_thread(&self, most: usize, worker: impl Fn() + Sync) -> Result<()> {
        if most <= 1 {
            worker();
            return Ok(());
        }
        let build = || {
            ThreadPoolBuilder::new()
                .num_threads(self.jobs.map_or(0, NonZero::get))
                .build()
                .context("cannot start threads")
        };
        let pool = self.pool.get_or_init(build).as_ref().map_err(Clone::clone)?;
        pool.scope(|scope| (0..pool.current_num_threads().min(most)).for_each(|_| scope.spawn(|_| worker())));
        Ok(())
    }

    /// Does `work` for each item in parallel, starting them in order. After an error none is
    /// started, and the earliest error is returned.
    pub fn map<I: Sync, T: Send + Sync>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        let (next, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        self.on_every_thread(items.len(), || {
            while !has_failed.load(Relaxed) && !self.is_cancelled() {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                has_failed.fetch_or(results[index].get_or_init(|| work(item)).is_err(), Relaxed);
            }
        })?;
        results
            .into_iter()
            .map(|result| result.into_inner().unwrap_or_else(|| Err(Error::cancelled())))
            .collect()
    }
}
