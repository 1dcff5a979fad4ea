//! Finding a language's tools: the real ones, behind any shim, and what they need to read.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf, is_separator};
use std::process::{self, Stdio};
use std::time::{Duration, Instant};

use super::language::Language;
use super::settings::Settings;
use crate::base::error::{Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::Time;
use crate::base::store::{Key, Store};
use crate::base::text::escape;
use crate::platform::{self, TOOL_FOLDERS, is_system_path};

/// How long a tool may take to say where it lives.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Debug)]
pub(crate) struct Tool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
    /// What its programs need in their environment, as `NAME=value`.
    pub variables: Vec<OsString>,
    /// Changes when the tool is replaced.
    pub identity: Key,
}

impl Tool {
    pub fn of(language: &Language, store: &Store) -> Result<Self> {
        let message = format!(
            "{} needs `{}`, which is not installed or not on the PATH",
            language.name, language.tool
        );
        let mut found = Err(Error::of(ErrorKind::NoToolchain, message));
        let names = std::iter::once(&language.tool).chain(&language.alternatives);
        for path in names.filter_map(|name| on_path(name)) {
            found = match language.locate.0.is_empty() {
                true => Ok(Self::at(path, &[])),
                false => Self::locate(language, &path, store),
            };
            if found.is_ok() {
                break;
            }
        }
        let mut tool = found?;
        tool.readable.extend(language.read.iter().cloned());
        Ok(tool)
    }

    /// A program named in a command line. It is looked for beside `neighbour` first, so that
    /// `java` comes from the same kit as `javac`.
    pub fn named(
        name: &str,
        neighbour: Option<&Tool>,
        settings: &Settings,
        store: &Store,
    ) -> Result<Self> {
        let beside = neighbour
            .map(|tool| tool.path.with_file_name(format!("{name}{EXE_SUFFIX}")))
            .filter(|path| !name.contains(is_separator) && path.is_file());
        if let (Some(path), Some(tool)) = (beside, neighbour) {
            return Ok(Self { path, ..tool.clone() });
        }
        let Some(path) = on_path(name) else {
            bail!(
                kind = NoToolchain,
                "`{name}` is not installed, not on the PATH, or not executable"
            )
        };
        let base_name = command_name(&path);
        let is_its_tool = |language: &&Language| {
            language.has_tool(&base_name) || language.has_tool(&format!("{base_name}3"))
        };
        match settings
            .languages
            .iter()
            .filter(|language| !language.locate.0.is_empty())
            .find(is_its_tool)
        {
            // Asking runs it outside the sandbox, so it must be one that the user put on the PATH.
            Some(language) if !name.contains(is_separator) => Self::locate(language, &path, store),
            _ => Ok(Self::at(path, &[])),
        }
    }

    /// A program that is already readable, and gets nothing more.
    pub(super) fn bare(path: PathBuf) -> Self {
        Self { readable: Vec::new(), ..Self::at(path, &[]) }
    }

    /// A shim may choose anew each time. The answer of a tool that is no shim is kept, as asking
    /// can take longer than a case.
    fn locate(language: &Language, asked: &Path, store: &Store) -> Result<Self> {
        // The aliases by which Windows starts a Python from its Store have no real path.
        let target = asked.real_path().unwrap_or_else(|_| asked.to_owned());
        let personal = ["HOME", "PYTHONUSERBASE"].map(std::env::var_os);
        let key = file_identity(&target).with("located");
        let key = key.with_value(&(asked, &language.locate, personal));
        let is_current = |tool: &Self| tool.path.real_path().is_ok_and(|real| real == target);
        let known = store.recall::<Vec<String>>(key).and_then(|lines| Self::told(&lines, asked));
        if let Some(tool) = known.filter(is_current) {
            return Ok(tool);
        }
        let lines = Self::ask_where(language, asked)?;
        let told = Self::told(&lines, asked);
        if told.as_ref().is_some_and(is_current) {
            store.remember(key, &lines)?;
        }
        Ok(told.unwrap_or_else(|| Self::at(asked.to_owned(), &homes_among(&lines))))
    }

    /// Each of `lines` is the real executable, one of its homes, or `NAME=FOLDER`. Programs get
    /// that variable if a home lies in the folder. `None` if no line leads to the executable.
    fn told(lines: &[String], shim: &Path) -> Option<Self> {
        let homes = homes_among(lines);
        let in_homes = homes.iter().map(|home| home.join("bin").join(files::name(shim)));
        let mut paths = lines.iter().map(PathBuf::from).chain(in_homes);
        let real = paths.find(|path| path.is_absolute() && path.is_file())?;
        let is_needed = |line: &&String| {
            let holds_home = |(_, folder)| homes.iter().any(|it| it.starts_with::<&str>(folder));
            !Path::new(line).is_absolute() && line.split_once('=').is_some_and(holds_home)
        };
        let variables = lines.iter().filter(is_needed).map(Into::into).collect();
        Some(Self { variables, ..Self::at(real, &homes) })
    }

    /// The lines that the tool prints about its place.
    fn ask_where(language: &Language, shim: &Path) -> Result<Vec<String>> {
        let words: Vec<OsString> = language
            .locate
            .0
            .iter()
            .map(|word| if word == "{tool}" { shim.into() } else { word.into() })
            .collect();
        let broken = |why: String| {
            Error::of(
                ErrorKind::NoToolchain,
                format!("{} is installed but does not work: {why}", shim.display()),
            )
        };
        let answer = ask(&words).map_err(|error| broken(error.to_string()))?;
        if !answer.status.success() {
            return Err(broken(escape(
                answer.stderr.split(|byte| *byte == b'\n').next().unwrap_or_default(),
            )));
        }
        let (printed, settings) =
            (String::from_utf8_lossy(&answer.stdout), String::from_utf8_lossy(&answer.stderr));
        let java_home =
            settings.lines().filter_map(|line| line.trim().strip_prefix("java.home = "));
        Ok(printed.lines().chain(java_home).map(str::to_owned).collect())
    }

    /// `path` is kept as it is: a virtual environment's Python knows itself by its link.
    fn at(path: PathBuf, homes: &[PathBuf]) -> Self {
        let target = path.real_path().unwrap_or_else(|_| path.clone());
        let prefixes = [&path, &target].map(|path| {
            path.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent)
        });
        let mut readable = vec![target.clone()];
        for prefix in prefixes.into_iter().flatten().chain(homes.iter().map(PathBuf::as_path)) {
            if (homes.iter().any(|home| home == prefix) || is_java_home(prefix))
                && holds_only_tools(prefix)
            {
                readable.push(prefix.to_owned());
            } else {
                readable.extend(TOOL_FOLDERS.map(|name| prefix.join(name)));
            }
        }
        readable.retain(|path| !is_system_path(path) && path.exists());
        readable.sort();
        readable.dedup();
        Self {
            identity: file_identity(&target).with_value(&path),
            path,
            readable,
            variables: Vec::new(),
        }
    }

    /// What it prints for these arguments, outside the sandbox.
    pub(super) fn ask(&self, arguments: &[&str]) -> Option<String> {
        let words = [self.path.clone().into()].into_iter().chain(arguments.iter().map(Into::into));
        String::from_utf8(ask(&Vec::from_iter(words)).ok()?.stdout).ok()
    }

    /// Passes on the folders of `PYTHONPATH` that programs may read.
    pub(super) fn keep_python_path(&mut self, opened: &[PathBuf]) {
        let listed = std::env::var_os("PYTHONPATH").unwrap_or_default();
        let folders = std::env::split_paths(&listed).flat_map(|folder| folder.real_path());
        let is_open =
            |path: &PathBuf| opened.iter().chain(&self.readable).any(|it| path.starts_with(it));
        let path = std::env::join_paths(folders.filter(is_open)).unwrap_or_default();
        if !path.is_empty() {
            self.identity = self.identity.with_value(&path);
            self.variables.push(OsString::from_iter(["PYTHONPATH=".into(), path]));
        }
    }
}

fn homes_among(lines: &[String]) -> Vec<PathBuf> {
    lines.iter().map(PathBuf::from).filter(|path| path.is_absolute() && path.is_dir()).collect()
}

/// Runs a command outside the sandbox. It prints to files, which a process that it leaves behind
/// cannot keep anyone waiting on.
fn ask(words: &[OsString]) -> io::Result<process::Output> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut command = process::Command::new(&words[0]);
    // A project's folder may name a version of the toolchain, which must not be downloaded.
    command.envs([("RUSTUP_AUTO_INSTALL", "0"), ("GOPROXY", "off")]);
    command.args(&words[1..]).stdin(Stdio::null());
    let mut child = command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    let started = Instant::now();
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if started.elapsed() > PATIENCE {
            child.kill().and_then(|()| child.wait())?;
            return Err(io::Error::other(format!("it did not answer within {}", Time(PATIENCE))));
        }
        std::thread::sleep(Duration::from_micros(500));
    };
    let content = |mut file: File| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| bytes)
    };
    Ok(process::Output { status, stdout: content(stdout)?, stderr: content(stderr)? })
}

/// What one types to start the program at `path`.
pub(super) fn command_name(path: &Path) -> String {
    let name = files::name(path);
    name.strip_suffix(EXE_SUFFIX).unwrap_or(&name).to_owned()
}

/// Tells versions of an installed file apart without reading it.
pub(crate) fn file_identity(path: &Path) -> Key {
    let version = path.metadata().ok().map(|file| platform::file_version(&file));
    Key::new("file").with_value(&(path, version))
}

fn is_java_home(prefix: &Path) -> bool {
    prefix.join("lib/modules").is_file() && prefix.join("release").is_file()
}

fn holds_only_tools(prefix: &Path) -> bool {
    let personal =
        [dirs::home_dir(), dirs::cache_dir(), dirs::data_dir(), std::env::current_dir().ok()];
    !platform::is_shared_prefix(prefix)
        && !personal.iter().flatten().any(|folder| folder.starts_with(prefix))
}

/// A final `*` stands for the highest version that is installed.
fn on_path(name: &str) -> Option<PathBuf> {
    const HIGHEST_VERSION: u32 = 40;
    if let Some(start) = name.strip_suffix('*') {
        return (1..=HIGHEST_VERSION).rev().find_map(|number| on_path(&format!("{start}{number}")));
    }
    // A compiler cache cannot write its files from the sandbox, so the compiler behind it is used.
    let is_cache = |path: &PathBuf| {
        path.read_link().is_ok_and(|target| files::name(&target).ends_with("ccache"))
    };
    let found = which::which_all(name).ok()?.find(|path| !is_cache(path))?;
    std::path::absolute(found).ok()
}

/// The environment that every program starts with. Nothing of the grader's own is passed on.
pub(super) fn base_environment(tools: &[&Tool]) -> Vec<OsString> {
    let system = platform::system_search_path();
    let folders = tools.iter().filter_map(|tool| tool.path.parent()).map(Path::to_owned);
    let search_path = std::env::join_paths(folders.chain(std::env::split_paths(&system)));
    let mut environment =
        vec![OsString::from_iter(["PATH=".into(), search_path.unwrap_or(system)])];
    environment.extend(platform::system_variables());
    environment.extend(tools.iter().flat_map(|tool| tool.variables.clone()));
    // Some of conda's scripts find their programs by this.
    let mut prefixes = tools.iter().filter_map(|tool| tool.path.parent()?.parent());
    if let Some(prefix) = prefixes.find(|prefix| prefix.join("conda-meta").is_dir()) {
        environment.push(OsString::from_iter(["CONDA_PREFIX=".as_ref(), prefix.as_os_str()]));
    }
    // LeakSanitizer traces its own process, which the sandbox forbids. A warm start loads its
    // library before AddressSanitizer's.
    let checks = "detect_leaks=0:handle_abort=1:handle_sigill=1:verify_asan_link_order=0";
    environment.push(format!("ASAN_OPTIONS={checks}").into());
    environment
}
