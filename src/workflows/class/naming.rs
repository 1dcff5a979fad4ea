//! What the name of a file says that no platform has named: whose it is, and for which problem.

use std::cmp::Reverse;
use std::path::Path;

use super::platforms::name_of;
use crate::base::{archive, files};
use crate::engine::program::Settings;
use crate::platform;

const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

/// The extensions of documents and backups, which teachers and platforms put beside the work.
const DOCUMENTS: &str = "bak csv db doc docx gif htm html iml ini jpeg jpg json log md odp ods \
    odt old orig pdf png ppt pptx rst rtf swp tex tmp toml tsv txt url xls xlsx xml yaml yml";

/// Whether a file is no program, by its name. A source that Windows has called `a.c.txt` is one.
pub(super) fn is_document(path: &Path, settings: &Settings) -> bool {
    let extension = files::extension(path);
    let is_named_so = match extension.as_str() {
        "" => !platform::is_machine_code(path) && !files::starts_with(path, b"#!"),
        "txt" => settings.by_extension(&path.with_extension("")).is_none(),
        _ => DOCUMENTS.split(' ').any(|known| known == extension),
    };
    is_named_so && path.is_file() && settings.by_extension(path).is_none()
}

/// `ann` for `ann.c`, `ann.tar.gz`, and the `ann.c.txt` or `ann.c.c` that Windows makes.
pub(super) fn bare_name(name: &str, settings: &Settings) -> String {
    let stem = archive::stem(name).map_or_else(|| files::stem(Path::new(name)), str::to_owned);
    let (outer, inner) = (files::extension(Path::new(name)), files::extension(Path::new(&stem)));
    // In `ann.c.py`, the `c` may be the student's initial.
    let is_doubled =
        outer == inner || (outer == "txt" && settings.by_extension(Path::new(&stem)).is_some());
    if is_doubled { files::stem(Path::new(&stem)) } else { stem }
}

/// The student's name, and the problem if the name has one besides.
pub(super) fn read<'a>(
    entry: &Path,
    problems: &'a [String],
    settings: &Settings,
) -> (String, Option<&'a String>) {
    let name = name_of(entry);
    let has_no_extension = entry.is_dir() || platform::is_machine_code(entry);
    let stem =
        |name: &str| if has_no_extension { name.to_owned() } else { bare_name(name, settings) };
    let (whole, unmarked) = (stem(&name), stem(&files::without_repeat_mark(&name)));
    let problems = if problems.len() > 1 && !entry.is_dir() { problems } else { &[] };
    match split_off_problem(&whole, &unmarked, problems) {
        Some((name, problem)) => (name.to_owned(), Some(problem)),
        None => (whole, None),
    }
}

/// Reads `ann_sum` or `sum-ann` as a student and a problem. The longest id wins.
fn split_off_problem<'a, 'b>(
    whole: &'a str,
    unmarked: &'a str,
    problems: &'b [String],
) -> Option<(&'a str, &'b String)> {
    let mut ids: Vec<_> = problems.iter().collect();
    ids.sort_by_key(|id| Reverse(id.len()));
    let at_end = |stem| ids.iter().find_map(|id| Some((before(stem, id)?, *id)));
    let at_start = || ids.iter().find_map(|id| Some((after(whole, id)?, *id)));
    let (name, id) = at_end(whole).or_else(|| at_end(unmarked)).or_else(at_start)?;
    let name = name.trim_matches(SEPARATORS);
    (!name.is_empty()).then_some((name, id))
}

fn before<'a>(stem: &'a str, id: &str) -> Option<&'a str> {
    let (rest, end) = stem.split_at_checked(stem.len().checked_sub(id.len())?)?;
    if end.eq_ignore_ascii_case(id) { rest.strip_suffix(SEPARATORS) } else { None }
}

fn after<'a>(stem: &'a str, id: &str) -> Option<&'a str> {
    let (start, rest) = stem.split_at_checked(id.len())?;
    if start.eq_ignore_ascii_case(id) { rest.strip_prefix(SEPARATORS) } else { None }
}
