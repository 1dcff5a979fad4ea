//! One student's result on one problem.

use serde::{Deserialize, Serialize};

use super::counterexample::Counterexample;
use super::explaining::Explanation;
use super::student::Student;
use crate::base::model::{Printed, Report, Status, Verdict};
use crate::base::text;
use crate::engine::program::Sources;

/// How much of one submission's source the results hold.
const SOURCE_BYTES: usize = 64 << 10;
const CUT_MARK: &str = "\n… the rest is left out";

#[derive(Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub student: Student,
    /// By the platform's mark or the due time, and after any extension.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// Its `score` and `max_score` are those of the last of `steps`, if there are any.
    #[serde(flatten)]
    pub report: Report,
    /// From the points on the cases to those that count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// It is `missing`, but among the student's files is one that may be meant for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrecognised: bool,
    /// Why its points may be wrong, although it was judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// What else the student handed in that was not judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceText>,
    #[serde(flatten)]
    pub explanation: Explanation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Box<Counterexample>>,
    /// The name under which the platform hands a file back to the student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feedback_name: Option<String>,
}

/// The points after one rule or decision.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    pub reason: String,
    pub score: f64,
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_teacher: bool,
    /// The teacher set the points, whatever they were before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub settles: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SourceText {
    pub name: String,
    pub text: String,
    /// It is the problem's, and not the student's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub given: bool,
}

impl Entry {
    pub(super) fn new(student: Student, report: Report, sources: Option<&Sources>) -> Self {
        Self {
            student,
            late: false,
            report,
            steps: Vec::new(),
            unrecognised: false,
            doubt: None,
            notes: Vec::new(),
            sources: sources.map_or_else(Vec::new, source_texts),
            explanation: Explanation::default(),
            counterexample: None,
            feedback_name: None,
        }
    }

    /// A single submission, whose label stands for its student.
    pub fn of_one(report: Report, sources: Option<&Sources>) -> Self {
        Self::new(Student { name: report.submission.clone(), id: None }, report, sources)
    }

    /// Whether the teacher has set its points.
    pub fn is_settled(&self) -> bool {
        self.steps.iter().any(|step| step.settles)
    }

    /// `None` while the grade is held back. Every output takes its points from here.
    pub fn grade(&self) -> Option<f64> {
        (!self.is_open()).then_some(self.report.score)
    }

    /// `JE` if any part could not be judged.
    pub fn verdict(&self) -> Verdict {
        if self.report.has_judge_error() { Verdict::JudgeError } else { self.report.verdict }
    }

    /// Whether its grade is held back until the teacher has looked at it.
    pub fn is_open(&self) -> bool {
        let is_unclear = matches!(self.report.status, Status::Ambiguous | Status::Unreadable);
        let is_doubtful = is_unclear || self.unrecognised || self.doubt.is_some();
        (is_doubtful || self.report.has_judge_error()) && !self.is_settled()
    }

    /// The points and their maximum, before any of its steps.
    pub fn judged_points(&self) -> (f64, Option<f64>) {
        let of_report = (self.report.score, self.report.max_score);
        self.steps.first().map_or(of_report, |first| (first.score, first.max_score))
    }

    pub(super) fn add_step(&mut self, step: Step) {
        let Report { score, max_score, .. } = &mut self.report;
        if self.steps.is_empty() {
            self.steps.push(Step::new("on the cases", *score, *max_score));
        }
        (*score, *max_score) = (step.score, step.max_score);
        self.steps.push(step);
    }

    /// Keeps what was printed for the first failing case, and then until `bytes` are used up.
    pub(super) fn limit_printed(&mut self, bytes: usize) {
        let mut used = 0;
        for printed in self.report.cases.iter_mut().filter_map(|case| case.printed.as_deref_mut()) {
            if used > bytes {
                let hash = std::mem::take(&mut printed.hash);
                *printed = Printed { hash, omitted: true, ..Printed::default() };
            }
            let parts = printed.output_part.iter().chain(&printed.expected_part);
            used += parts.map(String::len).sum::<usize>();
            used += printed.output.len() + printed.stderr.len() + printed.dialogue.len();
        }
    }
}

impl SourceText {
    pub fn is_cut(&self) -> bool {
        self.text.ends_with(CUT_MARK)
    }
}

impl Step {
    pub(super) fn new(reason: &str, score: f64, max_score: Option<f64>) -> Self {
        // Products of decimals leave noise in the last places.
        let score = (score * 1e9).round() / 1e9;
        Self { reason: text::escape(reason), score, max_score, by_teacher: false, settles: false }
    }
}

fn source_texts(sources: &Sources) -> Vec<SourceText> {
    // The student's files and the problem's each have this much room.
    let mut rooms = [SOURCE_BYTES; 2];
    let mut texts = Vec::new();
    for (name, content, given) in sources.as_handed_in() {
        // A project may hold pictures and the like.
        if content.contains(&0) || (given && content.is_empty()) {
            continue;
        }
        let room = &mut rooms[usize::from(given)];
        let (shown, rest) = content.split_at(content.len().min(*room));
        *room -= shown.len();
        let end = if rest.is_empty() { "" } else { CUT_MARK };
        texts.push(SourceText { name, text: text::escape_lines(shown) + end, given });
    }
    texts
}
