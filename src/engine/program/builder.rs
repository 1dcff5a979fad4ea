//! What all builds share: the executor, the cache, the language table and the tools found so far.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::built::Built;
use super::includes::Access;
use super::language::Language;
use super::settings::Settings;
use super::toolchain::Tool;
use crate::base::error::{Context, Result};
use crate::base::files::RealPath;
use crate::base::model::SourceSpec;
use crate::base::store::{Key, Store};
use crate::engine::exec::Executor;

/// Builds programs in the sandbox, and keeps the results.
pub(crate) struct Builder {
    pub executor: Executor,
    pub store: Store,
    pub settings: Settings,
    /// What every compiler and program may read besides its own files.
    pub allow_read: Vec<PathBuf>,
    /// Someone waits for each build, so headers are precompiled by a helper process.
    pub precompiles_in_background: bool,
    tools: Once<String, Result<Tool>>,
    /// Whether each toolchain works. This is not stored, as it can change at any time.
    pub(super) probes: Once<String, Result<()>>,
    /// By language, the state of the libraries that its programs can load.
    pub(super) installed: Once<String, Key>,
    /// Held while one thing is built, so that two threads do not both build it.
    building: Once<Key, Arc<Mutex<()>>>,
    /// Builds that were done early. Each waits here for the one call that asks for it.
    pub(super) early: Mutex<HashMap<Key, Built>>,
}

impl Builder {
    pub fn new(
        executor: Executor,
        store: Store,
        settings: Settings,
        allow_read: &[PathBuf],
    ) -> Result<Self> {
        let allow_read =
            allow_read.iter().map(|path| path.real_path().at(path)).collect::<Result<_>>()?;
        Ok(Self {
            executor,
            store,
            settings,
            allow_read,
            precompiles_in_background: false,
            tools: Once::default(),
            probes: Once::default(),
            installed: Once::default(),
            building: Once::default(),
            early: Mutex::default(),
        })
    }

    pub fn tool(&self, language: &Language) -> Result<Tool> {
        self.tools.get(format!("language {}", language.id), || {
            let mut tool = Tool::of(language, &self.store)?;
            if language.base_id() == "python" {
                tool.keep_python_path(&self.allow_read);
            }
            Ok(tool)
        })
    }

    pub fn tool_named(&self, name: &str, neighbour: Option<&Tool>) -> Result<Tool> {
        let key = format!("{name} beside {:?}", neighbour.map(|tool| &tool.path));
        self.tools.get(key, || Tool::named(name, neighbour, &self.settings, &self.store))
    }

    pub(super) fn exclusively<T>(&self, key: Key, work: impl FnOnce() -> T) -> T {
        let lock = self.building.get(key, Arc::default);
        let _building = lock.lock().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    /// A problem's own program may also include from a shared folder that the problem lies in.
    pub(super) fn access_for(&self, source: &SourceSpec) -> Access {
        let (Access::Sandboxed(mut open), Some(jury)) = (self.access(), &source.jury) else {
            return self.access();
        };
        let shared = self.settings.outside_access(&[]).shared.into_iter();
        open.extend(shared.filter(|folder| jury.root.starts_with(folder)));
        Access::Sandboxed(open)
    }

    pub(super) fn access(&self) -> Access {
        if self.executor.is_sandboxed() {
            Access::Sandboxed(self.allow_read.clone())
        } else {
            Access::Unrestricted
        }
    }
}

/// Values that are each computed once, without making threads that want others wait.
pub(super) struct Once<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Once<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: std::hash::Hash + Eq, V: Clone> Once<K, V> {
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}
