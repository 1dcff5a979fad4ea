//! Which programs can start warm, and the server that each needs.
//!
//! The kind of server follows from a program's command line. So a language that a user has set up
//! in an unusual way simply starts in the ordinary way.

mod jvm;
mod python;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use bstr::ByteSlice;

use super::builder::Builder;
use super::built::Program;
use super::compilation::Compilation;
use super::compiler;
use crate::base::model::{CaseKind, Data, Purpose, Verdict};
use crate::engine::exec::{IsCancelled, WarmMode};
use crate::platform::{Command, HardLimits, Server, ServerKind};

// The executor lets a few more runs start in the ordinary way, after those that are counted here.
/// A compiled program starts quickly, so its server pays only after many runs.
const ORDINARY_NATIVE_RUNS: u32 = 24;
/// The JVM's server must be compiled once for each cache.
const ORDINARY_JVM_RUNS: u32 = 4;
/// A server is replaced after so many runs. That bounds what it can collect over time.
const MAX_RUNS: u32 = 20_000;
/// The kernel's limit on a server's CPU time. The launcher holds each run to its own limit.
const SERVER_TIME: Duration = Duration::from_secs(24 * 3600);

/// What is known of a program's warm starts. All copies of the program share it.
#[derive(Debug, Default)]
pub(crate) struct WarmRecord {
    server_plan: OnceLock<Option<ServerPlan>>,
    runs: AtomicU32,
    is_off: AtomicBool,
    /// The failures that an ordinary run has repeated.
    agreed: Mutex<HashSet<Verdict>>,
    /// The records of its harnesses, for calls and for unit tests. They have servers of their own.
    of_harnesses: [OnceLock<Arc<WarmRecord>>; 2],
}

/// How to make a program's server.
#[derive(Debug)]
pub(crate) struct ServerPlan {
    pub kind: ServerKind,
    /// The server's command line.
    arguments: Vec<OsString>,
    /// How the command line of each run begins.
    replaces: Vec<OsString>,
    /// What the server reads besides the program's own files.
    readable: Option<OsString>,
    /// So many of the program's runs start in the ordinary way first.
    ordinary_runs: u32,
    /// Even the first run pays for the server, as loading a test framework takes so long.
    is_urgent: bool,
    max_runs: u32,
}

impl WarmRecord {
    /// From now on the program starts in the ordinary way.
    pub fn stop(&self) {
        self.is_off.store(true, Relaxed);
        self.of_harnesses.iter().filter_map(OnceLock::get).for_each(|record| record.stop());
    }

    pub(super) fn for_kind(&self, kind: CaseKind) -> Arc<Self> {
        self.of_harnesses[usize::from(kind == CaseKind::UnitTest)].get_or_init(Arc::default).clone()
    }

    /// Whether an ordinary run has repeated a warm run's failure of this kind.
    pub fn has_agreed(&self, failure: Verdict) -> bool {
        self.agreed.lock().unwrap_or_else(PoisonError::into_inner).contains(&failure)
    }

    /// Takes in whether an ordinary run has ended in the same way as a warm one.
    pub fn note_repeat(&self, failure: Verdict, is_same: bool) {
        if is_same {
            self.agreed.lock().unwrap_or_else(PoisonError::into_inner).insert(failure);
        } else {
            self.stop();
        }
    }
}

impl ServerPlan {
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
        if !self.kind.is_trusted() {
            own.readable.extend(command.readable.iter().cloned());
            own.is_self_contained = command.is_self_contained;
        }
        Server {
            kind: self.kind,
            max_runs: self.max_runs,
            is_urgent: self.is_urgent,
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
    ) -> Option<&'a ServerPlan> {
        let (mode, warm) = (self.executor.warm_mode, &*program.warm);
        // A unit test shares its process with the submission in any case.
        let is_eager = mode == WarmMode::Always || program.framework().is_some();
        // Only Python's server is out of a submission's reach, so only it may give verdicts.
        let is_allowed = match purpose {
            Purpose::Confirmation => false,
            Purpose::Verdict => is_eager || python::is_interpreted(program),
            Purpose::Search | Purpose::Screening => true,
        };
        if mode == WarmMode::Off || !is_allowed || warm.is_off.load(Relaxed) {
            return None;
        }
        let runs = warm.runs.fetch_add(1, Relaxed);
        let is_due = |ordinary_runs| is_eager || program.is_mutant || runs >= ordinary_runs;
        let is_early = jvm::is_on_jvm(program) && !is_due(ORDINARY_JVM_RUNS);
        let server_plan = (!is_early)
            .then(|| warm.server_plan.get_or_init(|| self.server_plan(program, is_cancelled)));
        server_plan?.as_ref().filter(|server_plan| is_due(server_plan.ordinary_runs))
    }

    /// Like [`Self::warm_start`], for Python alone. It never builds anything.
    pub fn python_start<'a>(&self, program: &'a Program) -> Option<&'a ServerPlan> {
        python::is_interpreted(program)
            .then(|| self.warm_start(program, Purpose::Verdict, &|| false))?
    }

    fn server_plan(&self, program: &Program, is_cancelled: IsCancelled) -> Option<ServerPlan> {
        if program.is_self_contained {
            native_plan(program)
        } else if jvm::is_on_jvm(program) {
            jvm::server_plan(self, program, is_cancelled)
        } else {
            python::server_plan(program)
        }
    }

    /// The kind of server that `program` can have on this machine.
    pub fn try_warm_start(&self, program: &Program, command: &Command) -> Option<ServerKind> {
        let server_plan = self.server_plan(program, &|| false)?;
        self.executor.can_host(server_plan.server(command)).ok()?.then_some(server_plan.kind)
    }

    /// The server for a build that only has Python check its syntax.
    pub(super) fn server_to_compile(&self, compilation: &Compilation) -> Option<Server> {
        let language = &compilation.sources.language;
        if !python::is_python(language) || language.compile.0.is_empty() {
            return None;
        }
        let command = compilation.compiler(self, &language.compile).ok()?;
        let server_plan = python::plan_for(&command.arguments, &[])?;
        Some(server_plan.server(&Command { limits: compiler::LIMITS, ..command }))
    }
}

/// A program that is linked statically loads no library, so it cannot be made a server.
fn native_plan(program: &Program) -> Option<ServerPlan> {
    let path = program.arguments.first()?;
    let start = Data::File(Path::new(path).to_owned()).start(4096).ok()?;
    start.contains_str("/ld-").then(|| ServerPlan {
        kind: ServerKind::Native,
        arguments: vec![path.clone()],
        replaces: vec![path.clone()],
        readable: None,
        ordinary_runs: ORDINARY_NATIVE_RUNS,
        is_urgent: false,
        max_runs: MAX_RUNS,
    })
}
