//! Compiling in the sandbox, with the result cached by content.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::builder::Builder;
use super::built::{Built, CompileError, Program, cached_files};
use super::compilation::Compilation;
use super::compiler::{self, Printed, keep_products};
use super::directives;
use super::harness::HarnessStarts;
use super::packages::{Packages, jars};
use super::{basic_checks, dependencies, hints, make, missing, template, whole_library};
use crate::base::error::{Context, Result, bail};
use crate::base::model::Data;
use crate::base::store::Key;
use crate::base::suggestion::{Note, Suggestion};
use crate::base::{files, text};
use crate::engine::exec::{IsCancelled, Slot};
use crate::platform::{self, Command};

/// In a build's entry, if they were asked for.
const WARNINGS: &str = ".warnings";

impl Builder {
    /// `key`, joined with the present content of the files outside the program that its last
    /// build read, such as a library on the include path.
    pub(super) fn with_dependencies(&self, key: Key) -> Key {
        let dependencies: Vec<PathBuf> =
            self.store.recall(key.of("dependencies")).unwrap_or_default();
        dependencies
            .into_iter()
            .fold(key, |key, path| key.with_data(&Data::File(path)).unwrap_or(key.with("gone")))
    }

    pub(super) fn compile(
        &self,
        compilation: &Compilation,
        is_cancelled: IsCancelled,
    ) -> Result<Built> {
        let Compilation { key, label, .. } = compilation;
        let started = Instant::now();
        let mut identity = self.with_dependencies(*key);
        log::debug!("build {identity} is {label}, from {}", compilation.inputs());
        let cached = self.store.get(identity);
        let is_built_now = cached.is_none();
        let folder = match cached {
            Some(folder) => folder,
            None => {
                let mut slot = self.executor.slot_for(self.server_to_compile(compilation))?;
                let warnings = match self.compile_in(&mut slot, compilation, is_cancelled)? {
                    Ok(warnings) => warnings,
                    Err(error) => return Ok(Err(error)),
                };
                identity = self.with_dependencies(*key);
                self.store.put(identity, |entry| {
                    keep_products(slot.folder(), entry)?;
                    if compilation.wants_warnings() {
                        files::write(&entry.join(WARNINGS), warnings)?;
                    }
                    Ok(())
                })?
            }
        };
        Ok(Ok(Program {
            identity,
            build_time: is_built_now.then(|| started.elapsed()),
            ..self.program_in(folder, compilation)?
        }))
    }

    fn program_in(&self, folder: PathBuf, compilation: &Compilation) -> Result<Program> {
        let Compilation { sources, label, .. } = compilation;
        let warnings = match compilation.wants_warnings() {
            true => files::read_text(&folder.join(WARNINGS)).unwrap_or_default(),
            false => String::new(),
        };
        let Command { mut arguments, environment, readable, .. } =
            compilation.command(self, &sources.language.run, &folder)?;
        // The program's classes come first, so that no jar replaces one of the problem's tests.
        jars::extend_class_path(&mut arguments, &[], &sources.jars)?;
        let in_folder = |(name, path): &(PathBuf, _)| (name.clone(), Data::File(folder.join(path)));
        Ok(Program {
            label: label.clone(),
            is_from_source: true,
            is_variant: compilation.is_variant,
            harness: HarnessStarts::of(sources, &folder).map(Into::into),
            checks_leaks: compilation.checks_leaks && !compilation.is_variant,
            source: sources.own_text().map(Into::into),
            language: Some(sources.language.clone()),
            warnings,
            arguments,
            environment,
            is_self_contained: sources.language.run.0[0] == "{binary}",
            data_files: sources.data_files.iter().map(in_folder).collect(),
            aliases: sources.aliases(&folder).into(),
            cached_files: cached_files(&folder),
            readable: readable.into_iter().map(PathBuf::from).chain([folder]).collect(),
            ..Program::default()
        })
    }

    /// Leaves the built program in the slot's folder, and remembers what else the compiler read.
    /// Returns its warnings.
    pub(super) fn compile_in(
        &self,
        slot: &mut Slot,
        compilation: &Compilation,
        is_cancelled: IsCancelled,
    ) -> Result<Result<String, CompileError>> {
        let (sources, language) = (&compilation.sources, &compilation.sources.language);
        for (name, content) in &sources.files {
            slot.place(name, &sources.fitting.for_compiler(name, content).into())?;
            // A Makefile may run its project's scripts.
            if compilation.product.is_some()
                && (content.starts_with(b"#!") || files::extension(name) == "sh")
            {
                platform::mark_executable(&slot.folder().join(name)).at(name)?;
            }
        }
        if language.compile.0.is_empty() {
            return Ok(Ok(String::new()));
        }
        let printed = match self.run_compiler(slot, compilation, is_cancelled)? {
            Ok(printed) => printed,
            Err(error) => return Ok(Err(explained(error, compilation))),
        };
        let warnings = text::replace_all(&printed.warnings, &sources.aliases(Path::new(".")));
        if let Some(product) = &compilation.product {
            return Ok(make::adopt_product(slot.folder(), product).map(|()| warnings));
        }
        if language.run.0.iter().any(|word| word == "{binary}")
            && !slot.folder().join(template::BINARY).is_file()
        {
            bail!("the compiler for {} succeeded, but wrote no {{binary}}", language.name);
        }
        let read = dependencies::listed(slot.folder(), &printed.stdout.bytes()?);
        self.remember_dependencies(compilation, read)?;
        Ok(Ok(warnings))
    }

    /// Fails if the compiler lacks something that this machine should have.
    fn run_compiler(
        &self,
        slot: &mut Slot,
        compilation: &Compilation,
        is_cancelled: IsCancelled,
    ) -> Result<Result<Printed, CompileError>> {
        let Compilation { sources, label, .. } = compilation;
        basic_checks::place_runtime(slot, &compilation.flags)?;
        let mut command = compilation.compiler(self, &sources.language.compile)?;
        self.use_warm_cache(compilation, slot, &mut command, is_cancelled)?;
        self.use_precompiled_header(compilation, &mut command, is_cancelled)?;
        let readiness = self.use_packages(compilation, slot, &mut command, is_cancelled);
        if let Err(error) = readiness.map_err(|error| error.within(label))? {
            return Ok(Err(error));
        }
        let run = if compilation.is_variant { compiler::run_for_errors } else { compiler::run };
        let mut result = run(self, slot, command.clone(), is_cancelled)?;
        if result.as_ref().is_err_and(whole_library::is_missed) {
            whole_library::supply(&self.store, &mut command)?;
            result = run(self, slot, command.clone(), is_cancelled)?;
        }
        let Err(CompileError { message: Note { text, .. }, .. }) = &result else {
            return Ok(result);
        };
        self.store.require(command.readable.iter().map(Path::new))?;
        let blamed = match &sources.packages {
            _ if compilation.is_variant => Ok(()),
            Packages::Go(module) => module.blame_machine(text),
            _ => missing::blame_missing_dependency(text, sources),
        };
        blamed.map(|()| result).map_err(|error| error.within(label))
    }

    fn remember_dependencies(
        &self,
        Compilation { sources, key, is_variant, .. }: &Compilation,
        mut dependencies: BTreeSet<PathBuf>,
    ) -> Result<()> {
        // The system's headers are too many to read for each run, so only those that the program
        // names are watched. A name without an extension is that of a standard C++ header.
        let named = sources.files.values().flat_map(|source| directives::included(source));
        let named: Vec<_> = named.map(|(name, _)| name).collect();
        let is_watched = |path: &Path| {
            !is_variant && path.extension().is_some() && named.iter().any(|it| path.ends_with(it))
        };
        dependencies.retain(|path| {
            !path.starts_with(self.store.root())
                && (!platform::is_system_header(path) || is_watched(path))
                && path.is_file()
        });
        if !dependencies.is_empty() {
            self.store.remember(key.of("dependencies"), &dependencies)?;
        }
        Ok(())
    }
}

/// In the user's names for the files, and with what may fix it.
fn explained(
    error: CompileError,
    Compilation { sources, is_variant, .. }: &Compilation,
) -> CompileError {
    let aliases = sources.aliases(Path::new("."));
    let mut message =
        Note { text: text::replace_all(&error.message.text, &aliases), ..error.message };
    if !is_variant && let Some(hint) = hints::of_compile_error(&message.text, sources) {
        message.text += &format!("\nhint: {hint}");
    }
    if !sources.hidden_files().is_empty() {
        message.text += &format!(
            "\nnote: the sandbox hides {} from a source that is submitted alone",
            text::some_paths(sources.hidden_files())
        );
        message.suggestion = Some(Suggestion::AllowRead);
    }
    CompileError { message, ..error }
}
