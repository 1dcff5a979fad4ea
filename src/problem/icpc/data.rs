//! The `data/` folder: cases, and the settings that they inherit from their groups.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::yaml::{self, Words};
use super::{Package, scoring};
use crate::compare::{Comparison, Mode};
use crate::error::{Context, Result, bail};
use crate::files;
use crate::problem::{Answer, Case, CaseSettings, Input, Problem, SelfTest};

const MAX_DEPTH: usize = 32;

/// The keys of `testdata.yaml`, `test_group.yaml` and a case's own file.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    args: Option<Words>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Words>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
    pub on_reject: Option<OnReject>,
    pub grading: Option<String>,
    pub grader_flags: Option<Words>,
    pub accept_score: Option<Value>,
    pub reject_score: Option<Value>,
    pub range: Option<Words>,
    pub max_score: Option<Value>,
    pub score_aggregation: Option<crate::problem::Scoring>,
    pub require_pass: Option<Words>,
    /// A draft's shape, which no version defines.
    pub scoring: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum OnReject {
    Break,
    Continue,
}

#[rustfmt::skip]
const KEYS: [&str; 22] = [
    "args", "output_validator_args", "output_validator_flags", "input_validator_args", "input_validator_flags", "on_reject",
    "grading", "grader_flags", "accept_score", "reject_score", "range", "max_score", "score_aggregation", "require_pass",
    "scoring", "full_feedback", "hint", "description", "input_visualizer_args", "output_visualizer_args",
    "static_validator_args", "static_validation_score",
];

impl Settings {
    fn inheriting(self, parent: &Self) -> Self {
        let parent = parent.clone();
        Self {
            args: self.args.or(parent.args),
            output_validator_args: self.output_validator_args.or(parent.output_validator_args),
            input_validator_args: self.input_validator_args.or(parent.input_validator_args),
            on_reject: self.on_reject.or(parent.on_reject),
            grading: self.grading.or(parent.grading),
            grader_flags: self.grader_flags.or(parent.grader_flags),
            accept_score: self.accept_score.or(parent.accept_score),
            reject_score: self.reject_score.or(parent.reject_score),
            range: self.range.or(parent.range),
            ..self
        }
    }
}

/// A folder below `data/`.
pub(super) struct Folder {
    /// Relative to `data/`.
    pub name: String,
    pub settings: Settings,
    pub has_settings_file: bool,
    pub children: Vec<Child>,
}

pub(super) enum Child {
    Case(usize),
    Folder(Box<Folder>),
}

struct Walk<'a> {
    package: &'a Package,
    data: PathBuf,
    has_referee: bool,
    cases: Vec<Case>,
    unpaired: Vec<String>,
    warnings: Vec<String>,
}

pub(super) fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let data = package.jury.root.join("data");
    let has_referee = problem.checker.is_some() || problem.interactor.is_some();
    let mut walk = Walk {
        package,
        data: data.clone(),
        has_referee,
        cases: Vec::new(),
        unpaired: Vec::new(),
        warnings: Vec::new(),
    };
    let top = walk.folder(&data, &Settings::default(), &["sample", "secret"])?;
    problem.cases = std::mem::take(&mut walk.cases);
    let secret = problem.cases.iter().find(|case| !case.sample).or(problem.cases.first());
    problem.settings = Arc::new(CaseSettings {
        files: None,
        ..secret.map(|case| (*case.settings).clone()).unwrap_or_default()
    });
    problem.warnings.append(&mut walk.warnings);
    if !walk.unpaired.is_empty() {
        problem.warnings.push(format!("no input pairs with {}", crate::text::some_of(&walk.unpaired)));
    }
    if package.jury.root.join("generators/generators.yaml").is_file()
        && problem.cases.iter().all(|case| case.sample)
    {
        problem.warnings.push(
            "generators/generators.yaml is not supported: only the cases in data/ are judged".to_owned(),
        );
    }
    scoring::read(package, &top, problem).at(&data)?;

    for (name, is_valid) in
        [("invalid_input", None), ("invalid_output", Some(false)), ("valid_output", Some(true))]
    {
        walk.folder(&data.join(name), &top.settings, &[])?;
        problem.self_tests.extend(walk.cases.drain(..).map(|case| match is_valid {
            None => SelfTest::InvalidInput(case),
            Some(is_valid) => {
                SelfTest::Output { output: data.join(format!("{}.out", case.name)), case, is_valid }
            }
        }));
    }
    Ok(())
}

impl Walk<'_> {
    /// Reads `path` and all below it; of its own children, just `only` if that is not empty.
    fn folder(&mut self, path: &Path, inherited: &Settings, only: &[&str]) -> Result<Folder> {
        let relative = path.strip_prefix(&self.data).at(path)?;
        if relative.components().count() > MAX_DEPTH {
            bail!("{}: groups are nested over {MAX_DEPTH} deep", self.data.display());
        }
        let settings_file =
            ["test_group.yaml", "testdata.yaml"].into_iter().find(|name| path.join(name).is_file());
        let own = settings_file
            .map_or(Ok(Settings::default()), |name| yaml::read(&path.join(name), &self.package.jury))?;
        if let Some(name) = settings_file {
            let keys = yaml::read(&path.join(name), &self.package.jury)?;
            self.warnings.extend(yaml::unknown_keys(
                &format!("data/{}", relative.join(name).display()),
                &keys,
                &KEYS,
            ));
        }
        let mut folder = Folder {
            name: relative.display().to_string(),
            settings: own.inheriting(inherited),
            has_settings_file: settings_file.is_some(),
            children: Vec::new(),
        };
        let mut entries = files::children(path)?;
        for hidden in entries
            .iter()
            .filter(|entry| !yaml::is_visible(entry) && (entry.is_dir() || files::extension(entry) == "in"))
        {
            self.warnings.push(format!(
                "`{}` is left out, as the format allows only letters, digits and _.- in names",
                files::name(hidden)
            ));
        }
        entries.retain(|entry| {
            yaml::is_visible(entry) && (only.is_empty() || only.contains(&files::name(entry).as_str()))
        });
        entries
            .sort_by_cached_key(|entry| if entry.is_dir() { files::name(entry) } else { files::stem(entry) });
        for entry in entries {
            match (entry.is_dir(), files::extension(&entry).as_str()) {
                (true, "files") => {}
                (true, _) => folder.children.push(Child::Folder(Box::new(self.folder(
                    &entry,
                    &folder.settings,
                    &[],
                )?))),
                (false, "in") => {
                    folder.children.push(Child::Case(self.cases.len()));
                    let case = self.case(&entry, &folder)?;
                    self.cases.push(case);
                }
                (false, "ans") if !entry.with_extension("in").exists() => {
                    self.unpaired.push(format!("data/{}/{}", folder.name, files::name(&entry)))
                }
                _ => {}
            }
        }
        Ok(folder)
    }

    fn case(&self, input: &Path, folder: &Folder) -> Result<Case> {
        let own: Settings = yaml::read(&input.with_extension("yaml"), &crate::model::Jury::default())?;
        let settings = own.inheriting(&folder.settings);
        let arguments = settings.args.unwrap_or_default().0;
        let referee_arguments = [
            self.package.config.validator_flags.0.clone(),
            settings.output_validator_args.unwrap_or_default().0,
        ]
        .concat();
        let comparison = if self.has_referee {
            Comparison::default()
        } else {
            default_validator(&referee_arguments, self.package.is_legacy).at(input)?
        };
        let mut validator_arguments =
            settings.input_validator_args.as_ref().map(yaml::by_validator).unwrap_or_default();
        validator_arguments.entry(String::new()).or_default();
        validator_arguments.values_mut().for_each(|words| words.extend(arguments.iter().cloned()));
        let files = Some(input.with_extension("files")).filter(|folder| folder.is_dir());
        let answer = input.with_extension("ans");
        Ok(Case {
            name: format!("{}/{}", folder.name, files::stem(input)),
            sample: folder.name.starts_with("sample"),
            input: Input::Stored(input.to_owned()),
            answer: if answer.is_file() { Answer::Stored(answer) } else { Answer::Missing(answer) },
            settings: Arc::new(CaseSettings {
                comparison,
                arguments,
                referee_arguments,
                validator_arguments,
                files,
                ..CaseSettings::default()
            }),
        })
    }
}

/// The comparison that the format's default output validator makes with these arguments.
fn default_validator(arguments: &[String], is_legacy: bool) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let Comparison { absolute, relative, .. } = &mut comparison;
        let tolerances = match word.as_str() {
            "float_tolerance" => vec![absolute, relative],
            "float_absolute_tolerance" => vec![absolute],
            "float_relative_tolerance" => vec![relative],
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.mode = Mode::Exact;
                continue;
            }
            _ => return Err(format!("the default output validator has no argument `{word}`")),
        };
        let value = words.next().and_then(|value| value.parse().ok()).filter(|value: &f64| *value >= 0.0);
        for tolerance in tolerances {
            if tolerance.replace(value.ok_or(format!("`{word}` needs a number"))?).is_some() && !is_legacy {
                return Err(format!("`{word}` sets a tolerance that is already set"));
            }
        }
    }
    Ok(comparison)
}
