//! Holding a report against what a problem expects of the submission.

use crate::judge::standing;
use crate::model::{CaseResult, Report, Score, Verdict};
use crate::problem::{Expectation, Group, Patterns};
use crate::text;

fn either(verdicts: &[Verdict]) -> String {
    let mut codes: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
    codes.dedup();
    codes.join(" or ")
}

fn happened(case: &CaseResult) -> String {
    format!("{} on {}: {}", case.verdict, case.name, case.message)
}

/// In words, the first expectation that the report does not meet.
pub(super) fn first_unmet(expectations: &[Expectation], report: &Report, groups: &[Group]) -> Option<String> {
    if let Some(case) = report.cases.iter().find(|case| case.verdict == Verdict::JudgeError) {
        return Some(happened(case));
    }
    if report.verdict == Verdict::JudgeError {
        return Some(report.message.clone());
    }
    let expects_compile_error = |expectation: &Expectation| matches!(expectation, Expectation::Overall(verdicts) if verdicts.contains(&report.verdict));
    if report.verdict == Verdict::CompileError && !expectations.iter().any(expects_compile_error) {
        return Some(format!("does not compile:\n{}", text::head(&report.message, 10)));
    }
    let got = report
        .first_failure()
        .map_or_else(|| format!("{}: it survives every case", report.verdict), happened);
    let in_scope = |scope: &Option<Patterns>| -> Vec<&CaseResult> {
        report
            .cases
            .iter()
            .filter(|case| scope.as_ref().is_none_or(|scope| scope.matches(&case.name)))
            .collect()
    };
    let standing = standing(groups, &report.cases);
    expectations.iter().find_map(|expectation| match expectation {
        Expectation::Overall(verdicts) => {
            (!verdicts.contains(&report.verdict)).then(|| format!("expected {}, got {got}", either(verdicts)))
        }
        Expectation::Only(scope, _) if in_scope(scope).is_empty() => {
            Some("one of its rules matches no case".to_owned())
        }
        Expectation::FullMarks => {
            (!standing.has_full_marks).then(|| format!("expected full marks, got {}", standing.score))
        }
        Expectation::Only(scope, verdicts) => {
            let stray = in_scope(scope).into_iter().find(|case| !verdicts.contains(&case.verdict));
            stray.map(|case| format!("expected only {}, got {}", either(verdicts), happened(case)))
        }
        Expectation::Some(scope, verdicts) => {
            let is_met = in_scope(scope).iter().any(|case| verdicts.contains(&case.verdict));
            (!is_met).then(|| format!("expected {} on some case, got {got}", either(verdicts)))
        }
        Expectation::Message(scope, words) => {
            let is_met = in_scope(scope).iter().any(|case| case.message.contains(words));
            (!is_met).then(|| format!("no case has the message \"{words}\""))
        }
        Expectation::Score(scope, low, high) => {
            let named = standing
                .groups
                .iter()
                .filter(|(group, _)| scope.as_ref().is_some_and(|scope| scope.matches(&group.name)));
            let is_total = scope.as_ref().is_none_or(|scope| scope.matches("secret"));
            let scores: Vec<_> =
                if is_total { vec![&standing.score] } else { named.map(|(_, score)| score).collect() };
            if scores.is_empty() {
                return Some(
                    "one of its score rules matches no group; scores of single cases are not supported"
                        .to_owned(),
                );
            }
            // A descriptor cannot write 100/3, so scores count as equal when they print alike.
            let is_outside = |score: &&&Score| {
                (**score < low || **score > high)
                    && ![low, high].iter().any(|end| end.to_string() == score.to_string())
            };
            let range = if low == high { low.to_string() } else { format!("{low} to {high}") };
            scores.iter().find(is_outside).map(|score| format!("expected a score of {range}, got {score}"))
        }
        Expectation::Partial => {
            let is_met =
                standing.is_accepted && standing.max_score.as_ref().is_none_or(|most| standing.score < *most);
            (!is_met).then(|| format!("expected a partial score, got {} and {got}", standing.score))
        }
    })
}
