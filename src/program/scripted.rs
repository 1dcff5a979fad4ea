//! A problem's program that brings its own `build` and `run` scripts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::built::{Built, CompileError, Program, cached_files};
use super::compiler::{self, keep_products};
use super::includes::read_source;
use super::ready::shebang;
use super::toolchain::base_environment;
use crate::error::{Context, Result, bail};
use crate::exec::{IsCancelled, Slot};
use crate::files;
use crate::model::{Data, SourceSpec};
use crate::platform::{self, Command};
use crate::store::Key;

/// The ICPC format promises the scripts these languages' tools.
const LANGUAGES: [&str; 3] = ["python", "c", "cpp"];

pub(crate) fn has_scripts(folder: &Path) -> bool {
    folder.join("build").is_file() || folder.join("run").is_file()
}

fn read_files(spec: &SourceSpec) -> Result<Vec<(PathBuf, Data)>> {
    let read = |name: PathBuf| {
        let path = spec.path.join(&name);
        let content = if platform::is_machine_code(&path) {
            files::read(&path)?
        } else {
            read_source(&path, spec.jury.as_deref())?
        };
        Ok((name, content.into()))
    };
    files::walk(&spec.path)?.into_iter().map(read).collect()
}

impl Builder {
    pub(super) fn build_by_scripts(
        &self,
        spec: &SourceSpec,
        is_cancelled: IsCancelled,
    ) -> Result<Built> {
        let installed = |id: &&str| self.tool(self.settings.by_id(id).ok()?).ok();
        let tools: Vec<_> = LANGUAGES.iter().filter_map(installed).collect();
        let contents = read_files(spec)?;
        let mut key = tools.iter().fold(Key::new("scripted"), |key, tool| key.with(tool.identity));
        for (name, content) in &contents {
            key = key.with_value(name).with_data(content)?;
        }
        let environment = base_environment(&tools.iter().collect::<Vec<_>>());
        let mut readable: Vec<_> = tools.into_iter().flat_map(|tool| tool.readable).collect();
        let folder = match self.store.get(key) {
            Some(folder) => folder,
            None => {
                let mut slot = self.executor.slot()?;
                contents.iter().try_for_each(|(name, content)| slot.place(name, content))?;
                let setting = Command {
                    environment: environment.clone(),
                    readable: readable.iter().map(Into::into).collect(),
                    ..Command::default()
                };
                if let Some(error) = self.run_build_script(&mut slot, setting, is_cancelled)? {
                    return Ok(Err(error));
                }
                if !slot.folder().join("run").is_file() {
                    bail!("{}: its `build` script left no `run`", spec.label);
                }
                self.store.put(key, |entry| keep_products(slot.folder(), entry))?
            }
        };
        let arguments = self.starting(folder.join("run"))?;
        let cached_files = cached_files(&folder);
        readable.push(folder);
        Ok(Ok(Program {
            label: spec.label.clone(),
            language: None,
            identity: key,
            build_time: None,
            warnings: String::new(),
            is_from_source: false,
            source: None,
            arguments,
            environment,
            readable,
            is_self_contained: false,
            data_files: Vec::new(),
            aliases: Default::default(),
            cached_files,
        }))
    }

    /// A script that names no interpreter is a shell's.
    fn starting(&self, script: PathBuf) -> Result<Vec<OsString>> {
        Ok(match shebang(&Data::File(script.clone()))? {
            Some(_) if platform::STARTS_SCRIPTS => vec![script.into()],
            Some(words) => self.interpreting(words, &script)?.1,
            None if platform::is_machine_code(&script) => vec![script.into()],
            None => vec![self.tool_named("sh", None)?.path.into(), script.into()],
        })
    }

    /// `setting` has the script's environment and what it may read. There need be no script.
    fn run_build_script(
        &self,
        slot: &mut Slot,
        setting: Command,
        is_cancelled: IsCancelled,
    ) -> Result<Option<CompileError>> {
        let script = slot.folder().join("build");
        if !script.is_file() {
            return Ok(None);
        }
        for name in ["build", "run"].map(|name| slot.folder().join(name)) {
            if name.is_file() {
                platform::mark_executable(&name).at(&name)?;
            }
        }
        let command = Command { arguments: self.starting(script)?, ..setting };
        Ok(compiler::run(self, slot, command, is_cancelled)?.err())
    }
}
