//! Which groups a new case belongs in.

use std::sync::Arc;

use super::cache::CacheUse;
use super::prepare::make_test_set;
use crate::base::error::Result;
use crate::base::suggestion::Note;
use crate::base::text::some_of;
use crate::engine::judge::{Judge, TestCase, Validators};
use crate::engine::problem::Subtask;

/// On so many cases of other groups, validators get the chance to show that they know a group.
const MAX_PROBES: usize = 50;

pub(super) struct Joining<'a> {
    all: &'a [Arc<Subtask>],
    /// The groups for which it is known which inputs fit.
    open: Vec<&'a Arc<Subtask>>,
    validators: Validators<'a>,
}

impl<'a> Joining<'a> {
    /// Of the groups that nothing restricts, the last is taken to allow every input; the others
    /// likely have bounds that only the statement knows.
    pub fn new(judge: &'a Judge<'a>, notes: &mut Vec<Note>) -> Result<Self> {
        let (tests, all) = (judge.problem.tests(), &judge.problem.authoring().subtasks[..]);
        let is_for_samples = |subtask: &Subtask| {
            let group = &tests.groups[subtask.index];
            group.points.as_ref().is_none_or(|points| points.is_zero())
                && group.cases().all(|index| tests.cases[index].sample)
        };
        let mut joining = Self { all, open: Vec::new(), validators: Validators::new(judge)? };
        let (mut rest, mut unknown) =
            (all.iter().filter(|subtask| !is_for_samples(subtask)).peekable(), Vec::new());
        while let Some(subtask) = rest.next() {
            if subtask.description.is_some()
                || rest.peek().is_none()
                || joining.is_known_to_validators(judge, subtask)?
            {
                joining.open.push(subtask);
            } else {
                unknown.push(&subtask.name);
            }
        }
        if !unknown.is_empty() {
            notes.push(Note::new(format!(
                "no case was added to {}, because nothing says which inputs belong there; give \
                 the group a `where` condition",
                some_of(&unknown)
            )));
        }
        Ok(joining)
    }

    /// Whether they refuse it some case of another group. Many never look at the group.
    fn is_known_to_validators(&self, judge: &Judge, subtask: &Arc<Subtask>) -> Result<bool> {
        if !self.validators.has_programs() {
            return Ok(false);
        }
        let cases = judge.problem.tests().cases.iter().rev();
        let others: Vec<_> =
            cases.filter(|case| !subtask.cases.matches(&case.name)).take(MAX_PROBES).collect();
        let (set, _) = make_test_set(judge.engine, judge.problem, &others, CacheUse::Reuse)?;
        for case in &set.cases {
            if !self.validators.fits(case, subtask)? && self.validators.violation(case)?.is_none() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The inner error is a group that would take the case by its `name`, though it does not fit.
    pub fn groups_of(
        &self,
        case: &TestCase,
        name: &str,
    ) -> Result<Result<Vec<&'a Subtask>, &'a Subtask>> {
        let mut groups = Vec::new();
        for subtask in self.all {
            let is_named = subtask.cases.matches(name);
            if is_named || self.open.iter().any(|open| open.index == subtask.index) {
                match self.validators.fits(case, subtask)? {
                    true => groups.push(&**subtask),
                    false if is_named => return Ok(Err(subtask)),
                    false => {}
                }
            }
        }
        Ok(Ok(groups))
    }
}
