//! The `submissions/` folder, and what its folder names and `submissions.yaml` expect.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::codes::{PARTIAL_FOLDER, VERDICT_FOLDERS, language_id};
use super::package::Package;
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::model::{ProgramSpec, Score, SourceSpec, Verdict};
use crate::base::yaml::Node;
use crate::engine::problem::case::Patterns;
use crate::engine::problem::definition::Problem;
use crate::engine::problem::example::{Bound, Example, Expectation, FAILURES};
use crate::engine::program::language_of_extension;

type Rules = BTreeMap<String, Node>;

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
fn folder_rules(folder: &str) -> Result<Rules> {
    let rules = match folder {
        "accepted" => "{permitted: [AC]}",
        "wrong_answer" => "{permitted: [AC, WA], required: [WA]}",
        "time_limit_exceeded" => "{permitted: [AC, TLE], required: [TLE]}",
        "run_time_error" => "{permitted: [AC, RTE], required: [RTE]}",
        "rejected" => "{required: [WA, TLE, RTE]}",
        "brute_force" => "{permitted: [AC, TLE, RTE], required: [TLE, RTE]}",
        _ => "",
    };
    Ok(rules_in(&Node::parse(Path::new(folder), rules)?))
}

fn rules_in(node: &Node) -> Rules {
    node.entries().iter().cloned().collect()
}

/// An entry of `submissions.yaml`.
struct Declared {
    glob: String,
    patterns: Patterns,
    rules: Rules,
}

pub(super) fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let listing = package.jury.root.join("submissions/submissions.yaml");
    let mut declared = Vec::new();
    for (glob, rules) in package.yaml(&listing)?.entries() {
        let patterns = Patterns::anchored(glob).map_err(|why| rules.mistake(why))?;
        declared.push(Declared { glob: glob.clone(), patterns, rules: rules_in(rules) });
    }
    let mut unused: Vec<_> = declared.iter().collect();
    for (folder, path) in listed(package)? {
        let name = format!("{folder}/{}", files::name(&path));
        unused.retain(|entry| !entry.patterns.matches(&name));
        let source = SourceSpec {
            label: name.clone(),
            grader_files: problem.grader_files.clone(),
            ..package.jury.source(&path)
        };
        let rules = rules_for(package, &declared, &folder, &name)?;
        let mut example = by_rules(ProgramSpec::Source(source), &rules)?;
        if example.expectations.is_empty() {
            example = by_legacy_rules(example, &folder, &path).at(&path)?;
        }
        // The fastest language makes the best reference.
        let language = language_of_extension(&files::extension(&path));
        if folder == "accepted" && matches!(language, Some("c" | "cpp")) {
            problem.authoring.reference.get_or_insert_with(|| example.program.clone());
        }
        if example.expectations.is_empty() {
            problem.origin.notes.push(format!("{name} has no expected verdict, so it was not run"));
            problem.authoring.unjudged.push(path);
        } else {
            problem.authoring.examples.push(example);
        }
    }
    for Declared { glob, .. } in unused {
        problem.origin.notes.push(format!("`{glob}` in submissions.yaml matches no submission"));
    }
    if problem.authoring.reference.is_none() {
        let mut programs = problem.authoring.examples.iter().map(|example| &example.program);
        problem.authoring.reference =
            programs.find(|program| program.to_string().starts_with("accepted/")).cloned();
    }
    Ok(())
}

/// Each submission, with the name of its folder.
fn listed(package: &Package) -> Result<Vec<(String, PathBuf)>> {
    let mut listed = Vec::new();
    for folder in package.programs(&["submissions"])?.iter().filter(|path| path.is_dir()) {
        let name = files::name(folder);
        let inside = package.programs(&[&format!("submissions/{name}")])?;
        listed.extend(inside.into_iter().map(|path| (name.clone(), path)));
    }
    Ok(listed)
}

/// An entry named like the folder replaces its standard rules. All others add to them.
fn rules_for(
    package: &Package,
    declared: &[Declared],
    folder: &str,
    name: &str,
) -> Result<Vec<Rules>> {
    let mut all = vec![if package.is_legacy { Rules::new() } else { folder_rules(folder)? }];
    for entry in declared.iter().filter(|entry| entry.patterns.matches(name)) {
        if entry.glob == folder {
            all[0].extend(entry.rules.clone());
        } else {
            all.push(entry.rules.clone());
        }
    }
    Ok(all)
}

fn by_rules(program: ProgramSpec, all_rules: &[Rules]) -> Result<Example> {
    let mut example = Example::new(program, Vec::new(), None);
    for rules in all_rules {
        apply(rules, None, &mut example)?;
    }
    let time_use = all_rules.iter().rev().find_map(|rules| rules.get("use_for_time_limit"));
    match time_use.and_then(Node::as_text) {
        Some("false" | "False" | "no") => example.bound = None,
        Some("lower") => example.bound = Some(Bound::Lower),
        Some("upper") => example.bound = Some(Bound::Upper),
        _ => {}
    }
    Ok(example)
}

/// Legacy packages were checked by their overall verdict alone, so that is what is asked of them.
fn by_legacy_rules(example: Example, folder: &str, path: &Path) -> Result<Example, String> {
    let expected = match folder {
        _ if let Some((code, _)) = VERDICT_FOLDERS.iter().find(|(_, it)| *it == folder) => {
            verdicts(code)?
        }
        PARTIAL_FOLDER => {
            return Ok(Example { expectations: vec![Expectation::Partial], ..example });
        }
        _ => {
            let source = files::read(path).unwrap_or_default();
            let listed = source
                .split_once_str("@EXPECTED_RESULTS@:")
                .and_then(|(_, rest)| rest.lines().next());
            match listed.map(|line| line.to_str_lossy().to_uppercase()) {
                Some(line) => any_of(
                    &line
                        .split([',', ' ', '*', '/'])
                        .filter(|word| !word.is_empty())
                        .collect::<Vec<_>>(),
                )?,
                None if folder == "rejected" => FAILURES.to_vec(),
                None => return Ok(example),
            }
        }
    };
    Ok(Example::with_verdict(example.program, &expected))
}

fn apply(rules: &Rules, scope: Option<&Patterns>, example: &mut Example) -> Result<()> {
    for (key, node) in rules {
        let verdicts = || any_of(&node.words()?).map_err(|why| node.mistake(why));
        match (key.as_str(), &mut example.program) {
            ("permitted", _) => {
                if scope.is_none() && !verdicts()?.contains(&Verdict::TimeLimit) {
                    example.bound = Some(Bound::Lower);
                }
                example.expectations.push(Expectation::Only(scope.cloned(), verdicts()?));
            }
            ("required", _) => {
                if verdicts()? == [Verdict::TimeLimit] {
                    example.bound = Some(Bound::Upper);
                }
                example.expectations.push(Expectation::Some(scope.cloned(), verdicts()?));
            }
            ("score", _) => {
                let words = node.words()?;
                let [low, high] = [words.first(), words.last()].map(|word| Score::parse(word?));
                let (low, high) = low.zip(high).ok_or_else(|| {
                    node.mistake("`score` must be a number, or a list of two numbers")
                })?;
                example.expectations.push(Expectation::Score(scope.cloned(), low, high));
            }
            ("message", _) => {
                example.expectations.push(Expectation::Message(scope.cloned(), node.to()?))
            }
            ("language", ProgramSpec::Source(source)) => {
                source.language = Some(language_id(node.text()?))
            }
            ("entrypoint", ProgramSpec::Source(source)) => source.entry = Some(node.to()?),
            ("authors" | "model_solution" | "use_for_time_limit", _) => {}
            _ if scope.is_some() || node.entries().is_empty() => {
                return Err(node.mistake(format_args!("unknown key `{key}`")));
            }
            _ => {
                let scope = Patterns::anchored(key).map_err(|why| node.mistake(why))?;
                apply(&rules_in(node), Some(&scope), example)?;
            }
        }
    }
    Ok(())
}
