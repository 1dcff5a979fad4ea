//! The cases and the self-tests, with the arguments that programs get for each.

use serde_json::{Value, json};

use super::comparison;
use super::package::{Package, group_word, portable};
use super::scoring::Folder;
use crate::base::error::{Result, bail};
use crate::base::model::Verdict;
use crate::base::text::plural;
use crate::engine::judge::{Judge, TestCase, TestSet};
use crate::engine::problem::{CaseSettings, Claim};

/// What each program is given for a case.
#[derive(PartialEq)]
struct Arguments {
    of_output_validator: Vec<String>,
    of_input_validators: Vec<String>,
    of_submission: Vec<String>,
}

pub(super) struct DataWriter<'a> {
    pub set: &'a TestSet<'a>,
    /// The output validator's flags are in `problem.yaml`.
    pub has_global_flags: bool,
}

impl DataWriter<'_> {
    pub fn add_folder(&self, folder: &Folder, package: &mut Package) -> Result<()> {
        let start = format!("data/{}/", folder.path).replace("//", "/");
        let cases = folder.cases.iter().map(|index| &self.set.cases[*index]);
        let all: Vec<_> =
            cases.clone().map(|case| self.arguments(folder, &case.settings, package)).collect();
        let mut keys = folder.keys.clone();
        let is_uniform = all.iter().all(|it| *it == all[0]);
        match all.first() {
            Some(first) if package.is_legacy() => add_legacy_flags(&mut keys, first, &all, package),
            Some(first) if is_uniform => add_arguments(&mut keys, first),
            _ => {}
        }
        package.add_yaml(start.clone() + package.pick("testdata.yaml", "test_group.yaml"), &keys);
        // The format runs cases in the order of their names.
        let width = all.len().to_string().len();
        for ((case, arguments), number) in cases.zip(&all).zip(1..) {
            let own = case.name.trim_start_matches("secret/").trim_start_matches("sample/");
            let path = format!("{start}{number:0width$}-{}", portable(own));
            add_case(&self.set.judge, case, &path, package)?;
            if !is_uniform && !package.is_legacy() {
                let mut keys = json!({});
                add_arguments(&mut keys, arguments);
                package.add_yaml(format!("{path}.yaml"), &keys);
            }
        }
        Ok(())
    }

    fn arguments(
        &self,
        folder: &Folder,
        settings: &CaseSettings,
        package: &mut Package,
    ) -> Arguments {
        let problem = self.set.judge.problem;
        let of_output = match problem.task().is_compared() {
            true if self.has_global_flags => Vec::new(),
            true => comparison::arguments(&settings.comparison, package),
            false => {
                [folder.credit.clone(), without_empty_group(&settings.checker_arguments)].concat()
            }
        };
        if settings.validator_arguments.keys().any(|name| !name.is_empty()) {
            package
                .lose("arguments that are meant for only one of the input validators are left out");
        }
        let given = settings.validator_arguments.get("").map_or(&[][..], Vec::as_slice);
        let mut of_input =
            without_empty_group(given.strip_suffix(&settings.arguments[..]).unwrap_or(given));
        let subtask = folder.group.and_then(|group| problem.authoring().subtasks.get(group));
        of_input.extend(
            subtask.into_iter().flat_map(|it| ["--group".to_owned(), group_word(&it.name)]),
        );
        Arguments {
            of_output_validator: of_output,
            of_input_validators: of_input,
            of_submission: settings.arguments.clone(),
        }
    }

    /// The format has them only in its newer version, and none for an input that must be valid.
    pub fn add_self_tests(&self, package: &mut Package) -> Result<()> {
        let (judge, mut left) = (&self.set.judge, 0);
        for (test, number) in judge.problem.authoring().self_tests.iter().zip(1..) {
            let mut case =
                TestCase { settings: test.settings.clone(), ..judge.case_for(test.input.clone()) };
            let (kind, output) = match &test.claim {
                Claim::Input { is_valid: false } if !package.is_legacy() => ("invalid_input", None),
                Claim::Output { output, answer, verdict }
                    if !package.is_legacy() && *verdict != Verdict::JudgeError =>
                {
                    case.answer = Some(answer.clone());
                    let is_valid = *verdict == Verdict::Accepted;
                    (if is_valid { "valid_output" } else { "invalid_output" }, Some(output))
                }
                _ => {
                    left += 1;
                    continue;
                }
            };
            let (path, (input, answer)) =
                (format!("data/{kind}/{number}"), judge.plain_data(&case)?);
            package.add(format!("{path}.in"), input);
            if let Some(output) = output {
                package.add(format!("{path}.ans"), answer);
                package.add(format!("{path}.out"), output.clone());
            }
            let group = test.settings.subtasks.first().map(|subtask| subtask.index);
            let folder = Folder { group, ..Folder::new("", &[], json!({})) };
            let mut keys = json!({});
            add_arguments(&mut keys, &self.arguments(&folder, &test.settings, package));
            package.add_yaml(format!("{path}.yaml"), &keys);
        }
        if left > 0 {
            package.lose(format!(
                "this version of the format has no place for {}",
                plural(left, "self-test")
            ));
        }
        Ok(())
    }
}

fn add_case(judge: &Judge, case: &TestCase, path: &str, package: &mut Package) -> Result<()> {
    let (input, answer) = judge.plain_data(case)?;
    package.add(format!("{path}.in"), input);
    package.add(format!("{path}.ans"), answer);
    let settings = &case.settings;
    if settings.time_share.or(settings.memory_share).is_some() {
        package.lose("single cases lose their own limits: every case gets the highest limit");
    }
    if settings.hides_details || settings.shown.is_some() && !case.is_public() {
        package
            .lose("students see a sample's real input and answer, and not the special text for it");
    }
    if package.is_legacy() && settings.has_arguments_or_files() {
        bail!("the legacy version gives a submission no arguments or files; use version 2025-09");
    }
    for (name, data) in case.files()? {
        package.add(format!("{path}.files/{}", name.display()), data);
    }
    Ok(())
}

/// Polygon tells a program even of no group, which flags in one text cannot say.
fn without_empty_group(words: &[String]) -> Vec<String> {
    words.strip_suffix(&["--group".to_owned(), String::new()]).unwrap_or(words).to_vec()
}

fn add_arguments(keys: &mut Value, arguments: &Arguments) {
    for (key, words) in [
        ("output_validator_args", &arguments.of_output_validator),
        ("input_validator_args", &arguments.of_input_validators),
        ("args", &arguments.of_submission),
    ] {
        if !words.is_empty() {
            keys[key] = words.clone().into();
        }
    }
}

/// There they hold for a whole folder, and are one text that is split at blanks.
fn add_legacy_flags(keys: &mut Value, first: &Arguments, all: &[Arguments], package: &mut Package) {
    let mut flags = vec![("output_validator_flags", &first.of_output_validator)];
    if all.iter().any(|it| it.of_output_validator != first.of_output_validator) {
        package.lose(
            "single cases lose their own checker arguments: a folder uses those of its first case",
        );
    }
    // Without its flags an input validator only allows more.
    if all.iter().any(|it| it.of_input_validators != first.of_input_validators) {
        package
            .lose("validator arguments that differ between the cases of one folder are left out");
    } else {
        flags.push(("input_validator_flags", &first.of_input_validators));
    }
    for (key, words) in flags.into_iter().filter(|(_, words)| !words.is_empty()) {
        if words.iter().any(|word| word.contains(char::is_whitespace)) {
            package.lose(format!(
                "one of the {key} contains a space, so it becomes two arguments in the package"
            ));
        }
        keys[key] = words.join(" ").into();
    }
}
