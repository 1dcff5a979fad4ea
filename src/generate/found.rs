//! Keeping the cases that a search has found, each in the groups that it fits.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::pins::add_pins;
use super::save::NewCaseFiles;
use crate::error::Result;
use crate::files;
use crate::judge::{Judge, TestCase, TestSet, Validators};
use crate::problem::{Problem, Subtask, descriptor};
use crate::remedy::Note;
use crate::text::some_of;

/// Where cases are saved for a problem that must not be written into.
const SPARE_FOLDER_SUFFIX: &str = "-cases";

#[derive(Default)]
pub(crate) struct Saved {
    pub cases: Vec<SavedCase>,
    /// They lie among the problem's own cases.
    is_in_problem: bool,
    pub new_pins: usize,
    pub notes: Vec<Note>,
}

pub(crate) struct SavedCase {
    pub name: String,
    /// That of its input.
    pub path: PathBuf,
    pub groups: Vec<String>,
}

/// Saves `cases` as `prefix-N`, in `folder` or else with the problem's own.
pub(crate) fn save_found(
    judge: &Judge,
    cases: &[&TestCase],
    prefix: &str,
    folder: Option<&Path>,
) -> Result<Saved> {
    let (problem, validators) = (judge.problem, Validators::new(judge)?);
    let own = problem.origin().case_folder.as_deref();
    let spare = PathBuf::from(format!("{}{SPARE_FOLDER_SUFFIX}", problem.id()));
    let folder = folder.or(own).unwrap_or(&spare);
    let is_in_problem = own.is_some_and(|own| folder == own || is_same(folder, own));
    let mut saved = Saved { is_in_problem, ..Saved::default() };
    let open =
        if is_in_problem { open_groups(problem, &validators, &mut saved.notes) } else { vec![] };
    for case in cases {
        let mut groups = Vec::new();
        for subtask in &open {
            groups.extend(validators.fits(case, subtask)?.then(|| subtask.name.clone()));
        }
        let path = NewCaseFiles::find(problem, Some(folder), None, prefix)?.fill(case)?;
        let name = files::stem(&path);
        if groups.is_empty() && !open.is_empty() {
            saved.notes.push(Note::new(format!("{name} fits no group, so it costs no points")));
        }
        saved.cases.push(SavedCase { name, path, groups });
    }
    if let Some(path) = &problem.origin().descriptor {
        let members = saved
            .cases
            .iter()
            .flat_map(|case| case.groups.iter().map(|group| (case.name.as_str(), group.as_str())));
        descriptor::add_to_groups(path, &members.collect::<Vec<_>>())?;
    }
    Ok(saved)
}

/// The same, and then pins `set` and them.
pub(crate) fn save_and_pin(
    set: &TestSet,
    cases: &[&TestCase],
    prefix: &str,
    folder: Option<&Path>,
) -> Result<Saved> {
    let mut saved = save_found(&set.judge, cases, prefix, folder)?;
    if saved.is_in_problem {
        let named = cases.iter().zip(&saved.cases).map(|(case, SavedCase { name, .. })| TestCase {
            name: name.clone(),
            ..(*case).clone()
        });
        let all = set.cases.iter().cloned().chain(named).collect();
        saved.new_pins = add_pins(&TestSet::new(set.judge.clone(), all))?;
    }
    Ok(saved)
}

fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// The groups that a new case may join. Of those that nothing restricts, the last is taken to
/// allow every input; the others likely have bounds that only the statement knows.
fn open_groups<'a>(
    problem: &'a Problem,
    validators: &Validators,
    notes: &mut Vec<Note>,
) -> Vec<&'a Arc<Subtask>> {
    let tests = problem.tests();
    let has_secret_case = |subtask: &&Arc<Subtask>| {
        tests.groups[subtask.index].cases().any(|index| !tests.cases[index].sample)
    };
    let all: Vec<_> = problem.authoring().subtasks.iter().filter(has_secret_case).collect();
    let last = all.last().map(|subtask| subtask.index);
    let (open, unknown): (Vec<_>, Vec<_>) = all.into_iter().partition(|subtask| {
        subtask.description.is_some() || validators.has_programs() || Some(subtask.index) == last
    });
    if !unknown.is_empty() {
        let names: Vec<_> = unknown.iter().map(|subtask| &subtask.name).collect();
        notes.push(Note::new(format!(
            "no case was added to {}: without `where` or a validator, it is not known what fits",
            some_of(&names)
        )));
    }
    open
}
