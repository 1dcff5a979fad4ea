//! The `submissions/` folder, and what its folder names and `submissions.yaml` expect.

use std::path::Path;

use bstr::ByteSlice;
use serde_json::{Map, Value, json};

use super::yaml::{self, Words};
use super::{Package, language_id};
use crate::error::{Context, Result};
use crate::files;
use crate::model::{ProgramSpec, Score, SourceSpec, Verdict};
use crate::problem::example::FAILURES;
use crate::problem::{Bound, Example, Expectation, Patterns, Problem};

type Rules = Map<String, Value>;

/// The format knows four verdicts; ours are finer.
fn verdicts(name: &str) -> Result<Vec<Verdict>, String> {
    use Verdict::*;
    Ok(match name {
        "AC" | "CORRECT" | "ACCEPTED" => vec![Accepted],
        "WA" | "WRONG-ANSWER" | "WRONG_ANSWER" | "NO-OUTPUT" => vec![WrongAnswer, OutputLimit],
        "TLE" | "TIMELIMIT" | "TIME_LIMIT_EXCEEDED" => vec![TimeLimit],
        "RTE" | "RUN-ERROR" | "RUN_TIME_ERROR" => vec![RuntimeError, MemoryLimit, OutputLimit],
        "OUTPUT-LIMIT" => vec![OutputLimit],
        "COMPILER-ERROR" => vec![CompileError],
        _ => return Err(format!("`{name}` is not a verdict")),
    })
}

fn any_of(names: &[impl AsRef<str>]) -> Result<Vec<Verdict>, String> {
    Ok(names.iter().map(|name| verdicts(name.as_ref())).collect::<Result<Vec<_>, _>>()?.concat())
}

/// The 2025-09 rules of the standard folders.
fn folder_rules(folder: &str) -> Option<Rules> {
    let rules = match folder {
        "accepted" => json!({"permitted": ["AC"]}),
        "wrong_answer" => json!({"permitted": ["AC", "WA"], "required": ["WA"]}),
        "time_limit_exceeded" => json!({"permitted": ["AC", "TLE"], "required": ["TLE"]}),
        "run_time_error" => json!({"permitted": ["AC", "RTE"], "required": ["RTE"]}),
        "rejected" => json!({"required": ["WA", "TLE", "RTE"]}),
        "brute_force" => json!({"permitted": ["AC", "TLE", "RTE"], "required": ["TLE", "RTE"]}),
        _ => return None,
    };
    rules.as_object().cloned()
}

pub(super) fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let listing = package.jury.root.join("submissions/submissions.yaml");
    let declared: std::collections::BTreeMap<String, Option<Rules>> = yaml::read(&listing, &package.jury)?;
    let declared: Vec<_> = declared
        .into_iter()
        .map(|(glob, rules)| Ok((Patterns::anchored(&glob)?, glob, rules.unwrap_or_default())))
        .collect::<Result<_>>()?;
    let mut unused: Vec<_> = declared.iter().map(|(glob, text, _)| (glob, text)).collect();
    for folder in
        package.programs(&["submissions"])?.iter().filter(|path| path.is_dir()).map(|path| files::name(path))
    {
        for path in package.programs(&[&format!("submissions/{folder}")])? {
            let name = format!("{folder}/{}", files::name(&path));
            unused.retain(|(glob, _)| !glob.matches(&name));
            let source = SourceSpec {
                label: name.clone(),
                extras: problem.extras.clone(),
                ..package.jury.source(&path)
            };
            let mut example = Example {
                program: ProgramSpec::Source(source),
                only: None,
                expectations: Vec::new(),
                bound: None,
            };
            let mut own =
                if package.is_legacy { Rules::new() } else { folder_rules(&folder).unwrap_or_default() };
            let (replacing, adding): (Vec<_>, Vec<_>) = declared
                .iter()
                .filter(|(glob, ..)| glob.matches(&name))
                .partition(|(_, glob, _)| *glob == folder);
            own.extend(replacing.into_iter().flat_map(|(.., rules)| rules.clone()));
            let all_rules: Vec<_> =
                [&own].into_iter().chain(adding.into_iter().map(|(.., rules)| rules)).collect();
            for rules in &all_rules {
                apply(rules, None, &mut example).context(format_args!("{}: {name}", listing.display()))?;
            }
            match all_rules
                .iter()
                .rev()
                .find_map(|rules| rules.get("use_for_time_limit"))
                .map(yaml::scalar)
                .as_deref()
            {
                Some("false") => example.bound = None,
                Some("lower") => example.bound = Some(Bound::Lower),
                Some("upper") => example.bound = Some(Bound::Upper),
                _ => {}
            }
            if example.expectations.is_empty() {
                example = by_legacy_rules(example, &folder, &path).at(&path)?;
            }
            if folder == "accepted"
                && problem.reference.is_none()
                && ["c", "cc", "cpp"].contains(&files::extension(&path).as_str())
            {
                problem.reference = Some(example.program.clone());
            }
            match example.expectations.is_empty() {
                true => problem.notes.push(format!("nothing is expected of {name}, so it was not run")),
                false => problem.examples.push(example),
            }
        }
    }
    problem
        .notes
        .extend(unused.iter().map(|(_, glob)| format!("`{glob}` in submissions.yaml matches no submission")));
    let accepted =
        problem.examples.iter().find(|example| example.program.to_string().starts_with("accepted/"));
    problem.reference = problem.reference.take().or(accepted.map(|example| example.program.clone()));
    Ok(())
}

/// Legacy packages were checked by their overall verdict alone, so that is what is asked of them.
fn by_legacy_rules(example: Example, folder: &str, path: &Path) -> Result<Example, String> {
    let expected = match folder {
        "accepted" => verdicts("AC")?,
        "wrong_answer" => verdicts("WA")?,
        "time_limit_exceeded" => verdicts("TLE")?,
        "run_time_error" => verdicts("RTE")?,
        "partially_accepted" => return Ok(Example { expectations: vec![Expectation::Partial], ..example }),
        _ => {
            let source = files::read(path).unwrap_or_default();
            let listed =
                source.split_once_str("@EXPECTED_RESULTS@:").and_then(|(_, rest)| rest.lines().next());
            match listed.map(|line| line.to_str_lossy().to_uppercase()) {
                Some(line) => any_of(
                    &line.split([',', ' ', '*', '/']).filter(|word| !word.is_empty()).collect::<Vec<_>>(),
                )?,
                None if folder == "rejected" => FAILURES.to_vec(),
                None => return Ok(example),
            }
        }
    };
    Ok(Example::with_verdict(example.program, &expected))
}

fn apply(rules: &Rules, scope: Option<&Patterns>, example: &mut Example) -> Result<(), String> {
    for (key, value) in rules {
        let words = Words::from(value.clone()).0;
        match (key.as_str(), &mut example.program) {
            ("permitted", _) => {
                if scope.is_none() && !words.iter().any(|word| word == "TLE") {
                    example.bound = Some(Bound::Lower);
                }
                example.expectations.push(Expectation::Only(scope.cloned(), any_of(&words)?));
            }
            ("required", _) => {
                if words == ["TLE"] {
                    example.bound = Some(Bound::Upper);
                }
                example.expectations.push(Expectation::Some(scope.cloned(), any_of(&words)?));
            }
            ("score", _) => {
                let score = |word: Option<&String>| {
                    word.and_then(|word| Score::parse(word)).ok_or("`score` is a number, or two")
                };
                example.expectations.push(Expectation::Score(
                    scope.cloned(),
                    score(words.first())?,
                    score(words.last())?,
                ));
            }
            ("message", _) => {
                example.expectations.push(Expectation::Message(scope.cloned(), yaml::scalar(value)))
            }
            ("language", ProgramSpec::Source(source)) => {
                source.language = Some(language_id(&yaml::scalar(value)))
            }
            ("entrypoint", ProgramSpec::Source(source)) => source.entry = Some(yaml::scalar(value)),
            ("authors" | "model_solution" | "use_for_time_limit", _) => {}
            _ => {
                let nested =
                    value.as_object().filter(|_| scope.is_none()).ok_or(format!("unknown key `{key}`"))?;
                apply(nested, Some(&Patterns::anchored(key).map_err(|error| error.to_string())?), example)?;
            }
        }
    }
    Ok(())
}
