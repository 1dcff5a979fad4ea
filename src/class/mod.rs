//! Grading a whole class: every student on every problem.

mod grading;
mod intake;
mod matching;
mod merge;

use std::str::FromStr;

pub(crate) use grading::{Assignment, grade};
pub(crate) use merge::merge;
use serde::{Deserialize, Serialize};

use crate::model::{JSON_VERSION, Report};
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
    /// By student, then by problem.
    pub results: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    pub student: String,
    #[serde(flatten)]
    pub report: Report,
    /// What else the student handed in that was not judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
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
        let parts =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let shard = parts.map(|(index, count)| Self { index, count });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected K/N, with K from 1 to N")
    }
}

impl Gradebook {
    /// A book with one submission in it.
    pub fn of_one(report: Report, sources: Option<&Sources>) -> Self {
        let problems = vec![report.problem.clone()];
        let entry = Entry {
            student: report.submission.clone(),
            report,
            notes: Vec::new(),
            sources: source_texts(sources),
        };
        Self {
            version: JSON_VERSION,
            problems,
            fingerprint: String::new(),
            shard: None,
            results: vec![entry],
        }
    }

    /// Each student's entries.
    pub fn by_student(&self) -> impl Iterator<Item = &[Entry]> {
        self.results.chunk_by(|a, b| a.student == b.student)
    }

    fn sort(&mut self) {
        let place = |entry: &Entry| self.problems.iter().position(|id| *id == entry.report.problem);
        let by_name = |a: &str, b: &str| {
            alphanumeric_sort::compare_str(a.to_lowercase(), b.to_lowercase()).then(a.cmp(b))
        };
        self.results.sort_by(|a, b| by_name(&a.student, &b.student).then(place(a).cmp(&place(b))));
    }
}

/// A student's total; none while something of theirs could not be judged.
pub(crate) fn total(entries: &[Entry]) -> Option<f64> {
    entries.iter().map(|entry| (!entry.report.has_judge_error()).then_some(entry.report.score)).sum()
}

fn source_texts(sources: Option<&Sources>) -> Vec<SourceText> {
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
