//! The library's public face. Whatever is here is promised for good, so it is kept small.

use std::io::{BufRead, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{Event, ProgramSpec, Report, SourceSpec};
use crate::engine::generate::prepare;
use crate::engine::judge::{Engine, EngineOptions, Policy};
use crate::engine::problem::{Overrides, Problem, Selection};
use crate::solvers::{self, SolveError};

/// Whether copies of this executable can serve as launchers.
pub(crate) static HAS_CALLED_INIT: AtomicBool = AtomicBool::new(false);

/// How a [`Grader`] runs programs. By default: in the sandbox, on every core.
#[derive(Clone, Debug, Default)]
pub struct Options(EngineOptions);

impl Options {
    /// How many cases run at once; 0 means one for each core.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.0.jobs = NonZero::new(jobs);
        self
    }

    /// Whether compilers and programs run in the sandbox.
    pub fn sandbox(mut self, is_on: bool) -> Self {
        self.0.no_sandbox = !is_on;
        self
    }

    /// Whether Python programs may be forked from an interpreter that is running already.
    pub fn warm_start(mut self, is_on: bool) -> Self {
        self.0.no_warm_start = !is_on;
        self
    }

    /// Lets compilers and programs read this file or folder too.
    pub fn allow_read(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.allow_read.push(path.into());
        self
    }

    /// Where builds and generated cases are kept, in place of `GRADER_CACHE_DIR` or the
    /// platform's cache folder.
    pub fn cache_folder(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.cache = Some(path.into());
        self
    }

    /// A `grader` executable of this version, to start programs with. It is needed where
    /// [`init`](crate::init) cannot be called first in `main`, as in a test.
    pub fn launcher(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.launcher = Some(path.into());
        self
    }
}

/// Something to judge.
#[derive(Clone, Debug)]
pub struct Submission(Named);

#[derive(Clone, Debug)]
enum Named {
    Path(PathBuf),
    Text(PathBuf, Vec<u8>),
    Command(String),
}

impl Submission {
    /// A source file, a folder of sources or an executable.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Named::Path(path.into()))
    }

    /// A source that is in memory. The extension of `name` gives its language, and messages call it
    /// by that name. It can include no file but the system's and those that are opened to it.
    pub fn text(name: impl Into<PathBuf>, source: impl Into<Vec<u8>>) -> Self {
        Self(Named::Text(name.into(), source.into()))
    }

    /// A command line, split like a shell's but run without one.
    pub fn command(line: impl Into<String>) -> Self {
        Self(Named::Command(line.into()))
    }

    /// One of a bundled problem's solvers, such as `fast`.
    pub fn builtin(name: &str) -> Self {
        Self::path(format!("builtin:{name}"))
    }
}

/// Loads problems and judges submissions. It may be shared between threads.
pub struct Grader {
    engine: Engine,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Grader {
    /// Fails unless [`init`](crate::init) was called or [`Options::launcher`] names an executable.
    pub fn new(options: Options) -> Result<Self, Error> {
        if options.0.launcher.is_none() && !HAS_CALLED_INIT.load(Relaxed) {
            let message = "call grader::init() first in main, \
                or name a grader executable with Options::launcher";
            return Err(Error::of(ErrorKind::InvalidSettings, message));
        }
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let collected = warnings.clone();
        let observer = move |event: Event| {
            if let Event::Warning(warning) = event {
                collected.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_string());
            }
        };
        Ok(Self { engine: Engine::new(options.0, Arc::new(observer))?, warnings })
    }

    /// Loads a folder or a zip in any supported format, or a bundled problem by its id.
    pub fn problem(&self, name: impl AsRef<Path>) -> Result<Problem, Error> {
        self.engine.load(name.as_ref(), &Overrides::default())
    }

    /// Judges on every case. A submission's failure is a verdict in the report, not an error.
    pub fn judge(&self, problem: &Problem, submission: &Submission) -> Result<Report, Error> {
        let spec = match &submission.0 {
            Named::Path(path) => problem.submission(path, None),
            Named::Text(name, text) => {
                problem.complete(SourceSpec { text: Some(text.clone()), ..SourceSpec::at(name) })
            }
            Named::Command(line) => ProgramSpec::Command(line.clone()),
        };
        let set = prepare(&self.engine, problem, &Selection::All)?;
        set.evaluate(&set.admit(&spec)?, Policy::default())
    }

    /// What the command would have warned of so far, such as a protection that this kernel lacks.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Runs a bundled problem's solver in this process.
///
/// ```
/// let mut output = Vec::new();
/// grader::solve("hdu1010", "fast", "2 2 1\nSD\n..\n0 0 0\n".as_bytes(), &mut output)?;
/// assert_eq!(output, b"YES\n");
/// # Ok::<(), grader::Error>(())
/// ```
pub fn solve(
    problem: &str,
    solver: &str,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<(), Error> {
    let kind = match solvers::family(problem) {
        Some(_) => ErrorKind::InvalidSubmission,
        None => ErrorKind::ProblemNotFound,
    };
    let solver = solvers::find(problem, solver).map_err(|message| Error::of(kind, message))?;
    solver(&mut input, &mut output).map_err(|error| match error {
        SolveError::Io(cause) => Error::caused_by(cause),
        malformed => Error::of(ErrorKind::InvalidInput, malformed),
    })
}
