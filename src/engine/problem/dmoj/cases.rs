//! A DMOJ problem's cases and batches, with their points.

use std::path::PathBuf;
use std::sync::Arc;

use super::package::Package;
use super::{checking, names};
use crate::base::error::Result;
use crate::base::model::{ProgramSpec, Score};
use crate::base::yaml::{Node, Value};
use crate::engine::problem::case::{
    Answer, Case, CaseSettings, Delivery, Generator, Input, Recipe,
};
use crate::engine::problem::definition::Problem;
use crate::engine::problem::group::{Group, Scoring};
use crate::engine::problem::listed::{self, CaseList};

/// The keys of a case, of its batch if it has one, and of the problem. The first to have one wins.
struct Keys<'a>(Vec<&'a Node>);

impl<'a> Keys<'a> {
    fn get(&self, key: &str) -> Option<&'a Node> {
        self.0.iter().find_map(|keys| keys.get(key))
    }

    /// The value of a key of the case or of its batch.
    fn below_top(&self, key: &str) -> Option<&'a Node> {
        self.0[..self.0.len() - 1].iter().find_map(|keys| keys.get(key))
    }
}

struct CaseReader<'a> {
    package: &'a Package<'a>,
    problem: &'a Problem,
    /// Stands in for a file that a case does not name.
    empty: PathBuf,
    list: CaseList,
    groups: Vec<Group>,
    /// The places of the batches among `groups`.
    batches: Vec<usize>,
    /// The group of the last item without points, whose failure ends the judging.
    gate: Option<usize>,
}

pub(super) fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let config = &package.config;
    let items = match config.get("test_cases") {
        Some(Node { value: Value::List(items), .. }) => items.clone(),
        rules => names::listed(package, rules.unwrap_or(&Node::default()))?,
    };
    let (list, groups, batches, gate) = Default::default();
    let empty = package.store.file("empty", "")?;
    let mut reader = CaseReader { package, problem, empty, list, groups, batches, gate };
    for item in config.items_of("pretest_test_cases") {
        reader.item(item, Score::default())?;
    }
    // Dependencies count the batches without those of the pretests.
    reader.batches.clear();
    for item in &items {
        let points =
            Keys(vec![item, config]).get("points").map_or(Ok(Score::whole(1)), Node::to)?;
        reader.item(item, points)?;
    }
    let CaseReader { list, mut groups, .. } = reader;
    groups.push(Group::total_of(groups.len()));
    (problem.tests.cases, problem.tests.groups) = (list.cases, groups);
    Ok(())
}

impl CaseReader<'_> {
    /// A case or a batch.
    fn item(&mut self, item: &Node, points: Score) -> Result<()> {
        let config = &self.package.config;
        let cases = match item.get("batched") {
            Some(cases) => cases
                .items()
                .iter()
                .map(|it| self.case(&Keys(vec![it, item, config])))
                .collect::<Result<_>>()?,
            None => vec![self.case(&Keys(vec![item, config]))?],
        };
        let is_gate = points.is_zero();
        let mut group = Group::of_cases("", &cases, Some(points), Scoring::Min);
        group.requires.extend(self.gate);
        for dependency in item.items_of("dependencies") {
            let earlier = self.batches.get(dependency.to::<usize>()?.wrapping_sub(1));
            group.requires.push(
                *earlier.ok_or_else(|| dependency.mistake("expected an earlier batch's number"))?,
            );
        }
        if item.get("batched").is_some() {
            self.batches.push(self.groups.len());
            let named = self.groups.iter().filter(|group| !group.name.is_empty()).count();
            group.name = format!("batch {}", named + 1);
        }
        if is_gate {
            self.gate = Some(self.groups.len());
        }
        self.groups.push(group);
        Ok(())
    }

    /// Returns its index.
    fn case(&mut self, keys: &Keys) -> Result<usize> {
        let own = keys.0[0];
        let is_foreign = |(key, _): &(String, Node)| {
            key.ends_with('+') || ["batched", "input", "output"].contains(&key.as_str())
        };
        if !matches!(own.value, Value::Map(_)) || own.entries().iter().any(is_foreign) {
            return Err(own.mistake("expected a case's keys, such as `in` and `out`"));
        }
        let file = |key| keys.get(key).map(|name| self.package.file(name)).transpose();
        let (stored_input, stored_answer) = (file("in")?, file("out")?);
        let number = (self.list.cases.len() + 1).to_string();
        let name = stored_input.as_deref().map_or(number, listed::case_name);
        let (input, answer) = match (stored_input, keys.get("generator")) {
            (None, Some(generator)) => {
                (Input::Generated(Arc::new(self.recipe(generator, keys)?)), Answer::FromGenerator)
            }
            (Some(_), Some(_)) if stored_answer.is_none() => {
                return Err(own.mistake("a stored input with a generated answer is not supported"));
            }
            (stored, _) => (
                Input::Stored(stored.unwrap_or(self.empty.clone())),
                Answer::Stored(self.empty.clone()),
            ),
        };
        let answer = stored_answer.map_or(answer, Answer::Stored);
        let settings = self.settings(keys)?;
        Ok(self.list.add(Case { name, sample: false, input, answer, settings }))
    }

    fn settings(&self, keys: &Keys) -> Result<Arc<CaseSettings>> {
        let inherited = &self.problem.tests.settings;
        if let Some(flag) = keys.below_top("binary_data") {
            return Err(flag.mistake("`binary_data` is supported only for the whole problem"));
        }
        let Some(checker) = keys.below_top("checker") else { return Ok(inherited.clone()) };
        match checking::comparison(Some(checker))? {
            Some(comparison) if self.problem.task.is_compared() => {
                Ok(Arc::new(CaseSettings { comparison, ..(**inherited).clone() }))
            }
            _ => Err(checker.mistake("a checker program is supported only for the whole problem")),
        }
    }

    fn recipe(&self, generator: &Node, keys: &Keys) -> Result<Recipe> {
        let source =
            self.package.program(generator.get("source").unwrap_or(generator), generator)?;
        let arguments = keys.get("generator_args").or(generator.get("args"));
        let arguments = arguments.map_or(Ok(Vec::new()), Node::words)?;
        Ok(Recipe {
            stdin: keys.get("generator_in").map(|name| self.package.file(name)).transpose()?,
            delivery: Delivery::BothStreams,
            ..Recipe::new(Generator::Program(ProgramSpec::Source(source)), arguments)
        })
    }
}
