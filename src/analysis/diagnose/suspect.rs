//! A line that may be at fault, and how strong the evidence against it is.

use serde::{Deserialize, Serialize};

use crate::base::text::plural;

const MAX_SUSPECTS: usize = 3;

/// A line with less than this against it is not named.
const LEAST_SCORE: f64 = 2.2;

/// A number in it is a strength from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Evidence {
    /// With an edit of it, the program agrees with the reference on many fresh inputs.
    Fix,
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
    /// An edit of it turns failing cases into passes, and breaks few others.
    Edit(f64),
    /// An edit of it changes the output of failing cases, and of few others.
    Influence(f64),
    /// Failing cases run it more often than passing ones.
    Coverage(f64),
    /// An edit of it changes the wrong output.
    Dependence(f64),
    /// It prints more values than any answer has.
    Surplus,
    /// It should have given the result, and did not.
    Result,
    /// It prints the wrong value. Any line may have spoiled that, so this only breaks a tie.
    Printing,
}

impl Evidence {
    pub fn score(self) -> f64 {
        match self {
            Self::Fix => 300.0,
            Self::Cause => 150.0,
            Self::MistakeRepair => 125.0,
            Self::Mistake => 105.0,
            Self::Fault => 90.0,
            Self::UninitMemory => 80.0,
            Self::RunningLoop => 70.0,
            Self::Repair => 55.0,
            Self::Bystander => 35.0,
            Self::StrayText => 28.0,
            Self::Ending => 24.0,
            Self::MaybeUninit => 21.0,
            Self::Warning => 18.0,
            Self::ReadsPastEnd => 15.0,
            Self::Edit(strength) => 60.0 * strength,
            Self::Influence(strength) => 14.0 * strength,
            Self::Coverage(strength) => 8.0 * strength,
            Self::Dependence(strength) => strength,
            Self::Surplus => 12.0,
            Self::Result => 2.5,
            Self::Printing => 0.05,
        }
    }

    /// Evidence from many runs adds up. What one run shows is often the same fact seen twice.
    fn adds_up(self) -> bool {
        use Evidence::*;
        matches!(self, Edit(_) | Influence(_) | Coverage(_) | Dependence(_) | Printing)
    }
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
    /// How many different inputs it has passed.
    #[serde(default)]
    pub checked_on: usize,
    /// Those include many fresh ones, which a reference has answered.
    #[serde(default)]
    pub is_fix: bool,
    /// It holds a word or number from a hidden case's answer, so no student may see it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub quotes_hidden_answer: bool,
}

impl Repair {
    /// What it has passed, in words.
    pub fn evidence(&self) -> String {
        match (self.is_fix, self.checked_on) {
            (true, count) => format!("all {} that were tried", plural(count, "input")),
            (false, 0) => "the known cases, but was checked on no others".to_owned(),
            (false, count) => format!("{}, but was checked on no others", plural(count, "input")),
        }
    }
    /// The column of the first character that the edit changes.
    pub fn column(&self) -> usize {
        let same = self.before.chars().zip(self.after.chars()).take_while(|(a, b)| a == b).count();
        (same + 1).max(crate::base::text::first_column(self.before.as_bytes()))
    }
}

pub(super) type Clue = (Evidence, Suspect);

/// The likeliest lines, each with its strongest evidence and any other fault in it.
pub(super) fn ranked(mut clues: Vec<Clue>) -> Vec<Clue> {
    clues.sort_by(|(one, _), (other, _)| other.score().total_cmp(&one.score()));
    let mut lines: Vec<(f64, Clue)> = Vec::new();
    for (evidence, suspect) in clues {
        log::debug!("evidence against line {}: {evidence:?}", suspect.line);
        let is_same = |known: &Suspect| (&known.file, known.line) == (&suspect.file, suspect.line);
        let Some((score, (strongest, known))) =
            lines.iter_mut().find(|(_, (_, known))| is_same(known))
        else {
            lines.push((evidence.score(), (evidence, suspect)));
            continue;
        };
        *score += evidence.score() * if evidence.adds_up() { 1.0 } else { 0.05 };
        // The fix is shown by itself, so the line is better described by what went wrong in it.
        if *strongest == Evidence::Fix && matches!(evidence, Evidence::Cause | Evidence::Mistake) {
            (*strongest, *known) = (evidence, suspect);
        } else if matches!(
            evidence,
            Evidence::Cause | Evidence::Fault | Evidence::Bystander | Evidence::MaybeUninit
        ) {
            known.add(suspect);
        }
    }
    lines.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    let named = lines.into_iter().filter(|(score, _)| *score >= LEAST_SCORE);
    named.take(MAX_SUSPECTS).map(|(_, clue)| clue).collect()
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
