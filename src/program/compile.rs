//! Compiling in the sandbox, with the result cached by content.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use super::language::Words;
use super::sources::Sources;
use super::toolchain::{Tool, base_environment};
use super::{Builder, Built, Profile, Program, Rejection, template};
use crate::error::{Context, Result, bail};
use crate::exec::{Bounds, Command, Ending, Reason, Slot, Unwanted};
use crate::model::{Bytes, Data, MIB, SourceSpec, Time};
use crate::store::Key;
use crate::{files, text};

const BOUNDS: Bounds = Bounds {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    memory: 2048 * MIB,
    stack: 64 * MIB,
    stdout: 4 * MIB,
    stderr: 4 * MIB,
    disk: 1024 * MIB,
};
const MESSAGE_LINES: usize = 60;

pub(crate) struct Compilation {
    pub sources: Sources,
    pub(super) key: Key,
    pub(super) flags: Vec<String>,
    pub(super) tool: Tool,
    label: String,
}

impl Builder {
    pub(super) fn compilation(&self, spec: &SourceSpec, profile: Profile) -> Result<Compilation> {
        let everywhere = [PathBuf::from("/")];
        let sources = Sources::gather(
            spec,
            &self.settings,
            if self.executor.is_sandboxed() { &self.allow_read } else { &everywhere },
        )?;
        let language = &sources.language;
        let tool = self.tool(language).map_err(|error| error.within(&spec.label))?;
        let mut flags = language.flags.0.clone();
        if let (Some(year), "cpp") = (spec.cpp_standard, language.id.as_str()) {
            flags.push(format!("-std=gnu++{year}"));
        }
        if profile == Profile::Debugging {
            flags.extend(language.debug_flags.0.iter().cloned());
        }
        let access = (self.executor.is_sandboxed(), &self.allow_read);
        let mut key = Key::new("build").with(tool.identity).with_value(&(
            language,
            &flags,
            access,
            &sources.units,
            &sources.main,
            &sources.entry,
        ));
        for (name, content) in &sources.files {
            key = key.with(name.as_os_str().as_encoded_bytes()).with(content);
        }
        Ok(Compilation { sources, key, flags, tool, label: spec.label.clone() })
    }

    /// `key`, joined with the present content of the files outside the program that its last
    /// build read, such as a library on the include path.
    pub(super) fn with_dependencies(&self, key: Key) -> Key {
        let dependencies: Vec<PathBuf> = self.store.recall(key.with("dependencies")).unwrap_or_default();
        dependencies
            .into_iter()
            .fold(key, |key, path| key.with_data(&Data::File(path)).unwrap_or(key.with("gone")))
    }

    pub(super) fn compile(&self, compilation: &Compilation, unwanted: Unwanted) -> Result<Built> {
        let Compilation { sources, key, label, .. } = compilation;
        let started = Instant::now();
        let mut identity = self.with_dependencies(*key);
        let cached = self.store.get(identity);
        let is_built_now = cached.is_none();
        let folder = match cached {
            Some(folder) => folder,
            None => {
                let mut slot = self.executor.slot()?;
                if let Err(rejection) = self.compile_in(&mut slot, compilation, unwanted)? {
                    return Ok(Err(rejection));
                }
                identity = self.with_dependencies(*key);
                self.store.put(identity, |entry| keep_products(slot.folder(), entry))?
            }
        };
        let (arguments, tools) = self.words(compilation, &sources.language.run, &folder)?;
        let Command { environment, readable, .. } = self.command(compilation, Vec::new(), &tools);
        Ok(Ok(Program {
            label: label.clone(),
            language: Some(sources.language.clone()),
            identity,
            build_time: is_built_now.then(|| started.elapsed()),
            arguments,
            environment,
            is_self_contained: sources.language.run.0[0] == "{binary}",
            aliases: sources.aliases(&folder),
            readable: readable.into_iter().map(PathBuf::from).chain([folder]).collect(),
        }))
    }

    /// Leaves the built program in the slot's folder, and remembers what else the compiler read.
    fn compile_in(
        &self,
        slot: &mut Slot,
        compilation: &Compilation,
        unwanted: Unwanted,
    ) -> Result<Result<(), Rejection>> {
        let (sources, language) = (&compilation.sources, &compilation.sources.language);
        for (name, content) in &sources.files {
            slot.place(name, &content.clone().into())?;
        }
        if language.compile.0.is_empty() {
            return Ok(Ok(()));
        }
        let mut command = self.compiler(compilation, &language.compile)?;
        self.use_precompiled_header(compilation, &mut command, unwanted)?;
        let printed = match self.run_compiler(slot, command, unwanted)? {
            Ok(printed) => printed,
            Err(Rejection { message, is_certain }) => {
                let hint = sources.hidden_files_hint().map(|hint| format!("\nnote: {hint}"));
                let message = super::sources::replace_all(&message, &sources.aliases(Path::new(".")))
                    + &hint.unwrap_or_default();
                return Ok(Err(Rejection { message, is_certain }));
            }
        };
        if language.run.0.iter().any(|word| word == "{binary}")
            && !slot.folder().join(template::BINARY).is_file()
        {
            bail!("the compiler for {} succeeded, but wrote no {{binary}}", language.name);
        }
        let dependencies = self.outside_dependencies(slot.folder(), &printed.bytes()?);
        if !dependencies.is_empty() {
            self.store.remember(compilation.key.with("dependencies"), &dependencies)?;
        }
        Ok(Ok(()))
    }

    /// Expands `line` and finds its first word, with the tools that it needs.
    fn words(
        &self,
        compilation: &Compilation,
        line: &Words,
        folder: &Path,
    ) -> Result<(Vec<OsString>, Vec<Tool>)> {
        let Compilation { sources, tool, flags, .. } = compilation;
        let mut words = template::expand(line, sources, tool, flags, folder);
        let mut tools = vec![tool.clone()];
        if let Some(name) = line.0.first().filter(|word| !word.starts_with('{')) {
            let other = self.tool_named(name, Some(tool))?;
            words[0] = other.path.clone().into();
            tools.push(other);
        }
        Ok((words, tools))
    }

    fn command(&self, compilation: &Compilation, arguments: Vec<OsString>, tools: &[Tool]) -> Command {
        let mut environment = base_environment(&tools.iter().collect::<Vec<_>>());
        environment.extend(compilation.sources.language.environment.iter().map(Into::into));
        let readable = tools.iter().flat_map(|tool| &tool.readable).chain(&self.allow_read);
        Command {
            arguments,
            environment,
            readable: readable.map(Into::into).collect(),
            is_self_contained: false,
            bounds: BOUNDS,
        }
    }

    pub(super) fn compiler(&self, compilation: &Compilation, line: &Words) -> Result<Command> {
        let (arguments, tools) = self.words(compilation, line, Path::new("."))?;
        let mut command = self.command(compilation, arguments, &tools);
        if compilation.sources.includes.needs_search_path {
            let mut variable = OsString::from("CPATH=./");
            variable.push(files::parent(&compilation.sources.main));
            command.environment.push(variable);
        }
        for word in command.arguments.iter_mut().chain(&mut command.environment) {
            *word = template::with_memory(word, BOUNDS.memory / 2);
        }
        Ok(command)
    }

    /// Returns what it printed to standard output.
    pub(super) fn run_compiler(
        &self,
        slot: &mut Slot,
        command: Command,
        unwanted: Unwanted,
    ) -> Result<Result<Data, Rejection>> {
        let time = self.settings.compile_time.unwrap_or(Time(BOUNDS.cpu));
        let command = Command { bounds: Bounds { cpu: time.0, wall: time.0, ..BOUNDS }, ..command };
        let finished = slot.run_in_company(&command, &Data::empty(), unwanted)?;
        let lists_dependencies = command.arguments.iter().any(|word| word == "-MF");
        let printed =
            [finished.stdout.start(if lists_dependencies { 0 } else { 32 << 10 })?, finished.stderr].concat();
        let said = text::head(&printed, MESSAGE_LINES).replace(&format!("{}/", slot.folder().display()), "");
        let why = match finished.outcome.ending {
            Ending::Exited(0) => return Ok(Ok(finished.stdout)),
            Ending::Exited(_) if !said.is_empty() => None,
            Ending::Stopped(Reason::Cpu | Reason::Wall) => {
                Some(format!("the compiler was stopped after {time}"))
            }
            Ending::Stopped(Reason::Memory) => {
                Some(format!("the compiler needed more than {} of memory", Bytes(BOUNDS.memory)))
            }
            Ending::Stopped(Reason::Stdout | Reason::Stderr) => {
                Some(format!("the compiler printed more than {}", Bytes(BOUNDS.stderr)))
            }
            Ending::Stopped(Reason::Disk) => {
                Some(format!("the compiler wrote more than {}", Bytes(BOUNDS.disk)))
            }
            ending => Some(format!("the compiler {ending}")),
        };
        // A source can fake the message, but not the state of the disk.
        let room_needed = if said.to_lowercase().contains("no space left") { BOUNDS.disk } else { MIB };
        if self.executor.has_less_room_than(room_needed) {
            bail!("no space left to compile in {}", self.executor.scratch().display());
        }
        let is_certain = why.is_none();
        let message = why.into_iter().chain([said]).collect::<Vec<_>>().join("\n");
        Ok(Err(Rejection { message: message.trim_end().to_owned(), is_certain }))
    }

    /// The absolute paths in the make-style lists that the compiler printed or left in `.d` files.
    /// The system's own headers change with the compiler, and are too many to read for each run.
    fn outside_dependencies(&self, folder: &Path, printed: &[u8]) -> BTreeSet<PathBuf> {
        let lists = files::children(folder)
            .unwrap_or_default()
            .into_iter()
            .filter(|path| files::extension(path) == "d");
        let text: String = lists.filter_map(|path| files::read_text(&path).ok()).collect();
        let text = (text + &String::from_utf8_lossy(printed)).replace("\\ ", "\0");
        let paths = text.split_whitespace().map(|word| PathBuf::from(word.replace('\0', " ")));
        let known = [folder, self.store.root(), Path::new("/usr/include"), Path::new("/usr/lib")];
        paths
            .filter(|path| {
                path.is_absolute() && !known.iter().any(|known| path.starts_with(known)) && path.is_file()
            })
            .collect()
    }
}

/// Copies what a build left, without its caches and without following links.
pub(super) fn keep_products(from: &Path, to: &Path) -> Result<()> {
    let is_cache = |entry: &walkdir::DirEntry| {
        entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    for entry in WalkDir::new(from).min_depth(1).into_iter().filter_entry(|entry| !is_cache(entry)) {
        let entry = entry.at(from)?;
        let target = to.join(entry.path().strip_prefix(from).at(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir(&target).at(&target)?;
        } else if entry.file_type().is_file() {
            keep_executable(entry.path(), &target)?;
        }
    }
    Ok(())
}

/// The sandbox forbids `chmod`, so a linker cannot mark its product itself.
pub(super) fn keep_executable(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).and_then(|_| fs::set_permissions(to, fs::Permissions::from_mode(0o755))).at(to)
}
