//! All results of a class, as `results.json` holds them.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::explaining::Explanation;
use super::student::Student;
use crate::error::{Context, Result, bail};
use crate::model::{JSON_VERSION, Report, Status, Verdict};
use crate::program::Sources;
use crate::text;

/// How much of one submission's source the results hold.
const SOURCE_BYTES: usize = 64 << 10;

/// All results of a class, in the shape of `results.json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Gradebook {
    pub version: u32,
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
    /// Students are shown the edits that mend their programs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shows_repairs: bool,
    /// By student, then by problem.
    pub results: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub student: Student,
    /// The course platform marked the work as late.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    #[serde(flatten)]
    pub report: Report,
    /// What else the student handed in that was not judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
    #[serde(flatten)]
    pub explanation: Explanation,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SourceText {
    pub name: String,
    pub text: String,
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
    pub fn of_one(report: Report, sources: Option<&Sources>) -> Self {
        let problems = vec![report.problem.clone()];
        let entry = Entry {
            student: Student { name: report.submission.clone(), id: None },
            late: false,
            report,
            notes: Vec::new(),
            sources: source_texts(sources),
            explanation: Explanation::default(),
        };
        Self {
            version: JSON_VERSION,
            problems,
            fingerprint: String::new(),
            shard: None,
            derived_limits_ms: BTreeMap::new(),
            shows_repairs: false,
            results: vec![entry],
        }
    }

    /// Each student's entries.
    pub fn by_student(&self) -> impl Iterator<Item = &[Entry]> {
        self.results.chunk_by(|a, b| a.student == b.student)
    }

    pub(super) fn sort(&mut self) {
        let place = |entry: &Entry| self.problems.iter().position(|id| *id == entry.report.problem);
        let by_name = |a: &str, b: &str| {
            alphanumeric_sort::compare_str(a.to_lowercase(), b.to_lowercase()).then(a.cmp(b))
        };
        self.results.sort_by(|a, b| {
            by_name(&a.student.name, &b.student.name).then(place(a).cmp(&place(b)))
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

/// A student's total; none while something of theirs could not be judged.
pub(crate) fn total(entries: &[Entry]) -> Option<f64> {
    entries
        .iter()
        .map(|entry| (!entry.report.has_judge_error()).then_some(entry.report.score))
        .sum()
}

pub(super) fn source_texts(sources: Option<&Sources>) -> Vec<SourceText> {
    let mut room = SOURCE_BYTES;
    let mut texts = Vec::new();
    for (name, content) in sources.iter().flat_map(|sources| sources.as_handed_in()) {
        let (shown, rest) = content.split_at(content.len().min(room));
        room -= shown.len();
        texts.push(SourceText {
            name,
            text: text::escape_lines(shown) + if rest.is_empty() { "" } else { "\n…" },
        });
    }
    texts
}
