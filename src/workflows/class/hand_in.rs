//! One student's files, gathered from folders and archives. Nothing is dropped silently: what
//! cannot be read is recorded.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::Encoding;

use super::moment::Moment;
use super::problem_ids::ProblemIds;
use crate::base::archive::{self, ArchiveLimits, Rules, Unpacked};
use crate::base::error::{Context, Result};
use crate::base::files::{self, RealPath, without_repeat_mark};
use crate::base::model::{Data, Warning};
use crate::base::store::Store;
use crate::engine::program::{self, MAX_OWN_FILES, ProjectFile, Settings};

const MAX_ARCHIVE_DEPTH: usize = 2;
const MAX_ARCHIVES: usize = 50;

/// What taking work in needs.
#[derive(Clone, Copy)]
pub(super) struct Workspace<'a> {
    /// Where archives are unpacked.
    pub store: &'a Store,
    /// Where files get their own names back.
    pub scratch: &'a Path,
    pub settings: &'a Settings,
    pub problems: &'a ProblemIds,
    /// The encoding of names in archives which are not UTF-8.
    pub name_encoding: Option<&'static Encoding>,
    pub warn: &'a dyn Fn(Warning),
}

impl Workspace<'_> {
    /// Unpacks only people's own files. The inner error is the archive's fault.
    pub fn unpack(
        &self,
        path: &Path,
        limits: ArchiveLimits,
        copies_links: bool,
    ) -> Result<Result<Unpacked>> {
        let rules = Rules {
            limits,
            copies_links,
            filter: Some(program::own_entries),
            encoding: self.name_encoding,
        };
        let unpacked = archive::unpack(path, rules, self.store)?;
        if unpacked.as_ref().is_ok_and(|unpacked| unpacked.has_garbled_names) {
            (self.warn)(Warning::NamesNotUtf8);
        }
        Ok(unpacked)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Lateness {
    #[default]
    Unknown,
    OnTime,
    /// A platform's mark does not say by how many days.
    Late {
        days: Option<u64>,
    },
}

/// One attempt.
#[derive(Clone, Default)]
pub(super) struct HandIn {
    /// How notes tell it from its student's others.
    pub name: String,
    pub time: Option<Moment>,
    pub lateness: Lateness,
    pub files: Vec<ProjectFile>,
    /// What could not be read.
    pub faults: Vec<String>,
    /// What was left aside on purpose.
    pub notes: Vec<String>,
    /// Where files are gathered that the download had spread out.
    gathered: Option<PathBuf>,
    archives: usize,
    /// The places in `files` of each problem's. They are sorted out once all are taken in.
    by_problem: OnceLock<HashMap<Option<String>, Vec<usize>>>,
}

impl HandIn {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.faults.is_empty()
    }

    pub fn is_late(&self) -> bool {
        matches!(self.lateness, Lateness::Late { .. })
    }

    /// The files that are named for `problem`, or with `None` for no problem.
    pub fn files_for(&self, problem: Option<&str>, ids: &ProblemIds) -> Vec<&ProjectFile> {
        let by_problem = self.by_problem.get_or_init(|| {
            let mut by_problem = HashMap::<_, Vec<_>>::new();
            for (place, file) in self.files.iter().enumerate() {
                by_problem.entry(ids.of_file(&file.name).cloned()).or_default().push(place);
            }
            by_problem
        });
        let places = by_problem.get(&problem.map(str::to_owned)).into_iter().flatten();
        places.map(|place| &self.files[*place]).collect()
    }

    /// Adds an entry of the download, which its student called `original`.
    pub fn take(
        &mut self,
        workspace: Workspace,
        entry: &Path,
        original: Option<&str>,
        under: &Path,
    ) -> Result<()> {
        if entry.is_dir() {
            return self.take_folder(workspace, entry, under, 0);
        }
        if entry.is_symlink() || !entry.is_file() {
            self.faults.push(format!(
                "{}: this is a link or a special file, so it was not read",
                files::name(entry)
            ));
            return Ok(());
        }
        let name = original.map_or_else(|| files::name(entry), str::to_owned);
        if archive::is_archive(entry) {
            return self.take_archive(workspace, entry, &under.join(&name), 0);
        }
        if let Err(error) = std::fs::File::open(entry).and_then(|file| file.metadata()) {
            self.faults.push(format!("{name}: {error}"));
            return Ok(());
        }
        let (home, path) = match original {
            Some(_) => self.gather(entry, &name, workspace.scratch)?,
            None => (entry.to_owned(), entry.to_owned()),
        };
        self.files.push(ProjectFile { name: under.join(name), path, home });
        Ok(())
    }

    /// Under their own names, a student's files can include one another. Returns the folder, and
    /// the copy in it.
    fn gather(&mut self, entry: &Path, name: &str, scratch: &Path) -> Result<(PathBuf, PathBuf)> {
        let home = match &self.gathered {
            Some(home) => home,
            None => self.gathered.insert(tempfile::tempdir_in(scratch).at(scratch)?.keep()),
        };
        let is_free = files::stays_inside(Path::new(name)) && !home.join(name).exists();
        let path = home.join(if is_free { name.to_owned() } else { files::name(entry) });
        Data::File(entry.to_owned()).copy_to(&path)?;
        Ok((home.clone(), path))
    }

    /// Canvas calls a second upload of `add.h` `add-1.h`, but `lab-2.h` may be its student's own
    /// name for it. So a gathered file gets its name without the mark too, once all have theirs.
    pub fn undo_repeat_marks(&mut self, problems: &ProblemIds) -> Result<()> {
        for file in self.files.iter_mut().filter(|file| Some(&file.home) == self.gathered.as_ref())
        {
            let unmarked = without_repeat_mark(&files::name(&file.name));
            if problems.has_stem_of(Path::new(&unmarked)) && !problems.has_stem_of(&file.name) {
                file.name.set_file_name(&unmarked);
            }
            let twin = file.home.join(unmarked);
            if !twin.exists() {
                Data::File(file.path.clone()).copy_to(&twin)?;
                file.path = twin;
            }
        }
        Ok(())
    }

    fn take_folder(
        &mut self,
        workspace: Workspace,
        folder: &Path,
        under: &Path,
        depth: usize,
    ) -> Result<()> {
        let listing = program::list_project(&folder.real_path().at(folder)?);
        if listing.is_too_large {
            self.faults.push(format!("more than {MAX_OWN_FILES} files"));
        }
        self.faults
            .extend(listing.faults.iter().map(|(name, why)| format!("{}: {why}", name.display())));
        for file in listing.files {
            let name = under.join(&file.name);
            if archive::is_archive(&file.path) {
                self.take_archive(workspace, &file.path, &name, depth)?;
            } else {
                self.files.push(ProjectFile { name, ..file });
            }
        }
        Ok(())
    }

    fn take_archive(
        &mut self,
        workspace: Workspace,
        path: &Path,
        name: &Path,
        depth: usize,
    ) -> Result<()> {
        self.archives += 1;
        if depth >= MAX_ARCHIVE_DEPTH || self.archives > MAX_ARCHIVES {
            self.faults.push(format!(
                "{}: more than {MAX_ARCHIVES} archives, or nested over {MAX_ARCHIVE_DEPTH} deep",
                name.display()
            ));
            return Ok(());
        }
        let unpacked = match workspace.unpack(path, ArchiveLimits::SUBMISSION, true)? {
            Ok(unpacked) => unpacked,
            Err(fault) => {
                self.faults.push(fault.to_string());
                return Ok(());
            }
        };
        let own_name = files::name(name);
        for (entry, why) in &unpacked.faults {
            self.faults.push(format!("{} in {own_name}: {why}", entry.display()));
        }
        let under = name.with_file_name(archive::stem(&own_name).unwrap_or(&own_name));
        self.take_folder(workspace, &unpacked.folder, &under, depth + 1)
    }
}
