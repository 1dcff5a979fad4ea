//! The `.prob` files of Competitive Programming Helper (cph), an extension for VS Code.
//!
//! The cases of `a.cpp` are in `.cph/.a.cpp_HASH.prob`. The hash is that of the source's whole
//! path, so it no longer fits once the folder has been moved.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::add_case;
use crate::base::error::{Context, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{Bytes, JuryContext, Time};
use crate::engine::problem::definition::Problem;
use crate::engine::problem::settings::Overrides;
use crate::engine::problem::task::{Argument, JuryProgram, Protocol};

pub(super) const EXTENSION: &str = "prob";
const FOLDER: &str = ".cph";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    name: String,
    url: String,
    interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    src_path: PathBuf,
    custom_checker_path: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Test {
    input: String,
    output: String,
}

fn parse(path: &Path) -> Result<File> {
    serde_json::from_str(&files::read_text(path)?).context(files::shown(path))
}

/// The name of the source that `file` is for.
fn source_name(file: &Path) -> Option<String> {
    let stem = files::stem(file);
    Some(stem.strip_prefix('.')?.rsplit_once('_')?.0.to_owned())
}

/// Of several files, the one that was made for this very path wins, and then the newest one.
pub(super) fn file_for(source: &Path) -> Option<PathBuf> {
    let entries = std::fs::read_dir(source.with_file_name(FOLDER)).ok()?.flatten();
    let paths = entries.map(|entry| entry.path()).filter(|it| files::extension(it) == EXTENSION);
    let own = paths.filter(|path| source_name(path).is_some_and(|it| it == files::name(source)));
    own.max_by_key(|path| {
        let is_exact = parse(path).is_ok_and(|it| source.real_path().ok() == Some(it.src_path));
        (is_exact, path.metadata().and_then(|file| file.modified()).ok(), path.clone())
    })
}

pub(super) fn home_and_id(file: &Path) -> (&Path, String) {
    let (folder, source) = (files::parent(file), source_name(file).map(PathBuf::from));
    let home = if folder.ends_with(FOLDER) { files::parent(folder) } else { folder };
    (home, files::stem(source.as_deref().unwrap_or(file)))
}

pub(super) fn read(path: &Path, problem: &mut Problem, overrides: &Overrides) -> Result<()> {
    let file = parse(path)?;
    problem.title = file.name;
    problem.origin.credit = if file.url.starts_with("http") { file.url } else { String::new() };
    problem.origin.is_meant_interactive = file.interactive;
    let limits = &mut problem.limits.usual;
    if let Some(milliseconds) = file.time_limit.filter(|it| *it > 0.0) {
        limits.time = Time::from_seconds(milliseconds / 1000.0).at(path)?.0;
    }
    if let Some(mib) = file.memory_limit.filter(|it| *it > 0.0) {
        limits.memory = Bytes::from_mib(mib).at(path)?.0;
    }
    let is_replaced = overrides.checker.is_some() || overrides.compare.is_some();
    if let Some(checker) =
        file.custom_checker_path.filter(|it| !it.trim().is_empty() && !is_replaced)
    {
        problem.task.checker = Some(checker_at(checker.trim(), &problem.origin.root)?);
    }
    for (Test { input, output }, number) in file.tests.iter().zip(1..) {
        add_case(problem, &number.to_string(), [input, output], problem.tests.settings.clone());
    }
    Ok(())
}

/// cph runs `python CHECKER IN OUT`, and exit code 0 accepts. The path may be another machine's.
fn checker_at(path: &str, home: &Path) -> Result<JuryProgram> {
    let places = [path, path.rsplit(['/', '\\']).next().unwrap_or(path)].map(|it| home.join(it));
    let Some(found) = places.iter().find(|place| place.is_file()) else {
        bail!("cph's checker {path} was not found; put it beside the source")
    };
    Ok(JuryProgram {
        arguments: Some(vec![Argument::Input, Argument::Output]),
        ..JuryProgram::new(JuryContext::at(home).program(found), Protocol::ExitCode)
    })
}
