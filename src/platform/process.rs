//! What is asked of a run and what is known after it, in the same terms on every system.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{InputPipe, Launcher, OutputPipe};

/// The version, and a hash of the sources that this executable was built from.
pub(crate) const BUILD_ID: &str = env!("GRADER_BUILD");

/// What a launcher is for, over all its runs.
#[derive(Clone, Copy)]
pub(crate) struct LauncherOptions<'a> {
    /// An executable that calls `serve_as_launcher` first, for a system that needs a helper.
    pub helper: &'a Path,
    /// This process is that executable, and still small, so a copy of it will do.
    pub may_fork: bool,
    /// To be removed if the grader dies.
    pub scratch: &'a Path,
    /// Below `scratch`: the programs' working folder, and the only place where they may write.
    pub folder: &'a Path,
    pub sandbox: bool,
}

/// Where a program's standard input comes from.
pub(crate) enum Stdin<'a> {
    Nothing,
    /// The program can seek in them, as in a file, but learns no path.
    Bytes(&'a [u8]),
    File(std::fs::File),
    /// The caller writes it while the program runs.
    Pipe,
}

/// The most processes and threads that one program may have at once.
pub(crate) const MAX_TASKS: usize = 256;

/// A program to start. Its environment is exactly `environment`, plus `HOME` and `TMPDIR`.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Command {
    /// The first is the executable's absolute path.
    pub arguments: Vec<OsString>,
    pub environment: Vec<OsString>,
    /// Files and folders that it may read, besides the system's.
    pub readable: Vec<OsString>,
    /// It is a compiled program, and needs no compiler's or interpreter's files.
    pub is_self_contained: bool,
    pub limits: HardLimits,
    /// The folder of a `PauseLock`. The program is paused while a grader holds that lock.
    pub pause_lock: Option<OsString>,
}

/// A runtime that stays between runs, so that they start warm.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Server {
    pub kind: ServerKind,
    /// How to start it.
    pub command: Command,
    /// How the arguments of each run begin. The server gets only the rest of them.
    pub replaces: Vec<OsString>,
    /// It ends after so many runs.
    pub max_runs: u32,
    /// It is started for the first run, and not only after a few ordinary ones.
    pub is_urgent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) enum ServerKind {
    /// It runs no submission's code, and forks for each run. The child gets the run's sandbox.
    Python,
    /// It is the compiled program itself, which forks for each run before its `main`.
    Native,
    /// It loads one program's classes again for each run.
    Jvm,
}

impl ServerKind {
    /// Whether it holds no submission's code. It may then serve many programs, and each run gets a
    /// sandbox of its own. Any other server is in the one sandbox of all its runs.
    pub fn is_trusted(self) -> bool {
        self == Self::Python
    }
}

/// Where a program is stopped. The limits that decide its verdict may be lower.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct HardLimits {
    pub cpu: Duration,
    /// Time spent waiting for a core does not count.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
    pub stdout: u64,
    pub stderr: u64,
    /// The size of everything in its folder.
    pub disk: u64,
}

/// How a program ended and what it used. This holds no verdict.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub termination: Termination,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub left_files: bool,
    /// The sandbox was seen to keep it from creating or changing a file outside its folder.
    pub was_refused: bool,
    /// The grader stood still meanwhile, as after Ctrl-Z, so the program may have waited for it.
    pub grader_paused: bool,
    /// Set if it started warm: the server's own time to start, which `cpu` and `wall` include.
    pub start_up: Option<Duration>,
    /// The launcher still has its server.
    pub has_server: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Termination {
    Exited(i32),
    /// The system ended it: the number is a signal's, or an exception's.
    Crashed(i32),
    Stopped(StopReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum StopReason {
    Cpu,
    Wall,
    Memory,
    Stdout,
    Stderr,
    Disk,
    Tasks,
    /// The grader no longer needs the result.
    Cancelled,
}

/// A limit that the grader was started under, and that it cannot lift for its programs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum InheritedLimit {
    Stack(u64),
    FileSize(u64),
    AddressSpace(u64),
    Tasks(u64),
    Cpu(Duration),
}

/// One promise of the sandbox, and whether this machine keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Protection {
    pub name: String,
    pub active: bool,
    /// Whether strangers' code is unsafe to run without it.
    pub essential: bool,
    /// By what means, or why not.
    pub how: String,
}

impl Protection {
    pub fn none(reason: &str) -> Self {
        Self::new("the whole sandbox", true, Err(reason.to_owned()))
    }

    pub fn new(name: &str, essential: bool, state: Result<String, String>) -> Self {
        let active = state.is_ok();
        Self { name: name.to_owned(), active, essential, how: state.unwrap_or_else(|why| why) }
    }
}

/// Something that [`super::wait_for`] can wait for.
#[derive(Clone, Copy)]
pub(crate) enum Awaited<'a> {
    /// There are bytes to read.
    Output(&'a OutputPipe),
    /// There is room to write.
    Room(&'a InputPipe),
    /// The running program's outcome is known.
    End(&'a Launcher),
}
