//! Finding a language's tools: the real ones, behind any shim, and what they need to read.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};

use super::language::{Language, Settings};
use crate::error::{Error, Kind, Result};
use crate::exec::is_system_path;
use crate::files;
use crate::store::Key;

const SYSTEM_SEARCH_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// What is granted of a prefix that also holds other things, such as a home folder.
const TOOL_FOLDERS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

#[derive(Clone, Debug)]
pub(crate) struct Tool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
    /// Changes when the tool is replaced.
    pub identity: Key,
}

impl Tool {
    pub fn of(language: &Language) -> Result<Self> {
        let mut names = std::iter::once(&language.tool).chain(&language.alternatives);
        let Some(path) = names.find_map(|name| on_path(name)) else {
            let message = format!(
                "{} needs `{}`, which is not installed or not on the PATH",
                language.name, language.tool
            );
            return Err(Error::of(Kind::NoToolchain, message));
        };
        let mut tool =
            if language.locate.0.is_empty() { Self::at(path, &[]) } else { Self::locate(language, &path)? };
        tool.readable.extend(language.read.iter().cloned());
        Ok(tool)
    }

    /// A program named in a command line. It is looked for beside `neighbour` first, so that
    /// `java` comes from the same kit as `javac`.
    pub fn named(name: &str, neighbour: Option<&Tool>, settings: &Settings) -> Result<Self> {
        let beside = neighbour
            .map(|tool| tool.path.with_file_name(name))
            .filter(|path| !name.contains('/') && path.is_file());
        if let (Some(path), Some(tool)) = (beside, neighbour) {
            return Ok(Self { path, ..tool.clone() });
        }
        let missing = || {
            Error::of(
                Kind::NoToolchain,
                format!("`{name}` is not installed, not on the PATH, or not executable"),
            )
        };
        let path = on_path(name).ok_or_else(missing)?;
        let base_name = files::name(&path);
        let is_its_tool =
            |language: &&Language| language.tool == base_name || language.tool == format!("{base_name}3");
        match settings.languages.iter().filter(|language| !language.locate.0.is_empty()).find(is_its_tool) {
            // Asking runs it outside the sandbox, so it must be one that the user put on the PATH.
            Some(language) if !name.contains('/') => Self::locate(language, &path),
            _ => Ok(Self::at(path, &[])),
        }
    }

    /// A program that is already readable, and gets nothing more.
    pub(super) fn bare(path: PathBuf) -> Self {
        Self { readable: Vec::new(), ..Self::at(path, &[]) }
    }

    /// Asks the tool where it lives. Each path that it prints is its real executable or its home.
    fn locate(language: &Language, shim: &Path) -> Result<Self> {
        let words: Vec<OsString> = language
            .locate
            .0
            .iter()
            .map(|word| if word == "{tool}" { shim.into() } else { word.into() })
            .collect();
        let broken = |why: String| {
            Error::of(Kind::NoToolchain, format!("{} is installed but does not work: {why}", shim.display()))
        };
        let answer = process::Command::new(&words[0]).args(&words[1..]).stdin(Stdio::null()).output();
        let answer = answer.map_err(|error| broken(error.to_string()))?;
        if !answer.status.success() {
            return Err(broken(crate::text::escape(
                answer.stderr.split(|byte| *byte == b'\n').next().unwrap_or_default(),
            )));
        }
        let (printed, settings) =
            (String::from_utf8_lossy(&answer.stdout), String::from_utf8_lossy(&answer.stderr));
        let java_home = settings.lines().filter_map(|line| line.trim().strip_prefix("java.home = "));
        let paths: Vec<_> =
            printed.lines().chain(java_home).map(PathBuf::from).filter(|path| path.is_absolute()).collect();
        let homes: Vec<_> = paths.iter().filter(|path| path.is_dir()).cloned().collect();
        let in_homes = homes.iter().map(|home| home.join("bin").join(files::name(shim)));
        let real = paths.iter().cloned().chain(in_homes).find(|path| path.is_file());
        Ok(Self::at(real.unwrap_or_else(|| shim.to_owned()), &homes))
    }

    /// `path` is kept as it is: a virtual environment's Python knows itself by its link.
    fn at(path: PathBuf, homes: &[PathBuf]) -> Self {
        let target = path.canonicalize().unwrap_or_else(|_| path.clone());
        let prefixes = [&path, &target]
            .map(|path| path.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent));
        let mut readable = vec![target.clone()];
        for prefix in prefixes.into_iter().flatten().chain(homes.iter().map(PathBuf::as_path)) {
            if homes.iter().any(|home| home == prefix) && holds_only_tools(prefix) {
                readable.push(prefix.to_owned());
            } else {
                readable.extend(TOOL_FOLDERS.map(|name| prefix.join(name)));
            }
        }
        readable.retain(|path| !is_system_path(path) && path.exists());
        readable.sort();
        readable.dedup();
        Self { identity: file_identity(&target).with_value(&path), path, readable }
    }
}

/// Tells versions of an installed file apart without reading it.
pub(crate) fn file_identity(path: &Path) -> Key {
    let facts = path
        .metadata()
        .ok()
        .map(|file| (file.size(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()));
    Key::new("file").with_value(&(path, facts))
}

fn holds_only_tools(prefix: &Path) -> bool {
    let personal = [dirs::home_dir(), dirs::cache_dir(), dirs::data_dir(), std::env::current_dir().ok()];
    !["/", "/usr", "/usr/local", "/opt"].iter().any(|shared| prefix == Path::new(shared))
        && !personal.iter().flatten().any(|folder| folder.starts_with(prefix))
}

fn on_path(name: &str) -> Option<PathBuf> {
    // A compiler cache cannot write its files from the sandbox, so the compiler behind it is used.
    let is_cache =
        |path: &PathBuf| path.read_link().is_ok_and(|target| files::name(&target).ends_with("ccache"));
    let found = which::which_all(name).ok()?.find(|path| !is_cache(path))?;
    std::path::absolute(found).ok()
}

/// The environment that every program starts with. Nothing of the grader's own is passed on.
pub(super) fn base_environment(tools: &[&Tool]) -> Vec<OsString> {
    let mut search_path = OsString::from("PATH=");
    for folder in tools.iter().filter_map(|tool| tool.path.parent()) {
        search_path.push(folder);
        search_path.push(":");
    }
    search_path.push(SYSTEM_SEARCH_PATH);
    // LeakSanitizer traces its own process, which the sandbox forbids.
    vec![
        search_path,
        "LANG=C.UTF-8".into(),
        "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1".into(),
    ]
}
