//! A program that brings its own `build` and `run` scripts.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::builder::Builder;
use super::built::{Built, CompileError, Program, cached_files};
use super::compiler::{self, keep_products};
use super::includes::read_source;
use super::project::ProjectFile;
use super::ready::shebang;
use super::toolchain::{Tool, base_environment};
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::{Data, SourceSpec};
use crate::base::store::Key;
use crate::base::suggestion::Note;
use crate::engine::exec::{IsCancelled, Slot};
use crate::platform::{self, Command};

/// The ICPC format promises the scripts these languages' tools.
const LANGUAGES: [&str; 3] = ["python", "c", "cpp"];

/// How a script finds the folder that it lies in.
const OWN_FOLDER_SIGNS: [&str; 4] = ["dirname", "BASH_SOURCE", "${0%", "__file__"];

/// A scripted program's files and tools, before it is built.
pub(crate) struct Scripted {
    label: String,
    pub(super) key: Key,
    tools: Vec<Tool>,
    contents: Vec<(PathBuf, Data)>,
}

/// The scripted program among a submission's files, if there is one.
///
/// Students also keep scripts of these names for their own use. A `run` that is meant for a judge
/// is started in another folder, so it must look for its own, unless `build` makes it.
pub(super) fn among(own: &[&ProjectFile]) -> Option<SourceSpec> {
    let named = |name: &str| own.iter().copied().find(|file| file.name.ends_with(name));
    let says = |script: &ProjectFile, signs: &[&str]| {
        let text = files::read(&script.path).unwrap_or_default();
        text.starts_with(b"#!") && signs.iter().any(|sign| text.contains_str(sign))
    };
    let script = match named("run") {
        Some(run) => Some(run).filter(|run| says(run, &OWN_FOLDER_SIGNS)),
        None => named("build").filter(|build| says(build, &["-o run", "> run", ">run", "x run"])),
    }?;
    let folder = script.path.parent().filter(|folder| folder.starts_with(&script.home))?;
    let paths = own.iter().map(|file| file.path.clone());
    Some(SourceSpec {
        path: folder.to_owned(),
        attachments: paths.filter(|path| path.starts_with(folder)).collect(),
        is_scripted: true,
        ..SourceSpec::at(&script.name)
    })
}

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
    // A submission's folder may hold links and answers, so its files have been chosen already.
    let chosen = spec.attachments.iter().flat_map(|path| path.strip_prefix(&spec.path));
    let names = if spec.is_scripted && !spec.attachments.is_empty() {
        chosen.map(Path::to_owned).collect()
    } else {
        files::walk(&spec.path)?
    };
    names.into_iter().map(read).collect()
}

impl Builder {
    pub(super) fn plan_scripted(&self, spec: &SourceSpec) -> Result<Scripted> {
        let installed = |id: &&str| self.tool(self.settings.by_id(id).ok()?).ok();
        let tools: Vec<_> = LANGUAGES.iter().filter_map(installed).collect();
        let contents = read_files(spec)?;
        let mut key = tools.iter().fold(Key::new("scripted"), |key, tool| key.with(tool.identity));
        for (name, content) in &contents {
            key = key.with_value(name).with_data(content)?;
        }
        Ok(Scripted { label: spec.label.clone(), key, tools, contents })
    }

    pub(super) fn build_by_scripts(
        &self,
        &Scripted { ref label, key, ref tools, ref contents }: &Scripted,
        is_cancelled: IsCancelled,
    ) -> Result<Built> {
        let environment = base_environment(&tools.iter().collect::<Vec<_>>());
        let mut readable: Vec<_> = tools.iter().flat_map(|tool| tool.readable.clone()).collect();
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
                    let message =
                        Note::new("its `build` script did not create a file called `run`");
                    return Ok(Err(CompileError { message, is_certain: true }));
                }
                self.store.put(key, |entry| keep_products(slot.folder(), entry))?
            }
        };
        let arguments = self.starting(folder.join("run"))?;
        let cached_files = cached_files(&folder);
        readable.push(folder);
        Ok(Ok(Program {
            label: label.clone(),
            identity: key,
            arguments,
            environment,
            readable,
            cached_files,
            ..Program::default()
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
