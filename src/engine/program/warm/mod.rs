//! Which programs can start warm, and the server that each needs.
//!
//! The kind of server follows from a program's command line. So a language that a user has set up
//! in an unusual way simply starts in the ordinary way.

mod jvm;
mod python;

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use bstr::ByteSlice;

use super::builder::Builder;
use super::built::Program;
use super::compilation::Compilation;
use super::compiler;
use crate::base::model::{Data, Purpose};
use crate::engine::exec::{IsCancelled, WarmStarts};
use crate::platform::{Command, HardLimits, Server, ServerKind};

/// A compiled program starts quickly, so its server pays only after many runs.
const ORDINARY_NATIVE_RUNS: u32 = 24;
/// The JVM's server must be compiled once for each cache.
const ORDINARY_JVM_RUNS: u32 = 4;
/// The runs of one Python server share the seed of `hash`, which decides the order of a set of
/// strings. These first runs each have a seed of their own, so a lucky order rarely lasts.
const ORDINARY_RUNS_WITH_SETS: u32 = 8;
/// The kernel's limit on a server's CPU time. The launcher holds each run to its own limit.
const SERVER_TIME: Duration = Duration::from_secs(24 * 3600);

/// What is known of a program's warm starts. All copies of the program share it.
#[derive(Debug, Default)]
pub(crate) struct WarmStart {
    recipe: OnceLock<Option<Recipe>>,
    runs: AtomicU32,
    is_off: AtomicBool,
    has_agreed: AtomicBool,
}

/// How to make a program's server.
#[derive(Debug)]
pub(crate) struct Recipe {
    pub kind: ServerKind,
    /// The server's command line.
    arguments: Vec<OsString>,
    /// How the command line of each run begins.
    replaces: Vec<OsString>,
    /// What the server reads besides the program's own files.
    readable: Option<OsString>,
    /// So many of the program's runs start in the ordinary way first.
    ordinary_runs: u32,
}

impl WarmStart {
    /// From now on the program starts in the ordinary way.
    pub fn stop(&self) {
        self.is_off.store(true, Relaxed);
    }

    /// Whether an ordinary run has failed in the same way as a warm one.
    pub fn has_agreed(&self) -> bool {
        self.has_agreed.load(Relaxed)
    }

    /// Takes in whether an ordinary run has repeated the failure of a warm one.
    pub fn note_repeat(&self, is_same: bool) {
        if is_same { &self.has_agreed } else { &self.is_off }.store(true, Relaxed);
    }
}

impl Recipe {
    /// The server for `command`. Commands that differ only in their last arguments, their time
    /// limits and the grader's own variables get the same server.
    pub fn server(&self, command: &Command) -> Server {
        let HardLimits { memory, stack, disk, .. } = command.limits;
        // A case's own files add to its room on disk. Each run is held to its exact limit.
        let (cpu, wall, disk) = (SERVER_TIME, SERVER_TIME, 2 * disk.next_power_of_two());
        let sized = |word| super::template::with_memory(word, memory);
        let mut own = Command {
            arguments: self.arguments.iter().map(sized).collect(),
            environment: command.environment.clone(),
            // Python's server is for many programs. Each child narrows this to its own files.
            readable: Vec::from_iter(self.readable.clone()),
            limits: HardLimits { cpu, wall, memory, stack, disk, ..HardLimits::default() },
            ..Command::default()
        };
        own.environment.retain(|it| !it.as_encoded_bytes().starts_with(b"GRADER_"));
        if self.kind != ServerKind::Python {
            own.readable.extend(command.readable.iter().cloned());
            own.is_self_contained = command.is_self_contained;
        }
        Server {
            kind: self.kind,
            command: own,
            replaces: self.replaces.iter().map(sized).collect(),
        }
    }
}

impl Builder {
    /// How `program` can start warm in its next run. It may build the JVM's server.
    pub fn warm_start<'a>(
        &self,
        program: &'a Program,
        purpose: Purpose,
        is_cancelled: IsCancelled,
    ) -> Option<&'a Recipe> {
        let (mode, warm) = (self.executor.warm_starts, &*program.warm);
        let is_eager = mode == WarmStarts::Always;
        // Only Python's server is out of a submission's reach, so only it may give verdicts.
        let is_allowed = match purpose {
            Purpose::Confirmation => false,
            Purpose::Verdict => is_eager || python::is_interpreted(program),
            Purpose::Search | Purpose::Screening => true,
        };
        if mode == WarmStarts::Off || !is_allowed || warm.is_off.load(Relaxed) {
            return None;
        }
        let runs = warm.runs.fetch_add(1, Relaxed);
        let is_due = |ordinary_runs| is_eager || runs >= ordinary_runs;
        let is_early = jvm::is_on_jvm(program) && !is_due(ORDINARY_JVM_RUNS);
        let recipe =
            (!is_early).then(|| warm.recipe.get_or_init(|| self.recipe(program, is_cancelled)));
        recipe?.as_ref().filter(|recipe| is_due(recipe.ordinary_runs))
    }

    /// Like [`Self::warm_start`], for Python alone. It never builds anything.
    pub fn python_start<'a>(&self, program: &'a Program, purpose: Purpose) -> Option<&'a Recipe> {
        python::is_interpreted(program).then(|| self.warm_start(program, purpose, &|| false))?
    }

    fn recipe(&self, program: &Program, is_cancelled: IsCancelled) -> Option<Recipe> {
        if program.is_self_contained {
            native_recipe(program)
        } else if jvm::is_on_jvm(program) {
            jvm::recipe(self, program, is_cancelled)
        } else {
            python::recipe(program)
        }
    }

    /// The kind of server that `program` can have on this machine.
    pub fn try_warm_start(&self, program: &Program, command: &Command) -> Option<ServerKind> {
        let recipe = self.recipe(program, &|| false)?;
        self.executor.can_host(recipe.server(command)).ok()?.then_some(recipe.kind)
    }

    /// The server for a build that only has Python check its syntax.
    pub(super) fn server_to_compile(&self, compilation: &Compilation) -> Option<Server> {
        let language = &compilation.sources.language;
        if !python::is_python(language) || language.compile.0.is_empty() {
            return None;
        }
        let command = compilation.compiler(self, &language.compile).ok()?;
        let recipe = python::recipe_for(&command.arguments, &[])?;
        Some(recipe.server(&Command { limits: compiler::LIMITS, ..command }))
    }
}

/// A program that is linked statically loads no library, so it cannot be made a server.
fn native_recipe(program: &Program) -> Option<Recipe> {
    let path = program.arguments.first()?;
    let start = Data::File(Path::new(path).to_owned()).start(4096).ok()?;
    start.contains_str("/ld-").then(|| Recipe {
        kind: ServerKind::Native,
        arguments: vec![path.clone()],
        replaces: vec![path.clone()],
        readable: None,
        ordinary_runs: ORDINARY_NATIVE_RUNS,
    })
}
