//! Turning either version's group settings into our tree of groups.

use std::sync::Arc;

use super::folder::{Child, Folder};
use super::package::Package;
use super::words::Words;
use crate::base::model::{ProgramSpec, Score};
use crate::engine::problem::case::ScoreFile;
use crate::engine::problem::definition::Problem;
use crate::engine::problem::group::{Acceptance, Aggregation, Group, Member, Overall, Scoring};

impl Folder {
    fn folders(&self) -> impl Iterator<Item = &Folder> {
        self.children.iter().filter_map(|child| {
            if let Child::Folder(folder) = child { Some(&**folder) } else { None }
        })
    }

    fn any(&self, test: &impl Fn(&Folder) -> bool) -> bool {
        test(self) || self.folders().any(|folder| folder.any(test))
    }

    /// A group that stops at its first failure has only that one to choose from.
    fn takes_worst_error(&self) -> bool {
        let flags = self.settings.grader_flags.iter().flat_map(|flags| &flags.0);
        let rule = flags.rev().find(|flag| flag.contains("_error"));
        self.settings.continues == Some(true) && rule.is_none_or(|rule| rule != "first_error")
    }

    fn has_custom_grader(&self) -> bool {
        self.settings.grading.as_deref() == Some("custom")
    }

    fn cases(&self) -> Vec<usize> {
        let below = |child: &Child| match child {
            Child::Case(index) => vec![*index],
            Child::Folder(folder) => folder.cases(),
        };
        self.children.iter().flat_map(below).collect()
    }

    fn score(
        &self,
        value: Option<&String>,
        default: Option<usize>,
    ) -> Result<Option<Score>, String> {
        match value.map(String::as_str) {
            None => Ok(default.map(Score::whole)),
            Some("unbounded") => Ok(None),
            Some(text) => Score::parse(text)
                .map(Some)
                .ok_or(format!("{}: `{text}` is not a score", self.name)),
        }
    }
}

pub(super) fn read(package: &Package, top: &Folder, problem: &mut Problem) -> Result<(), String> {
    if top.any(&Folder::has_custom_grader) {
        problem.tests.scorer = Some(custom_grader(package)?);
    }
    let has_older_keys = top.any(&|Folder { settings, .. }| {
        settings.continues.is_some()
            || settings.grading.as_deref() == Some("custom")
            || settings.grader_flags.is_some()
            || settings.accept_score.is_some()
            || settings.range.is_some()
    });
    let has_newer_keys = top.any(&|Folder { settings, .. }| {
        settings.max_score.is_some()
            || settings.score_aggregation.is_some()
            || settings.require_pass.is_some()
    });
    if top.any(&Folder::takes_worst_error) {
        problem.tests.overall = Overall::Worst;
    }
    let all: Vec<_> = (0..problem.tests.cases.len()).collect();
    if !package.is_scored {
        set_score_file(problem, &all, &ScoreFile::Forbidden);
    } else if top.any(&|folder| folder.settings.has_draft_scoring) {
        return Err(
            "the draft key `scoring` in a group's settings is not supported; use `max_score`"
                .to_owned(),
        );
    } else if has_older_keys && has_newer_keys {
        return Err("a mix of legacy and 2025-09 scoring keys is not supported".to_owned());
    } else if has_older_keys || (package.is_legacy && !has_newer_keys) {
        // Packages of the newer version often keep the older scoring, so the keys decide.
        if package.is_legacy {
            let has_score = package.config.validation.has("score");
            let rule = if has_score { ScoreFile::Required } else { ScoreFile::Forbidden };
            set_score_file(problem, &all, &rule);
        }
        legacy(top, &mut problem.tests.groups)?;
    } else {
        modern(top, problem)?;
    }
    Ok(())
}

fn custom_grader(package: &Package) -> Result<ProgramSpec, String> {
    match &package.programs(&["graders"]).map_err(|error| error.to_string())?[..] {
        _ if !package.is_scored => {
            Err("a custom grader is supported only for the type `scoring`".into())
        }
        [program] => Ok(package.jury.program(program)),
        _ => Err("`grading: custom` needs exactly one program in the folder graders".into()),
    }
}

fn set_score_file(problem: &mut Problem, cases: &[usize], rule: &ScoreFile) {
    for index in cases {
        Arc::make_mut(&mut problem.tests.cases[*index].settings).score_file = rule.clone();
    }
}

fn with_flags(flags: &Words) -> Result<Group, String> {
    let mut group = Group::default();
    for flag in &flags.0 {
        match flag.as_str() {
            "sum" => group.aggregation = Aggregation::Sum,
            "avg" => group.aggregation = Aggregation::Average,
            "min" => group.aggregation = Aggregation::Min,
            "max" => group.aggregation = Aggregation::Max,
            "always_accept" => group.acceptance = Acceptance::Always,
            "worst_error" | "first_error" | "no_errors" => group.acceptance = Acceptance::All,
            "accept_if_any_accepted" | "ignore_sample" => {}
            _ => return Err(format!("the grader flag `{flag}` is not supported")),
        }
    }
    if flags.has("accept_if_any_accepted") && group.acceptance == Acceptance::All {
        group.acceptance = Acceptance::Any;
    }
    Ok(group)
}

/// Adds `folder` after all groups below it, and returns its index.
fn legacy(folder: &Folder, groups: &mut Vec<Group>) -> Result<usize, String> {
    let settings = &folder.settings;
    let mut flags = settings.grader_flags.clone().unwrap_or_default();
    let scorer_arguments = folder.has_custom_grader().then(|| std::mem::take(&mut flags.0));
    let mut group =
        Group { stops_at_failure: settings.continues != Some(true), ..with_flags(&flags)? };
    for child in &folder.children {
        group.members.push(match child {
            Child::Case(index) => Member::Case {
                index: *index,
                points: folder.score(settings.accept_score.as_ref(), Some(1))?,
                on_failure: folder
                    .score(settings.reject_score.as_ref(), Some(0))?
                    .unwrap_or_default(),
            },
            Child::Folder(inner) => {
                let first = groups.len();
                let index = legacy(inner, groups)?;
                if inner.name == "sample" && flags.has("ignore_sample") {
                    groups[first..].iter_mut().for_each(ignore);
                }
                Member::Group(index)
            }
        });
    }
    let most = settings.range.as_ref().and_then(|range| Score::parse(range.0.get(1)?));
    if scorer_arguments.is_some() {
        // The points of its only member are on another scale, and would only mislead.
        if let ([Member::Group(inner)], false) = (&group.members[..], folder.name.is_empty()) {
            groups[*inner].name.clear();
        }
        group =
            Group { name: folder.name.clone(), points: most.clone(), scorer_arguments, ..group };
    }
    if folder.name.is_empty() {
        (group.must_be_accepted, group.points) = (true, most);
    } else if folder.children.iter().any(|child| matches!(child, Child::Case(_))) {
        group.name = folder.name.clone();
    }
    groups.push(group);
    Ok(groups.len() - 1)
}

fn ignore(group: &mut Group) {
    (group.is_unscored, group.is_ignored, group.acceptance) = (true, true, Acceptance::Always);
}

fn modern(top: &Folder, problem: &mut Problem) -> Result<(), String> {
    let part = |name| top.folders().find(|folder| folder.name == name);
    let secret = part("secret").ok_or("a problem with points needs a folder data/secret")?;
    let samples = part("sample").map(Folder::cases).unwrap_or_default();
    let sample = Group::of_cases("sample", &samples, Some(Score::default()), Scoring::All);
    problem.tests.groups.push(Group { is_unscored: true, stops_at_failure: false, ..sample });

    let points = secret.score(secret.settings.max_score.as_ref(), Some(100))?;
    let scoring = secret.settings.score_aggregation.unwrap_or(Scoring::Sum);
    let inner: Vec<_> = secret.folders().filter(|folder| folder.has_settings_file).collect();
    if secret
        .folders()
        .flat_map(Folder::folders)
        .any(|folder| folder.any(&|folder| folder.settings.max_score.is_some()))
    {
        return Err(
            "groups inside groups are not supported in this version of the format".to_owned()
        );
    }
    if inner.is_empty() {
        add_group(secret, points, scoring, problem)?;
    } else {
        if inner.iter().map(|folder| folder.cases().len()).sum::<usize>() != secret.cases().len() {
            return Err(
                "data/secret holds both groups and cases; move the cases into a group".to_owned()
            );
        }
        for folder in &inner {
            let points = folder.score(folder.settings.max_score.as_ref(), None)?;
            add_group(
                folder,
                points,
                folder.settings.score_aggregation.unwrap_or_default(),
                problem,
            )?;
        }
        let members = (1..=inner.len()).map(Member::Group).collect();
        let whole = Group {
            members,
            requires: required(secret, problem)?,
            ..Group::of_cases("", &[], points, scoring)
        };
        problem.tests.groups.push(whole);
    }
    let members = vec![Member::Group(0), Member::Group(problem.tests.groups.len() - 1)];
    problem.tests.groups.push(Group { members, ..Group::default() });
    Ok(())
}

fn add_group(
    folder: &Folder,
    points: Option<Score>,
    scoring: Scoring,
    problem: &mut Problem,
) -> Result<(), String> {
    let cases = folder.cases();
    let rule = match (scoring, &points) {
        (Scoring::All, None) => {
            return Err(format!("{}: a pass-fail group needs a max_score", folder.name));
        }
        (Scoring::All, _) => ScoreFile::Forbidden,
        (_, None) => ScoreFile::Required,
        (_, Some(points)) => {
            ScoreFile::UpTo(points.share(if scoring == Scoring::Sum { cases.len() } else { 1 }))
        }
    };
    set_score_file(problem, &cases, &rule);
    let group = Group {
        requires: required(folder, problem)?,
        ..Group::of_cases(&folder.name, &cases, points, scoring)
    };
    problem.tests.groups.push(group);
    Ok(())
}

fn required(folder: &Folder, problem: &Problem) -> Result<Vec<usize>, String> {
    let index_of = |name: &String| {
        problem.tests.groups.iter().position(|group| group.name == *name).ok_or(format!(
            "{}: require_pass names `{name}`, which is not an earlier group",
            folder.name
        ))
    };
    folder.settings.require_pass.iter().flat_map(|names| &names.0).map(index_of).collect()
}
