//! The example submissions, each in the folder of what it is expected to get.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};

use super::package::{Package, portable};
use crate::base::error::{ErrorKind, Result};
use crate::base::files;
use crate::base::model::{Data, ProgramSpec, Report, Verdict, number};
use crate::base::text::some_of;
use crate::engine::judge::{Policy, Submission, TestSet};
use crate::engine::problem::icpc_codes::{PARTIAL_FOLDER, VERDICT_FOLDERS, language_code};
use crate::engine::problem::{Example, Expectation, Group};

/// The format knows four verdicts; ours are finer.
fn code(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted => Some("AC"),
        Verdict::WrongAnswer | Verdict::OutputLimit => Some("WA"),
        Verdict::TimeLimit => Some("TLE"),
        Verdict::RuntimeError | Verdict::MemoryLimit => Some("RTE"),
        _ => None,
    }
}

fn folder_of(code: &str) -> Option<&'static str> {
    VERDICT_FOLDERS.iter().find(|(it, _)| *it == code).map(|(_, folder)| *folder)
}

pub(super) struct Solutions<'a> {
    pub set: &'a TestSet<'a>,
    pub is_scored: bool,
}

impl Solutions<'_> {
    /// Returns how many it added.
    pub fn add(&self, package: &mut Package) -> Result<usize> {
        let authoring = self.set.judge.problem.authoring();
        let (mut rules, mut builtin, mut count) = (json!({}), Vec::new(), 0);
        for example in authoring.examples_with_reference() {
            let label = example.program.to_string();
            let submission = match self.set.admit(&example.program) {
                _ if !matches!(example.program, ProgramSpec::Source(_)) => {
                    builtin.push(label);
                    continue;
                }
                Err(error) if error.kind() == ErrorKind::NoToolchain => None,
                admitted => Some(admitted?),
            };
            match self.add_one(&example, submission.as_ref(), &mut rules, package)? {
                Ok(()) => count += 1,
                Err(why) => {
                    package.lose(format!("the solution {label} is left out, because {why}"))
                }
            }
        }
        if !builtin.is_empty() {
            package.lose(format!("the built-in solvers are left out: {}", some_of(&builtin)));
        }
        for path in &authoring.unjudged {
            package.lose(format!(
                "{} is left out, because it has no expected verdict",
                files::name(path)
            ));
        }
        if !package.files.keys().any(|path| path.starts_with("submissions/accepted/")) {
            package.lose("the problem has no accepted source, but the format requires one");
        }
        if !package.is_legacy() {
            package.add_yaml("submissions/submissions.yaml".to_owned(), &rules);
        }
        Ok(count)
    }

    /// The inner error says why it is left out.
    fn add_one(
        &self,
        example: &Example,
        submission: Option<&Submission>,
        rules: &mut Value,
        package: &mut Package,
    ) -> Result<Result<(), &'static str>> {
        // The package's `include/` holds only the files that every submission gets.
        let has_own_driver = self.set.judge.problem.grader_files().is_empty()
            && matches!(&example.program, ProgramSpec::Source(it) if !it.grader_files.is_empty());
        if example.only.is_some() && !example.must_fail() {
            return Ok(Err("it is meant for only some of the cases"));
        } else if has_own_driver {
            return Ok(Err("it needs grader files that other submissions do not get"));
        } else if submission.is_some_and(|it| it.sources().is_none()) {
            return Ok(Err("it has no source that a judge can build by itself"));
        }
        let codes = expected_codes(example, package);
        // Only a run tells which one folder it belongs in.
        let needs_run = self.is_scored || (package.is_legacy() && codes.len() != 1);
        let report = match submission {
            Some(own) if needs_run => Some(self.set.evaluate(own, Policy::default())?),
            _ => None,
        };
        let folder = match package.is_legacy() {
            true => self.legacy_folder(&codes, report.as_ref()),
            false => newer_folder(&codes, report.as_ref()),
        };
        let Some(folder) = folder else {
            return Ok(Err("the format has no folder for its verdict"));
        };
        let fails = report.as_ref().is_some_and(|it| it.verdict != Verdict::Accepted);
        if package.is_legacy() && folder_of("AC") == Some(folder) && (fails || example.must_fail())
        {
            return Ok(Err("it is wrong, but would count as accepted there"));
        }
        let path = add_sources(example, submission, &format!("submissions/{folder}"), package)?;
        if !package.is_legacy() {
            add_rules(rules, &path["submissions/".len()..], &codes, report.as_ref());
        } else if codes.len() > 1 {
            let label = &example.program;
            package.lose(format!(
                "{label} may get one of several verdicts, but the package only says {folder}/"
            ));
        }
        Ok(Ok(()))
    }

    /// There a submission is accepted in part as soon as one group is, even for no points.
    fn legacy_folder(
        &self,
        codes: &BTreeSet<&str>,
        report: Option<&Report>,
    ) -> Option<&'static str> {
        let Some(report) = report else {
            return if codes.len() == 1 { folder_of(codes.first()?) } else { None };
        };
        let grouped: BTreeSet<_> = self.set.groups.iter().flat_map(Group::cases).collect();
        let cases = report.cases.iter().enumerate();
        let mut others =
            cases.filter(|(index, case)| !case.sample && !grouped.contains(index)).peekable();
        let passes_group = report
            .groups
            .iter()
            .any(|it| it.verdict == Verdict::Accepted && !it.name.starts_with("sample"))
            || (others.peek().is_some()
                && others.all(|(_, case)| case.verdict == Verdict::Accepted));
        match self.is_scored {
            true if !has_lost_points(report) => folder_of("AC"),
            true if report.score > 0.0 || passes_group => Some(PARTIAL_FOLDER),
            _ => folder_of(code(report.verdict)?),
        }
    }
}

fn has_lost_points(report: &Report) -> bool {
    report.max_score.is_some_and(|most| report.score < most)
}

/// The overall verdicts that it may get; none if only a score is expected.
fn expected_codes(example: &Example, package: &mut Package) -> BTreeSet<&'static str> {
    let (mut required, mut permitted) = (None, None);
    for expectation in &example.expectations {
        match expectation {
            Expectation::Overall(verdicts) | Expectation::Some(None, verdicts) => {
                required = Some(verdicts)
            }
            Expectation::Only(None, verdicts) => permitted = Some(verdicts),
            Expectation::Score(None, ..) | Expectation::Partial | Expectation::FullMarks => {}
            _ => package.lose(format!(
                "the results expected of {} on single cases or groups are left out",
                example.program
            )),
        }
    }
    let verdicts = required.or(permitted).map_or(&[][..], Vec::as_slice);
    // A package's own verdicts each take in too much output, which is no choice of the author's.
    let own = verdicts.iter().filter(|it| **it != Verdict::OutputLimit || verdicts.len() == 1);
    own.copied().filter_map(code).collect()
}

fn newer_folder(codes: &BTreeSet<&str>, report: Option<&Report>) -> Option<&'static str> {
    match Vec::from_iter(codes.iter().copied())[..] {
        [] | ["AC"] if report.is_some_and(|it| it.was_judged() && has_lost_points(it)) => {
            Some(PARTIAL_FOLDER)
        }
        [] => None,
        [only] => folder_of(only),
        ["AC", ..] => Some("mixed"),
        _ => Some("rejected"),
    }
}

/// A folder's own rule holds for every case, and ours only for the first that fails.
fn add_rules(rules: &mut Value, name: &str, codes: &BTreeSet<&str>, report: Option<&Report>) {
    let every = VERDICT_FOLDERS.map(|(code, _)| code);
    match name.split('/').next().unwrap_or_default() {
        "accepted" | PARTIAL_FOLDER => {}
        "mixed" => rules[name]["permitted"] = json!(codes),
        "rejected" => rules[name]["required"] = json!(codes),
        folder => rules[folder] = json!({"permitted": every, "required": codes}),
    }
    if let Some(report) = report.filter(|report| has_lost_points(report)) {
        rules[name]["score"] = number((report.score * 1e6).round() / 1e6);
    }
}

/// Returns the path of the file, or of the folder if there are several.
fn add_sources(
    example: &Example,
    submission: Option<&Submission>,
    folder: &str,
    package: &mut Package,
) -> Result<String> {
    let own: Vec<(String, Data)> =
        match (submission.and_then(Submission::sources), &example.program) {
            (Some(sources), _) => {
                let named =
                    |(path, text): (&Path, &[u8])| (sources.users_name(path), text.to_vec().into());
                sources.own_files().map(named).collect()
            }
            (None, ProgramSpec::Source(source)) if source.path.is_dir() => {
                let named =
                    |name: &Path| (files::slashed(name), Data::File(source.path.join(name)));
                files::walk(&source.path)?.iter().map(|name| named(name)).collect()
            }
            (None, ProgramSpec::Source(source)) => {
                vec![(files::name(&source.path), Data::File(source.path.clone()))]
            }
            (None, _) => Vec::new(),
        };
    if let [(name, data)] = &own[..] {
        let path = package.free_path(folder, &files::name(Path::new(name)));
        package.add(path.clone(), data.clone());
        return Ok(path);
    }
    let path = package.free_path(folder, &files::stem(Path::new(&example.program.to_string())));
    for (name, data) in own {
        package.add(
            format!("{path}/{}", name.split('/').map(portable).collect::<Vec<_>>().join("/")),
            data,
        );
    }
    Ok(path)
}

/// The files that are built with each submission.
pub(super) fn add_included(set: &TestSet, package: &mut Package) {
    for own in set.judge.problem.grader_files() {
        let language = own.language.as_deref().map_or("default", language_code);
        for (name, path) in &own.files {
            package.add(
                format!("include/{}/{}", portable(language), name.display()),
                Data::File(path.clone()),
            );
        }
        package.lose(
            "DOMjudge does not read include/, which holds the files that are built with each \
             submission",
        );
        if own.submission_name.is_some() || !own.prelude.is_empty() {
            package.lose("submissions are not renamed or changed to fit the files in include/");
        }
    }
}
