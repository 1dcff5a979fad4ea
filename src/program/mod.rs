//! From what a user hands in to something that can be started: languages, toolchains and building.

mod compile;
mod entry;
mod includes;
mod java;
mod language;
mod precompiled;
mod ready;
mod scripted;
mod sources;
mod template;
mod toolchain;

use std::collections::HashMap;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

pub(crate) use entry::{has_main_function, imported_names};
pub(crate) use language::{Language, Settings};
pub(crate) use sources::Sources;
pub(crate) use toolchain::{Tool, file_identity};

use crate::error::{Context, Result};
use crate::exec::{Bounds, Command, Executor, Unwanted, is_system_path};
use crate::files;
use crate::model::{Limits, MIB, ProgramSpec};
use crate::store::{Key, Store};
use compile::Compilation;

/// The first argument that makes the grader's executable act as a built-in solver.
pub(crate) const BUILTIN_ARGUMENT: &str = "__builtin";

/// Something that can be started.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub label: String,
    pub language: Option<Language>,
    /// Changes whenever its behaviour might.
    pub identity: Key,
    /// Unset if it came from the cache or needed no build.
    pub build_time: Option<Duration>,
    arguments: Vec<OsString>,
    environment: Vec<OsString>,
    readable: Vec<PathBuf>,
    is_self_contained: bool,
    /// Paths and names as the program sees them, each with what the user knows it by.
    aliases: Vec<(String, String)>,
}

impl Program {
    pub fn in_users_names(&self, message: &str) -> String {
        sources::replace_all(message, &self.aliases)
    }

    /// How to start it with these further arguments, so that it is stopped soon after `limits`.
    pub fn command<S: Into<OsString>>(
        &self,
        limits: &Limits,
        arguments: impl IntoIterator<Item = S>,
    ) -> Command {
        let sized = |word| template::with_memory(word, limits.memory);
        let output = limits.output_for(0);
        Command {
            arguments: self
                .arguments
                .iter()
                .map(sized)
                .chain(arguments.into_iter().map(Into::into))
                .collect(),
            environment: self.environment.iter().map(sized).collect(),
            readable: self.readable.iter().map(Into::into).collect(),
            is_self_contained: self.is_self_contained,
            bounds: Bounds {
                // The margin shows whether a case was close. It is never free time.
                cpu: limits.time * 3 / 2,
                wall: (limits.time * 2).max(limits.time + Duration::from_secs(1)),
                memory: limits.memory,
                // Above the memory limit, so that endless recursion is out of memory and not a crash.
                stack: limits.memory + 64 * MIB,
                stdout: output,
                stderr: output.max(256 * MIB),
                disk: output.max(64 * MIB),
            },
        }
    }

    /// Whether the sandbox lets it read `path`.
    pub fn can_read(&self, path: &Path) -> bool {
        is_system_path(path) || self.readable.iter().any(|granted| path.starts_with(granted))
    }

    pub fn stop_reading(&mut self, is_secret: impl Fn(&Path) -> bool) {
        self.readable.retain(|path| !is_secret(path));
    }
}

/// A program, or what its compiler said against it.
pub(crate) type Built = Result<Program, Rejection>;

#[derive(Clone, Debug)]
pub(crate) struct Rejection {
    pub message: String,
    /// False if the compiler was stopped, which may not happen on a quieter machine.
    pub is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Profile {
    Judging,
    /// With the language's run-time checks switched on.
    Debugging,
}

/// All that is known of a program before any compiler has run.
pub(crate) enum Plan {
    Ready(Box<Program>),
    Compile(Box<Compilation>),
}

impl Plan {
    pub fn sources(&self) -> Option<&Sources> {
        match self {
            Self::Ready(_) => None,
            Self::Compile(compilation) => Some(&compilation.sources),
        }
    }

    pub fn language(&self) -> Option<&Language> {
        match self {
            Self::Ready(program) => program.language.as_ref(),
            Self::Compile(compilation) => Some(&compilation.sources.language),
        }
    }
}

/// Builds programs in the sandbox, and keeps the results.
pub(crate) struct Builder {
    pub executor: Executor,
    pub store: Store,
    pub settings: Settings,
    /// What every compiler and program may read besides its own files.
    pub allow_read: Vec<PathBuf>,
    tools: Once<String, Result<Tool>>,
    /// Held while one thing is built, so that two threads do not both build it.
    building: Once<Key, Arc<Mutex<()>>>,
}

impl Builder {
    pub fn new(executor: Executor, store: Store, settings: Settings, allow_read: &[PathBuf]) -> Result<Self> {
        let allow_read = allow_read.iter().map(|path| path.canonicalize().at(path)).collect::<Result<_>>()?;
        Ok(Self { executor, store, settings, allow_read, tools: Once::default(), building: Once::default() })
    }

    pub fn tool(&self, language: &Language) -> Result<Tool> {
        self.tools.get(format!("language {}", language.id), || Tool::of(language))
    }

    fn tool_named(&self, name: &str, neighbour: Option<&Tool>) -> Result<Tool> {
        let key = format!("{name} beside {:?}", neighbour.map(|tool| &tool.path));
        self.tools.get(key, || Tool::named(name, neighbour, &self.settings))
    }

    pub fn plan(&self, spec: &ProgramSpec, profile: Profile) -> Result<Plan> {
        let ready = match spec {
            ProgramSpec::Builtin { family, name } => self.builtin(family, name)?,
            ProgramSpec::Command(line) => self.command_line(line)?,
            ProgramSpec::Source(source) => {
                let metadata = source.path.metadata().context(&source.label)?;
                let is_source =
                    source.language.is_some() || self.settings.by_extension(&source.path).is_some();
                // A zip drops the executable bit, so the content is asked too.
                let is_executable = metadata.permissions().mode() & 0o111 != 0
                    || [&b"\x7fELF"[..], b"#!"].iter().any(|magic| files::starts_with(&source.path, magic));
                if metadata.is_dir() || is_source || !is_executable {
                    return Ok(Plan::Compile(Box::new(self.compilation(source, profile)?)));
                }
                self.executable(source)?
            }
        };
        Ok(Plan::Ready(Box::new(ready)))
    }

    /// The identity that the built program has, if nothing has changed since it was last built.
    pub fn identity(&self, plan: &Plan) -> Key {
        match plan {
            Plan::Ready(program) => program.identity,
            Plan::Compile(compilation) => self.with_dependencies(compilation.key),
        }
    }

    pub fn build(&self, plan: &Plan, unwanted: Unwanted) -> Result<Built> {
        match plan {
            Plan::Ready(program) => Ok(Ok((**program).clone())),
            Plan::Compile(compilation) => {
                self.exclusively(compilation.key, || self.compile(compilation, unwanted))
            }
        }
    }

    /// Builds a program that belongs to a problem. If it does not compile, the problem is broken.
    pub fn build_jury(&self, role: &str, spec: &ProgramSpec, unwanted: Unwanted) -> Result<Program> {
        let built = match spec {
            ProgramSpec::Source(source) if scripted::has_scripts(&source.path) => {
                self.build_by_scripts(source, unwanted)
            }
            _ => self.plan(spec, Profile::Judging).and_then(|plan| self.build(&plan, unwanted)),
        };
        built.map_err(|error| error.within(format_args!("the {role}")))?.map_err(|rejection| {
            crate::Error::of(
                crate::error::Kind::BadData,
                format!("the {role} {spec} does not compile:\n{}", rejection.message),
            )
        })
    }

    fn exclusively<T>(&self, key: Key, work: impl FnOnce() -> T) -> T {
        let lock = self.building.get(key, Arc::default);
        let _building = lock.lock().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

/// Values that are each computed once, without making threads that want others wait.
struct Once<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Once<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: std::hash::Hash + Eq, V: Clone> Once<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}
