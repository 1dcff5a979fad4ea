//! The judge's rules, tested without starting a process.

mod protocols;
mod scheduling;
mod scoring;

use crate::base::model::{CaseResult, Credit, Score, Verdict};
use crate::engine::problem::{Group, Member, Scoring};

/// One result for each sign: `+` accepted, `-` wrong, `h` accepted for half credit, `.` skipped.
fn results(signs: &str) -> Vec<CaseResult> {
    let result = |sign| {
        let (verdict, credit) = match sign {
            '+' => (Verdict::Accepted, Credit::Full),
            'h' => (Verdict::Accepted, Credit::Fraction(Box::new(Score::whole(1).share(2)))),
            '-' => (Verdict::WrongAnswer, Credit::Full),
            _ => (Verdict::Skipped, Credit::Full),
        };
        CaseResult { credit, ..CaseResult::new("case", verdict, String::new()) }
    };
    signs.chars().map(result).collect()
}

fn group(cases: &[usize], points: usize, scoring: Scoring) -> Group {
    Group::of_cases("group", cases, Some(Score::whole(points)), scoring)
}

/// The groups, and their sum at the end.
fn with_total(mut groups: Vec<Group>) -> Vec<Group> {
    let members = (0..groups.len()).map(Member::Group).collect();
    groups.push(Group { members, ..Group::default() });
    groups
}
