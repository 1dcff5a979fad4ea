//! From a name on the command line to a folder, and from a folder to its loader.

use std::path::{Path, PathBuf};

use super::annotations::Annotations;
use super::boundary;
use super::definition::Problem;
use super::descriptor::TestLister;
use super::format::{self, Format};
use super::settings::Overrides;
use super::{
    bundled, cms, contest, descriptor, dmoj, editors, hydro, icpc, library_checker, plain, polygon,
};
use crate::base::archive::{self, Rules, Unpacked};
use crate::base::error::{Context, Error, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::OutsideAccess;
use crate::base::store::Store;
use crate::base::suggestion::Suggestion;
use crate::base::text;

const LOCAL_FOLDER: &str = "problems";

/// The problems under `./problems` and the bundled ones.
pub(crate) fn known_ids() -> Result<Vec<String>> {
    let local = files::children(Path::new(LOCAL_FOLDER))?.into_iter().filter(|path| path.is_dir());
    let mut ids: Vec<_> = local.map(|path| files::name(&path)).chain(bundled::ids()).collect();
    alphanumeric_sort::sort_str_slice(&mut ids);
    ids.dedup();
    Ok(ids)
}

/// Whether `name` could be opened as a problem. A file that is named like an id counts as that id.
pub(crate) fn is_problem(name: &Path) -> bool {
    let opens = |path: &Path| path.is_dir() || archive::is_archive(path) || format::is_marker(path);
    opens(name)
        || editors::is_case_file(name)
        || (files::stays_inside(name) && opens(&Path::new(LOCAL_FOLDER).join(name)))
        || bundled::ids().any(|id| name.as_os_str().eq_ignore_ascii_case(id))
}

/// What loading a problem needs from its surroundings.
pub(crate) struct Loader<'a> {
    pub store: &'a Store,
    pub access: OutsideAccess,
    pub lister: TestLister<'a>,
    /// A clone of Library Checker's problems.
    pub library_checker: Option<&'a Path>,
}

impl Loader<'_> {
    pub fn load(&self, name: &Path, overrides: &Overrides) -> Result<Problem> {
        let problem = self.load_with(name, overrides, true)?;
        if problem.tests.cases.is_empty() {
            problem.require_interactor(problem.origin.is_meant_interactive)?;
            let unpaired: String =
                problem.origin.warnings.iter().map(|warning| format!(" ({warning})")).collect();
            let advice = match name.join(".cph").is_dir() || name.join("testcases").is_dir() {
                _ if name.is_file() && editors::is_case_file(name) => "add a case to that file",
                true => "to use an editor's cases, name only the source file that they are for",
                false => "a case is a pair of files such as 1.in and 1.ans",
            };
            bail!(kind = InvalidProblem, "{}: no cases{unpaired}; {advice}", name.display());
        }
        Ok(problem)
    }

    /// For work that makes its own inputs, so that a folder without cases will do.
    pub fn load_allowing_empty(&self, name: &Path, overrides: &Overrides) -> Result<Problem> {
        self.load_with(name, overrides, false)
    }

    /// Unless it `needs_cases`, a user's folder stands for itself, whatever problems lie in it.
    fn load_with(&self, name: &Path, overrides: &Overrides, needs_cases: bool) -> Result<Problem> {
        let is_source = name.is_file() && !is_problem(name);
        let Some(annotations) = is_source.then(|| Annotations::read(name)).flatten() else {
            return overrides.apply(self.read(name, overrides, needs_cases)?);
        };
        let mut problem = match annotations.find(self.library_checker)? {
            Some(found) => {
                self.read(&found, &Overrides { keeps_all_cases: true, ..overrides.clone() }, true)?
            }
            None => annotations.standalone_problem(),
        };
        // The folders of downloaded cases are all called `test`.
        if annotations.problem().contains("://") && problem.origin.is_plain {
            problem.id = files::safe_name(
                annotations.problem().rsplit(['/', '=']).next().unwrap_or_default(),
            );
            problem.origin.case_folder = None;
        }
        annotations.apply(&mut problem, overrides)?.apply(problem)
    }

    /// The problem as its own files describe it.
    fn read(&self, name: &Path, overrides: &Overrides, needs_cases: bool) -> Result<Problem> {
        let (location, source) = (locate(name, self.store)?, overrides.owner_of_cases());
        let loaded = if let Some(file) = &location.case_file {
            editors::load(file, overrides)
        } else if overrides.plain {
            plain::load(&location.folder, &location.id, |_| false, source)
        } else if needs_cases || location.is_packed {
            load_at(&location, self, source)
        } else {
            load_folder(&location.folder, &location.id, self, source)
        };
        let mut problem = loaded.map_err(invalid)?;
        let is_inside =
            |it: &PathBuf| it.real_path().is_ok_and(|it| it.starts_with(&location.folder));
        if problem.origin.is_plain
            && problem.tests.cases.is_empty()
            && let Some(file) = source.and_then(editors::file_for).filter(is_inside)
        {
            return self.read(&file, overrides, needs_cases);
        }
        problem.origin.name = name.to_owned();
        if !location.is_users {
            problem.origin.case_folder = None;
        }
        boundary::enforce(&mut problem, &location.folder, &self.access, self.store)
            .map_err(invalid)?;
        Ok(problem)
    }
}

/// The problems that `name` stands for: a contest's, or else just itself. One that cannot be found
/// is left for loading to report.
pub(crate) fn problems_in(name: &Path, overrides: &Overrides, store: &Store) -> Vec<PathBuf> {
    let of_contest = |Location { folder, is_packed, .. }: Location| {
        let as_named = |path: PathBuf| match path.strip_prefix(&folder) {
            Ok(inner) if name.is_dir() => name.join(inner),
            _ => path,
        };
        Ok(contest::problems(&folder, is_packed)?.into_iter().map(as_named).collect::<Vec<_>>())
    };
    // An archive of one problem stands for that problem itself.
    let fewest = if archive::is_archive(name) { 2 } else { 1 };
    match locate(name, store).and_then(of_contest) {
        Ok(problems)
            if problems.len() >= fewest && !overrides.plain && !editors::is_case_file(name) =>
        {
            problems
        }
        _ => vec![name.to_owned()],
    }
}

fn load_at(
    Location { folder, id, is_packed, .. }: &Location,
    loader: &Loader,
    source: Option<&Path>,
) -> Result<Problem> {
    match &contest::problems(folder, *is_packed)?[..] {
        [] => load_folder(folder, id, loader, source),
        [only] if only.is_dir() && *is_packed => load_folder(only, id, loader, None),
        [only] if only.is_dir() => load_folder(only, &files::name(only), loader, None),
        several => {
            let names: Vec<_> = several
                .iter()
                .flat_map(|path| path.strip_prefix(folder))
                .map(Path::to_owned)
                .collect();
            let advice = if *is_packed { "unpack it and name one" } else { "name one" };
            bail!("{id} holds several problems ({}); {advice}", text::some_paths(&names))
        }
    }
}

/// In a plain folder, only the cases for `source` are wanted.
pub(super) fn load_folder(
    folder: &Path,
    id: &str,
    loader: &Loader,
    source: Option<&Path>,
) -> Result<Problem> {
    let Loader { store, lister, .. } = *loader;
    let Some((format, marker)) = format::detect(folder)? else {
        return plain::load(folder, id, format::is_marker, source);
    };
    let loaded = match format {
        Format::Descriptor => return descriptor::load(&marker, id, lister),
        Format::Icpc => icpc::load(&marker, id, store),
        Format::Polygon => polygon::load(&marker, id),
        Format::LibraryChecker => library_checker::load(&marker, id),
        Format::Cms => cms::load(&marker, id),
        Format::Hydro => hydro::load(&marker, id, store),
        Format::Dmoj => dmoj::load(&marker, id, store),
        Format::Unsupported(judge) => Err(Error::new(format!(
            "{}: the {judge} format is not supported",
            files::shown(&marker)
        ))),
    };
    loaded.map_err(|error| error.with(Suggestion::TakeAsPlain))
}

fn invalid(error: Error) -> Error {
    error.or_kind(ErrorKind::InvalidProblem)
}

#[derive(Default)]
struct Location {
    folder: PathBuf,
    id: String,
    /// False for a copy in the cache, which must not be written into.
    is_users: bool,
    /// It is an archive's, which usually wraps its package in a folder or two.
    is_packed: bool,
    /// Set if an editor keeps the cases in this file.
    case_file: Option<PathBuf>,
}

fn locate(name: &Path, store: &Store) -> Result<Location> {
    if editors::is_case_file(name) {
        let file = files::parent(name).real_path().at(name)?.join(files::name(name));
        let (home, id) = editors::home_and_id(&file);
        let (folder, case_file) = (home.to_owned(), Some(file.clone()));
        return Ok(Location { folder, id, is_users: true, is_packed: false, case_file });
    }
    let mut candidates = vec![name.to_owned()];
    if name.components().count() == 1 && files::stays_inside(name) {
        candidates.push(Path::new(LOCAL_FOLDER).join(name));
    }
    // Any other file named like an id is most likely the user's program for that problem.
    for path in &candidates {
        if archive::is_archive(path) {
            let unpacked = archive::unpack(path, Rules::PACKAGE, store)?;
            let folder = unpacked.and_then(Unpacked::whole).map_err(invalid)?;
            let id = archive::stem(&files::name(path)).unwrap_or_default().to_owned();
            return Ok(Location { folder, id, is_packed: true, ..Location::default() });
        }
        if path.is_dir() || (path.is_file() && format::is_marker(path)) {
            let folder = if path.is_dir() { path } else { files::parent(path) };
            let folder = folder.real_path().at(path)?;
            let is_users = !folder.starts_with(store.root());
            return Ok(Location {
                id: files::name(&folder),
                folder,
                is_users,
                ..Location::default()
            });
        }
    }
    if let Some(folder) = bundled::unpack(&name.to_string_lossy(), store)? {
        return Ok(Location { id: files::name(&folder), folder, ..Location::default() });
    }
    let name_text = name.to_string_lossy();
    let message = if name.is_file() {
        format!(
            "{name_text} is a file and not a problem; name the problem first: a folder, a zip \
             or an id"
        )
    } else {
        let hint = text::did_you_mean(&name_text, known_ids()?.iter().map(String::as_str));
        format!("there is no problem `{name_text}`: it is not a folder or a known id{hint}")
    };
    Err(Error::of(ErrorKind::ProblemNotFound, message).with(Suggestion::ListProblems))
}
