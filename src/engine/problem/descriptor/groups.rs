//! A descriptor's groups: their points, and what they ask of their cases' inputs.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use toml::Spanned;

use super::reader::DescriptorReader;
use super::schema::GroupTable;
use crate::base::error::Result;
use crate::base::model::Score;
use crate::base::text;
use crate::engine::problem::case::{Generator, Input, Subtask};
use crate::engine::problem::description::InputDescription;
use crate::engine::problem::group::Group;

impl DescriptorReader<'_> {
    pub fn read_groups(&mut self, tables: &[GroupTable]) -> Result<()> {
        let mut names = HashSet::new();
        for table in tables {
            if table.name.get_ref().is_empty() || !names.insert(table.name.get_ref()) {
                return Err(self.mistake(&table.name, "each group needs a name of its own"));
            }
            self.read_group(table)?;
        }
        self.problem.tests.add_up_points();
        self.narrow_generated_cases(tables)
    }

    /// The place of the group of this name, among those read so far.
    pub fn group_index(&self, name: &Spanned<String>, refusal: &str) -> Result<usize> {
        let names = self.problem.authoring.subtasks.iter().map(|subtask| subtask.name.as_str());
        names.clone().position(|it| it == name.get_ref()).ok_or_else(|| {
            let hint = text::did_you_mean(name.get_ref(), names);
            self.mistake(name, &format!("{refusal}{hint}"))
        })
    }

    fn read_group(&mut self, table: &GroupTable) -> Result<()> {
        let (name, groups) = (table.name.get_ref(), &self.problem.tests.groups);
        let earlier = |name| self.group_index(name, "no earlier group has this name");
        let requires = table.requires.iter().map(earlier).collect::<Result<_>>()?;
        let ((patterns, matched), points) =
            (self.patterns(&table.cases)?, self.amount(&table.points)?);
        let subtask = Arc::new(Subtask {
            name: name.clone(),
            index: groups.len(),
            cases: patterns,
            description: self.narrowed(table.conditions.as_slice().iter())?,
        });
        let mut members = Vec::new();
        for index in matched {
            let settings = Arc::make_mut(&mut self.problem.tests.cases[index].settings);
            settings.subtasks.push(subtask.clone());
            members.extend((!settings.is_guessed).then_some(index));
        }
        // Nobody could earn the points of a group whose only cases are guessed, or were deleted.
        let points = if members.is_empty() { Score::default() } else { points };
        let group =
            Group::of_cases(name, &members, Some(points), table.scoring.unwrap_or_default());
        self.problem.tests.groups.push(Group { requires, ..group });
        self.problem.authoring.subtasks.push(subtask);
        Ok(())
    }

    /// The problem's description under all these conditions. `None` if there are none.
    fn narrowed<'a>(
        &self,
        conditions: impl Iterator<Item = &'a Spanned<String>> + Clone,
    ) -> Result<Option<InputDescription>> {
        let Some(first) = conditions.clone().next() else { return Ok(None) };
        let Some(description) = &self.problem.authoring.description else {
            return Err(self.mistake(
                first,
                "`where` adds conditions to the problem's `input`, which is missing; add an \
                 `input` key",
            ));
        };
        description.narrowed(conditions.map(|text| self.passage(text))).map(Some)
    }

    /// A case that is made from the description is made to fit all its groups.
    fn narrow_generated_cases(&mut self, tables: &[GroupTable]) -> Result<()> {
        let mut by_groups = BTreeMap::new();
        let mut cases = std::mem::take(&mut self.problem.tests.cases);
        for case in &mut cases {
            let Input::Generated(recipe) = &mut case.input else { continue };
            let Generator::Description(_) = recipe.generator else { continue };
            let groups: Vec<_> = case.settings.subtasks.iter().map(|it| it.index).collect();
            if !by_groups.contains_key(&groups) {
                let conditions = groups.iter().flat_map(|index| &tables[*index].conditions);
                by_groups.insert(groups.clone(), self.narrowed(conditions)?.map(Arc::new));
            }
            Arc::make_mut(recipe).narrowed = by_groups[&groups].clone();
        }
        self.problem.tests.cases = cases;
        Ok(())
    }
}
