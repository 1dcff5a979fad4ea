//! The files of a class's results.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::ledger::Ledger;
use super::{feedback, page, spreadsheet};
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::workflows::class::{Entry, Gradebook};

const FEEDBACK: &str = "feedback";
const FEEDBACK_ZIP: &str = "feedback.zip";
const IMPORT: &str = "import.csv";
const SIMILARITY: &str = "similarity";
const PROPOSED: &str = "proposed-cases";

/// Keeps other graders from `folder` until what is returned is dropped. While another has it,
/// `wait` is called again and again.
pub(crate) fn claim(folder: &Path, mut wait: impl FnMut() -> Result<()>) -> Result<File> {
    fs::create_dir_all(folder).at(folder)?;
    let lock = files::open_lock(&folder.join(files::RESULTS_LOCK)).at(folder)?;
    while let Err(TryLockError::WouldBlock) = lock.try_lock() {
        wait()?;
    }
    Ok(lock)
}

/// A shard gets only `results.json`. Returns where edited files were moved.
pub(crate) fn write(book: &Gradebook, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut ledger = Ledger::open(folder)?;
    ledger.put_with(Path::new("results.json"), |file| Ok(serde_json::to_writer(file, book)?))?;
    if book.shard.is_none() {
        ledger.put("grades.csv", spreadsheet::render(book)?)?;
        ledger.put_with(Path::new("report.html"), |file| page::write(book, file))?;
        book.import.iter().try_for_each(|import| ledger.put(IMPORT, &import.text))?;
        let students = with_file_names(book);
        write_feedback(book, &students, &mut ledger)?;
        write_sources(&students, &mut ledger)?;
        write_proposed_cases(book, &mut ledger)?;
    }
    ledger.close(&[FEEDBACK, IMPORT, SIMILARITY, PROPOSED])
}

/// Each student's entries, with a name that is theirs alone on any file system.
fn with_file_names(book: &Gradebook) -> Vec<(String, &[Entry])> {
    let (mut taken, mut students) = (BTreeSet::new(), Vec::new());
    for entries in book.by_student() {
        let name = files::safe_name(&entries[0].student.name);
        let mut candidates =
            [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
        let name = candidates.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        students.push((name, entries));
    }
    students
}

/// For a platform the zip has only those to whom it can hand a file, as it might take a number in
/// another name for someone's id.
fn write_feedback(
    book: &Gradebook,
    students: &[(String, &[Entry])],
    ledger: &mut Ledger,
) -> Result<()> {
    let is_for_platform = book.results.iter().any(|entry| entry.feedback_name.is_some());
    let mut zipped = BTreeMap::<_, String>::new();
    for (name, entries) in students {
        let (name, text) = (format!("{name}.txt"), feedback::render(book, entries));
        ledger.put(Path::new(FEEDBACK).join(&name), &text)?;
        let in_zip = if is_for_platform { entries[0].feedback_name.clone() } else { Some(name) };
        let Some(in_zip) = in_zip else { continue };
        // A team gets one file, which must not tell what was decided on one member.
        let is_shared = zipped.contains_key(&in_zip);
        zipped.insert(in_zip, if is_shared { feedback::render_for_team(entries) } else { text });
    }
    let in_its_form = |(name, text): (String, String)| match name.ends_with(".zip") {
        true => Ok((name, zip_of([Ok(("feedback.txt".to_owned(), text.into()))])?)),
        false => Ok((name, text.into())),
    };
    ledger.put(FEEDBACK_ZIP, zip_of(zipped.into_iter().map(in_its_form))?)
}

fn zip_of(files: impl IntoIterator<Item = Result<(String, Vec<u8>)>>) -> Result<Vec<u8>> {
    // Without a time in it, the same results give the same bytes.
    let options = SimpleFileOptions::default()
        .system(zip::System::Unix)
        .compression_method(CompressionMethod::Stored)
        .last_modified_time(DateTime::default());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let (name, content) = file?;
        zip.start_file(name, options).context(FEEDBACK_ZIP)?;
        zip.write_all(&content).context(FEEDBACK_ZIP)?;
    }
    Ok(zip.finish().context(FEEDBACK_ZIP)?.into_inner())
}

/// A folder for each problem, and in it one for each student, as detectors of similarity expect.
fn write_sources(students: &[(String, &[Entry])], ledger: &mut Ledger) -> Result<()> {
    for (name, entries) in students {
        for Entry { report, sources, .. } in *entries {
            let folder = Path::new(SIMILARITY).join(files::safe_name(&report.problem)).join(name);
            for source in
                sources.iter().filter(|it| !it.given && files::stays_inside(Path::new(&it.name)))
            {
                ledger.put(
                    files::normalize(&folder.join(&source.name)),
                    source.text.clone() + "\n",
                )?;
            }
        }
    }
    Ok(())
}

fn write_proposed_cases(book: &Gradebook, ledger: &mut Ledger) -> Result<()> {
    for (problem, check) in &book.cross_checks {
        let folder = Path::new(PROPOSED).join(files::safe_name(problem));
        for (case, number) in check.cases.iter().zip(1..) {
            ledger.put(folder.join(format!("cross-check-{number}.in")), &case.input)?;
            ledger.put(folder.join(format!("cross-check-{number}.ans")), &case.answer)?;
        }
    }
    Ok(())
}
