//! A task's subtasks, from its plan or from the score type in `task.yaml`.

use std::collections::BTreeSet;

use regex_lite::Regex;

use super::plan::{Plan, case_name};
use crate::base::error::{Result, bail};
use crate::base::model::Score;
use crate::base::yaml::Node;
use crate::engine::problem::group::{Group, Scoring};
use crate::engine::problem::task::Task;

pub(super) fn groups(
    config: &Node,
    plan: &Plan,
    task: &Task,
    is_task_makers: bool,
) -> Result<Vec<Group>> {
    let all: Vec<_> = (0..plan.sources.len()).collect();
    let evenly = |points| Ok(vec![Group::of_cases("", &all, Some(points), Scoring::Sum)]);
    let scoring = match config.get("score_type") {
        Some(kind) => scoring_of(kind, task)?,
        None if is_task_makers && plan.subtasks.len() == 1 => Scoring::Sum,
        None => Scoring::Min,
    };
    // CMS heeds the parameters only if all three are given.
    let parameters = config
        .get("score_type")
        .and(config.get("n_input"))
        .and(config.get("score_type_parameters"));
    let mut groups = match parameters {
        Some(each) if each.as_text().is_some() => {
            return evenly(each.to::<Score>()?.times(&Score::whole(all.len())));
        }
        Some(listed) => listed_subtasks(listed, all.len(), scoring)?,
        None if plan.subtasks.is_empty() => {
            return evenly(config.parsed("total_value")?.unwrap_or(Score::whole(100)));
        }
        None => planned_subtasks(plan, scoring)?,
    };
    groups.push(Group::total_of(groups.len()));
    Ok(groups)
}

fn scoring_of(kind: &Node, task: &Task) -> Result<Scoring> {
    match kind.text()?.to_lowercase().as_str() {
        "sum" => Ok(Scoring::Sum),
        "groupmin" | "min" => Ok(Scoring::Min),
        // Of outcomes that are all 0 or 1, the product is the least.
        "groupmul" if task.is_compared() => Ok(Scoring::Min),
        _ => Err(kind.unsupported("score type")),
    }
}

fn subtask_name(index: usize) -> String {
    format!("subtask {}", index + 1)
}

fn planned_subtasks(plan: &Plan, scoring: Scoring) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for (index, subtask) in plan.subtasks.iter().enumerate() {
        let (mut reached, mut pending) = (BTreeSet::from([index]), vec![index]);
        while let Some(next) = pending.pop() {
            for name in &plan.subtasks[next].includes {
                let mut named = plan
                    .subtasks
                    .iter()
                    .enumerate()
                    .filter(|(place, other)| (name == "*" && *place < next) || other.name == *name)
                    .peekable();
                if name != "*" && named.peek().is_none() {
                    bail!("a subtask depends on `{name}`, which is not a subtask");
                }
                pending.extend(
                    named.filter(|(place, _)| reached.insert(*place)).map(|(place, _)| place),
                );
            }
        }
        let cases: Vec<_> =
            reached.iter().flat_map(|place| plan.subtasks[*place].cases.clone()).collect();
        let name = if subtask.name.is_empty() { subtask_name(index) } else { subtask.name.clone() };
        if cases.is_empty() && !subtask.points.is_zero() {
            bail!("{name} has points, but no case");
        }
        groups.push(Group::of_cases(&name, &cases, Some(subtask.points.clone()), scoring));
    }
    Ok(groups)
}

/// Each item has the points, and then how many cases follow or a pattern for their names.
fn listed_subtasks(listed: &Node, count: usize, scoring: Scoring) -> Result<Vec<Group>> {
    let (mut groups, mut next) = (Vec::new(), 0);
    for (index, item) in listed.items().iter().enumerate() {
        let (points, cases) = match (item.items(), item.get("max_score").zip(item.get("testcases")))
        {
            ([points, cases, ..], _) | (_, Some((points, cases))) => (points, cases),
            _ => return Err(item.mistake("expected a subtask's points and cases")),
        };
        let pattern = cases.words()?.join("|");
        let members: Vec<_> = match pattern.parse::<usize>() {
            Ok(size) if cases.as_text().is_some() && !pattern.starts_with('0') => {
                let start = next;
                next += size.min(count + 1);
                (start..next).collect()
            }
            _ => {
                let pattern =
                    Regex::new(&format!("^(?:{pattern})")).map_err(|why| cases.mistake(why))?;
                (0..count).filter(|case| pattern.is_match(&case_name(*case))).collect()
            }
        };
        if members.last().is_none_or(|last| *last >= count) {
            return Err(cases.mistake(format_args!(
                "the numbers of cases here do not add up to the task's {count} cases"
            )));
        }
        groups.push(Group::of_cases(&subtask_name(index), &members, Some(points.to()?), scoring));
    }
    Ok(groups)
}
