//! Writing a class's files. A file that someone has edited since is set aside, never overwritten.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::{feedback, page, spreadsheet};
use crate::class::Gradebook;
use crate::error::{Context, Result};
use crate::files;

/// Lists the hashes of the files that the grader wrote into the folder.
const LEDGER: &str = ".grader-files";
const LOCK: &str = ".grader-lock";
const FEEDBACK: &str = "feedback";

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// Keeps other graders from `folder` until what is returned is dropped. While another has it,
/// `wait` is called again and again.
pub(crate) fn claim(folder: &Path, mut wait: impl FnMut() -> Result<()>) -> Result<File> {
    fs::create_dir_all(folder).at(folder)?;
    let lock = files::open_lock(&folder.join(LOCK)).at(folder)?;
    while let Err(TryLockError::WouldBlock) = lock.try_lock() {
        wait()?;
    }
    Ok(lock)
}

/// Returns where edited files were moved.
pub(crate) fn write(book: &Gradebook, folder: &Path) -> Result<Vec<PathBuf>> {
    let planned = render(book, folder)?;
    let ledger = folder.join(LEDGER);
    let earlier = fs::read_to_string(&ledger).unwrap_or_default();
    let ours: BTreeSet<_> = earlier.lines().collect();
    let is_ours = |content: &[u8]| ours.contains(hash(content).as_str());
    let present: String = planned.iter().map(|(_, content)| hash(content) + "\n").collect();
    // Both generations are listed while they are swapped, so a kill leaves no file looking edited.
    files::write(&ledger, earlier.clone() + &present)?;
    let mut edited = Vec::new();
    for (path, content) in &planned {
        match fs::read(path) {
            Ok(existing) if existing == *content => continue,
            Ok(existing) if !is_ours(&existing) => edited.push(set_aside(path)?),
            _ => {}
        }
        files::write(path, content)?;
    }
    let current: BTreeSet<_> = planned.iter().map(|(path, _)| path).collect();
    let listed = fs::read_dir(folder.join(FEEDBACK)).into_iter().flatten().flatten();
    for path in listed.map(|entry| entry.path()).filter(|path| !current.contains(path)) {
        if fs::read(&path).is_ok_and(|content| is_ours(&content)) {
            fs::remove_file(&path).at(&path)?;
        }
    }
    files::remove_stale_drafts(folder);
    files::write(&ledger, present)?;
    Ok(edited)
}

/// Every file with its content. A shard gets only `results.json`.
fn render(book: &Gradebook, folder: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut planned = vec![(folder.join("results.json"), serde_json::to_vec(book).at(folder)?)];
    if book.shard.is_some() {
        return Ok(planned);
    }
    planned.push((folder.join("grades.csv"), spreadsheet::render(book)?));
    planned.push((folder.join("report.html"), page::render(book)?.into_bytes()));
    let mut taken = BTreeSet::new();
    for entries in book.by_student() {
        let name = files::safe_name(&entries[0].student.name);
        let mut candidates =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let name = candidates.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        let path = folder.join(FEEDBACK).join(name + ".txt");
        planned.push((path, feedback::render(entries, book.shows_repairs).into_bytes()));
    }
    Ok(planned)
}

/// Returns its new path.
fn set_aside(path: &Path) -> Result<PathBuf> {
    let extension = files::extension(path);
    let mut names = (1..).map(|number| path.with_extension(format!("edited-{number}.{extension}")));
    let kept = names.find(|name| !name.exists()).unwrap_or_default();
    fs::rename(path, &kept).at(path)?;
    Ok(kept)
}
