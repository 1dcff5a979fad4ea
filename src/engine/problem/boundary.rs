//! Keeping a problem inside its folder.
//!
//! A problem may come from a stranger. If its paths or links could lead anywhere, it could have a
//! private file exported, shown to students or read by its programs, or have files written outside.
//! Every format is checked here, after its loader has run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::case::{Answer, CaseSettings, Input};
use super::definition::Problem;
use super::self_test::Claim;
use crate::base::error::{Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{OutsideAccess, ProgramSpec};
use crate::base::store::Store;
use crate::base::suggestion::Suggestion;

struct Boundary<'a> {
    id: &'a str,
    /// What the problem may read.
    folders: Vec<&'a Path>,
    /// Set if the loader may have put files into the cache.
    store: Option<&'a Store>,
    /// The real path of each folder met so far. Most cases share one.
    real_folders: HashMap<PathBuf, PathBuf>,
}

/// Fails if `problem` uses a file outside `folder`, the one that the user named, unless `access`
/// allows that. A problem whose cases may only be read there gets no folder for new ones.
pub(super) fn enforce(
    problem: &mut Problem,
    folder: &Path,
    access: &OutsideAccess,
    store: &Store,
) -> Result<()> {
    let shared = access.shared.iter().filter(|shared| folder.starts_with(shared));
    let mut writable: Vec<_> = shared.map(PathBuf::as_path).collect();
    // All that an archive holds came with it.
    writable.push(store.entry_of(folder).unwrap_or(folder));
    let readable = access.readable.iter().map(PathBuf::as_path);
    let mut boundary = Boundary {
        id: &problem.id,
        folders: writable.iter().copied().chain(readable).collect(),
        store: problem.origin.descriptor.is_none().then_some(store),
        real_folders: HashMap::new(),
    };
    boundary.check_cases(problem)?;
    boundary.check_material(problem)?;
    if problem.programs().next().is_some() {
        let opened = access.opened.iter().filter(|(settings, _)| settings.starts_with(folder));
        for (settings, path) in opened {
            let subject = files::shown(&settings.join("grader.toml"));
            boundary.check(path).map_err(|error| error.within(&subject))?;
        }
    }
    let missing = problem.tests.cases.iter().filter_map(|case| match &case.answer {
        Answer::Missing(path) => Some(path),
        _ => None,
    });
    let mut targets = missing.chain(&problem.origin.case_folder).map(|path| boundary.real(path));
    if targets.any(|target| !writable.iter().any(|folder| target.starts_with(folder))) {
        problem.origin.case_folder = None;
    }
    Ok(())
}

impl Boundary<'_> {
    /// Where `path` leads, also if its last parts do not exist yet.
    fn real(&mut self, path: &Path) -> PathBuf {
        let (Some(folder), Some(name), false) =
            (path.parent(), path.file_name(), path.is_symlink())
        else {
            return path.real_path().unwrap_or_else(|_| files::normalize(path));
        };
        if !self.real_folders.contains_key(folder) {
            let real = folder.real_path().unwrap_or_else(|_| self.real(folder));
            self.real_folders.insert(folder.to_owned(), real);
        }
        self.real_folders[folder].join(name)
    }

    fn check(&mut self, path: &Path) -> Result<()> {
        let real = self.real(path);
        let is_made_by_loader =
            |store: &Store| store.entry_of(&real).is_some_and(|it| path.starts_with(it));
        if self.folders.iter().any(|it| real.starts_with(it))
            || self.store.is_some_and(is_made_by_loader)
        {
            return Ok(());
        }
        let (id, real) = (self.id, files::shown(&real));
        bail!(Suggestion::ShareFolder => "{id} uses {real}, which is outside the problem's folder")
    }

    /// A file, or a folder with all that it holds.
    fn check_all(&mut self, path: &Path) -> Result<()> {
        self.check(path)?;
        if path.is_dir() {
            files::walk(path)?.iter().try_for_each(|name| self.check(&path.join(name)))?;
        }
        Ok(())
    }

    fn check_settings(&mut self, settings: &CaseSettings) -> Result<()> {
        let shown = settings.shown.iter().flatten().map(|(_, path)| path);
        let mut paths = shown.chain(&settings.files).chain(&settings.arguments_file);
        paths.try_for_each(|path| self.check_all(path))?;
        let given = settings.given_files.iter().map(|(_, data)| data).chain(&settings.stdin);
        given.flat_map(|data| data.path()).try_for_each(|path| self.check(path))
    }

    fn check_cases(&mut self, problem: &Problem) -> Result<()> {
        problem.origin.case_folder.iter().try_for_each(|folder| self.check(folder))?;
        for case in &problem.tests.cases {
            // Its files are written under this name when it is exported.
            if !files::stays_inside(Path::new(&case.name)) {
                bail!("{}: `{}` cannot be a case's name", self.id, case.name);
            }
            match &case.input {
                Input::Stored(path) => self.check(path)?,
                Input::Generated(recipe) => {
                    recipe.stdin.iter().try_for_each(|it| self.check(it))?
                }
                Input::Empty | Input::Inline(_) => {}
            }
            match &case.answer {
                Answer::Stored(path) | Answer::Missing(path) => self.check(path)?,
                Answer::FromSolution(spec) if let ProgramSpec::Source(source) = &**spec => {
                    self.check_all(&source.path)?
                }
                _ => {}
            }
            self.check_settings(&case.settings)?;
        }
        Ok(())
    }

    /// The statement, the programs and the self-tests.
    fn check_material(&mut self, problem: &Problem) -> Result<()> {
        let mut paths: Vec<_> = problem.program_files().collect();
        paths.extend(problem.origin.statement.iter().chain(&problem.origin.descriptor));
        paths.extend(&problem.origin.copied);
        paths.extend(problem.authoring.unjudged.iter().chain(&problem.authoring.pins.file));
        for program in problem.programs() {
            let ProgramSpec::Source(source) = program else { continue };
            let given = source.grader_files.iter().flat_map(|set| &set.files).map(|(_, path)| path);
            paths.extend(given.chain(&source.companions).chain(&source.attachments));
            // Library Checker keeps its headers above its problems, but they may not be a link.
            let headers = source.jury.iter().flat_map(|jury| &jury.include_folders);
            paths.extend(headers.filter(|folder| folder.is_symlink()));
        }
        paths.sort();
        paths.dedup();
        paths.into_iter().try_for_each(|path| self.check_all(path))?;
        for test in &problem.authoring.self_tests {
            let mut data = vec![&test.input];
            if let Claim::Output { output, answer, .. } = &test.claim {
                data.extend([output, answer]);
            }
            data.iter().flat_map(|data| data.path()).try_for_each(|path| self.check(path))?;
            self.check_settings(&test.settings)?;
        }
        Ok(())
    }
}
