//! Writing a class's files. A file that someone has edited since is set aside, never overwritten.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{class, page, spreadsheet};
use crate::class::Gradebook;
use crate::error::{Context, Result};
use crate::files;

/// Lists the hashes of the files that the grader wrote into the folder.
const LEDGER: &str = ".grader-files";
const FEEDBACK: &str = "feedback";

fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// Returns where edited files were moved. A shard gets only `results.json`.
pub(crate) fn write(book: &Gradebook, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut planned = vec![(folder.join("results.json"), serde_json::to_vec(book).at(folder)?)];
    if book.shard.is_none() {
        planned.extend([
            (folder.join("grades.csv"), spreadsheet::render(book)?),
            (folder.join("report.html"), page::render(book)?.into_bytes()),
        ]);
        let mut taken = BTreeSet::new();
        for entries in book.by_student() {
            let name = files::safe_name(&entries[0].student);
            let mut candidates =
                [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
            let name = candidates.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
            planned.push((folder.join(FEEDBACK).join(name + ".txt"), class::feedback(entries).into_bytes()));
        }
    }
    let ledger = folder.join(LEDGER);
    let earlier = fs::read_to_string(&ledger).unwrap_or_default();
    let ours: BTreeSet<_> = earlier.lines().collect();
    let present: String = planned.iter().map(|(_, content)| hash(content) + "\n").collect();
    // Both generations are listed while they are swapped, so a kill leaves no file looking edited.
    files::write(&ledger, earlier.clone() + &present)?;
    let mut set_aside = Vec::new();
    for (path, content) in &planned {
        match fs::read(path) {
            Ok(existing) if existing == *content => continue,
            Ok(existing) if !ours.contains(hash(&existing).as_str()) => {
                let mut names = (1..)
                    .map(|number| path.with_extension(format!("edited-{number}.{}", files::extension(path))));
                let kept = names.find(|name| !name.exists()).unwrap_or_default();
                fs::rename(path, &kept).at(path)?;
                set_aside.push(kept);
            }
            _ => {}
        }
        files::write(path, content)?;
    }
    let current: BTreeSet<_> = planned.iter().map(|(path, _)| path).collect();
    let listed = [folder.to_owned(), folder.join(FEEDBACK)]
        .into_iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    for path in listed.filter(|path| !current.contains(path)) {
        let is_outdated = || {
            files::parent(&path).ends_with(FEEDBACK)
                && fs::read(&path).is_ok_and(|content| ours.contains(hash(&content).as_str()))
        };
        if files::name(&path).starts_with(files::DRAFT_PREFIX) || is_outdated() {
            fs::remove_file(&path).at(&path)?;
        }
    }
    files::write(&ledger, present)?;
    Ok(set_aside)
}
