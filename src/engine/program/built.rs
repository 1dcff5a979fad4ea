//! What a build gives: something that can be started, or the compiler's reasons against it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use walkdir::{DirEntry, WalkDir};

use super::harness::HarnessStarts;
use super::language::Language;
use super::template;
use super::toolchain::Tool;
use super::warm::WarmRecord;
use crate::base::model::{CaseKind, Data, Limits, MIB};
use crate::base::store::Key;
use crate::base::suggestion::Note;
use crate::base::text;
use crate::platform::{Command, HardLimits, is_system_path};

/// Paths and names as a program sees them, each with what the user knows it by.
pub(crate) type Aliases = Arc<[(String, String)]>;

/// Something that can be started.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub label: String,
    pub language: Option<Language>,
    /// Changes whenever its behaviour might.
    pub identity: Key,
    /// `None` if it came from the cache or needed no build.
    pub build_time: Option<Duration>,
    /// Its compiler's, if they were asked for.
    pub warnings: String,
    /// It was built by its language's row of the table.
    pub(super) is_from_source: bool,
    /// It is not what its author handed in.
    pub(super) is_variant: bool,
    /// It is one of many faulty copies, so its runs are only a screening.
    pub is_mutant: bool,
    pub warm: Arc<WarmRecord>,
    /// The kind of case that it is started for. See [`Self::for_kind`].
    pub(super) kind: CaseKind,
    pub(super) harness: Option<Arc<HarnessStarts>>,
    /// A case fails if it leaks memory there.
    pub checks_leaks: bool,
    /// Its author's own text, for hints. `None` if there is none, or a great deal.
    pub source: Option<Arc<str>>,
    /// What its working folder must hold, by name.
    pub data_files: Vec<(PathBuf, Data)>,
    pub(super) arguments: Vec<OsString>,
    pub(super) environment: Vec<OsString>,
    pub(super) readable: Vec<PathBuf>,
    pub(super) is_self_contained: bool,
    pub aliases: Aliases,
    /// What it needs from the cache. If one of these is gone, a failure is not the program's fault.
    pub cached_files: Arc<[PathBuf]>,
}

/// The files of the cache entry in `folder`.
pub(super) fn cached_files(folder: &Path) -> Arc<[PathBuf]> {
    WalkDir::new(folder).into_iter().flatten().map(DirEntry::into_path).collect()
}

impl Program {
    pub fn in_users_names(&self, message: &str) -> String {
        text::replace_all(message, &self.aliases)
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
            limits: HardLimits {
                // The margin shows whether a case was close. It is never free time.
                cpu: limits.time * 3 / 2,
                wall: (limits.time * 2).max(limits.time + Duration::from_secs(1)),
                memory: limits.memory,
                // Above the memory limit, so that endless recursion is out of memory, not a crash.
                stack: limits.memory + 64 * MIB,
                stdout: output,
                stderr: output.max(256 * MIB),
                disk: output.max(64 * MIB),
            },
            pause_lock: None,
        }
    }

    /// The same program, with this in its environment.
    pub fn with_variable(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        let start = format!("{name}=");
        self.environment.retain(|known| !known.as_encoded_bytes().starts_with(start.as_bytes()));
        self.environment.push(format!("{start}{value}").into());
        self
    }

    /// The same program, with a shared library loaded before all others.
    pub fn with_library(mut self, path: PathBuf) -> Self {
        self = self.with_variable("LD_PRELOAD", path.display());
        self.readable.push(path);
        self
    }

    /// The same program with a stack of this size, if its runtime sets up its own stack.
    pub fn with_own_stack(mut self, bytes: u64) -> Self {
        for word in &mut self.arguments {
            if let Some(text) = word.to_str().filter(|it| it.contains("{stack_kib}")) {
                *word = text.replace("{stack_kib}", &(bytes / 1024).to_string()).into();
                self.warm = Arc::default();
            }
        }
        self
    }

    /// The cache's entry that it was built into.
    pub fn build_folder(&self) -> Option<&Path> {
        self.cached_files.first().map(PathBuf::as_path)
    }

    /// An earlier build of the same program, which lies in `folder`.
    pub fn with_build_folder(&self, folder: &Path) -> Self {
        let (own, other) =
            (self.build_folder().unwrap_or(folder).to_string_lossy(), folder.to_string_lossy());
        let moved = |word: &OsString| {
            word.to_str().map_or(word.clone(), |it| it.replace(&*own, &other).into())
        };
        Self {
            arguments: self.arguments.iter().map(moved).collect(),
            readable: self.readable.iter().cloned().chain([folder.to_owned()]).collect(),
            cached_files: cached_files(folder),
            warm: Arc::default(),
            ..self.clone()
        }
    }

    pub fn into_mutant(self) -> Self {
        Self { is_mutant: true, ..self }
    }

    /// The same program, started by `tool` in the same sandbox.
    pub fn under(mut self, tool: &Tool, options: &[&str]) -> Self {
        let start = [tool.path.clone().into()].into_iter().chain(options.iter().map(Into::into));
        self.arguments.splice(0..0, start);
        self.readable.extend(tool.readable.iter().cloned());
        (self.is_self_contained, self.warm) = (false, Arc::default());
        self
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
pub(crate) type Built = Result<Program, CompileError>;

#[derive(Clone, Debug)]
pub(crate) struct CompileError {
    pub message: Note,
    /// False if the compiler was stopped, which may not happen on a quieter machine.
    pub is_certain: bool,
}
