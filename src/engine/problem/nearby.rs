//! Finding the problem that a source is for, when only the source is named.

use std::path::{Path, PathBuf};

use super::{format, plain};
use crate::base::files;

fn is_described(folder: &Path) -> bool {
    format::detect(folder).is_ok_and(|found| found.is_some())
}

fn has_cases(folder: &Path) -> bool {
    let scan = plain::scan(folder, &Default::default(), format::is_marker);
    scan.is_ok_and(|scan| !scan.cases.is_empty())
}

/// Its own folder, one that is named like it, or the current one above it, if a file there
/// describes a problem. No case is looked for.
pub(crate) fn described_near(source: &Path) -> Option<PathBuf> {
    let above = files::stays_inside(source).then(|| ".".into());
    let near = [Some(files::parent(source).to_owned()), namesake(source), above];
    near.into_iter().flatten().find(|folder| is_described(folder))
}

/// The first of those that is described or has cases, or else the current folder.
pub(crate) fn folder_near(source: &Path) -> PathBuf {
    let (own, here) = (files::parent(source), Path::new("."));
    let is_problem = |folder: &Path| is_described(folder) || has_cases(folder);
    match namesake(source) {
        _ if is_described(own) => own.to_owned(),
        Some(folder) if is_problem(&folder) => folder,
        _ if own == here || has_cases(own) => own.to_owned(),
        _ => here.to_owned(),
    }
}

/// The folder `A` beside `a.cpp`.
fn namesake(source: &Path) -> Option<PathBuf> {
    let stem = files::stem(source);
    let names = [stem.clone(), stem.to_lowercase(), stem.to_uppercase()];
    names.into_iter().map(|name| source.with_file_name(name)).find(|path| path.is_dir())
}
