//! The teacher's own decisions on points, each with its reason, from `adjustments.toml`.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::entry::{Entry, Step};
use super::student::{self, Aliases, Student};
use crate::base::error::{Error, Result};
use crate::base::{files, text};

const VERSION: u32 = 1;

/// The text of a file that is known to parse, which a shard can carry to its merge.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Adjustments {
    path: String,
    source: String,
}

/// Changes to grades, which every run of `grader` applies in their order.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "adjustments.toml")]
struct File {
    /// The version of this format: 1.
    #[expect(dead_code, reason = "it is checked before the rest is parsed")]
    version: u32,
    #[serde(default)]
    adjustment: Vec<Adjustment>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Adjustment {
    /// A name or an id.
    #[schemars(with = "Called")]
    student: Spanned<Called>,
    /// Without it, the student's total is adjusted.
    #[schemars(with = "Option<String>")]
    problem: Option<Spanned<String>>,
    /// The points in place of those earned.
    score: Option<f64>,
    /// Points to add, or to take away if negative.
    add: Option<f64>,
    /// The student is told it too.
    reason: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a student's name or id")]
enum Called {
    Text(String),
    Number(u64),
}

/// Where the file lies is of no account.
impl PartialEq for Adjustments {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl Adjustments {
    pub const FILE_NAME: &str = "adjustments.toml";

    pub fn json_schema() -> schemars::Schema {
        files::json_schema::<File>()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let adjustments = Self { path: files::shown(path), source: files::read_text(path)? };
        adjustments.parse()?;
        Ok(adjustments)
    }

    fn mistake<T>(&self, place: &Spanned<T>, message: &str) -> Error {
        Error::at(&self.path, &self.source, place.span(), message)
    }

    fn parse(&self) -> Result<Vec<Adjustment>> {
        let path = Path::new(&self.path);
        files::require_version(path, &self.source, VERSION)?;
        let all = files::parse_toml::<File>(path, &self.source)?.adjustment;
        for own in &all {
            let fault = match (own.score, own.add) {
                _ if own.reason.trim().is_empty() => "give a `reason`",
                (Some(score), None) if score.is_finite() && score >= 0.0 => continue,
                (None, Some(add)) if add.is_finite() => continue,
                _ => "give either a `score` of 0 or more, or points to `add`",
            };
            return Err(self.mistake(&own.student, fault));
        }
        Ok(all)
    }

    /// Changes `results`, which are sorted by student. Returns the steps to each adjusted total.
    pub(super) fn apply(
        &self,
        results: &mut [Entry],
        aliases: &Aliases,
    ) -> Result<BTreeMap<String, Vec<Step>>> {
        let mut class: Vec<_> = results.chunk_by_mut(|a, b| a.student == b.student).collect();
        let students: Vec<Student> =
            class.iter().map(|entries| entries[0].student.clone()).collect();
        let (students, mut all) = (Vec::from_iter(&students), self.parse()?);
        // A total is the sum of adjusted results.
        all.sort_by_key(|it| it.problem.is_none());
        let mut totals = BTreeMap::<_, Vec<Step>>::new();
        for own in &all {
            let called = match own.student.get_ref() {
                Called::Text(text) => text.clone(),
                Called::Number(number) => number.to_string(),
            };
            let place = student::find(&students, aliases, &called)
                .map_err(|why| self.mistake(&own.student, &why))?;
            let entries = &mut *class[place];
            let Some(problem) = &own.problem else {
                own.adjust_total(entries, totals.entry(students[place].name.clone()).or_default());
                continue;
            };
            let ids = || entries.iter().map(|entry| entry.report.problem.as_str());
            let Some(index) = ids().position(|id| id.eq_ignore_ascii_case(problem.get_ref()))
            else {
                let hint = text::did_you_mean(problem.get_ref(), ids());
                return Err(self.mistake(problem, &format!("there is no such problem{hint}")));
            };
            let entry = &mut entries[index];
            if let Some(step) = own.step(entry.grade(), entry.report.max_score) {
                entry.add_step(step);
            }
        }
        totals.retain(|_, steps| !steps.is_empty());
        Ok(totals)
    }
}

impl Adjustment {
    /// `None` if there is nothing yet to add to.
    fn step(&self, before: Option<f64>, most: Option<f64>) -> Option<Step> {
        let (score, how) = match (self.score, self.add) {
            (Some(score), _) => (score, "set".to_owned()),
            (_, add) => ((before? + add?).max(0.0), format!("{:+}", add?)),
        };
        let reason = format!("{how} by the teacher: {}", self.reason.trim());
        Some(Step {
            by_teacher: true,
            settles: self.score.is_some(),
            ..Step::new(&reason, score, most)
        })
    }

    fn adjust_total(&self, entries: &[Entry], steps: &mut Vec<Step>) {
        let sum: Option<f64> = entries.iter().map(Entry::grade).sum();
        let most = entries.iter().map(|entry| entry.report.max_score).sum();
        let Some(step) = self.step(steps.last().map(|last| last.score).or(sum), most) else {
            return;
        };
        if let (Some(sum), []) = (sum, &steps[..]) {
            steps.push(Step::new("on the problems", sum, most));
        }
        steps.push(step);
    }
}
