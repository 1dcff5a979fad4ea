//! From our tree of groups to a flat list of them whose points add up, as both versions can hold.

use std::collections::BTreeSet;

use crate::base::model::Score;
use crate::engine::problem::{Aggregation, Group, Member, Scoring};

/// For the cases that are in no group, and earn nothing.
const UNGROUPED: &str = "other";

pub(super) struct FlatGroup {
    pub name: String,
    /// The place of the group that it comes from.
    pub group: Option<usize>,
    pub cases: Vec<usize>,
    pub points: Score,
    /// What a checker that gives absolute points gives for one whole case.
    pub case_points: Score,
    pub scoring: Scoring,
    /// The places of the groups whose cases must all be accepted first.
    pub requires: BTreeSet<usize>,
}

/// None for a problem without points. `secret` has the cases that are no samples.
/// An error names the rule that cannot be put this way.
pub(super) fn flatten(groups: &[Group], secret: &[usize]) -> Result<Vec<FlatGroup>, String> {
    let Some(whole) = groups.len().checked_sub(1) else { return Ok(Vec::new()) };
    let mut subtasks = Vec::new();
    collect(groups, whole, &BTreeSet::new(), &mut subtasks)?;
    // Samples have a folder of their own.
    let is_secret = |case: &usize| secret.binary_search(case).is_ok();
    subtasks.retain(|it| !it.points.is_zero() || it.cases.iter().any(is_secret));
    let grouped: BTreeSet<_> = subtasks.iter().flat_map(|it| it.cases.clone()).collect();
    let cases: Vec<_> = secret.iter().copied().filter(|case| !grouped.contains(case)).collect();
    if !cases.is_empty() {
        let (name, points, requires) = (UNGROUPED.to_owned(), Score::default(), BTreeSet::new());
        subtasks.push(FlatGroup {
            name,
            group: None,
            cases,
            points,
            case_points: Score::default(),
            scoring: Scoring::All,
            requires,
        });
    }
    Ok(subtasks)
}

fn collect(
    groups: &[Group],
    place: usize,
    inherited: &BTreeSet<usize>,
    subtasks: &mut Vec<FlatGroup>,
) -> Result<(), String> {
    let (group, mut requires) = (&groups[place], inherited.clone());
    group.requires.iter().for_each(|required| add_required(groups, *required, &mut requires));
    let inner: Vec<_> = inner_groups(group).collect();
    if inner.is_empty() {
        return split(group, place, &requires).map(|parts| subtasks.extend(parts));
    } else if inner.len() < group.members.len() {
        return Err("a group that holds both cases and groups".to_owned());
    } else if group.aggregation != Aggregation::Sum && inner.len() > 1 {
        return Err("a group of groups that is not their sum".to_owned());
    }
    for inner in inner.into_iter().filter(|inner| !groups[*inner].is_unscored) {
        collect(groups, inner, &requires, subtasks)?;
        if group.stops_at_failure {
            add_required(groups, inner, &mut requires);
        }
    }
    Ok(())
}

fn inner_groups(group: &Group) -> impl Iterator<Item = usize> {
    group.members.iter().filter_map(|member| match member {
        Member::Group(place) => Some(*place),
        Member::Case { .. } => None,
    })
}

/// Adds the group at `place`, and all that must pass for it to.
fn add_required(groups: &[Group], place: usize, required: &mut BTreeSet<usize>) {
    if required.insert(place) {
        for other in groups[place].requires.iter().copied().chain(inner_groups(&groups[place])) {
            add_required(groups, other, required);
        }
    }
}

/// A group of cases. The format gives those of a sum equal points, so others are parted by theirs.
fn split(
    group: &Group,
    place: usize,
    requires: &BTreeSet<usize>,
) -> Result<Vec<FlatGroup>, String> {
    let mut by_points: Vec<(&Score, Vec<usize>)> = Vec::new();
    for member in &group.members {
        let Member::Case { index, points: Some(points), on_failure } = member else {
            return Err("points that only the checker knows".to_owned());
        };
        if !on_failure.is_zero() {
            return Err("points for a failed case".to_owned());
        }
        match by_points.iter_mut().find(|(known, _)| *known == points) {
            Some((_, cases)) => cases.push(*index),
            None => by_points.push((points, vec![*index])),
        }
    }
    let name = group.name.trim_start_matches("secret/");
    let subtask = |cases, points, case_points: &Score, scoring| FlatGroup {
        name: if name.is_empty() { "all" } else { name }.to_owned(),
        group: Some(place),
        cases,
        points,
        case_points: case_points.clone(),
        scoring,
        requires: requires.clone(),
    };
    let total = |(points, cases): &(&Score, Vec<usize>)| points.times(&Score::whole(cases.len()));
    Ok(match (group.aggregation, &by_points[..]) {
        (_, []) => Vec::new(),
        (Aggregation::AllOrNothing, _) => {
            let points = group.points.clone().unwrap_or_else(|| by_points.iter().map(total).sum());
            vec![subtask(group.cases().collect(), points.clone(), &points, Scoring::All)]
        }
        (Aggregation::Min, [(points, cases)]) => {
            vec![subtask(cases.clone(), (*points).clone(), points, Scoring::Min)]
        }
        (Aggregation::Average, [(points, cases)]) if !group.stops_at_failure => {
            vec![subtask(cases.clone(), (*points).clone(), points, Scoring::Sum)]
        }
        (Aggregation::Sum, _) if !group.stops_at_failure || group.members.len() == 1 => by_points
            .iter()
            .map(|part| subtask(part.1.clone(), total(part), part.0, Scoring::Sum))
            .collect(),
        _ => return Err(format!("the way in which the group {} is scored", group.name)),
    })
}
