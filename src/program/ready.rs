//! Programs that need no build: built-in solvers, executables and command lines.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::toolchain::{Tool, base_environment, file_identity};
use super::{BUILTIN_ARGUMENT, Builder, Program};
use crate::error::{Context, Kind, Result, bail};
use crate::exec::is_system_path;
use crate::model::{Data, SourceSpec};
use crate::store::Key;
use crate::{files, solvers};

impl Builder {
    fn ready(
        &self,
        label: &str,
        identity: Key,
        arguments: Vec<OsString>,
        mut readable: Vec<PathBuf>,
        tool: Option<&Tool>,
    ) -> Program {
        readable.extend(self.allow_read.iter().chain(tool.iter().flat_map(|tool| &tool.readable)).cloned());
        let language = tool.and_then(|tool| {
            let name = files::name(&tool.path);
            self.settings.by_tool(&name).or_else(|| {
                self.settings
                    .languages
                    .iter()
                    .rev()
                    .find(|language| language.run.0[0] == name && language.family.is_some())
            })
        });
        Program {
            label: label.to_owned(),
            language: language.cloned(),
            identity: identity.with_value(&(
                tool.map(|tool| tool.identity),
                &self.allow_read,
                self.executor.is_sandboxed(),
            )),
            build_time: None,
            arguments,
            environment: base_environment(tool.as_slice()),
            readable,
            is_self_contained: tool.is_none(),
            aliases: Vec::new(),
        }
    }

    pub(super) fn builtin(&self, family: &str, name: &str) -> Result<Program> {
        solvers::find(family, name).map_err(crate::Error::new)?;
        let executable = self.executor.executable();
        let identity = file_identity(executable).with(family).with(name);
        let arguments = vec![executable.into(), BUILTIN_ARGUMENT.into(), family.into(), name.into()];
        Ok(self.ready(&format!("builtin:{name}"), identity, arguments, vec![executable.to_owned()], None))
    }

    pub(super) fn executable(&self, source: &SourceSpec) -> Result<Program> {
        let mut path = source.path.canonicalize().at(&source.path)?;
        let content = Data::File(path.clone());
        let identity = Key::new("executable").with_data(&content)?;
        if let Some(mut words) = shebang(&content)? {
            let tool = self.interpreter(&words.remove(0)).map_err(|error| error.within(&source.label))?;
            let arguments = [tool.path.clone().into()]
                .into_iter()
                .chain(words.into_iter().map(Into::into))
                .chain([path.clone().into()]);
            return Ok(self.ready(&source.label, identity, arguments.collect(), vec![path], Some(&tool)));
        }
        if cfg!(target_os = "linux") && content.start(4)? != b"\x7fELF" {
            bail!(
                "{}: not a program for this system, nor a source in a known language; try --language",
                source.label
            );
        }
        if path.metadata().at(&path)?.permissions().mode() & 0o111 == 0 {
            let copy =
                |folder: &Path| super::compile::keep_executable(&path, &folder.join(super::template::BINARY));
            path = self.store.get_or_put(identity, copy)?.join(super::template::BINARY);
        }
        Ok(self.ready(&source.label, identity, vec![path.clone().into()], vec![path], None))
    }

    /// The interpreter that a script names. A stranger chose the name, so it must not get anything
    /// run outside the sandbox, or made readable in it, beyond the user's own toolchains.
    fn interpreter(&self, name: &str) -> Result<Tool> {
        let is_open = |path: &PathBuf| {
            let is_granted = |real: &Path| {
                is_system_path(real) || self.allow_read.iter().any(|folder| real.starts_with(folder))
            };
            path.canonicalize().is_ok_and(|real| real.is_file() && is_granted(&real))
        };
        let base_name = files::name(Path::new(name));
        let language =
            self.settings.by_tool(&base_name).or_else(|| self.settings.by_tool(&format!("{base_name}3")));
        match (Some(PathBuf::from(name)).filter(|path| path.is_absolute() && is_open(path)), language) {
            (Some(path), _) => Ok(Tool::bare(path)),
            (None, Some(language)) => self.tool(language),
            (None, None) => {
                let missing = || {
                    crate::Error::of(
                        Kind::NoToolchain,
                        format!(
                            "its interpreter `{name}` is not among the system's programs; --allow-read opens another folder"
                        ),
                    )
                };
                which::which_all(&base_name)
                    .into_iter()
                    .flatten()
                    .find(is_open)
                    .map(Tool::bare)
                    .ok_or_else(missing)
            }
        }
    }

    /// The program runs in an empty folder, so each word that names a file is made absolute, and
    /// that file readable.
    pub(super) fn command_line(&self, line: &str) -> Result<Program> {
        let Some(words) = shlex::split(line) else { bail!("--command: a quotation mark is not closed") };
        let Some((first, rest)) = words.split_first() else { bail!("--command is empty") };
        let tool = self.tool_named(first, None)?;
        let mut program = match first.contains('/') && files::starts_with(&tool.path, b"#!") {
            true => self.executable(&SourceSpec {
                path: tool.path,
                label: line.to_owned(),
                ..SourceSpec::default()
            })?,
            false => {
                self.ready(line, Key::new("command"), vec![tool.path.clone().into()], Vec::new(), Some(&tool))
            }
        };
        for word in rest {
            program.identity = program.identity.with(word);
            match Path::new(word).canonicalize() {
                Ok(path) if path.is_file() && !word.starts_with("/dev/") && !word.starts_with("/proc/") => {
                    program.identity = program.identity.with_data(&Data::File(path.clone()))?;
                    program.arguments.push(path.clone().into());
                    program.readable.push(path);
                }
                Ok(path) if path.is_dir() && program.can_read(&path) => program.arguments.push(path.into()),
                _ => program.arguments.push(word.into()),
            }
        }
        Ok(program)
    }
}

/// The interpreter that a script names, and its options.
fn shebang(script: &Data) -> Result<Option<Vec<String>>> {
    let start = crate::text::unix(&script.start(256)?);
    let Some(line) = start.strip_prefix(b"#!").and_then(|rest| rest.lines().next()) else { return Ok(None) };
    let line = line.to_str_lossy();
    let words = line.split_whitespace().skip_while(|word| word.ends_with("/env") || word.starts_with('-'));
    Ok(Some(words.map(str::to_owned).collect::<Vec<_>>()).filter(|words| !words.is_empty()))
}
