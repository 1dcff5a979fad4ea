//! From case results to points, and which cases are still worth running.

use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::model::{CaseResult, Credit, GroupResult, Score, Verdict};
use crate::engine::problem::{Acceptance, Aggregation, Group, Member, Overall, Scoring};

/// What a case, a group or the whole submission earned.
#[derive(Clone, Default)]
pub(crate) struct Earned {
    pub score: Score,
    /// `None` where only the checker knows.
    pub max_score: Option<Score>,
    pub is_accepted: bool,
    /// Every case earned all that it could, even if that is no points.
    pub has_full_marks: bool,
    /// Unless it is accepted, the verdict of its first member that is not.
    pub failure: Option<Verdict>,
}

/// Is given a group's arguments and its members, and returns the group's verdict and score.
type Scorer<'a> = &'a dyn Fn(&[String], &[Earned]) -> Result<(Verdict, Score)>;

#[derive(Default)]
pub(crate) struct Scores {
    pub total: Earned,
    /// The named groups, each with its exact score.
    pub groups: Vec<(GroupResult, Score)>,
    /// `None` for a case in no group.
    pub cases: Vec<Option<CasePoints>>,
}

/// A case's own points, added up over the groups that it is in.
#[derive(Clone)]
pub(crate) struct CasePoints {
    pub score: f64,
    pub max_score: Option<f64>,
    /// It was accepted, but not with all the credit that it could get.
    pub is_partial: bool,
}

impl CasePoints {
    fn add(sum: &mut Option<Self>, earned: &Earned, is_dead: bool) {
        let sum = sum.get_or_insert(Self { score: 0.0, max_score: Some(0.0), is_partial: false });
        if !is_dead {
            sum.score += earned.score.to_f64();
        }
        sum.max_score =
            sum.max_score.zip(earned.max_score.as_ref()).map(|(sum, most)| sum + most.to_f64());
        sum.is_partial |= earned.is_accepted && !earned.has_full_marks;
    }
}

/// For each group, whether it is out because a group that it requires has failed.
fn dead_groups(groups: &[Group], has_failed: &dyn Fn(&Group, usize) -> bool) -> Vec<bool> {
    let (mut dead, mut failed) = (vec![false; groups.len()], vec![false; groups.len()]);
    // Groups may require later ones, so this goes round until nothing changes.
    loop {
        let before = (dead.clone(), failed.clone());
        for (index, group) in groups.iter().enumerate() {
            dead[index] |= group.requires.iter().any(|required| failed[*required]);
            failed[index] |= dead[index];
            for member in &group.members {
                match member {
                    Member::Case { index: case, .. } => failed[index] |= has_failed(group, *case),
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
            // Only the scorer can tell.
            _ if group.scorer_arguments.is_some() => false,
            Acceptance::Always => false,
            Acceptance::Any if group.stops_at_failure => members.next().unwrap_or(false),
            Acceptance::Any => !group.members.is_empty() && members.all(|is_rejected| is_rejected),
            Acceptance::All => members.any(|is_rejected| is_rejected),
        });
    }
    let mut is_out = dead_groups(groups, &|_, case| has_failed[case]);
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

/// The submission's verdict.
pub(super) fn verdict(groups: &[Group], results: &[CaseResult], rule: Overall) -> Verdict {
    use Verdict::{JudgeError, MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
    let mut verdicts: Vec<_> = results.iter().map(|result| result.verdict).collect();
    for index in groups.iter().filter(|group| group.is_ignored).flat_map(Group::cases) {
        verdicts[index] = Verdict::Skipped;
    }
    let worst_first = [JudgeError, RuntimeError, MemoryLimit, TimeLimit, OutputLimit];
    match worst_first.into_iter().find(|verdict| verdicts.contains(verdict)) {
        Some(worst) if rule == Overall::Worst => worst,
        _ => Verdict::overall(verdicts),
    }
}

/// A case with no answer neither passes nor fails. It is left out of its group, and the points
/// that only it could earn are left out of the maximum.
fn without_unanswered(group: &Group, results: &[CaseResult]) -> Group {
    let mut group = group.clone();
    let is_unanswered = |member: &mut Member| match member {
        Member::Case { index, .. } => results[*index].is_undecided(),
        _ => false,
    };
    if group.members.extract_if(.., is_unanswered).count() > 0 {
        match group.aggregation {
            _ if group.members.is_empty() => group.points = Some(Score::default()),
            Aggregation::Sum => group.points = None,
            _ => {}
        }
    }
    group
}

/// For each of `count` cases, whether failing it can lower the score.
pub(super) fn affect_score(groups: &[Group], count: usize) -> Vec<bool> {
    // Cases with the same places in the groups are tried together.
    let mut places = vec![Vec::new(); count];
    for (place, group) in groups.iter().enumerate() {
        for member in &group.members {
            if let Member::Case { index, points, .. } = member {
                places[*index].push((place, points.as_ref().is_some_and(Score::is_zero)));
            }
        }
    }
    let total_without = |failed: Option<&Vec<(usize, bool)>>| {
        let verdict =
            |it| if Some(it) == failed { Verdict::WrongAnswer } else { Verdict::Accepted };
        let results: Vec<_> =
            places.iter().map(|it| CaseResult::new("", verdict(it), String::new())).collect();
        score(groups, &results).total.score
    };
    let (best, mut known) = (total_without(None), HashMap::new());
    // Where only the checker knows the points, every case in a group may have some.
    let affects = |it| {
        *known.entry(it).or_insert_with(|| match best.is_zero() {
            true => !Vec::is_empty(it),
            false => total_without(Some(it)) < best,
        })
    };
    places.iter().map(affects).collect()
}

/// The points by the groups' own rules, as if the problem had no scorer.
pub(super) fn score(groups: &[Group], results: &[CaseResult]) -> Scores {
    score_by(groups, results, None).unwrap_or_default()
}

/// Without groups there are 100 points, and the worst case decides. Only `scorer` can fail.
pub(super) fn score_by(
    groups: &[Group],
    results: &[CaseResult],
    scorer: Option<Scorer>,
) -> Result<Scores> {
    if groups.is_empty() {
        let all: Vec<_> = (0..results.len()).collect();
        let whole = Group::of_cases("", &all, Some(Score::whole(100)), Scoring::Min);
        return score_by(&[whole], results, None);
    }
    let whole_groups = groups;
    let groups: &Vec<_> = &groups.iter().map(|group| without_unanswered(group, results)).collect();
    let dead = dead_groups(groups, &|group, case| {
        let CaseResult { verdict, credit, .. } = &results[case];
        *verdict != Verdict::Accepted || (group.is_strict && !is_whole(credit, &None))
    });
    let mut cases: Vec<Option<CasePoints>> = vec![None; results.len()];
    let (mut by_group, mut named): (Vec<Earned>, _) = (Vec::new(), Vec::new());
    for ((group, whole), is_dead) in groups.iter().zip(whole_groups).zip(dead) {
        let mut members = Vec::new();
        for member in &group.members {
            match member {
                Member::Case { index, points, on_failure } => {
                    let earned = of_case(&results[*index], points, on_failure, group);
                    CasePoints::add(&mut cases[*index], &earned, is_dead);
                    members.push(earned);
                }
                Member::Group(index) if groups[*index].is_unscored => {}
                Member::Group(index) => members.push(by_group[*index].clone()),
            }
        }
        let mut earned = of_group(group, &members, scorer)?;
        if is_dead {
            earned = Earned { max_score: earned.max_score, ..Earned::default() };
        }
        let shown = if group.members.is_empty() { whole } else { group };
        if let Some(result) = group_result(shown, groups, results, &earned, is_dead) {
            named.push((result, earned.score.clone()));
        }
        by_group.push(earned);
    }
    Ok(Scores { total: by_group.pop().unwrap_or_default(), groups: named, cases })
}

/// Its own cases, and those of the groups within it.
fn cases_below(group: &Group, groups: &[Group]) -> Vec<usize> {
    let below = |member: &Member| match member {
        Member::Case { index, .. } => vec![*index],
        Member::Group(index) => cases_below(&groups[*index], groups),
    };
    group.members.iter().flat_map(below).collect()
}

/// `None` for a group that has no name, or no cases.
fn group_result(
    group: &Group,
    groups: &[Group],
    results: &[CaseResult],
    earned: &Earned,
    is_dead: bool,
) -> Option<GroupResult> {
    let has_scorer = group.scorer_arguments.is_some();
    let cases = if has_scorer { cases_below(group, groups) } else { group.cases().collect() };
    let verdicts: Vec<_> = cases.into_iter().map(|index| results[index].verdict).collect();
    if group.name.is_empty() || verdicts.is_empty() {
        return None;
    }
    let verdict = match Verdict::overall(verdicts.iter().copied()) {
        _ if is_dead => Verdict::Skipped,
        Verdict::Accepted if let Some(failure) = earned.failure.filter(|_| has_scorer) => failure,
        Verdict::Accepted if verdicts.contains(&Verdict::Skipped) => Verdict::Skipped,
        verdict => verdict,
    };
    Some(GroupResult {
        name: group.name.clone(),
        verdict,
        score: earned.score.to_f64(),
        max_score: earned.max_score.as_ref().map(Score::to_f64),
        passed: verdicts.iter().filter(|verdict| **verdict == Verdict::Accepted).count(),
        cases: verdicts.len(),
    })
}

fn of_case(
    result: &CaseResult,
    points: &Option<Score>,
    on_failure: &Score,
    group: &Group,
) -> Earned {
    let is_capped = group.points.is_some() && group.scorer_arguments.is_none();
    let full = points.clone().unwrap_or_default();
    let score = match (&result.credit, result.verdict) {
        (Credit::Full, Verdict::Accepted) => full,
        (Credit::Fraction(share), Verdict::Accepted) if group.is_strict => {
            full.times(share).floor()
        }
        (Credit::Fraction(share), Verdict::Accepted) => full.times(share),
        (Credit::Points(given), Verdict::Accepted) if is_capped => full.min((**given).clone()),
        (Credit::Points(given), Verdict::Accepted) => (**given).clone(),
        (_, Verdict::Skipped | Verdict::Ran | Verdict::JudgeError) => Score::default(),
        _ => on_failure.clone(),
    };
    let is_open_ended = !is_capped && matches!(result.credit, Credit::Points(_));
    let max_score = if is_open_ended { None } else { points.clone() };
    let is_accepted = result.verdict == Verdict::Accepted;
    Earned {
        score,
        max_score,
        is_accepted,
        has_full_marks: is_accepted && is_whole(&result.credit, points),
        failure: (!is_accepted).then_some(result.verdict),
    }
}

fn is_whole(credit: &Credit, points: &Option<Score>) -> bool {
    match credit {
        Credit::Full => true,
        Credit::Fraction(share) => **share == Score::whole(1),
        Credit::Points(given) => points.as_ref().is_none_or(|points| **given >= *points),
    }
}

fn of_group(group: &Group, members: &[Earned], scorer: Option<Scorer>) -> Result<Earned> {
    let fold = |scores: Vec<Score>| match group.aggregation {
        Aggregation::Sum | Aggregation::AllOrNothing => scores.into_iter().sum(),
        Aggregation::Average => scores.iter().cloned().sum::<Score>().share(scores.len()),
        Aggregation::Min => scores.into_iter().min().unwrap_or_default(),
        Aggregation::Max => scores.into_iter().max().unwrap_or_default(),
    };
    let max_score = group.points.clone().or_else(|| {
        members.iter().map(|member| member.max_score.clone()).collect::<Option<_>>().map(fold)
    });
    let first_rejected = members.iter().position(|member| !member.is_accepted);
    let counted = match first_rejected {
        Some(place) if group.stops_at_failure => &members[..=place],
        _ => members,
    };
    if let (Some(arguments), Some(scorer), [_, ..]) = (&group.scorer_arguments, scorer, counted) {
        let ((verdict, score), max_score) = (scorer(arguments, counted)?, group.points.clone());
        let is_accepted = verdict == Verdict::Accepted;
        let has_full_marks = is_accepted && max_score.as_ref().is_none_or(|most| score >= *most);
        let score = if group.must_be_accepted && !is_accepted { Score::default() } else { score };
        let failure = (!is_accepted).then_some(verdict);
        return Ok(Earned { score, max_score, is_accepted, has_full_marks, failure });
    }
    let has_full_marks = members.iter().all(|member| member.has_full_marks);
    let score = match group.aggregation {
        Aggregation::AllOrNothing if members.is_empty() || !has_full_marks => Score::default(),
        Aggregation::AllOrNothing => max_score.clone().unwrap_or_default(),
        _ => fold(counted.iter().map(|member| member.score.clone()).collect()),
    };
    let is_accepted = match group.acceptance {
        Acceptance::All => first_rejected.is_none(),
        Acceptance::Any => counted.is_empty() || counted.iter().any(|member| member.is_accepted),
        Acceptance::Always => true,
    };
    let score = if group.must_be_accepted && !is_accepted { Score::default() } else { score };
    let failure = first_rejected.filter(|_| !is_accepted).and_then(|place| members[place].failure);
    Ok(Earned { score, max_score, is_accepted, has_full_marks, failure })
}
