//! Opening a download, and finding the folder in it whose entries are the students'.

use std::path::{Path, PathBuf};

use super::hand_in::{HandIn, Workspace};
use super::matching::{self, Wanted};
use super::naming;
use super::platforms;
use crate::base::archive::{self, ArchiveLimits};
use crate::base::error::{Context, Result};
use crate::base::files::{self, RealPath};
use crate::base::model::{BuildRules, Status, Warning};
use crate::engine::program;

const MAX_WRAPPERS: usize = 3;

pub(super) struct Download<'a> {
    pub folder: PathBuf,
    /// What its archive could not give: where it would lie, and why.
    faults: Vec<(PathBuf, String)>,
    /// Folders that may lie among the submissions without being one.
    skipped: &'a [PathBuf],
}

impl<'a> Download<'a> {
    pub fn open(path: &Path, skipped: &'a [PathBuf], workspace: Workspace) -> Result<Self> {
        let mut download = Self { folder: path.real_path().at(path)?, faults: Vec::new(), skipped };
        let is_archive = archive::is_archive(&download.folder);
        if is_archive {
            // A link could hand one student another's work.
            let unpacked = workspace.unpack(&download.folder, ArchiveLimits::PACKAGE, false)??;
            for (name, why) in unpacked.faults {
                if name.is_absolute() || name.starts_with("..") {
                    (workspace.warn)(Warning::Download(format!(
                        "{} is left out: {why}",
                        name.display()
                    )));
                } else {
                    download.faults.push((unpacked.folder.join(name), why));
                }
            }
            download.folder = unpacked.folder;
        }
        for depth in 0..MAX_WRAPPERS {
            let mut entries = download.entries(&download.folder)?;
            if !platforms::is_download(&download.folder, &entries) {
                entries.retain(|entry| !naming::is_document(entry, workspace.settings));
            }
            match &entries[..] {
                [only] if download.holds_class(only, is_archive && depth == 0, workspace)? => {
                    download.folder = only.clone()
                }
                _ => break,
            }
        }
        Ok(download)
    }

    /// What `folder` holds, or would but for a fault.
    pub fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut entries = files::children(folder)?;
        for (path, _) in &self.faults {
            let first = path.strip_prefix(folder).ok().and_then(|rest| rest.iter().next());
            let entry = first.map(|name| folder.join(name));
            entries.extend(entry.filter(|entry| !entries.contains(entry)));
        }
        entries.retain(|entry| !self.skipped.contains(entry));
        Ok(entries)
    }

    /// Whether `entry` is there. A disk that ignores letter case would give another student's in
    /// place of one that could not be unpacked.
    pub fn has(&self, entry: &Path) -> bool {
        let is_listed = |path: &Path| {
            files::children(files::parent(path)).is_ok_and(|all| all.iter().any(|it| it == path))
        };
        let is_whole = !self.faults.iter().any(|(path, _)| path.starts_with(entry));
        let mut levels = entry.ancestors().take_while(|path| *path != self.folder);
        entry.symlink_metadata().is_ok() && (is_whole || levels.all(is_listed))
    }

    /// In words, those at or below `entry`.
    pub fn faults_in(&self, entry: &Path) -> Vec<String> {
        let describe = |(path, why): &(PathBuf, String)| {
            let name = path.strip_prefix(files::parent(entry)).ok()?;
            path.starts_with(entry).then(|| format!("{}: {why}", name.display()))
        };
        self.faults.iter().filter_map(describe).collect()
    }

    /// Whether a download's only entry is a folder around the class, and not a class of one. At the
    /// top of an archive, such a folder is the usual thing.
    fn holds_class(&self, only: &Path, is_usual: bool, workspace: Workspace) -> Result<bool> {
        let inner = self.entries(only)?;
        let names_problem = |path: &Path| workspace.problems.has_stem_of(path);
        if !only.is_dir() || platforms::is_one_students(only) || names_problem(only) {
            return Ok(false);
        }
        if platforms::is_download(only, &inner) {
            return Ok(true);
        }
        let warn = |reading: &str| {
            (workspace.warn)(Warning::Download(format!(
                "{} is the only entry{reading}",
                files::name(only)
            )))
        };
        let is_work = program::is_project(only)
            || inner.iter().any(|path| path.is_file() && names_problem(path));
        if is_usual
            && !is_work
            && matches!(&inner[..], [one] if one.is_dir() && !names_problem(one))
        {
            warn(", and is treated as the folder of the whole class");
            return Ok(true);
        }
        let holds_several = inner.iter().filter(|path| archive::is_archive(path)).count() > 1
            || holds_rival_programs(only, workspace)?;
        let is_class = holds_several && !is_work;
        if is_class && !is_usual {
            warn(" and holds several programs, so it is treated as the whole class");
        } else if !is_class
            && (holds_several
                || (!is_work && inner.iter().filter(|path| path.is_dir()).count() > 1))
        {
            warn(
                ", and is treated as one student; if it holds the whole class, give that folder \
                 as the submissions",
            );
        }
        Ok(is_class)
    }
}

/// Whether `folder`, read as one student's, has more than one program for some problem.
fn holds_rival_programs(folder: &Path, workspace: Workspace) -> Result<bool> {
    // No one student has so many files of their own.
    if program::list_project(&folder.real_path().at(folder)?).is_too_large {
        return Ok(true);
    }
    let mut as_one = HandIn::default();
    as_one.take(workspace, folder, None, Path::new(""))?;
    let Workspace { problems, settings, .. } = workspace;
    let has_rivals = |problem: &String| match matching::choose(
        &as_one,
        Wanted { problem, has_driver: false, harness: None, rules: &BuildRules::default() },
        problems,
        settings,
    ) {
        Ok(choice) => choice.has_rivals,
        Err(none) => none.status == Status::Ambiguous,
    };
    Ok(problems.iter().any(has_rivals))
}
