//! A Hydro problem's cases, as `config.yaml` lists them or as their names group them, and their
//! points and limits.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::base::error::{Result, bail};
use crate::base::model::{Bytes, MIB, Score, Time};
use crate::base::text::regex;
use crate::base::yaml::Node;
use crate::base::{files, text};
use crate::engine::problem::case::{Answer, Case, CaseSettings, Input};
use crate::engine::problem::definition::Problem;
use crate::engine::problem::group::{Aggregation, Group, Member};
use crate::engine::problem::listed::{self, CaseList};
use crate::engine::problem::plain;
use crate::platform;

const DEFAULT_LIMITS: (Duration, u64) = (Duration::from_secs(1), 256 * MIB);

#[derive(Default)]
struct Subtask {
    keys: Node,
    /// Unless its keys say otherwise.
    is_summed: bool,
    /// Each with its own keys.
    cases: Vec<(Node, Case)>,
}

/// By id.
type Subtasks = BTreeMap<u64, Subtask>;

/// `empty` stands in for a file that a case does not name.
pub(super) fn read(config: &Node, data: &Path, empty: &Path, problem: &mut Problem) -> Result<()> {
    let mut subtasks = listed_subtasks(config, data, empty, &problem.tests.settings)?;
    if subtasks.values().all(|subtask| subtask.cases.is_empty()) {
        add_cases_by_name(&mut subtasks, data, problem)?;
    }
    share_limits(config, &mut subtasks, problem)?;
    let points = shares(&Score::whole(100), subtasks.values().map(|subtask| &subtask.keys))?;
    let mut list = CaseList::default();
    for ((id, subtask), points) in subtasks.iter().zip(points) {
        if subtask.cases.is_empty() {
            bail!("{}: subtask {id} has no cases", files::shown(data));
        }
        let mut group = group_of(subtask, &points, &mut list)?;
        group.name = format!("subtask {id}");
        for required in subtask.keys.items_of("if") {
            let wanted: u64 = required.to()?;
            let place = subtasks.keys().position(|id| *id == wanted);
            group.requires.push(
                place.ok_or_else(|| {
                    required.mistake(format_args!("there is no subtask {wanted}"))
                })?,
            );
        }
        problem.tests.groups.push(group);
    }
    problem.tests.groups.push(Group::total_of(subtasks.len()));
    problem.tests.cases = list.cases;
    Ok(())
}

fn listed_subtasks(
    config: &Node,
    data: &Path,
    empty: &Path,
    settings: &Arc<CaseSettings>,
) -> Result<Subtasks> {
    let cases_of = |keys: &Node| -> Result<Vec<_>> {
        let case = |it: &Node| {
            let file = |key| {
                it.get(key)
                    .filter(|name| !is_null_device(name))
                    .map_or(Ok(empty.to_owned()), |name| listed::file(name, &[data]))
            };
            if it.any(&["input", "output"]).is_none() {
                return Err(it.mistake("expected a case's `input` and `output`"));
            }
            let (input, answer) = (file("input")?, Answer::Stored(file("output")?));
            let (name, settings) = (listed::case_name(&input), settings.clone());
            Ok((
                it.clone(),
                Case { name, sample: false, input: Input::Stored(input), answer, settings },
            ))
        };
        keys.items_of("cases").iter().map(case).collect()
    };
    let cases = cases_of(config)?;
    if !cases.is_empty() {
        return Ok([(1, Subtask { keys: Node::default(), is_summed: true, cases })].into());
    }
    let mut subtasks = Subtasks::new();
    for (keys, number) in config.items_of("subtasks").iter().zip(1..) {
        let id = keys.parsed("id")?.unwrap_or(number);
        let subtask = Subtask { keys: keys.clone(), is_summed: false, cases: cases_of(keys)? };
        if subtasks.insert(id, subtask).is_some() {
            return Err(keys.mistake(format_args!("there is already a subtask {id}")));
        }
    }
    Ok(subtasks)
}

/// That is how the format says that a case has no such file.
fn is_null_device(name: &Node) -> bool {
    name.as_text()
        .map(Path::new)
        .is_some_and(|path| platform::is_device_path(path) && path.ends_with("null"))
}

/// `a2-1.in` belongs to subtask 2, and `a1.in` to the first.
fn add_cases_by_name(subtasks: &mut Subtasks, data: &Path, problem: &mut Problem) -> Result<()> {
    let two_numbers = regex(r"(\d+)[-_]\d+\.[A-Za-z.]+$");
    let scan = plain::scan(data, &problem.tests.settings, |_| false)?;
    problem.origin.warnings.extend(scan.warnings);
    let mut unnumbered = Vec::new();
    for case in scan.cases {
        let Input::Stored(input) = &case.input else { continue };
        let name = files::name(input);
        if !name.contains(|letter: char| letter.is_ascii_digit()) {
            unnumbered.push(name);
            continue;
        }
        let id = two_numbers.captures(&name).and_then(|parts| parts[1].parse().ok());
        let new = || Subtask { is_summed: id.is_none(), ..Subtask::default() };
        subtasks.entry(id.unwrap_or(1)).or_insert_with(new).cases.push((Node::default(), case));
    }
    if !unnumbered.is_empty() {
        let names = text::some_of(&unnumbered);
        problem.origin.warnings.push(format!(
            "Hydro judges only files with a number in their name, so these are left out: {names}"
        ));
    }
    Ok(())
}

/// The limits that `keys` give, or else the `inherited` ones.
fn limits_of(keys: &Node, inherited: (Duration, u64)) -> Result<(Duration, u64)> {
    let time = match keys.get("time") {
        // A whole number is milliseconds here.
        Some(time) if time.to::<u64>().is_ok() => {
            Time::from_seconds(time.to::<f64>()? / 1000.0).map_err(|why| time.mistake(why))?.0
        }
        Some(time) => time.to::<Time>()?.0,
        None => inherited.0,
    };
    Ok((time, keys.parsed::<Bytes>("memory")?.map_or(inherited.1, |memory| memory.0)))
}

/// The problem gets the highest limits that any case has, and each case its share of those.
fn share_limits(config: &Node, subtasks: &mut Subtasks, problem: &mut Problem) -> Result<()> {
    let top = limits_of(config, DEFAULT_LIMITS)?;
    let mut cases = Vec::new();
    for subtask in subtasks.values_mut() {
        let inherited = limits_of(&subtask.keys, top)?;
        for (keys, case) in &mut subtask.cases {
            cases.push((limits_of(keys, inherited)?, case));
        }
    }
    let usual = &mut problem.limits.usual;
    usual.time = cases.iter().map(|((time, _), _)| *time).max().unwrap_or(top.0);
    usual.memory = cases.iter().map(|((_, memory), _)| *memory).max().unwrap_or(top.1);
    for ((time, memory), case) in cases {
        if (time, memory) != (usual.time, usual.memory) {
            let settings = Arc::make_mut(&mut case.settings);
            settings.time_share = Some(time.div_duration_f64(usual.time));
            settings.memory_share = Some(memory as f64 / usual.memory as f64);
        }
    }
    Ok(())
}

/// Hydro takes a score of 0 for none.
fn own_score(keys: &Node) -> Result<Option<Score>> {
    Ok(keys.parsed::<Score>("score")?.filter(|score| !score.is_zero()))
}

/// Each one's `score`. Those without one share the rest of `total` in whole points, and the last
/// of them get one more.
fn shares<'a>(total: &Score, all: impl Iterator<Item = &'a Node>) -> Result<Vec<Score>> {
    let given = all.map(own_score).collect::<Result<Vec<_>>>()?;
    let rest = total.to_f64() - given.iter().flatten().cloned().sum::<Score>().to_f64();
    let (rest, open) = (rest.max(0.0) as usize, given.iter().filter(|it| it.is_none()).count());
    let mut open_shares = (0..open).map(|place| Score::whole((rest + place) / open));
    Ok(given.into_iter().flat_map(|it| it.or_else(|| open_shares.next())).collect())
}

fn group_of(subtask: &Subtask, points: &Score, list: &mut CaseList) -> Result<Group> {
    use Aggregation::{Max, Min, Sum};
    let aggregation = match subtask.keys.get("type") {
        None if subtask.is_summed => Sum,
        None => Min,
        Some(kind) => kind.one_of(&[("sum", Sum), ("min", Min), ("max", Max)])?,
    };
    let keys = subtask.cases.iter().map(|(keys, _)| keys);
    let each = if aggregation == Sum {
        shares(points, keys)?
    } else {
        let capped = |it: Option<Score>| it.unwrap_or(points.clone()).min(points.clone());
        keys.map(|keys| own_score(keys).map(capped)).collect::<Result<_>>()?
    };
    let member = |((_, case), points): (&(Node, Case), Score)| {
        Member::case(list.add(case.clone()), Some(points))
    };
    Ok(Group {
        members: subtask.cases.iter().zip(each).map(member).collect(),
        aggregation,
        stops_at_failure: aggregation == Min,
        is_strict: true,
        ..Group::default()
    })
}
