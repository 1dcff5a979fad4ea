//! A program's sources with the tool and flags for them: all that decides what a build gives.

use std::ffi::OsString;
use std::path::Path;

use super::builder::Builder;
use super::compiler::LIMITS;
use super::gather::gather;
use super::language::Words;
use super::sources::Sources;
use super::template;
use super::toolchain::{Tool, base_environment};
use crate::error::{Context, ErrorKind, Result};
use crate::model::SourceSpec;
use crate::platform::Command;
use crate::store::Key;

#[derive(Clone)]
pub(crate) struct Compilation {
    pub(super) sources: Sources,
    pub(super) key: Key,
    pub(super) flags: Vec<String>,
    pub(super) tool: Tool,
    pub(super) label: String,
    /// It is not what the author handed in, so it may well fail to compile.
    pub(super) is_variant: bool,
}

impl Compilation {
    pub(super) fn new(builder: &Builder, spec: &SourceSpec) -> Result<Self> {
        let access = builder.access();
        let sources = gather(spec, &builder.settings, &access)
            .map_err(|error| error.or_kind(ErrorKind::InvalidSubmission))?;
        let Sources { language, units, main, entry, .. } = &sources;
        let tool = builder.tool(language).map_err(|error| error.within(&spec.label))?;
        let mut flags = [&language.flags.0[..], &spec.flags].concat();
        if let (Some(year), "cpp") = (spec.cpp_standard, language.id.as_str()) {
            // Compilers knew each standard by these names first.
            let name = match year {
                20 => "2a".to_owned(),
                23 => "2b".to_owned(),
                _ => format!("{year:02}"),
            };
            // The last flag wins: the user's for their own program, the problem's for its own.
            flags.insert(
                if spec.jury.is_some() { flags.len() } else { 0 },
                format!("-std=gnu++{name}"),
            );
        }

        let mut key = Key::new("build").with(tool.identity);
        key = key.with_value(&(language, &flags, access, units, main, entry));
        for (name, content) in &sources.files {
            key = key.with(name.as_os_str().as_encoded_bytes()).with(content);
        }
        Ok(Self { sources, key, flags, tool, label: spec.label.clone(), is_variant: false })
    }

    /// One of the language's command lines, for the program's files in `folder`.
    pub(super) fn command(
        &self,
        builder: &Builder,
        line: &Words,
        folder: &Path,
    ) -> Result<Command> {
        let mut arguments = template::expand(line, &self.sources, &self.tool, &self.flags, folder);
        let mut tools = vec![&self.tool];
        let other;
        if let Some(name) = line.0.first()
            && !name.starts_with('{')
        {
            other = builder.tool_named(name, Some(&self.tool))?;
            arguments[0] = other.path.clone().into();
            tools.push(&other);
        }
        let mut environment = base_environment(&tools);
        environment.extend(self.sources.language.environment.iter().map(Into::into));
        let readable = tools.iter().flat_map(|tool| &tool.readable).chain(&builder.allow_read);
        let readable = readable.map(Into::into).collect();
        Ok(Command { arguments, environment, readable, ..Command::default() })
    }

    /// The same for a compiler, which runs in the folder.
    pub(super) fn compiler(&self, builder: &Builder, line: &Words) -> Result<Command> {
        let mut command = self.command(builder, line, Path::new("."))?;
        let searched = &self.sources.includes.search_folders;
        if !searched.is_empty() {
            let folders = searched.iter().map(|folder| Path::new(".").join(folder));
            let mut variable = OsString::from("CPATH=");
            variable.push(std::env::join_paths(folders).context("cannot search for headers")?);
            command.environment.push(variable);
        }
        for word in command.arguments.iter_mut().chain(&mut command.environment) {
            *word = template::with_memory(word, LIMITS.memory / 2);
        }
        Ok(command)
    }
}
