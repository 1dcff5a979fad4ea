//! A folder that is no problem itself, but holds some.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::{format, plain};
use crate::base::error::Result;
use crate::base::{archive, files};

const MAX_DEPTH: usize = 4;
const CONTEST_FILES: [&str; 4] =
    ["contest.yaml", "problems.yaml", "problemset.yaml", "contest.xml"];

/// The problems that `folder` stands for: none if it is one itself, or a plain folder with cases of
/// its own. Stray cases count for nothing beside a contest's file, or if `is_packed`.
pub(super) fn problems(folder: &Path, is_packed: bool) -> Result<Vec<PathBuf>> {
    let mut found = described_below(folder)?;
    if found.first().is_some_and(|first| first == folder) {
        return Ok(Vec::new());
    }
    let is_contest = CONTEST_FILES.iter().any(|name| folder.join(name).is_file());
    if is_contest && found.is_empty() {
        found = files::children(folder)?;
        found.retain(|path| archive::is_archive(path));
    }
    if found.is_empty() || is_contest || is_packed {
        return Ok(found);
    }
    let own = plain::scan(folder, &Default::default(), format::is_marker)?;
    Ok(if own.cases.is_empty() { found } else { Vec::new() })
}

/// The problems at or below `folder` that do not lie inside another problem.
pub(crate) fn described_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let mut entries = WalkDir::new(folder).max_depth(MAX_DEPTH).follow_links(true).into_iter();
    while let Some(entry) = entries.next() {
        let Ok(entry) = entry else { continue };
        if !entry.file_type().is_dir() {
            continue;
        }
        if entry.depth() > 0 && files::is_junk(&files::name(entry.path())) {
            entries.skip_current_dir();
        } else if format::detect(entry.path())?.is_some() {
            found.push(entry.into_path());
            entries.skip_current_dir();
        }
    }
    alphanumeric_sort::sort_path_slice(&mut found);
    Ok(found)
}
