//! A test set's groups, with their points and dependencies.

use std::collections::BTreeMap;

use roxmltree::Node;

use super::package::{Package, all, given};
use crate::base::error::Result;
use crate::base::model::Score;
use crate::engine::problem::group::{Aggregation, Group, Member};

impl<'a> Package<'a> {
    pub fn groups(&self, set: Node<'a, 'a>) -> Result<Vec<Group>> {
        let declared = all(set, "groups/group");
        let mut names: Vec<_> =
            declared.iter().map(|group| given(*group, "name").unwrap_or_default()).collect();
        let mut members: BTreeMap<&str, Vec<(usize, Score)>> = BTreeMap::new();
        for (index, test) in all(set, "tests/test").into_iter().enumerate() {
            let name = given(test, "group").unwrap_or_default();
            if !names.contains(&name) {
                names.push(name);
            }
            members.entry(name).or_default().push((index, self.points(test)?));
        }
        let mut groups = Vec::new();
        for (place, name) in names.iter().enumerate() {
            let tests = members.remove(name).unwrap_or_default();
            let mut group = Group {
                name: (*name).to_owned(),
                points: Some(tests.iter().map(|(_, points)| points.clone()).sum()),
                ..Group::default()
            };
            if let Some(node) = declared.get(place) {
                self.read_group_rules(*node, &names, &mut group)?;
            }
            group.members = tests
                .into_iter()
                .map(|(index, points)| Member::case(index, Some(points)))
                .collect();
            groups.push(group);
        }
        if has_circle(&groups) {
            return Err(self.mistake(set, "the groups depend on each other in a circle"));
        }
        if groups.iter().all(|group| group.points.as_ref().is_none_or(Score::is_zero)) {
            return Ok(Vec::new());
        }
        groups.push(Group::total_of(groups.len()));
        Ok(groups)
    }

    /// `names` are those of all groups, in order.
    fn read_group_rules(
        &self,
        node: Node<'a, 'a>,
        names: &[&str],
        group: &mut Group,
    ) -> Result<()> {
        match given(node, "points-policy").unwrap_or("each-test") {
            "each-test" => {}
            "complete-group" => {
                (group.aggregation, group.stops_at_failure) = (Aggregation::AllOrNothing, true);
                let points = self.points(node)?;
                if !points.is_zero() {
                    group.points = Some(points);
                }
            }
            other => {
                let message = format!("the points policy `{other}` is not supported");
                return Err(self.mistake(node, message));
            }
        }
        for dependency in all(node, "dependencies/dependency") {
            let index = names.iter().position(|name| given(dependency, "group") == Some(name));
            group
                .requires
                .push(index.ok_or_else(|| self.mistake(dependency, "there is no such group"))?);
        }
        Ok(())
    }
}

fn has_circle(groups: &[Group]) -> bool {
    let mut is_settled = vec![false; groups.len()];
    while let Some(next) = (0..groups.len()).find(|index| {
        !is_settled[*index] && groups[*index].requires.iter().all(|required| is_settled[*required])
    }) {
        is_settled[next] = true;
    }
    is_settled.contains(&false)
}
