//! Results, in the shape that the JSON output has.

use std::time::Duration;

use serde::{Deserialize, Serialize, Serializer};

use super::harness::CaseKind;
use super::hint::Mistake;
use super::score::Credit;
use super::status::Status;
use super::verdict::Verdict;
use crate::base::suggestion::Suggestion;

pub(crate) const JSON_VERSION: u32 = 1;

/// The result of judging one submission on one problem.
///
/// It serializes as the command's JSON report.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    pub(crate) version: u32,
    /// The problem's id.
    pub problem: String,
    /// The submission, as it was named.
    pub submission: String,
    #[serde(default)]
    pub(crate) status: Status,
    /// The verdict of the first failing case in case order, unless the problem has another rule.
    pub verdict: Verdict,
    /// The points earned. A problem without groups gives 100 or 0.
    #[serde(serialize_with = "as_number")]
    pub score: f64,
    /// The most that could be earned. `None` where only the checker knows.
    pub max_score: Option<f64>,
    /// What the compiler printed, or why nothing was run.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// What might fix the fault that `message` names.
    #[serde(skip)]
    pub(crate) suggestion: Option<Suggestion>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) title: String,
    pub(crate) language: Option<String>,
    pub(crate) time_limit_ms: f64,
    pub(crate) memory_limit_kib: u64,
    /// `None` when nothing was compiled in this run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) build_ms: Option<f64>,
    /// It is a debug build's, perhaps under wider limits than the problem's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) debug: bool,
    /// The compiler's, if they were asked for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) warnings: String,
    /// The problem's named groups of cases; often none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    /// Every case, in case order.
    pub cases: Vec<CaseResult>,
}

/// The result of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CaseResult {
    /// The case's name.
    pub name: String,
    /// How it came out.
    pub verdict: Verdict,
    /// CPU time of all threads and processes, in milliseconds.
    pub cpu_ms: f64,
    /// Time on the clock, in milliseconds.
    pub wall_ms: f64,
    /// Peak resident memory, in KiB.
    pub memory_kib: u64,
    /// Why, in one line; often empty for an accepted case.
    pub message: String,
    /// A sentence on the likely mistake, where one fits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) slip: Option<Mistake>,
    /// The name of the uncaught exception that ended it. It tells nothing of the case's data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) exception: Option<String>,
    /// Its own points, before its groups' rules take their sum or their least. `None` for a case in
    /// no group.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_number")]
    pub score: Option<f64>,
    /// The most that `score` could be. `None` where only the checker knows.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_number")]
    pub max_score: Option<f64>,
    /// Whether it was accepted with only part of its credit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) sample: bool,
    /// Whether it ended near the time limit beside other cases, and was timed again alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) rerun: bool,
    /// Whether it was stopped at a limit, so that its time is not that of a whole run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) stopped: bool,
    /// The lines around the first difference, for a wrong answer that a comparison found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
    /// The end of standard error or of the dialogue.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) detail: String,
    /// For a sample: what a student is told in place of `message`, `diff` and `detail`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) team_message: Option<String>,
    /// For a sample that lost points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) texts: Option<Box<CaseTexts>>,
    /// For a case that lost points or has no answer, and for the others on request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) printed: Option<Box<Printed>>,
    #[serde(skip)]
    pub(crate) credit: Credit,
}

/// The first lines of a case and of what was printed for it, ready to show.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CaseTexts {
    /// For a call, `input` is the call. For a unit test, it is the test's source.
    #[serde(default, skip_serializing_if = "CaseKind::is_program")]
    pub kind: CaseKind,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub arguments: String,
    /// The name and the first lines of each file in the program's folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<(String, String)>,
    pub input: String,
    pub expected: String,
    pub actual: String,
}

/// What a program printed on a case, ready to show. A line that begins with `…` marks a cut.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Printed {
    /// The start of standard output.
    pub output: String,
    /// The lines of the output that show the failure, if they are not at its start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_part: Option<String>,
    /// The lines of the answer around the first difference, if that is not at its start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected_part: Option<String>,
    /// What it printed during a call, whose result stands in `output`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub prints: String,
    /// The end of standard error.
    pub stderr: String,
    /// Its end, with each line marked by who said it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub dialogue: String,
    /// Equal for equal outputs.
    pub hash: String,
    /// The texts were left out to save room.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub omitted: bool,
}

/// The result of one group of cases.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroupResult {
    /// The group's name.
    pub name: String,
    /// The verdict of its first failing case. It is skipped if a group that it requires failed.
    pub verdict: Verdict,
    /// The points earned.
    #[serde(serialize_with = "as_number")]
    pub score: f64,
    /// The most that could be earned. `None` where only the checker knows.
    pub max_score: Option<f64>,
    /// How many of its cases were accepted.
    pub passed: usize,
    /// How many cases it has.
    pub cases: usize,
}

/// One line of the answer or of the output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DiffLine {
    /// Where it stands.
    pub side: Side,
    /// Its number, from 1.
    pub line: u64,
    /// Its text for showing: shortened, and with control characters escaped.
    pub text: String,
    /// Where the differing part starts and ends, in characters of `text`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mark: Option<(usize, usize)>,
}

/// Which text a [`DiffLine`] is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Side {
    /// The answer and the output agree on it.
    Both,
    /// The answer.
    Expected,
    /// The output.
    Actual,
}

impl Report {
    /// Whether its cases tell how it did. If not, `message` does.
    pub(crate) fn was_judged(&self) -> bool {
        self.status == Status::Judged
    }

    pub(crate) fn set_status(&mut self, status: Status, why: &str) {
        self.status = status;
        self.verdict = status.verdict().unwrap_or(self.verdict);
        self.message = format!("{}{why}", status.prefix());
    }

    pub(crate) fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|case| case.verdict == verdict).count()
    }

    pub(crate) fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    /// Records that the problem's own scorer rejects the submission, though no case fails.
    pub(crate) fn reject_by_scorer(&mut self, verdict: Verdict) {
        self.verdict = verdict;
        self.message = "No case fails, but the problem's custom grader rejects it.".to_owned();
    }

    pub(crate) fn is_rejected_by_scorer(&self) -> bool {
        self.was_judged() && self.verdict.is_failure() && self.first_failure().is_none()
    }

    pub(crate) fn has_full_marks(&self) -> bool {
        self.was_judged()
            && match self.max_score {
                Some(most) if most > 0.0 => self.score >= most,
                _ => !self.verdict.is_failure(),
            }
    }

    /// Whether any part could not be judged, even behind an earlier failure.
    pub(crate) fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::JudgeError || self.count(Verdict::JudgeError) > 0
    }

    /// The CPU time of its slowest case.
    pub(crate) fn longest_ms(&self) -> f64 {
        self.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max)
    }
}

impl CaseResult {
    pub(crate) fn new(name: &str, verdict: Verdict, message: String) -> Self {
        Self {
            name: name.to_owned(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message,
            hint: None,
            slip: None,
            exception: None,
            score: None,
            max_score: None,
            partial: false,
            sample: false,
            rerun: false,
            stopped: false,
            diff: Vec::new(),
            detail: String::new(),
            team_message: None,
            texts: None,
            printed: None,
            credit: Credit::Full,
        }
    }

    /// Whether it ran, but neither passed nor failed: it has no answer, or its test skipped itself.
    pub(crate) fn is_undecided(&self) -> bool {
        self.verdict == Verdict::Ran
            || (self.verdict == Verdict::Skipped && !self.message.is_empty())
    }

    /// Whether it failed, or earned only part credit.
    pub(crate) fn has_lost(&self) -> bool {
        self.verdict.is_failure() || self.partial
    }

    pub(crate) fn cpu(&self) -> Duration {
        Duration::from_secs_f64(self.cpu_ms / 1000.0)
    }
}

pub(crate) fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// A whole number is written as `100`, which every reader of JSON or YAML takes for an integer.
pub(crate) fn number(value: f64) -> serde_json::Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

fn as_number<S: Serializer>(
    score: &(impl Copy + Into<Option<f64>>),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    (*score).into().map(number).serialize(serializer)
}
