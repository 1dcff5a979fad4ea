//! From a name on the command line to a folder, and from a folder to its loader.

use std::path::{Path, PathBuf};

use super::archive::{self, Allowance};
use super::{Problem, bundled, descriptor, icpc, library_checker, plain, polygon};
use crate::error::{Context, Result, bail};
use crate::store::Store;
use crate::{files, text};

const LOCAL_FOLDER: &str = "problems";

type Loader = fn(descriptor: &Path, id: &str) -> Result<Problem>;

/// The file that marks each format.
const FORMATS: [(&str, Loader); 4] = [
    (descriptor::FILE_NAME, descriptor::load),
    ("problem.yaml", icpc::load),
    ("problem.xml", polygon::load),
    ("info.toml", library_checker::load),
];

pub(super) fn is_descriptor(path: &Path) -> bool {
    FORMATS.iter().any(|(name, _)| files::name(path).eq_ignore_ascii_case(name))
}

fn format_of(folder: &Path) -> Result<Option<(PathBuf, Loader)>> {
    // Not `files::children`: there may be tens of thousands of cases here, and no order is needed.
    let entries = std::fs::read_dir(folder).at(folder)?.flatten();
    let found: Vec<_> =
        entries.map(|entry| PathBuf::from(entry.file_name())).filter(|name| is_descriptor(name)).collect();
    let find = |(name, loader): &(&str, Loader)| {
        Some((folder.join(found.iter().find(|found| found.as_os_str().eq_ignore_ascii_case(name))?), *loader))
    };
    Ok(FORMATS.iter().find_map(find))
}

/// The problems under `./problems` and the bundled ones.
pub(crate) fn known_ids() -> Result<Vec<String>> {
    let local = files::children(Path::new(LOCAL_FOLDER))?.into_iter().filter(|path| path.is_dir());
    let mut ids: Vec<_> = local.map(|path| files::name(&path)).chain(bundled::ids()).collect();
    alphanumeric_sort::sort_str_slice(&mut ids);
    ids.dedup();
    Ok(ids)
}

pub(crate) fn load(name: &Path, store: &Store) -> Result<Problem> {
    let problem = load_allowing_empty(name, store)?;
    if problem.cases.is_empty() {
        let unpaired: String = problem.warnings.iter().map(|warning| format!(" ({warning})")).collect();
        bail!("{}: no cases{unpaired}; a case is a pair of files such as 1.in and 1.ans", name.display());
    }
    Ok(problem)
}

pub(crate) fn load_allowing_empty(name: &Path, store: &Store) -> Result<Problem> {
    let local = Path::new(LOCAL_FOLDER).join(name);
    let is_id = name.components().count() == 1 && files::stays_inside(name);
    // A file named like an id is most likely the user's program for that problem.
    let path = [name, &local]
        .into_iter()
        .take(1 + usize::from(is_id))
        .find(|path| path.is_dir() || archive::is_zip(path) || (path.is_file() && is_descriptor(path)));
    let (folder, id, is_users) = match path {
        Some(path) if archive::is_zip(path) => {
            (package_in(archive::unpack(path, Allowance::PACKAGE, store)??)?, files::stem(path), false)
        }
        Some(path) => {
            let folder = if path.is_dir() { path } else { files::parent(path) }.canonicalize().at(path)?;
            let id = files::name(&folder);
            (folder, id, true)
        }
        None => match bundled::unpack(&name.to_string_lossy(), store)? {
            Some(folder) => (folder.clone(), files::name(&folder), false),
            None if name.is_file() => bail!(
                "{} is a file; name the problem first: a folder, a zip or an id from `grader list`",
                name.display()
            ),
            None => {
                let hint = text::suggestion(&name.to_string_lossy(), known_ids()?.iter().map(String::as_str));
                bail!("no problem `{}`: it is neither a folder nor in `grader list`{hint}", name.display())
            }
        },
    };
    let mut problem = match format_of(&folder)? {
        Some((descriptor, loader)) => loader(&descriptor, &id)?,
        None => plain::load(&folder, &id)?,
    };
    if !is_users {
        problem.case_folder = None;
    }
    Ok(problem)
}

/// A zip usually wraps its package in a folder or two.
fn package_in(unpacked: PathBuf) -> Result<PathBuf> {
    let mut folders: Vec<_> = files::walk(&unpacked)?
        .iter()
        .filter(|path| is_descriptor(path))
        .map(|path| unpacked.join(files::parent(path)))
        .collect();
    folders.sort();
    Ok(match folders.first() {
        Some(first) if folders.iter().all(|folder| folder.starts_with(first)) => files::normalize(first),
        Some(_) => bail!("the zip holds several problems; unpack it and name one"),
        None => unpacked,
    })
}
