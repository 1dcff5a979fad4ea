//! The library's public face. Whatever is here is promised for good, so it is kept small.

use std::io::{BufRead, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Error, Result, bail};
use crate::exec::launcher;
use crate::generate::TestSet;
use crate::judge::{Course, Engine, EngineOptions};
use crate::model::{Event, ProgramSpec, Report};
use crate::problem::Problem;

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

    /// Lets compilers and programs read this file or folder too.
    pub fn allow_read(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.allow_read.push(path.into());
        self
    }

    /// Where builds and generated cases are kept, in place of `GRADER_CACHE_DIR` or the platform's cache folder.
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
    Command(String),
}

impl Submission {
    /// A source file, a folder of sources or an executable.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(Named::Path(path.into()))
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
        if options.0.launcher.is_none() && !launcher::is_offered() {
            bail!("call grader::init() first in main, or name a grader executable with Options::launcher");
        }
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let collected = warnings.clone();
        let observer = move |event| {
            if let Event::Warning(warning) = event {
                collected.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
            }
        };
        Ok(Self { engine: Engine::new(options.0, Arc::new(observer))?, warnings })
    }

    /// Loads a folder or a zip in any supported format, or a bundled problem by its id.
    pub fn problem(&self, name: impl AsRef<Path>) -> Result<Problem, Error> {
        self.engine.load(name.as_ref())
    }

    /// Judges on every case. A submission's failure is a verdict in the report, not an error.
    pub fn judge(&self, problem: &Problem, submission: &Submission) -> Result<Report, Error> {
        let spec = match &submission.0 {
            Named::Path(path) => problem.submission(path, None),
            Named::Command(line) => ProgramSpec::Command(line.clone()),
        };
        let set = TestSet::prepare(&self.engine, problem)?;
        set.judge.judge(&spec, &set.cases, Course::default())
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
    crate::solvers::find(problem, solver).map_err(Error::new)?(&mut input, &mut output).map_err(Error::new)
}
