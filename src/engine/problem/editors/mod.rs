//! The files in which editors and contest tools keep the cases of one source.

mod cargo_compete;
mod competitest;
mod cph;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::{Answer, Case, CaseSettings, Input, with_last_break};
use super::definition::Problem;
use super::listed::Names;
use super::plain;
use super::settings::Overrides;
use crate::base::error::Result;
use crate::base::{files, text};

/// The file that holds the cases of `source`, if one of those tools has made one.
pub(crate) fn file_for(source: &Path) -> Option<PathBuf> {
    let found = cph::file_for(source).or_else(|| cargo_compete::file_for(source));
    found.or_else(|| competitest::file_for(source))
}

pub(super) fn is_case_file(path: &Path) -> bool {
    match files::extension(path).as_str() {
        cph::EXTENSION | competitest::EXTENSION => path.is_file(),
        cargo_compete::EXTENSION => cargo_compete::is_test_suite(path),
        _ => false,
    }
}

/// The folder in which further cases of the problem in `file` lie, and the problem's id.
pub(super) fn home_and_id(file: &Path) -> (&Path, String) {
    match files::extension(file).as_str() {
        cph::EXTENSION => cph::home_and_id(file),
        _ => (files::parent(file), files::stem(file)),
    }
}

/// The tool's file is never changed. New cases are saved in files that are named for the source.
pub(super) fn load(file: &Path, overrides: &Overrides) -> Result<Problem> {
    let (home, id) = home_and_id(file);
    let mut problem = Problem::new(home, &id);
    match files::extension(file).as_str() {
        cph::EXTENSION => cph::read(file, &mut problem, overrides)?,
        competitest::EXTENSION => competitest::read(file, &mut problem)?,
        _ => cargo_compete::read(file, &mut problem, overrides)?,
    }
    let mut names = Names::of(&problem.tests.cases);
    let saved = plain::cases_named_for(&id, home, &problem.tests.settings)?.into_iter();
    problem.tests.cases.extend(saved.map(|it| Case { name: names.unique(it.name), ..it }));
    if let others @ [_, ..] = &plain::unclaimed(home)[..] {
        problem.origin.warnings.push(format!(
            "the editor's cases are used, and not {}; to use those, name their folder too",
            text::some_paths(others)
        ));
    }
    problem.origin.copied.push(file.to_owned());
    problem.origin.case_folder = Some(home.to_owned());
    problem.origin.case_prefix = format!("{id}-");
    Ok(problem)
}

pub(super) fn is_empty(file: &Path) -> bool {
    load(file, &Overrides::default()).is_ok_and(|problem| problem.tests.cases.is_empty())
}

/// Adds a case from a tool's file. A blank answer has not been filled in yet.
fn add_case(problem: &mut Problem, name: &str, texts: [&str; 2], settings: Arc<CaseSettings>) {
    let [input, answer] = texts;
    let answer = match answer.trim() {
        "" if input.trim().is_empty() => return,
        "" => Answer::Unwritten(problem.tests.cases.len()),
        _ => Answer::Inline(with_last_break(answer)),
    };
    problem.tests.cases.push(Case {
        name: name.to_owned(),
        sample: true,
        input: Input::Inline(with_last_break(input)),
        answer,
        settings: Arc::new(CaseSettings { is_listed: true, ..Arc::unwrap_or_clone(settings) }),
    });
}
