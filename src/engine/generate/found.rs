//! Keeping the cases that a search has found, each in the groups that it fits.

use std::path::{Path, PathBuf};

use super::joining::Joining;
use super::pins::add_pins;
use super::save::NewCaseFiles;
use crate::base::error::Result;
use crate::base::files::RealPath;
use crate::base::suggestion::Note;
use crate::engine::judge::{Judge, TestCase, TestSet};
use crate::engine::problem::{Problem, descriptor};

/// Where cases are saved that must not lie among the problem's.
const SPARE_FOLDER_SUFFIX: &str = "-cases";

#[derive(Default)]
pub(crate) struct Saved {
    pub cases: Vec<SavedCase>,
    pub new_pins: usize,
    pub notes: Vec<Note>,
}

pub(crate) struct SavedCase {
    pub name: String,
    /// The path of its input.
    pub path: PathBuf,
    /// Whether it lies among the problem's own cases.
    is_in_problem: bool,
    pub groups: Vec<String>,
}

/// Saves `cases` as `prefix-N`, in `folder` or else with the problem's own.
pub(crate) fn save_found(
    judge: &Judge,
    cases: &[&TestCase],
    prefix: &str,
    folder: Option<&Path>,
) -> Result<Saved> {
    let (problem, mut saved) = (judge.problem, Saved::default());
    let own = problem.origin().case_folder.as_deref();
    if own.is_some_and(|it| folder.is_none_or(|folder| is_same(folder, it))) {
        let joining = Joining::new(judge, &mut saved.notes)?;
        for case in cases {
            saved.add_to_problem(problem, &joining, case, prefix)?;
        }
        return Ok(saved);
    }
    for case in cases {
        saved.add_apart(problem, case, prefix, folder)?;
    }
    if !problem.tests().groups.is_empty() {
        let text =
            "the case is in no group, because it was saved outside the problem's folder of cases";
        saved.notes.push(Note::new(text));
    }
    Ok(saved)
}

impl Saved {
    fn add_apart(
        &mut self,
        problem: &Problem,
        case: &TestCase,
        prefix: &str,
        folder: Option<&Path>,
    ) -> Result<()> {
        let spare = PathBuf::from(format!("{}{SPARE_FOLDER_SUFFIX}", problem.id()));
        let place = NewCaseFiles::find(problem, Some(folder.unwrap_or(&spare)), None, prefix)?;
        let (name, path) = (place.name(), place.fill(case)?);
        self.cases.push(SavedCase { name, path, is_in_problem: false, groups: Vec::new() });
        Ok(())
    }

    fn add_to_problem(
        &mut self,
        problem: &Problem,
        joining: &Joining,
        case: &TestCase,
        prefix: &str,
    ) -> Result<()> {
        let place = NewCaseFiles::find(problem, None, None, prefix)?;
        let name = place.name();
        let groups = match joining.groups_of(case, &name)? {
            Ok(groups) => groups,
            Err(unfit) => {
                self.notes.push(Note::new(format!(
                    "a case was saved outside the problem, because the name {name} would put it \
                     into the group {}, whose conditions it does not meet",
                    unfit.name
                )));
                return self.add_apart(problem, case, prefix, None);
            }
        };
        if groups.is_empty() && !problem.tests().groups.is_empty() {
            self.notes
                .push(Note::new(format!("{name} is in no group, so failing it costs no points")));
        }
        // The groups come first, so that the case is never there without them.
        if let Some(descriptor) = &problem.origin().descriptor {
            let unnamed = groups.iter().filter(|group| !group.cases.matches(&name));
            let unnamed: Vec<_> = unnamed.map(|group| group.name.as_str()).collect();
            descriptor::add_to_groups(descriptor, &name, &unnamed)?;
        }
        let path = place.fill(case)?;
        let groups = groups.iter().map(|group| group.name.clone()).collect();
        self.cases.push(SavedCase { name, path, is_in_problem: true, groups });
        Ok(())
    }
}

/// The same as [`save_found`], and then pins `set` and the cases that joined it.
pub(crate) fn save_and_pin(
    set: &TestSet,
    cases: &[&TestCase],
    prefix: &str,
    folder: Option<&Path>,
) -> Result<Saved> {
    let mut saved = save_found(&set.judge, cases, prefix, folder)?;
    let joined = cases.iter().zip(&saved.cases).filter(|(_, it)| it.is_in_problem);
    let named: Vec<_> =
        joined.map(|(case, it)| TestCase { name: it.name.clone(), ..(*case).clone() }).collect();
    if !named.is_empty() {
        let all = set.cases.iter().cloned().chain(named).collect();
        saved.new_pins = add_pins(&TestSet::new(set.judge.clone(), all))?;
    }
    Ok(saved)
}

fn is_same(one: &Path, other: &Path) -> bool {
    one == other
        || one.real_path().is_ok_and(|one| other.real_path().is_ok_and(|other| one == other))
}
