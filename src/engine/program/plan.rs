//! The two steps from a program's description to a program: planning, which only reads, and
//! building. A plan's identity is enough to find stored results, so the build can often be spared.

use std::sync::PoisonError;

use super::builder::Builder;
use super::built::{Built, CompileError, Program};
use super::compilation::Compilation;
use super::forbidden;
use super::gather::gather;
use super::harness::{CALLABLE, about_calls};
use super::language::Language;
use super::missing;
use super::scripted::{self, Scripted};
use super::sources::Sources;
use crate::base::error::ErrorKind::InvalidSubmission;
use crate::base::error::{Context, Result, bail};
use crate::base::files;
use crate::base::model::{BuildOptions, ProgramSpec, SourceSpec};
use crate::base::store::Key;
use crate::base::suggestion::Note;
use crate::engine::exec::IsCancelled;
use crate::platform;

/// All that is known of a program before any compiler has run.
pub(crate) enum Plan {
    Ready(Box<Program>),
    Compile(Box<Compilation>),
    Scripted(Box<Scripted>),
    /// It breaks the course's rules, which is told like a compile error.
    Refused {
        reason: String,
        sources: Option<Box<Sources>>,
    },
}

impl Plan {
    pub fn sources(&self) -> Option<&Sources> {
        match self {
            Self::Ready(_) | Self::Scripted(_) => None,
            Self::Compile(compilation) => Some(&compilation.sources),
            Self::Refused { sources, .. } => sources.as_deref(),
        }
    }

    /// Changes with the program's own files, its tool and its flags.
    pub fn key(&self) -> Key {
        match self {
            Self::Ready(program) => program.identity,
            Self::Compile(compilation) => compilation.key,
            Self::Scripted(scripted) => scripted.key,
            Self::Refused { reason, .. } => Key::new("refused").with(reason),
        }
    }

    pub fn language(&self) -> Option<&Language> {
        match self {
            Self::Ready(program) => program.language.as_ref(),
            _ => self.sources().map(|sources| &sources.language),
        }
    }
}

impl Builder {
    pub fn plan(&self, spec: &ProgramSpec) -> Result<Plan> {
        let ready = match spec {
            ProgramSpec::Builtin { family, name } => self.builtin(family, name)?,
            ProgramSpec::Command(line) => self.command_line(line)?,
            ProgramSpec::Source(source) => {
                return self.held_to_rules(self.plan_source(source)?, source);
            }
        };
        Ok(Plan::Ready(Box::new(ready)))
    }

    fn plan_source(&self, source: &SourceSpec) -> Result<Plan> {
        if source.is_scripted || (source.jury.is_some() && scripted::has_scripts(&source.path)) {
            return Ok(Plan::Scripted(Box::new(
                self.plan_scripted(source).or_kind(InvalidSubmission)?,
            )));
        }
        let is_executable = self.is_executable(source)?;
        if source.options != BuildOptions::default()
            && (is_executable || source.rules.make.is_some())
        {
            let what = if is_executable { "is built already" } else { "is built by its Makefile" };
            bail!(
                kind = InvalidSubmission,
                "{} {what}, so it cannot be built with other flags or changes",
                source.label
            );
        }
        if let Some(product) = &source.rules.make {
            return Ok(match self.plan_make(source, product).or_kind(InvalidSubmission)? {
                Ok(compilation) => Plan::Compile(Box::new(compilation)),
                Err(reason) => Plan::Refused { reason, sources: None },
            });
        }
        let sources = match is_executable {
            true => None,
            false => Some(
                gather(source, &self.settings, &self.access_for(source))
                    .or_kind(InvalidSubmission)?,
            ),
        };
        let language = sources.as_ref().map(|sources| &sources.language);
        Ok(match (self.settings.refusal(language, &source.rules), sources) {
            (Some(reason), sources) => Plan::Refused { reason, sources: sources.map(Box::new) },
            (None, Some(mut sources)) => {
                let refusal = source.harness.as_ref().map(|it| sources.fit(it)).transpose()?;
                if let Some(reason) = refusal.flatten() {
                    return Ok(Plan::Refused { reason, sources: Some(Box::new(sources)) });
                }
                if source.options.is_debug {
                    self.settle_checks(&mut sources.language);
                }
                Plan::Compile(Box::new(Compilation::of(self, source, sources)?))
            }
            (None, None) if source.harness.is_some() => {
                let reason = format!("the functions of an executable cannot be called; {CALLABLE}");
                Plan::Refused { reason, sources: None }
            }
            (None, None) => Plan::Ready(Box::new(self.executable(source)?)),
        })
    }

    /// `plan`, unless its sources use something that is forbidden.
    fn held_to_rules(&self, plan: Plan, source: &SourceSpec) -> Result<Plan> {
        let rules = &source.rules.forbidden;
        if rules.is_empty() || matches!(plan, Plan::Refused { .. }) {
            return Ok(plan);
        }
        match plan.sources().and_then(|sources| forbidden::breaches(rules, sources)) {
            Some(found) if found.is_empty() => Ok(plan),
            Some(found) => {
                let sources = plan.sources().cloned().map(Box::new);
                Ok(Plan::Refused { reason: found.join("\n"), sources })
            }
            None => bail!(
                kind = NoToolchain,
                "{}: `forbid` works only for sources in Python, Java, C, C++, JavaScript and Rust",
                source.label
            ),
        }
    }

    fn is_executable(&self, source: &SourceSpec) -> Result<bool> {
        if source.text.is_some() {
            return Ok(false);
        }
        let path = &source.path;
        let metadata = path.metadata().context(&source.label);
        let metadata = metadata.or_kind(InvalidSubmission)?;
        if metadata.is_dir()
            || source.language.is_some()
            || self.settings.by_extension(path).is_some()
        {
            return Ok(false);
        }
        // A zip drops the executable bit, so the content is asked too.
        Ok(platform::is_marked_executable(path)
            || platform::is_machine_code(path)
            || files::starts_with(path, b"#!"))
    }

    /// The identity that the built program has, if nothing has changed since it was last built.
    pub fn identity(&self, plan: &Plan) -> Key {
        match plan {
            Plan::Compile(compilation) => self.with_dependencies(compilation.key),
            _ => plan.key(),
        }
    }

    /// Whether it compiles. The next [`Self::build`] gives this very result.
    pub fn build_early(&self, plan: &Plan, is_cancelled: IsCancelled) -> Result<bool> {
        let built = self.build(plan, is_cancelled)?;
        let compiles = built.is_ok();
        if let Plan::Compile(compilation) = plan {
            self.early
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(compilation.key, built);
        }
        Ok(compiles)
    }

    pub fn build(&self, plan: &Plan, is_cancelled: IsCancelled) -> Result<Built> {
        match plan {
            Plan::Ready(program) => Ok(Ok((**program).clone())),
            Plan::Scripted(scripted) => self.build_by_scripts(scripted, is_cancelled),
            Plan::Refused { reason, .. } => {
                Ok(Err(CompileError { message: Note::new(reason), is_certain: true }))
            }
            Plan::Compile(compilation) => {
                let mut early = self.early.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some(built) = early.remove(&compilation.key) {
                    return Ok(built);
                }
                drop(early);
                let mut built =
                    self.exclusively(compilation.key, || self.compile(compilation, is_cancelled))?;
                if built.is_err() && !compilation.is_variant {
                    let Compilation { sources, flags, .. } = &**compilation;
                    let jars = [&sources.fitting.libraries[..], &sources.jars].concat();
                    self.probe_compiler(&sources.language, flags, &jars, is_cancelled)?;
                    for (language, _) in &compilation.called {
                        self.probe_compiler(language, &[], &[], is_cancelled)?;
                    }
                }
                if let (Err(error), Some(_)) = (&built, &compilation.product) {
                    missing::blame_machine_for_make(&error.message.text)?;
                }
                if let Err(CompileError { message: Note { text, .. }, .. }) = &mut built {
                    *text = about_calls(text).unwrap_or(std::mem::take(text));
                }
                Ok(built)
            }
        }
    }
}
