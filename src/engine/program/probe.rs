//! Telling a broken toolchain from a broken submission, by giving it a trivial program.
//!
//! This is done only after a failure, so a program that works never waits for it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::built::Program;
use super::compilation::Compilation;
use super::gather::gather;
use super::language::Language;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{Limits, SourceSpec};
use crate::base::text;
use crate::engine::exec::{self, IsCancelled};
use crate::platform::{ServerKind, Termination};

const MESSAGE_LINES: usize = 3;

impl Builder {
    /// Fails unless the language's tools can build a program and run it.
    pub fn probe(&self, language: &Language, is_cancelled: IsCancelled) -> Result<()> {
        let Some(trivial) = self.trivial_program(language)? else { return Ok(()) };
        // Without a stored build, trying the runtime tries the compiler too.
        if self.store.get(self.with_dependencies(trivial.key)).is_some() {
            self.probe_compiler(language, &language.flags.0, &[], is_cancelled)?;
        }
        self.probe_runtime(language, is_cancelled)
    }

    /// The kind of server that the language's programs can have here.
    pub fn probe_warm_start(&self, language: &Language) -> Option<ServerKind> {
        let program = self.compile(&self.trivial_program(language).ok()??, &|| false).ok()?.ok()?;
        self.try_warm_start(&program, &program.command(&Limits::default(), [""; 0]))
    }

    /// Fails if no program of `program`'s language can run here.
    pub fn probe_runtime_of(&self, program: &Program, is_cancelled: IsCancelled) -> Result<()> {
        match &program.language {
            Some(language) if program.is_from_source => self.probe_runtime(language, is_cancelled),
            _ => Ok(()),
        }
    }

    /// The cache is passed by: the compiler may have broken since it last built this.
    pub(super) fn probe_compiler(
        &self,
        language: &Language,
        flags: &[String],
        jars: &[PathBuf],
        is_cancelled: IsCancelled,
    ) -> Result<()> {
        self.probes.get(format!("compiler {} {flags:?}", language.id), || {
            let Some(trivial) = self.trivial_program(language)? else { return Ok(()) };
            let mut trivial = Compilation { flags: flags.to_vec(), ..trivial };
            trivial.sources.jars = jars.to_vec();
            let built = self.compile_in(&mut self.executor.slot()?, &trivial, is_cancelled)?;
            built.map(drop).map_err(|error| broken(&trivial, "build", error.message))
        })
    }

    fn probe_runtime(&self, language: &Language, is_cancelled: IsCancelled) -> Result<()> {
        self.probes.get(format!("runtime {}", language.id), || {
            let Some(trivial) = self.trivial_program(language)? else { return Ok(()) };
            let program = self.compile(&trivial, is_cancelled)?;
            let program = program.map_err(|error| broken(&trivial, "build", error.message))?;
            let limits = Limits { memory: Limits::default().memory, ..Limits::JURY };
            let (mut slot, command) = (self.executor.slot()?, program.command(&limits, [""; 0]));
            let run = || exec::run(&mut slot, &command, None, is_cancelled);
            let finished = self.executor.shared(run).0?;
            let termination = finished.outcome.termination;
            if termination == Termination::Exited(0) {
                return Ok(());
            }
            let said = text::escape_lines([finished.stderr, finished.stdout.start(4096)?].concat());
            Err(broken(&trivial, "run", format_args!("it {termination}\n{said}")))
        })
    }

    /// `None` for a language that has no probe.
    fn trivial_program(&self, language: &Language) -> Result<Option<Compilation>> {
        if language.probe.is_empty() {
            return Ok(None);
        }
        let spec = SourceSpec {
            text: Some(language.probe.clone().into_bytes()),
            language: Some(language.id.clone()),
            ..SourceSpec::at(Path::new("trivial"))
        };
        Compilation::of(self, &spec, gather(&spec, &self.settings, &self.access())?).map(Some)
    }
}

fn broken(trivial: &Compilation, step: &str, why: impl Display) -> Error {
    let (name, tool) = (&trivial.sources.language.name, trivial.tool.path.display());
    let why = text::head(why.to_string().trim_end(), MESSAGE_LINES);
    let with = match &trivial.flags[..] {
        [] => String::new(),
        flags => format!(" with `{}`", flags.join(" ")),
    };
    let mut message =
        format!("{tool} does not work{with}: it cannot {step} a trivial {name} program: {why}");
    if why.contains("-std=") && trivial.flags.is_empty() {
        let id = &trivial.sources.language.id;
        let standard = if id == "c" { "gnu11" } else { "gnu++14" };
        message += &format!(
            "\nhint: install a newer compiler, or write languages.{id}.flags = \"-std={standard}\" \
             in grader.toml"
        );
    }
    Error::of(ErrorKind::NoToolchain, message)
}
