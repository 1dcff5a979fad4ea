//! Holding a report against what a problem expects of the submission.

use crate::base::model::{CaseResult, Report, Score, Verdict};
use crate::base::text;
use crate::engine::judge::{Scores, TestSet};
use crate::engine::problem::{Expectation, Patterns};

fn either(verdicts: &[Verdict]) -> String {
    let mut codes: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
    codes.dedup();
    codes.join(" or ")
}

fn happened(case: &CaseResult) -> String {
    format!("{} on {}: {}", case.verdict, case.name, case.message)
}

/// In words, the first expectation that the report does not meet.
pub(super) fn first_unmet(
    expectations: &[Expectation],
    report: &Report,
    set: &TestSet,
) -> Option<String> {
    if let Some(case) = report.cases.iter().find(|case| case.verdict == Verdict::JudgeError) {
        return Some(happened(case));
    }
    if report.verdict == Verdict::JudgeError {
        return Some(report.message.clone());
    }
    let allows_verdict = |expectation: &Expectation| match expectation {
        Expectation::Overall(verdicts) => verdicts.contains(&report.verdict),
        _ => false,
    };
    if report.verdict == Verdict::CompileError && !expectations.iter().any(allows_verdict) {
        return Some(format!("does not compile:\n{}", text::head(&report.message, 10)));
    }
    match set.scores(&report.cases) {
        Ok(scores) => expectations.iter().find_map(|it| unmet(it, report, &scores)),
        Err(fault) => Some(fault.to_string()),
    }
}

fn outcome(report: &Report) -> String {
    match report.first_failure() {
        Some(case) => happened(case),
        None if report.is_rejected_by_scorer() => {
            format!("{} from the custom grader", report.verdict)
        }
        None => format!("{}: no case catches it", report.verdict),
    }
}

fn unmet(expectation: &Expectation, report: &Report, scores: &Scores) -> Option<String> {
    let got = outcome(report);
    let in_scope = |scope: &Option<Patterns>| -> Vec<&CaseResult> {
        let is_in =
            |case: &&CaseResult| scope.as_ref().is_none_or(|scope| scope.matches(&case.name));
        report.cases.iter().filter(is_in).collect()
    };
    let total = &scores.total;
    let (is_met, otherwise) = match expectation {
        Expectation::Overall(verdicts) => (
            verdicts.contains(&report.verdict),
            format!("expected {}, got {got}", either(verdicts)),
        ),
        Expectation::FullMarks => {
            (total.has_full_marks, format!("expected full marks, got {}", total.score))
        }
        Expectation::Only(scope, _) if in_scope(scope).is_empty() => {
            (false, "one of the expectations for this submission matches no case".to_owned())
        }
        Expectation::Only(scope, verdicts) => {
            let stray =
                in_scope(scope).into_iter().find(|case| !verdicts.contains(&case.verdict))?;
            (false, format!("expected only {}, got {}", either(verdicts), happened(stray)))
        }
        Expectation::Some(scope, verdicts) => (
            in_scope(scope).iter().any(|case| verdicts.contains(&case.verdict)),
            format!("expected {} on some case, got {got}", either(verdicts)),
        ),
        Expectation::PartCredit(scope, is_wanted) => {
            let has_any = in_scope(scope).iter().any(|case| case.partial);
            let wanted =
                if *is_wanted { "part credit on some case" } else { "full credit on each case" };
            (has_any == *is_wanted, format!("expected {wanted} of a group"))
        }
        Expectation::Message(scope, words) => (
            in_scope(scope).iter().any(|case| case.message.contains(words)),
            format!("no case has the message \"{words}\""),
        ),
        Expectation::Score(scope, low, high) => return out_of_range(scores, scope, low, high),
        Expectation::Partial => (
            (total.is_accepted || !total.score.is_zero())
                && total.max_score.as_ref().is_none_or(|most| total.score < *most),
            format!("expected a partial score, got {} and {got}", total.score),
        ),
    };
    if is_met { None } else { Some(otherwise) }
}

fn out_of_range(
    scores: &Scores,
    scope: &Option<Patterns>,
    low: &Score,
    high: &Score,
) -> Option<String> {
    let in_scope: Vec<_> = match scope {
        Some(scope) if !scope.matches("secret") => {
            let named = scores.groups.iter().filter(|(group, _)| scope.matches(&group.name));
            named.map(|(_, score)| score).collect()
        }
        _ => vec![&scores.total.score],
    };
    if in_scope.is_empty() {
        let why = "scores of single cases are not supported";
        return Some(format!(
            "one of the expected scores for this submission matches no group; {why}"
        ));
    }
    // A descriptor cannot write 100/3, so scores count as equal when they print alike.
    let is_inside = |score: &Score| {
        (low..=high).contains(&score)
            || [low, high].iter().any(|end| end.to_string() == score.to_string())
    };
    let outside = in_scope.into_iter().find(|score| !is_inside(score))?;
    let range = if low == high { low.to_string() } else { format!("{low} to {high}") };
    Some(format!("expected a score of {range}, got {outside}"))
}
