//! Grouping failing submissions by what they have in common, so that a teacher can answer many
//! students at once.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::entry::Entry;
use crate::base::model::{CaseResult, Report, Status, Verdict};
use crate::base::store::Key;
use crate::base::text::{LazyRegex, plural, shorten};

/// What differs between two programs with the same compile error: the names in it.
static PARTICULARS: LazyRegex = LazyRegex::new("‘[^’]{2,}’|'[^']{2,}'");

#[derive(Serialize, Deserialize)]
pub(crate) struct MistakeGroup {
    pub problem: String,
    pub title: String,
    /// At least two.
    pub students: Vec<String>,
}

/// The largest group first.
pub(super) fn commonest(results: &[Entry]) -> Vec<MistakeGroup> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for Entry { student, report, .. } in results {
        let Some((key, title)) = mistake_of(report) else { continue };
        let place = *places.entry(key.with(&report.problem)).or_insert(groups.len());
        if place == groups.len() {
            let (problem, title) = (report.problem.clone(), shorten(&title, 200));
            groups.push(MistakeGroup { problem, title, students: Vec::new() });
        }
        groups[place].students.push(student.name.clone());
    }
    groups.retain(|group| group.students.len() > 1);
    groups.sort_by_key(|group| Reverse(group.students.len()));
    groups
}

/// What is equal for the same mistake, and that mistake in words.
fn mistake_of(report: &Report) -> Option<(Key, String)> {
    let by_title = |title: String| Some((Key::new("title").with(&title), title));
    if report.status == Status::CompileError {
        return by_title(format!("does not compile: {}", compile_error(&report.message)?));
    }
    let failed: Vec<_> = report.cases.iter().filter(|case| case.has_lost()).collect();
    let first = failed.first().filter(|_| !report.has_judge_error())?;
    if let Some(slip) = first.slip {
        return by_title(slip.in_words().to_owned());
    }
    let key = failed.iter().fold(Key::new("mistake"), |key, case| with_failure(key, case));
    let cases = match failed.len() {
        1 => format!("case {}", first.name),
        count => format!("{}, such as case {}", plural(count, "case"), first.name),
    };
    let title = match first.verdict {
        Verdict::WrongAnswer | Verdict::Accepted => {
            format!("the same wrong output on {cases}: {}", first.message)
        }
        Verdict::RuntimeError => format!("the same crash on {cases}: {}", first.message),
        verdict => format!("{} on {cases}", verdict.in_words().to_lowercase()),
    };
    Some((key, title.trim_end_matches([':', ' ']).to_owned()))
}

/// Where a program is stopped, its output and message depend on the timing.
fn with_failure(key: Key, case: &CaseResult) -> Key {
    let key = key.with(&case.name).with_value(&case.verdict);
    match case.verdict {
        Verdict::WrongAnswer | Verdict::Accepted => {
            key.with(&case.message).with_value(&case.printed.as_ref().map(|it| &it.hash))
        }
        Verdict::RuntimeError => key.with(&case.message),
        _ => key,
    }
}

/// The grader's hint if there is one, or else the first error.
fn compile_error(message: &str) -> Option<String> {
    let after = |mark: &str| message.lines().find_map(|line| Some(line.split_once(mark)?.1));
    let error = after("undefined reference").map(|rest| format!("undefined reference{rest}"));
    let error = error.or_else(|| Some(after("error: ").or_else(|| after("Error: "))?.to_owned()));
    let only_line = || (message.lines().count() == 1).then(|| message.to_owned());
    let said = after("hint: ").map(str::to_owned).or(error).or_else(only_line)?;
    Some(PARTICULARS.replace_all(&said, "‘…’").into_owned())
}
