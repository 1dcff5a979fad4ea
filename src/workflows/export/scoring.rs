//! The folders of `data/`, with the keys by which each version scores them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::package::{Package, portable};
use super::subtasks::FlatGroup;
use crate::base::model::{Score, number};
use crate::engine::problem::{Group, Scoring};

/// A folder below `data/`; the empty path is that itself.
pub(super) struct Folder {
    pub path: String,
    pub cases: Vec<usize>,
    /// The place of the group that validators are told of.
    pub group: Option<usize>,
    pub keys: Value,
    /// What `adapter.c` is to make of part credit.
    pub credit: Vec<String>,
}

pub(super) struct Layout<'a> {
    pub groups: &'a [Group],
    pub subtasks: &'a [FlatGroup],
    pub samples: &'a [usize],
    /// Whether the output validator gives scores.
    pub has_scores: bool,
}

impl Folder {
    pub fn new(path: impl Into<String>, cases: &[usize], keys: Value) -> Self {
        Self { path: path.into(), cases: cases.to_vec(), group: None, keys, credit: Vec::new() }
    }
}

impl Layout<'_> {
    pub fn folders(&self, package: &mut Package) -> Vec<Folder> {
        if package.is_legacy() { self.legacy(package) } else { self.newer(package) }
    }

    fn total(&self) -> Score {
        self.subtasks.iter().map(|subtask| subtask.points.clone()).sum()
    }

    /// The format runs folders in the order of their names.
    fn path(&self, place: usize) -> String {
        let width = self.subtasks.len().to_string().len();
        format!("secret/{:0width$}-{}", place + 1, portable(&self.subtasks[place].name))
    }

    fn required_cases(&self, subtask: &FlatGroup) -> Vec<usize> {
        let cases = subtask.requires.iter().flat_map(|group| self.groups[*group].cases());
        cases.collect::<BTreeSet<_>>().into_iter().collect()
    }

    fn credit(&self, rule: &str, worth: &Score, most: &Score) -> Vec<String> {
        let words = ["credit", rule, &worth.to_f64().to_string(), &most.to_f64().to_string()];
        if self.has_scores { words.map(str::to_owned).into() } else { Vec::new() }
    }

    /// Cases that must only be accepted, even if with part credit.
    fn unscored(&self, path: &str, cases: &[usize], keys: Value, rule: &str) -> Folder {
        let credit = self.credit(rule, &Score::default(), &Score::default());
        Folder { credit, ..Folder::new(path, cases, keys) }
    }

    fn scored(&self, path: String, subtask: &FlatGroup, keys: Value) -> Folder {
        let FlatGroup { cases, points, case_points, scoring, group, .. } = subtask;
        let rule = if *scoring == Scoring::All { "whole" } else { "share" };
        Folder {
            group: *group,
            credit: self.credit(rule, points, case_points),
            ..Folder::new(path, cases, keys)
        }
    }

    /// It has no key for a requirement, so a group that has one begins with a copy of those cases.
    fn legacy(&self, package: &mut Package) -> Vec<Folder> {
        let (nothing, total) = (Score::default(), self.total());
        let mut folders = vec![
            Folder::new("", &[], legacy_keys("continue", "ignore_sample", &total, None)),
            Folder::new(
                "secret",
                &[],
                legacy_keys("continue", "accept_if_any_accepted", &total, None),
            ),
        ];
        if !self.samples.is_empty() {
            let keys = legacy_keys("continue", "sum", &nothing, Some(&nothing));
            folders.push(self.unscored("sample", self.samples, keys, "share"));
        }
        if self.samples.iter().any(|case| !self.subtasks.iter().any(|it| it.cases.contains(case))) {
            package.lose("with points, the legacy version leaves the samples out of the verdict");
        }
        for (place, subtask) in self.subtasks.iter().enumerate() {
            let (mut path, points) = (self.path(place), &subtask.points);
            let required = self.required_cases(subtask);
            if !required.is_empty() {
                let keys = legacy_keys("break", "min", &nothing, Some(&nothing));
                folders.push(self.unscored(
                    &format!("{path}/1-required"),
                    &required,
                    keys,
                    "share",
                ));
                folders.push(Folder::new(&path, &[], legacy_keys("break", "sum", points, None)));
                path += "/2-own";
            }
            // An average of whole points is exact, as a sum of their shares would not be.
            let keys = match subtask.scoring {
                Scoring::Sum => {
                    legacy_keys("continue", "avg accept_if_any_accepted", points, Some(points))
                }
                Scoring::All | Scoring::Min => legacy_keys("break", "min", points, Some(points)),
            };
            folders.push(self.scored(path, subtask, keys));
        }
        folders
    }

    /// A group may require only earlier pass-fail ones, so for others it gets a copy that is.
    fn newer(&self, package: &mut Package) -> Vec<Folder> {
        let mut folders = vec![
            Folder::new("secret", &[], json!({"max_score": number(self.total().to_f64())})),
            self.unscored("sample", self.samples, json!({}), "ignore"),
        ];
        for (place, subtask) in self.subtasks.iter().enumerate() {
            if subtask.points != subtask.points.floor() {
                package.lose(
                    "a group's points are not a whole number, so other tools may refuse the \
                     package",
                );
            }
            let mut keys = json!({
                "max_score": number(subtask.points.to_f64()),
                "score_aggregation": self.aggregation(subtask),
            });
            let path = self.path(place);
            match self.required_paths(place) {
                Some(paths) if paths.is_empty() => {}
                Some(paths) => keys["require_pass"] = paths.into(),
                None => {
                    // Its name must sort before that of the group.
                    let (copy, own) =
                        (path.replacen('-', "--required-by-", 1), json!({"max_score": 0}));
                    folders.push(self.unscored(
                        &copy,
                        &self.required_cases(subtask),
                        own,
                        "ignore",
                    ));
                    keys["require_pass"] = json!([copy]);
                }
            }
            folders.push(self.scored(path, subtask, keys));
        }
        folders
    }

    /// In a pass-fail group a validator may give no score, so it could not accept for no points.
    fn aggregation(&self, subtask: &FlatGroup) -> &'static str {
        match subtask.scoring {
            Scoring::Sum => "sum",
            _ if self.has_scores => "min",
            _ => "pass-fail",
        }
    }

    /// `None` unless all that the subtask at `place` requires can be named.
    fn required_paths(&self, place: usize) -> Option<Vec<String>> {
        let subtask = &self.subtasks[place];
        let is_required = |earlier: &usize| {
            let own = &self.subtasks[*earlier];
            own.group.is_some_and(|group| subtask.requires.contains(&group))
                && self.aggregation(own) == "pass-fail"
        };
        let named: Vec<_> = (0..place).filter(is_required).collect();
        let covered: BTreeSet<_> = named.iter().flat_map(|it| &self.subtasks[*it].cases).collect();
        let is_covered = self.required_cases(subtask).iter().all(|case| covered.contains(case));
        is_covered.then(|| named.into_iter().map(|earlier| self.path(earlier)).collect())
    }
}

fn legacy_keys(on_reject: &str, flags: &str, most: &Score, each: Option<&Score>) -> Value {
    let mut keys = json!({
        "on_reject": on_reject,
        "grader_flags": format!("first_error {flags}"),
        "range": format!("0 {}", most.to_f64()),
    });
    if let Some(points) = each {
        keys["accept_score"] = number(points.to_f64());
    }
    keys
}
