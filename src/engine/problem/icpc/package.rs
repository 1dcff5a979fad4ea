//! A package's top level: its version, its limits and its jury's programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::codes::language_id;
use super::config::Config;
use super::domjudge::Ini;
use super::words::{self, Words};
use crate::base::error::{Result, bail};
use crate::base::model::{Bytes, GraderFiles, JuryContext, Limits, MIB, Time};
use crate::base::yaml::Node;
use crate::base::{files, text};
use crate::engine::problem::definition::Problem;
use crate::engine::problem::limits::Timing;
use crate::engine::problem::task::{JuryProgram, Protocol, Task};

/// Files that lie among validators without being one.
const NO_PROGRAM: [&str; 4] = ["md", "txt", "h", "template"];

/// What the parts of the loader need to know of the whole.
pub(super) struct Package {
    pub jury: Arc<JuryContext>,
    pub is_legacy: bool,
    pub is_scored: bool,
    pub config: Config,
}

impl Package {
    /// `path` is its `problem.yaml`, or else DOMjudge's ini.
    /// What cannot be judged faithfully is refused.
    pub fn open(path: &Path) -> Result<Self> {
        let root = files::parent(path);
        let ini = Ini::read(root)?;
        let has_yaml = files::extension(path) == "yaml";
        let mut config = Config::of(&if has_yaml { Node::read(path)? } else { Node::default() })?;
        if config.time_limit.is_none() {
            config.time_limit = ini.time_limit(root)?;
        }
        if !has_yaml {
            config.complete_from(&ini, root);
        }
        let is_legacy = match config.version.as_str() {
            "" | "legacy" | "legacy-icpc" => true,
            "2025-09" | "2023-07" | "2023-07-draft" => false,
            other => bail!("{}: problem_format_version `{other}` is not supported", path.display()),
        };
        let jury = Arc::new(JuryContext {
            root: root.to_owned(),
            constants: config.constants.clone(),
            cpp_standard: Some(23),
            ..JuryContext::default()
        });
        let package = Self { jury, is_legacy, is_scored: config.kind.has("scoring"), config };
        if let Some(feature) = package.unsupported()? {
            bail!("{}: {feature} is not supported", path.display());
        }
        Ok(package)
    }

    /// The title, the source and the statement, in English where there is a choice.
    pub fn read_description(&self, problem: &mut Problem) -> Result<()> {
        let Config { name, source, languages, .. } = &self.config;
        (problem.title, problem.origin.credit) = (name.clone(), source.clone());
        if !languages.has("all") {
            problem.build_rules.package_languages =
                languages.0.iter().map(|code| language_id(code)).collect();
        }
        // A statement in LaTeX has its own way to write a constant.
        let in_latex = |(name, value): &(String, String)| {
            (format!("\\constant{{{}}}", name.trim_matches(['{', '}'])), value.clone())
        };
        let constants = self.jury.constants.iter();
        problem.origin.constants =
            constants.clone().map(in_latex).chain(constants.cloned()).collect();
        let statements = self.programs(&["statement", "problem_statement"])?.into_iter();
        let statements = statements.filter(|path| {
            files::name(path).starts_with("problem.") && files::extension(path) != "pdf"
        });
        problem.origin.statement =
            statements.min_by_key(|path| !files::name(path).contains(".en."));
        Ok(())
    }

    /// One of its YAML files, with its constants filled in. An absent one is empty.
    pub fn yaml(&self, path: &Path) -> Result<Node> {
        if !path.is_file() {
            return Ok(Node::default());
        }
        Node::parse(path, &text::replace_all(&files::read_text(path)?, &self.jury.constants))
    }

    /// What the named folders hold, in the format's order.
    pub fn programs(&self, folders: &[&str]) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for folder in folders {
            found.extend(
                files::children(&self.jury.root.join(folder))?
                    .into_iter()
                    .filter(|path| words::is_visible(path)),
            );
        }
        found.sort();
        Ok(found)
    }

    fn unsupported(&self) -> Result<Option<String>> {
        let Config { kind, validation, is_minimised, .. } = &self.config;
        let unknown = |words: &Words, known: &[&str]| {
            words.0.iter().find(|word| !known.contains(&word.as_str())).cloned()
        };
        if let Some(kind) = unknown(kind, &["pass-fail", "scoring", "interactive", "multi-pass"]) {
            return Ok(Some(format!("the type `{kind}`")));
        }
        let validations = ["default", "custom", "interactive", "score", "multi-pass"];
        if let Some(validation) = unknown(validation, &validations) {
            return Ok(Some(format!("the validation `{validation}`")));
        }
        if *is_minimised {
            return Ok(Some("`objective: min`".to_owned()));
        }
        let has_static_validator = !self.programs(&["static_validator"])?.is_empty();
        Ok(has_static_validator.then(|| "a static validator".to_owned()))
    }

    /// `path` is the file that they are in.
    pub fn read_limits(&self, path: &Path, problem: &mut Problem) -> Result<()> {
        let Config { limits, time_limit, .. } = &self.config;
        let multiplier = |key, legacy_key, defaults: [f64; 2]| {
            let newer = limits.get("time_multipliers").and_then(|all| all.get(key));
            let default = defaults[usize::from(self.is_legacy)];
            match newer.or(limits.get(legacy_key)).map_or(Ok(default), Node::to)? {
                value @ 1.0..=1000.0 => Ok(value),
                _ => bail!("{}: a time multiplier must be between 1 and 1000", path.display()),
            }
        };
        let seconds = |key, default| -> Result<_> {
            Ok(limits.parsed(key)?.map_or(Duration::from_secs(default), |Time(time)| time))
        };
        let mib = |key, default: u64| -> Result<_> {
            Ok(limits.parsed(key)?.map_or(default * MIB, |Bytes(size)| size))
        };
        problem.limits.timing = Timing {
            is_derived: time_limit.is_none(),
            accepted_margin: multiplier("ac_to_time_limit", "time_multiplier", [2.0, 5.0])?,
            too_slow_margin: multiplier("time_limit_to_tle", "time_safety_margin", [1.5, 2.0])?,
            resolution: seconds("time_resolution", 1)?,
        };
        problem.limits.usual = Limits {
            time: time_limit.map_or(problem.limits.usual.time, |time| time.0),
            memory: mib("memory", 2048)?,
            // The format's own tools do not limit what is said in a dialogue.
            output: Some(mib("output", if self.is("interactive") { 256 } else { 8 })?),
        };
        problem.limits.jury.time = seconds("validation_time", 60)?;
        problem.limits.jury.memory = mib("validation_memory", 2048)?;
        Ok(())
    }

    /// The output validator is a folder that is one program, or holds one.
    fn output_validators(&self) -> Result<Vec<PathBuf>> {
        let mut programs = self.programs(&["output_validator"])?;
        match &programs[..] {
            [] => {
                programs = self.programs(&["output_validators"])?;
                programs.retain(|path| !NO_PROGRAM.contains(&files::extension(path).as_str()));
            }
            [only] if only.is_dir() => {}
            _ => programs = vec![self.jury.root.join("output_validator")],
        }
        Ok(programs)
    }

    fn is(&self, feature: &str) -> bool {
        self.config.kind.has(feature) || self.config.validation.has(feature)
    }

    fn icpc_program(&self, path: &Path) -> JuryProgram {
        JuryProgram::new(self.jury.program(path), Protocol::Icpc)
    }

    pub fn task(&self, problem: &mut Problem) -> Result<Task> {
        let (passes, is) = (self.config.passes, |feature| self.is(feature));
        let is_needed = is("custom") || is("interactive") || is("multi-pass");
        let mut task = Task::default();
        match &self.output_validators()?[..] {
            [] if is_needed => {
                bail!(
                    "{}: the package asks for a checker, but has none; add it in the folder \
                     output_validator",
                    problem.id
                )
            }
            [] => {}
            _ if self.is_legacy && !is_needed => problem.origin.warnings.push(
                "the output validator is not used, as problem.yaml lacks `validation: custom`"
                    .to_owned(),
            ),
            [program] if is("interactive") => task.interactor = Some(self.icpc_program(program)),
            [program] => task.checker = Some(self.icpc_program(program)),
            _ => bail!("{}: more than one output validator is not supported", problem.id),
        }
        if is("multi-pass") {
            task.max_passes = passes.unwrap_or(2).clamp(2, 100);
        }
        Ok(task)
    }

    pub fn read_validators(&self, problem: &mut Problem) -> Result<()> {
        for path in self.programs(&["input_validators", "input_format_validators"])? {
            let (name, extension) = (files::name(&path), files::extension(&path));
            if ["ctd", "viva"].contains(&extension.as_str()) {
                let note = format!(
                    "the validator {name} was not run, because grader does not support .ctd and \
                     .viva validators"
                );
                problem.origin.notes.push(note);
            } else if !NO_PROGRAM.contains(&extension.as_str()) {
                problem.authoring.validators.push(self.icpc_program(&path));
            }
        }
        Ok(())
    }

    pub fn included_files(&self) -> Result<Vec<GraderFiles>> {
        let extra = |folder: PathBuf| {
            let files = files::walk(&folder)?
                .into_iter()
                .map(|name| (name.clone(), folder.join(name)))
                .collect();
            let id = language_id(&files::name(&folder));
            Ok(GraderFiles {
                language: (id != "default").then_some(id),
                files,
                ..GraderFiles::default()
            })
        };
        self.programs(&["include"])?.into_iter().filter(|path| path.is_dir()).map(extra).collect()
    }
}
