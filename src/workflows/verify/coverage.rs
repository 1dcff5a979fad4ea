//! What a problem's tests leave out, or have twice.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::verification::Verification;
use crate::base::error::Result;
use crate::base::files::{self, RealPath};
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text::{some_of, some_paths};
use crate::engine::judge::{TestCase, TestSet};
use crate::engine::problem::{Group, Input};
use crate::input::{Description, Unreached};

/// Files that lie among submissions without being one.
const NO_PROGRAM: [&str; 6] = ["h", "hpp", "md", "txt", "yaml", "yml"];

impl Verification {
    pub(super) fn check_coverage(&mut self, set: &TestSet) -> Result<()> {
        self.note_bounds(set)?;
        self.compare_with_statement(set)?;
        self.note_duplicates(set)?;
        self.note_ungrouped(set);
        self.note_unlisted(set)
    }

    fn note_bounds(&mut self, set: &TestSet) -> Result<()> {
        let problem = set.judge.problem;
        let Some(whole) = &problem.authoring().description else { return Ok(()) };
        let unreached = |description: &Description, cases: &[&TestCase]| {
            Result::<_>::Ok(description.unreached(&set.judge.reach(description, cases)?))
        };
        let ends = unreached(&whole.parsed, &Vec::from_iter(&set.cases))?;
        if ends.is_empty() {
            self.checks.push("the cases reach every bound".to_owned());
        } else {
            let mut note = Note::new(format!("no case reaches {}", listed(&ends)));
            if ends.iter().all(|end| !end.is_largest_size) {
                note = note.with(Suggestion::Harden(problem.origin().name.clone()));
            }
            self.notes.push(note);
        }
        for subtask in &problem.authoring().subtasks {
            let Some(narrowed) = &subtask.description else { continue };
            let is_member = |case: &&TestCase| {
                case.settings.subtasks.iter().any(|it| it.index == subtask.index)
            };
            let members: Vec<_> = set.cases.iter().filter(is_member).collect();
            let mut ends = unreached(&narrowed.parsed, &members)?;
            ends.retain(|end| narrowed.parsed.has_moved(end.end, &whole.parsed));
            if !ends.is_empty() {
                let (name, ends) = (&subtask.name, listed(&ends));
                self.notes.push(Note::new(format!("no case of the group {name} reaches {ends}")));
            }
        }
        Ok(())
    }

    fn note_duplicates(&mut self, set: &TestSet) -> Result<()> {
        let hashes = set.judge.engine.workers.map(&set.cases, |case| case.input.pin())?;
        let (mut alike, mut files) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        let (problem, mut recipes) = (set.judge.problem, BTreeSet::new());
        for ((case, hash), listed) in set.cases.iter().zip(hashes).zip(&problem.tests().cases) {
            // Some formats let groups share a case, by a link or by naming its recipe twice.
            let is_own = match &listed.input {
                Input::Stored(path) => files.insert(path.real_path().unwrap_or(path.clone())),
                Input::Generated(recipe) => recipes.insert(Arc::as_ptr(recipe)),
                Input::Empty | Input::Inline(_) => true,
            };
            if is_own {
                let key = (hash, case.settings.invocation());
                alike.entry(key).or_default().push(case.name.as_str());
            }
        }
        let twins = alike.into_values().filter(|names| names.len() > 1);
        let mut twins: Vec<_> = twins.map(|names| some_of(&names).replace(", ", " = ")).collect();
        twins.sort();
        if !twins.is_empty() {
            self.notes.push(Note::new(format!("duplicate inputs: {}", some_of(&twins))));
        }
        Ok(())
    }

    fn note_ungrouped(&mut self, set: &TestSet) {
        let grouped: BTreeSet<_> = set.groups.iter().flat_map(Group::cases).collect();
        let left = set.cases.iter().enumerate().filter(|(index, _)| !grouped.contains(index));
        let (guessed, left): (Vec<_>, Vec<_>) = left.partition(|it| it.1.settings.is_guessed);
        if !guessed.is_empty() {
            let names = some_of(&Vec::from_iter(guessed.iter().map(|(_, case)| &case.name)));
            let text = format!(
                "these cases give no points until you delete their .guessed files: {names}"
            );
            self.notes.push(Note::new(text));
        }
        let names: Vec<_> =
            left.iter().filter(|(_, case)| !case.sample).map(|(_, case)| &case.name).collect();
        if !set.groups.is_empty() && !names.is_empty() {
            let text = format!(
                "these cases are in no group, so failing them costs no points: {}",
                some_of(&names)
            );
            self.notes.push(Note::new(text));
        }
    }

    fn note_unlisted(&mut self, set: &TestSet) -> Result<()> {
        let problem = set.judge.problem;
        let folder = problem.origin().root.join("submissions");
        if !folder.is_dir() {
            return Ok(());
        }
        let examples = problem.authoring().examples_with_reference();
        let listed = examples.iter().filter_map(|example| Some(&example.program.source()?.path));
        let real = |path: &Path| path.real_path().unwrap_or(path.to_owned());
        let known: Vec<_> =
            listed.chain(&problem.authoring().unjudged).map(|path| real(path)).collect();
        let mut unlisted = files::walk(&folder)?;
        unlisted.retain(|name| {
            let path = real(&folder.join(name));
            !NO_PROGRAM.contains(&files::extension(name).as_str())
                && !known.iter().any(|known| path.starts_with(known))
        });
        if !unlisted.is_empty() {
            let names = some_paths(&unlisted);
            self.notes.push(Note::new(format!(
                "these files in submissions/ were not run, because problem.toml does not list \
                 them: {names}"
            )));
        }
        Ok(())
    }
}

fn listed(ends: &[Unreached]) -> String {
    ends.iter().map(|end| format!("{} ({})", end.name, end.nearest)).collect::<Vec<_>>().join(", ")
}
