//! All results of a class, as `results.json` holds them.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::adjustments::Adjustments;
use super::counterexample::CrossCheck;
use super::entry::{Entry, Step};
use super::mistakes::MistakeGroup;
use super::previews::{self, Preview};
use super::roster::{Import, ImportPlan};
use super::student::{self, Aliases, Notice};
use crate::base::error::{Context, Result, bail};
use crate::base::model::{JSON_VERSION, Report, Status, Verdict};
use crate::base::text;
use crate::engine::judge::TestSet;
use crate::engine::program::Sources;

/// All results of a class, in the shape of `results.json`.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Gradebook {
    pub version: u32,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// The problems' ids, in the order given.
    pub problems: Vec<String>,
    /// Identifies the problems and submissions, so that only shards of one job are merged.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// In a shard: by problem, each time limit that was derived on its machine.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub derived_limits_ms: BTreeMap<String, f64>,
    /// A shard carries this to the merge, since only the whole class can be imported.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) import_plan: Option<ImportPlan>,
    /// A shard carries this to the merge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending_adjustments: Option<Adjustments>,
    /// A shard carries the students' other names to the merge, where adjustments may use them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) aliases: Aliases,
    /// Students are shown the edits that fix their programs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shows_repairs: bool,
    /// For the page of a single run: each command to try next, after its purpose.
    #[serde(skip)]
    pub commands: Vec<(&'static str, String)>,
    /// By student, then by problem.
    pub results: Vec<Entry>,
    /// By student, from the sum of their results to their total.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub adjusted_totals: BTreeMap<String, Vec<Step>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// The most common first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<MistakeGroup>,
    /// By problem.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cross_checks: BTreeMap<String, CrossCheck>,
    /// By problem, then by the case's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub failed_cases: BTreeMap<String, BTreeMap<String, Preview>>,
    #[serde(skip)]
    pub import: Option<Import>,
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let shard = parts.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected K/N, with K from 1 to N")
    }
}

impl Gradebook {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("results.json");
        let bytes = std::fs::read(&path).at(&path)?;

        let mut book: Self = serde_json::from_slice(&text::unix(&bytes)).at(&path)?;
        if book.version != JSON_VERSION {
            let (path, version) = (path.display(), book.version);
            bail!("{path}: this grader reads results of version {JSON_VERSION}, not {version}");
        }
        for Entry { report, .. } in &mut book.results {
            if !book.problems.contains(&report.problem) {
                bail!(
                    "{}: a result is for `{}`, which is not among its problems",
                    path.display(),
                    report.problem
                );
            }
            report.status = status_of(report);
        }
        Ok(book)
    }

    /// A book with one submission in it.
    pub fn of_one(set: &TestSet, report: Report, sources: Option<&Sources>) -> Result<Self> {
        let (id, mut previews) = (report.problem.clone(), previews::of_failed(set, [&report])?);
        previews::add_whole_texts(set, &mut previews)?;
        Ok(Self {
            version: JSON_VERSION,
            problems: vec![id.clone()],
            results: vec![Entry::of_one(report, sources)],
            failed_cases: [(id, previews)].into(),
            ..Self::default()
        })
    }

    /// For the student with these entries; none unless their total is adjusted.
    pub fn steps_to_total(&self, entries: &[Entry]) -> &[Step] {
        self.adjusted_totals.get(&entries[0].student.name).map_or(&[], Vec::as_slice)
    }

    /// The total of the student with these entries. `None` while one of their grades is held back.
    pub fn total(&self, entries: &[Entry]) -> Option<f64> {
        match self.steps_to_total(entries).last() {
            Some(last) => Some(last.score),
            None => entries.iter().map(Entry::grade).sum(),
        }
    }

    /// Each student's entries.
    pub fn by_student(&self) -> impl Iterator<Item = &[Entry]> {
        self.results.chunk_by(|a, b| a.student == b.student)
    }

    pub(super) fn sort(&mut self) {
        let places: BTreeMap<_, _> = self.problems.iter().zip(0..).collect();
        let place = |entry: &Entry| places.get(&entry.report.problem);
        // Letter case and accents decide last.
        let plain = |entry: &Entry| student::without_accents(&entry.student.name).to_lowercase();
        let keys: BTreeMap<_, _> =
            self.results.iter().map(|it| (it.student.name.clone(), plain(it))).collect();
        self.results.sort_by(|a, b| {
            let (one, other) = (&a.student.name, &b.student.name);
            alphanumeric_sort::compare_str(&keys[one], &keys[other])
                .then(one.cmp(other))
                .then(place(a).cmp(&place(b)))
        });
    }
}

/// The field `status` is optional. Without it, a message means that the cases do not count.
fn status_of(report: &Report) -> Status {
    if !report.was_judged() || report.message.is_empty() {
        return report.status;
    }
    match report.verdict {
        Verdict::CompileError => Status::CompileError,
        Verdict::JudgeError => Status::JudgeError,
        _ => [Status::Missing, Status::Ambiguous]
            .into_iter()
            .find(|status| report.message.starts_with(status.prefix()))
            .unwrap_or(Status::Unreadable),
    }
}
