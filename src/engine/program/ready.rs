//! Programs that need no build: built-in solvers, executables and command lines.

use std::ffi::OsString;
use std::path::{Path, PathBuf, is_separator};

use bstr::ByteSlice;

use super::builder::Builder;
use super::built::Program;
use super::toolchain::{Tool, base_environment, command_name, file_identity};
use crate::base::error::ErrorKind::InvalidSubmission;
use crate::base::error::{Context, Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{Data, SourceSpec};
use crate::base::store::Key;
use crate::base::suggestion::Suggestion;
use crate::base::text;
use crate::platform::{self, is_system_path, shell_split};
use crate::solvers;

/// The first argument that makes the grader's executable act as a built-in solver.
pub(crate) const BUILTIN_ARGUMENT: &str = "__builtin";

impl Builder {
    fn ready(
        &self,
        label: &str,
        identity: Key,
        arguments: Vec<OsString>,
        mut readable: Vec<PathBuf>,
        tool: Option<&Tool>,
    ) -> Program {
        readable.extend(
            self.allow_read.iter().chain(tool.iter().flat_map(|tool| &tool.readable)).cloned(),
        );
        let language = tool.and_then(|tool| {
            let name = command_name(&tool.path);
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
            arguments,
            environment: base_environment(tool.as_slice()),
            readable,
            is_self_contained: tool.is_none(),
            ..Program::default()
        }
    }

    pub(super) fn builtin(&self, family: &str, name: &str) -> Result<Program> {
        solvers::find(family, name).map_err(invalid)?;
        let executable = self.executor.executable();
        let identity = file_identity(executable).with(family).with(name);
        let arguments =
            vec![executable.into(), BUILTIN_ARGUMENT.into(), family.into(), name.into()];
        Ok(self.ready(
            &format!("builtin:{name}"),
            identity,
            arguments,
            vec![executable.to_owned()],
            None,
        ))
    }

    pub(super) fn executable(&self, source: &SourceSpec) -> Result<Program> {
        let mut path = source.path.real_path().at(&source.path).or_kind(InvalidSubmission)?;
        let content = Data::File(path.clone());
        let identity = Key::new("executable").with_data(&content).or_kind(InvalidSubmission)?;
        if let Some(words) = shebang(&content)? {
            let (tool, arguments) =
                self.interpreting(words, &path).map_err(|error| error.within(&source.label))?;
            return Ok(self.ready(&source.label, identity, arguments, vec![path], Some(&tool)));
        }
        if !platform::is_machine_code(&path) {
            let message = "not a program for this system, nor a source in a known language";
            return Err(invalid(message).within(&source.label).with(Suggestion::NameLanguage));
        }
        if !platform::is_marked_executable(&path) {
            let copy = |folder: &Path| {
                let target = folder.join(super::template::BINARY);
                super::compiler::keep_executable(&path, &target).at(&target)
            };
            path = self.store.get_or_put(identity, copy)?.join(super::template::BINARY);
        }
        Ok(self.ready(&source.label, identity, vec![path.clone().into()], vec![path], None))
    }

    /// The interpreter that the `shebang` names, and the words that start `script` with it.
    pub(super) fn interpreting(
        &self,
        mut shebang: Vec<String>,
        script: &Path,
    ) -> Result<(Tool, Vec<OsString>)> {
        let tool = self.interpreter(&shebang.remove(0))?;
        let options = shebang.into_iter().map(Into::into);
        let words = [tool.path.clone().into()].into_iter().chain(options).chain([script.into()]);
        Ok((tool, words.collect()))
    }

    /// The interpreter that a script names. A stranger chose the name, so it must not get anything
    /// run outside the sandbox, or made readable in it, beyond the user's own toolchains.
    fn interpreter(&self, name: &str) -> Result<Tool> {
        let is_open = |path: &PathBuf| {
            let is_granted = |real: &Path| {
                !platform::HAS_SANDBOX
                    || is_system_path(real)
                    || self.allow_read.iter().any(|folder| real.starts_with(folder))
            };
            path.real_path().is_ok_and(|real| real.is_file() && is_granted(&real))
        };
        let base_name = files::name(Path::new(name));
        let language = self
            .settings
            .by_tool(&base_name)
            .or_else(|| self.settings.by_tool(&format!("{base_name}3")));
        let named = PathBuf::from(name);
        if named.is_absolute() && is_open(&named) {
            return Ok(Tool::bare(named));
        }
        if let Some(language) = language {
            return self.tool(language);
        }
        match which::which_all(&base_name).into_iter().flatten().find(is_open) {
            Some(path) => Ok(Tool::bare(path)),
            None if !platform::HAS_SANDBOX => {
                bail!(kind = NoToolchain, "its interpreter `{base_name}` is not on the PATH")
            }
            None => {
                let message =
                    format!("its interpreter `{name}` is not among the system's programs");
                Err(Error::of(ErrorKind::NoToolchain, message).with(Suggestion::AllowRead))
            }
        }
    }

    /// The program runs in an empty folder, so each word that names a file is made absolute, and
    /// that file readable.
    pub(super) fn command_line(&self, line: &str) -> Result<Program> {
        let words = shell_split(line);
        let words =
            words.ok_or_else(|| invalid("a quotation mark in the command is not closed"))?;
        let (first, rest) = words.split_first().ok_or_else(|| invalid("the command is empty"))?;
        let tool = self.tool_named(first, None)?;
        let mut program = if first.contains(is_separator) && files::starts_with(&tool.path, b"#!") {
            let script =
                SourceSpec { path: tool.path, label: line.to_owned(), ..SourceSpec::default() };
            self.executable(&script)?
        } else {
            let arguments = vec![tool.path.clone().into()];
            self.ready(line, Key::new("command"), arguments, Vec::new(), Some(&tool))
        };
        for word in rest {
            program.identity = program.identity.with(word);
            match Path::new(word).real_path() {
                Ok(path) if path.is_file() && !platform::is_device_path(Path::new(word)) => {
                    program.identity = program.identity.with_data(&Data::File(path.clone()))?;
                    program.arguments.push(path.clone().into());
                    program.readable.push(path);
                }
                Ok(path) if path.is_dir() && program.can_read(&path) => {
                    program.arguments.push(path.into())
                }
                _ => program.arguments.push(word.into()),
            }
        }
        Ok(program)
    }
}

fn invalid(message: impl std::fmt::Display) -> Error {
    Error::of(InvalidSubmission, message)
}

/// The interpreter that a script names, and its options.
pub(super) fn shebang(script: &Data) -> Result<Option<Vec<String>>> {
    let start = text::unix(&script.start(256)?);
    let Some(line) = start.strip_prefix(b"#!").and_then(|rest| rest.lines().next()) else {
        return Ok(None);
    };
    let line = line.to_str_lossy();
    let words: Vec<String> = line
        .split_whitespace()
        .skip_while(|word| word.ends_with("/env") || word.starts_with('-'))
        .map(str::to_owned)
        .collect();
    Ok(if words.is_empty() { None } else { Some(words) })
}
