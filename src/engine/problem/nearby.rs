//! Finding the problem that a source is for, when only the source is named.

use std::path::{Path, PathBuf};

use super::annotations::Annotations;
use super::{editors, format, plain};
use crate::base::files;

pub(crate) fn is_described(folder: &Path) -> bool {
    format::detect(folder).is_ok_and(|found| found.is_some())
}

fn has_cases(folder: &Path) -> bool {
    let scan = plain::scan(folder, &Default::default(), format::is_marker);
    // If its cases clash, loading it says so.
    scan.map_or(folder.is_dir(), |scan| !scan.cases.is_empty())
}

/// Its own folder, one that is named like it, or the current one above it, if a file there
/// describes a problem. No case is looked for.
pub(crate) fn described_near(source: &Path) -> Option<PathBuf> {
    let above = files::stays_inside(source).then(|| ".".into());
    let near = [Some(files::parent(source).to_owned()), namesake(source), above];
    near.into_iter()
        .flatten()
        .find(|folder| is_described(folder))
        .or_else(|| editors::file_for(source))
}

/// The name of the problem to load for `source`. It is a folder, an editor's file of cases, or the
/// source itself if that names its problem.
pub(crate) fn problem_near(source: &Path, library_checker: Option<&Path>) -> PathBuf {
    let (own, here) = (files::parent(source), Path::new("."));
    let is_problem = |folder: &PathBuf| is_described(folder) || has_cases(folder);
    let of_editor =
        || editors::file_for(source).filter(|it| !(editors::is_empty(it) && has_cases(own)));
    if is_described(own) {
        return own.to_owned();
    } else if let Some(found) = namesake(source).filter(is_problem).or_else(of_editor) {
        return found;
    }
    let folder = || if own == here || has_cases(own) { own } else { here }.to_owned();
    match Annotations::read(source).filter(|_| !is_described(here)) {
        Some(named) if named.find(library_checker).is_ok() || !is_problem(&folder()) => {
            source.into()
        }
        _ => folder(),
    }
}

/// The folder `A` beside `a.cpp`.
fn namesake(source: &Path) -> Option<PathBuf> {
    let stem = files::stem(source);
    let names = [stem.clone(), stem.to_lowercase(), stem.to_uppercase()];
    names.into_iter().map(|name| source.with_file_name(name)).find(|path| path.is_dir())
}
