//! A package's cases, with the settings that they inherit from their groups.

use std::path::PathBuf;
use std::sync::Arc;

use super::folder::{Child, Folder, KEYS, Settings};
use super::listing::{CaseFiles, JUDGED, Listing, UNJUDGED};
use super::package::Package;
use super::scoring;
use crate::base::error::{Context, Result, bail};
use crate::base::model::{Data, Verdict};
use crate::engine::compare::{Comparison, Mode};
use crate::engine::problem::case::{Answer, Case, CaseSettings, Input};
use crate::engine::problem::definition::Problem;
use crate::engine::problem::format::DOMJUDGE_INI;
use crate::engine::problem::plain;
use crate::engine::problem::self_test::{Claim, SelfTest};
use crate::engine::problem::task::Task;

struct DataReader<'a> {
    package: &'a Package,
    task: Task,
    cases: Vec<Case>,
    /// Each case's `.out` file.
    outputs: Vec<Option<PathBuf>>,
    warnings: Vec<String>,
}

pub(super) fn read(package: &Package, mut listing: Listing, problem: &mut Problem) -> Result<()> {
    let (cases, outputs, warnings) = Default::default();
    let mut reader = DataReader { package, task: problem.task.clone(), cases, outputs, warnings };
    let self_tests = UNJUDGED.map(|name| listing.groups.remove(name).unwrap_or_default());
    listing.groups.retain(|name, _| JUDGED.contains(&name.as_str()));
    let top = reader.folder("", &listing, &Settings::default())?;
    problem.tests.validates_raw_input = true;
    problem.tests.cases = std::mem::take(&mut reader.cases);
    let data = package.jury.root.join("data");
    // DOMjudge's older packages keep their cases beside the ini.
    if !data.exists()
        && problem.tests.cases.is_empty()
        && package.jury.root.join(DOMJUDGE_INI).is_file()
    {
        problem.tests.cases = reader.beside_ini()?;
    }
    let secret =
        problem.tests.cases.iter().find(|case| !case.sample).or(problem.tests.cases.first());
    problem.tests.settings = Arc::new(CaseSettings {
        files: None,
        ..secret.map(|case| (*case.settings).clone()).unwrap_or_default()
    });
    problem.origin.warnings.append(&mut reader.warnings);
    scoring::read(package, &top, problem).at(&data)?;
    for (name, listing) in UNJUDGED.into_iter().zip(self_tests) {
        problem.authoring.self_tests.extend(reader.self_tests(name, &listing, &top.settings)?);
    }
    Ok(())
}

impl DataReader<'_> {
    fn self_tests(
        &mut self,
        kind: &str,
        listing: &Listing,
        inherited: &Settings,
    ) -> Result<Vec<SelfTest>> {
        self.outputs.clear();
        self.folder(kind, listing, inherited)?;
        let test = |(case, output): (Case, Option<PathBuf>)| {
            let Case { name, input: Input::Stored(input), answer, settings, .. } = case else {
                return None;
            };
            let usual = || self.package.jury.root.join(format!("data/{name}.out"));
            let output = Data::File(output.unwrap_or_else(usual));
            let answer =
                if let Answer::Stored(path) = answer { Data::File(path) } else { Data::empty() };
            let claim = match kind {
                "invalid_input" => Claim::Input { is_valid: false },
                "valid_output" => Claim::Output { output, answer, verdict: Verdict::Accepted },
                _ => Claim::Output { output, answer, verdict: Verdict::WrongAnswer },
            };
            Some(SelfTest { name, input: Data::File(input), settings, claim })
        };
        Ok(self.cases.drain(..).zip(self.outputs.drain(..)).filter_map(test).collect())
    }

    /// Reads the group `name` and all below it.
    fn folder(&mut self, name: &str, listing: &Listing, inherited: &Settings) -> Result<Folder> {
        let path_of =
            |it: &str| if name.is_empty() { it.to_owned() } else { format!("{name}/{it}") };
        let (file, node) = listing.settings.clone().unwrap_or_default();
        self.warnings.extend(node.unknown_keys(&format!("data/{}", path_of(file)), &KEYS));
        let settings = Settings::of(&node, inherited.clone())?;
        let mut children = Vec::new();
        for (own, inner) in in_order(listing) {
            children.push(match inner {
                Some(inner) => {
                    Child::Folder(Box::new(self.folder(&path_of(own), inner, &settings)?))
                }
                None => {
                    let files = &listing.cases[own];
                    self.cases.push(self.case(path_of(own), files, &settings)?);
                    self.outputs.push(files.stored.get("out").cloned());
                    Child::Case(self.cases.len() - 1)
                }
            });
        }
        Ok(Folder {
            name: name.to_owned(),
            has_settings_file: listing.settings.is_some(),
            settings,
            children,
        })
    }

    fn beside_ini(&mut self) -> Result<Vec<Case>> {
        let comparison = Comparison { ignore_case: true, ..Comparison::default() };
        let settings = Arc::new(CaseSettings { comparison, ..CaseSettings::default() });
        let scan = plain::scan(&self.package.jury.root, &settings, |_| false)?;
        self.warnings.extend(scan.warnings);
        Ok(scan.cases)
    }

    /// What the statement has of a sample.
    fn shown(&self, files: &CaseFiles) -> Vec<(&'static str, PathBuf)> {
        let first = |heading, extensions: &[&str]| {
            Some((
                heading,
                extensions.iter().find_map(|extension| files.stored.get(extension))?.clone(),
            ))
        };
        let parts = match first("interaction", &["interaction"]) {
            Some(interaction) => return vec![interaction],
            // The submission never sees such an input as it is stored.
            None if self.task.is_interactive() => {
                [first("input", &["in.statement"]), first("answer", &["ans.statement"])]
            }
            None => [
                first("input", &["in.statement", "in"]),
                first("answer", &["ans.statement", "out", "ans"]),
            ],
        };
        parts.into_iter().flatten().collect()
    }

    fn case(&self, name: String, files: &CaseFiles, inherited: &Settings) -> Result<Case> {
        let settings = Settings::of(&files.settings, inherited.clone())?;
        let arguments = settings.args.unwrap_or_default().0;
        let checker_arguments = [
            self.package.config.validator_flags.0.clone(),
            settings.output_validator_args.unwrap_or_default().0,
        ]
        .concat();
        let place = self.package.jury.root.join(format!("data/{name}.in"));
        let comparison = if self.task.is_compared() {
            default_validator(&checker_arguments, self.package.is_legacy).at(&place)?
        } else {
            Comparison::default()
        };
        let mut validator_arguments = settings.input_validator_args.unwrap_or_default();
        validator_arguments.entry(String::new()).or_default();
        validator_arguments.values_mut().for_each(|words| words.extend(arguments.iter().cloned()));
        let stored = |extension| files.stored.get(extension).cloned();
        let Some(input) =
            stored("in").map(Input::Stored).or(files.recipe.clone().map(Input::Generated))
        else {
            bail!("{}: this input is not stored, and no generator makes it", place.display())
        };
        let answer = stored("ans").map(Answer::Stored).or(files.answer.clone());
        let sample = name.starts_with("sample");
        let settings = Arc::new(CaseSettings {
            comparison,
            arguments,
            checker_arguments,
            validator_arguments,
            files: files.folder.clone(),
            hides_details: settings.full_feedback == Some(false),
            shown: sample.then(|| self.shown(files)),
            ..CaseSettings::default()
        });
        let answer = answer.unwrap_or_else(|| Answer::Missing(place.with_extension("ans")));
        Ok(Case { name, sample, input, answer, settings })
    }
}

/// The names of its cases and groups, the latter each with its listing.
fn in_order(listing: &Listing) -> Vec<(&String, Option<&Listing>)> {
    let groups = listing.groups.iter().map(|(name, inner)| (name, Some(inner)));
    let mut children: Vec<_> =
        groups.chain(listing.cases.keys().map(|name| (name, None))).collect();
    children.sort_by_key(|(name, _)| *name);
    children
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
        let value =
            words.next().and_then(|value| value.parse().ok()).filter(|value: &f64| *value >= 0.0);
        for tolerance in tolerances {
            if tolerance.replace(value.ok_or(format!("`{word}` needs a number"))?).is_some()
                && !is_legacy
            {
                return Err(format!(
                    "`{word}` sets a tolerance a second time; remove one of the two"
                ));
            }
        }
    }
    Ok(comparison)
}
