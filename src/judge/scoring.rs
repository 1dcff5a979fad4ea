//! From case results to points, and which cases are still worth running.

use crate::model::{CaseResult, Credit, GroupResult, Score, Verdict};
use crate::problem::{Acceptance, Fold, Group, Member, Scoring};

#[derive(Clone, Default)]
pub(crate) struct Standing {
    pub score: Score,
    /// Unset where only the checker knows.
    pub max_score: Option<Score>,
    pub is_accepted: bool,
    /// Every case earned all that it could, even if that is no points.
    pub has_full_marks: bool,
    /// The named groups; filled in for the whole only.
    pub groups: Vec<(GroupResult, Score)>,
}

/// For each group, whether it is out because a group that it requires has failed.
fn dead_groups(groups: &[Group], has_failed: &dyn Fn(usize) -> bool) -> Vec<bool> {
    let (mut dead, mut failed) = (vec![false; groups.len()], vec![false; groups.len()]);
    // Groups may require later ones, so this goes round until nothing changes.
    loop {
        let before = (dead.clone(), failed.clone());
        for (index, group) in groups.iter().enumerate() {
            dead[index] |= group.requires.iter().any(|required| failed[*required]);
            failed[index] |= dead[index];
            for member in &group.members {
                match member {
                    Member::Case { index: case, .. } => failed[index] |= has_failed(*case),
                    Member::Group(inner) => {
                        dead[*inner] |= dead[index];
                        failed[index] |= failed[*inner];
                    }
                }
            }
        }
        if (&dead, &failed) == (&before.0, &before.1) {
            return dead;
        }
    }
}

/// For each case, whether it is in no group or some live group needs it. More failures can only
/// make fewer cases needed, so this may be asked while cases still run.
pub(super) fn needed_cases(groups: &[Group], has_failed: &[bool]) -> Vec<bool> {
    let mut is_rejected: Vec<bool> = Vec::new();
    let rejected = |member: &Member, is_rejected: &[bool]| match member {
        Member::Case { index, .. } => has_failed[*index],
        Member::Group(index) => is_rejected[*index],
    };
    for group in groups {
        let mut members = group.members.iter().map(|member| rejected(member, &is_rejected));
        is_rejected.push(match group.acceptance {
            Acceptance::Always => false,
            Acceptance::Any if group.stops_at_failure => members.next().unwrap_or(false),
            Acceptance::Any => !group.members.is_empty() && members.all(|is_rejected| is_rejected),
            Acceptance::All => members.any(|is_rejected| is_rejected),
        });
    }
    let mut is_out = dead_groups(groups, &|case| has_failed[case]);
    let mut needed = vec![None; has_failed.len()];
    for (place, group) in groups.iter().enumerate().rev() {
        let mut is_over = is_out[place];
        for member in &group.members {
            match member {
                Member::Case { index, .. } => *needed[*index].get_or_insert(false) |= !is_over,
                Member::Group(index) => is_out[*index] |= is_over,
            }
            is_over |= group.stops_at_failure && rejected(member, &is_rejected);
        }
    }
    needed.into_iter().map(|needed| needed.unwrap_or(true)).collect()
}

/// Without groups there are 100 points, and the worst case decides.
pub(crate) fn standing(groups: &[Group], results: &[CaseResult]) -> Standing {
    if groups.is_empty() {
        let all: Vec<_> = (0..results.len()).collect();
        return standing(&[Group::of_cases("", &all, Some(Score::whole(100)), Scoring::Min)], results);
    }
    let dead = dead_groups(groups, &|case| results[case].verdict != Verdict::Accepted);
    let (mut standings, mut shown): (Vec<Standing>, _) = (Vec::new(), Vec::new());
    for (group, is_dead) in groups.iter().zip(dead) {
        let mut members = Vec::new();
        let mut cases = Vec::new();
        for member in &group.members {
            match member {
                Member::Case { index, points, on_failure } => {
                    cases.push(results[*index].verdict);
                    members.push(of_case(&results[*index], points, on_failure, group.points.is_some()));
                }
                Member::Group(index) if groups[*index].is_unscored => {}
                Member::Group(index) => members.push(standings[*index].clone()),
            }
        }
        let mut standing = of_group(group, &members);
        if is_dead {
            standing = Standing { max_score: standing.max_score, ..Standing::default() };
        }
        if !group.name.is_empty() && !cases.is_empty() {
            let verdict = match Verdict::overall(cases.iter().copied()) {
                _ if is_dead => Verdict::Skipped,
                Verdict::Accepted if cases.contains(&Verdict::Skipped) => Verdict::Skipped,
                verdict => verdict,
            };
            let (score, max_score) =
                (standing.score.to_f64(), standing.max_score.as_ref().map(Score::to_f64));
            let passed = cases.iter().filter(|verdict| **verdict == Verdict::Accepted).count();
            shown.push((
                GroupResult {
                    name: group.name.clone(),
                    verdict,
                    score,
                    max_score,
                    passed,
                    cases: cases.len(),
                },
                standing.score.clone(),
            ));
        }
        standings.push(standing);
    }
    Standing { groups: shown, ..standings.pop().unwrap_or_default() }
}

fn of_case(result: &CaseResult, points: &Option<Score>, on_failure: &Score, is_capped: bool) -> Standing {
    let full = points.clone().unwrap_or_default();
    let score = match (&result.credit, result.verdict) {
        (Credit::Full, Verdict::Accepted) => full,
        (Credit::Fraction(share), Verdict::Accepted) => full.times(share),
        (Credit::Points(given), Verdict::Accepted) if is_capped => full.min((**given).clone()),
        (Credit::Points(given), Verdict::Accepted) => (**given).clone(),
        (_, Verdict::Skipped | Verdict::Ran | Verdict::JudgeError) => Score::default(),
        _ => on_failure.clone(),
    };
    let max_score = points.clone().filter(|_| is_capped || !matches!(result.credit, Credit::Points(_)));
    let is_accepted = result.verdict == Verdict::Accepted;
    let is_whole = match &result.credit {
        Credit::Full => true,
        Credit::Fraction(share) => **share == Score::whole(1),
        Credit::Points(given) => points.as_ref().is_none_or(|points| **given >= *points),
    };
    Standing { score, max_score, is_accepted, has_full_marks: is_accepted && is_whole, groups: Vec::new() }
}

fn of_group(group: &Group, members: &[Standing]) -> Standing {
    let fold = |scores: Vec<Score>| match group.fold {
        Fold::Sum | Fold::AllOrNothing => scores.into_iter().sum(),
        Fold::Average => scores.iter().cloned().sum::<Score>().share(scores.len()),
        Fold::Min => scores.into_iter().min().unwrap_or_default(),
        Fold::Max => scores.into_iter().max().unwrap_or_default(),
    };
    let max_score = group
        .points
        .clone()
        .or_else(|| members.iter().map(|member| member.max_score.clone()).collect::<Option<_>>().map(fold));
    let first_rejected = members.iter().position(|member| !member.is_accepted);
    let counted = &members
        [..first_rejected.filter(|_| group.stops_at_failure).map_or(members.len(), |place| place + 1)];
    let has_full_marks = members.iter().all(|member| member.has_full_marks);
    let score = match group.fold {
        Fold::AllOrNothing => {
            max_score.clone().filter(|_| !members.is_empty() && has_full_marks).unwrap_or_default()
        }
        _ => fold(counted.iter().map(|member| member.score.clone()).collect()),
    };
    let is_accepted = match group.acceptance {
        Acceptance::All => first_rejected.is_none(),
        Acceptance::Any => counted.is_empty() || counted.iter().any(|member| member.is_accepted),
        Acceptance::Always => true,
    };
    Standing { score, max_score, is_accepted, has_full_marks, groups: Vec::new() }
}
