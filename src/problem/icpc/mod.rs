//! ICPC and Kattis problem packages, in the legacy and the 2025-09 version.

mod data;
mod scoring;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::{Problem, Protocol, Referee, Timing};
use crate::error::{Context, Result, bail};
use crate::files;
use crate::model::{Bytes, Extra, Jury, Limits, MIB, Time};
use yaml::Words;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    problem_format_version: Value,
    #[serde(rename = "type")]
    kind: Words,
    name: Value,
    source: Value,
    validation: Words,
    validator_flags: Words,
    #[serde(alias = "scoring")]
    grading: Value,
    limits: ConfigLimits,
    languages: Words,
    constants: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigLimits {
    time_limit: Option<Time>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    time_multipliers: BTreeMap<String, f64>,
    time_resolution: Option<Time>,
    memory: Option<Bytes>,
    output: Option<Bytes>,
    validation_time: Option<Time>,
    validation_memory: Option<Bytes>,
    validation_passes: Option<u32>,
}

#[rustfmt::skip]
const KEYS: [&str; 22] = [
    "problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source", "source_url", "license",
    "rights_owner", "embargo_until", "keywords", "limits", "validation", "validator_flags", "grading", "scoring",
    "languages", "allow_file_writing", "constants", "libraries",
];

#[rustfmt::skip]
const LIMIT_KEYS: [&str; 14] = [
    "time_limit", "time_multiplier", "time_safety_margin", "time_multipliers", "time_resolution", "memory", "output", "code",
    "compilation_time", "compilation_memory", "validation_time", "validation_memory", "validation_output", "validation_passes",
];

/// What the parts of the loader need to know of the whole.
struct Package {
    jury: Arc<Jury>,
    is_legacy: bool,
    is_scored: bool,
    config: Config,
}

pub(super) fn load(path: &Path, id: &str) -> Result<Problem> {
    let root = files::parent(path);
    let config: Config = yaml::read(path, &Jury::default())?;
    let is_legacy = match yaml::scalar(&config.problem_format_version).as_str() {
        "" | "legacy" | "legacy-icpc" => true,
        "2025-09" | "2023-07" | "2023-07-draft" => false,
        other => bail!("{}: problem_format_version `{other}` is not supported", path.display()),
    };
    let jury =
        Arc::new(Jury { root: root.to_owned(), constants: constants(&config.constants), ..Jury::default() });
    let package = Package { jury, is_legacy, is_scored: config.kind.has("scoring"), config };
    if let Some(feature) = package.unsupported()? {
        bail!("{}: {feature} is not supported", path.display());
    }

    let mut problem = Problem::new(root, id);
    let keys: Value = yaml::read(path, &Jury::default())?;
    problem.warnings = [(&keys, &KEYS[..]), (&keys["limits"], &LIMIT_KEYS)]
        .map(|(map, known)| yaml::unknown_keys("problem.yaml", map, known))
        .concat();
    let Config { name, source, languages, .. } = &package.config;
    problem.title = yaml::scalar(
        name.get("en").or(name.as_object().and_then(|names| names.values().next())).unwrap_or(name),
    );
    problem.credit = source.get("name").unwrap_or(source).as_str().unwrap_or_default().to_owned();
    if !languages.0.is_empty() && !languages.has("all") {
        problem.warnings.push(format!(
            "the package allows only {}; other languages are judged all the same",
            languages.0.join(", ")
        ));
    }
    let statements = package.programs(&["statement", "problem_statement"])?.into_iter();
    let statements = statements
        .filter(|path| files::name(path).starts_with("problem.") && files::extension(path) != "pdf");
    problem.statement = statements.min_by_key(|path| !files::name(path).contains(".en."));
    package.read_limits(&mut problem).at(path)?;
    package.read_referees(&mut problem)?;
    problem.extras = package.included_files()?;
    data::read(&package, &mut problem)?;
    submissions::read(&package, &mut problem)?;
    problem.check_kind().at(path)?;
    Ok(problem)
}

fn constants(declared: &BTreeMap<String, Value>) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    for (name, value) in declared {
        let plain = value.get("value").unwrap_or(value);
        pairs.extend([
            (format!("{{{{{name}}}}}"), yaml::scalar(plain)),
            (format!("{{{{{name}.value}}}}"), yaml::scalar(plain)),
        ]);
        let variants = value.as_object().into_iter().flatten();
        pairs.extend(
            variants.map(|(variant, value)| (format!("{{{{{name}.{variant}}}}}"), yaml::scalar(value))),
        );
    }
    pairs
}

/// Our id for one of the format's language codes.
fn language_id(code: &str) -> String {
    match code {
        "python3" | "python3numpy" => "python",
        "bash" => "shell",
        "cppgmp" => "cpp",
        other => other,
    }
    .to_owned()
}

impl Package {
    /// What the named folders hold, in the format's order.
    fn programs(&self, folders: &[&str]) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for folder in folders {
            found.extend(
                files::children(&self.jury.root.join(folder))?
                    .into_iter()
                    .filter(|path| yaml::is_visible(path)),
            );
        }
        found.sort();
        Ok(found)
    }

    fn unsupported(&self) -> Result<Option<String>> {
        let Config { kind, validation, grading, .. } = &self.config;
        let unknown = |words: &Words, known: &[&str]| {
            words.0.iter().find(|word| !known.contains(&word.as_str())).cloned()
        };
        Ok(if let Some(kind) = unknown(kind, &["pass-fail", "scoring", "interactive", "multi-pass"]) {
            Some(format!("the type `{kind}`"))
        } else if let Some(validation) =
            unknown(validation, &["default", "custom", "interactive", "score", "multi-pass"])
        {
            Some(format!("the validation `{validation}`"))
        } else if grading.get("objective").is_some_and(|objective| objective == "min") {
            Some("`objective: min`".to_owned())
        } else {
            (!self.programs(&["static_validator"])?.is_empty()).then(|| "a static validator".to_owned())
        })
    }

    fn read_limits(&self, problem: &mut Problem) -> Result<(), String> {
        let limits = &self.config.limits;
        let multiplier = |key: &str, legacy: Option<f64>, defaults: [f64; 2]| {
            let value = limits
                .time_multipliers
                .get(key)
                .copied()
                .or(legacy)
                .unwrap_or(defaults[usize::from(self.is_legacy)]);
            (1.0..=1000.0)
                .contains(&value)
                .then_some(value)
                .ok_or("a time multiplier must be between 1 and 1000")
        };
        let time = limits.time_limit.map(Ok).or_else(|| self.side_time_limit()).transpose()?;
        problem.timing = Timing {
            is_derived: time.is_none(),
            accepted_margin: multiplier("ac_to_time_limit", limits.time_multiplier, [2.0, 5.0])?,
            too_slow_margin: multiplier("time_limit_to_tle", limits.time_safety_margin, [1.5, 2.0])?,
            resolution: limits.time_resolution.map_or(Duration::from_secs(1), |time| time.0),
        };
        let mib = |size: Option<Bytes>, default: u64| size.map_or(default * MIB, |size| size.0);
        problem.limits = Limits {
            time: time.map_or(problem.limits.time, |time| time.0),
            memory: mib(limits.memory, 2048),
            output: Some(mib(limits.output, 8)),
        };
        let time = limits.validation_time.map_or(Duration::from_secs(60), |time| time.0);
        problem.jury_limits =
            Some(Limits { time, memory: mib(limits.validation_memory, 2048), ..Limits::JURY });
        Ok(())
    }

    /// A limit that DOMjudge's files give.
    fn side_time_limit(&self) -> Option<Result<Time, String>> {
        let read = |name: &str| files::read_text(&self.jury.root.join(name)).ok();
        let from_ini = || {
            let ini = read("domjudge-problem.ini")?;
            let (_, value) = ini
                .lines()
                .filter_map(|line| line.split(';').next()?.split_once('='))
                .find(|(key, _)| key.trim() == "timelimit")?;
            Some(value.trim().trim_matches(['"', '\'']).to_owned())
        };
        read(".timelimit").or_else(from_ini).map(|text| text.parse())
    }

    fn read_referees(&self, problem: &mut Problem) -> Result<()> {
        let Config { kind, validation, limits, .. } = &self.config;
        let referee = |path: &PathBuf| Referee::new(self.jury.program(path), Protocol::Icpc);
        let mut programs = self.programs(&["output_validator"])?;
        if !matches!(&programs[..], [] | [_] if programs.iter().all(|path| path.is_dir())) {
            programs = vec![self.jury.root.join("output_validator")];
        } else if programs.is_empty() {
            programs = self.programs(&["output_validators"])?;
            programs.retain(|path| !["md", "txt", "h"].contains(&files::extension(path).as_str()));
        }
        let is = |feature| kind.has(feature) || validation.has(feature);
        let is_needed = is("custom") || is("interactive") || is("multi-pass");
        match &programs[..] {
            [] if is_needed => bail!("{}: the package needs an output validator, and has none", problem.id),
            [] => {}
            _ if self.is_legacy && !is_needed => problem.warnings.push(
                "the output validator is not used, as problem.yaml lacks `validation: custom`".to_owned(),
            ),
            [program] if is("interactive") => problem.interactor = Some(referee(program)),
            [program] => problem.checker = Some(referee(program)),
            _ => bail!("{}: more than one output validator is not supported", problem.id),
        }
        if is("multi-pass") {
            problem.extra_passes = limits.validation_passes.unwrap_or(2).clamp(2, 100) - 1;
        }
        for path in self.programs(&["input_validators", "input_format_validators"])? {
            match files::extension(&path).as_str() {
                "ctd" | "viva" => problem
                    .notes
                    .push(format!("{} needs an outside interpreter, and was not run", files::name(&path))),
                "md" | "txt" | "h" => {}
                _ => problem.validators.push(referee(&path)),
            }
        }
        Ok(())
    }

    fn included_files(&self) -> Result<Vec<Extra>> {
        let extra = |folder: PathBuf| {
            let files =
                files::walk(&folder)?.into_iter().map(|name| (name.clone(), folder.join(name))).collect();
            Ok(Extra {
                language: Some(language_id(&files::name(&folder))).filter(|id| id != "default"),
                files,
            })
        };
        self.programs(&["include"])?.into_iter().filter(|path| path.is_dir()).map(extra).collect()
    }
}
