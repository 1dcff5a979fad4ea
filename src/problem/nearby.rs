//! Finding the problem that a source is for, when only the source is named.

use std::path::{Path, PathBuf};

use super::{format, plain};
use crate::files;

fn is_described(folder: &Path) -> bool {
    format::detect(folder).is_ok_and(|found| found.is_some())
}

/// Its own folder, one that is named like it, or the current one, if a file there describes a
/// problem. No case is looked for.
pub(crate) fn described_near(source: &Path) -> Option<PathBuf> {
    let own = files::parent(source).to_owned();
    [Some(own), namesake(source), Some(".".into())]
        .into_iter()
        .flatten()
        .find(|own| is_described(own))
}

/// The same, or else the first of those folders that has cases.
pub(crate) fn folder_near(source: &Path) -> PathBuf {
    let has_cases = |folder: &PathBuf| {
        let scan = plain::scan(folder, &Default::default(), format::is_marker);
        scan.is_ok_and(|scan| !scan.cases.is_empty())
    };
    let own = Some(files::parent(source).to_owned()).filter(|own| own != Path::new("."));
    let plain = || [namesake(source), own].into_iter().flatten().find(has_cases);
    described_near(source).or_else(plain).unwrap_or_else(|| ".".into())
}

/// The folder `A` beside `a.cpp`.
fn namesake(source: &Path) -> Option<PathBuf> {
    let stem = files::stem(source);
    let names = [stem.clone(), stem.to_lowercase(), stem.to_uppercase()];
    names.into_iter().map(|name| source.with_file_name(name)).find(|path| path.is_dir())
}
