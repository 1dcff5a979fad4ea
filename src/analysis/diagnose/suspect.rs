//! A line that may be at fault, and how strong the evidence against it is.

use serde::{Deserialize, Serialize};

const MAX_SUSPECTS: usize = 3;

/// The strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// A fault that was seen to happen in the failing run.
    Cause,
    /// An edit of it fixes a mistake that several other lines commit.
    MistakeRepair,
    /// It commits the mistake that the hint names.
    Mistake,
    /// A fault that was seen to happen, but that need not be why the case fails.
    Fault,
    /// Uninitialised memory was seen to matter, but the line is a guess.
    UninitMemory,
    RunningLoop,
    Repair,
    /// A fault that was seen to happen, and still does when a repair makes the cases pass.
    Bystander,
    /// It prints text that has no place in the answers.
    StrayText,
    /// It chooses the exit code of a program whose output is wrong too.
    Ending,
    /// The compiler fears an uninitialised variable, but none was seen.
    MaybeUninit,
    Warning,
    /// A `scanf` meets the end of the input, which may be meant.
    ReadsPastEnd,
    /// An edit of it helps at least half of the failing cases.
    PartialRepair,
    OnlyFailing,
    /// An edit of it helps so few cases that it may be chance.
    WeakRepair,
    Printing,
}

/// All its texts are safe to show.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Suspect {
    pub file: String,
    pub line: usize,
    /// Where in the line the fault is, or else where the line's code starts. It counts from 1.
    #[serde(default = "first_column")]
    pub column: usize,
    /// The text of that line.
    pub source: String,
    pub reason: String,
    /// What a student is told in place of a `reason` that holds data of a hidden case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team_reason: Option<String>,
}

fn first_column() -> usize {
    1
}

/// An edit of one line, with which the program passes the cases. That does not prove it right.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Repair {
    pub file: String,
    pub line: usize,
    pub before: String,
    pub after: String,
    /// It holds a word or number from a hidden case's answer, so no student may see it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quotes_hidden_answer: bool,
}

impl Repair {
    /// The column of the first character that the edit changes.
    pub fn column(&self) -> usize {
        let same = self.before.chars().zip(self.after.chars()).take_while(|(a, b)| a == b).count();
        (same + 1).max(crate::base::text::first_column(self.before.as_bytes()))
    }
}

pub(super) type Clue = (Evidence, Suspect);

/// The likeliest lines, each with its strongest evidence and any other fault in it.
pub(super) fn ranked(mut clues: Vec<Clue>) -> Vec<Clue> {
    clues.sort_by_key(|(evidence, _)| *evidence);
    let mut lines: Vec<Clue> = Vec::new();
    for (evidence, suspect) in clues {
        match lines
            .iter_mut()
            .find(|(_, known)| (&known.file, known.line) == (&suspect.file, suspect.line))
        {
            Some((_, known))
                if matches!(
                    evidence,
                    Evidence::Cause | Evidence::Fault | Evidence::Bystander | Evidence::MaybeUninit
                ) =>
            {
                known.add(suspect)
            }
            Some(_) => {}
            None => lines.push((evidence, suspect)),
        }
    }
    lines.truncate(MAX_SUSPECTS);
    lines
}

impl Suspect {
    fn reason_for_student(&self) -> &str {
        self.team_reason.as_ref().unwrap_or(&self.reason)
    }

    fn add(&mut self, other: Self) {
        if self.reason.contains(&other.reason) {
            return;
        }
        if self.team_reason.is_some() || other.team_reason.is_some() {
            self.team_reason = Some(format!(
                "{}; also, {}",
                self.reason_for_student(),
                other.reason_for_student()
            ));
        }
        self.reason += &format!("; also, {}", other.reason);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clue(evidence: Evidence, line: usize, reason: &str, for_student: Option<&str>) -> Clue {
        let (file, source, reason) = ("a.c".to_owned(), String::new(), reason.to_owned());
        let team_reason = for_student.map(Into::into);
        (evidence, Suspect { file, line, column: 1, source, reason, team_reason })
    }

    #[test]
    fn the_three_lines_with_the_strongest_evidence_come_first() {
        let all = [Evidence::Printing, Evidence::Warning, Evidence::Cause, Evidence::Repair];
        let clues = all.into_iter().zip(1..).map(|(evidence, line)| clue(evidence, line, "", None));
        let lines: Vec<_> = ranked(clues.collect()).iter().map(|(_, it)| it.line).collect();
        assert_eq!(lines, [3, 4, 2]);
    }

    #[test]
    fn two_faults_in_one_line_are_joined_without_showing_a_student_hidden_values() {
        let found = ranked(vec![
            clue(Evidence::Fault, 1, "reads x", None),
            clue(Evidence::Printing, 1, "prints", None),
            clue(Evidence::Cause, 1, "index 771", Some("bad index")),
        ]);
        assert_eq!((found.len(), &*found[0].1.reason), (1, "index 771; also, reads x"));
        assert_eq!(found[0].1.reason_for_student(), "bad index; also, reads x");
    }
}
