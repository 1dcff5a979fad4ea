//! The files of a class's results.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use zip::CompressionMethod;

use super::ledger::Ledger;
use super::{feedback, page, spreadsheet};
use crate::base::error::{Context, Result};
use crate::base::model::Data;
use crate::base::{archive, files};
use crate::engine::problem::CALL_EXTENSION;
use crate::workflows::class::{Entry, Gradebook};

const FEEDBACK: &str = "feedback";
const FEEDBACK_ZIP: &str = "feedback.zip";
const IMPORT: &str = "import.csv";
const SIMILARITY: &str = "similarity";
const PROPOSED: &str = "proposed-cases";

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
    let in_its_form = |(name, text): (String, String)| {
        let mut content = text.into_bytes();
        if name.ends_with(".zip") {
            content = zip_of(&[("feedback.txt".to_owned(), content.into())])?;
        }
        Ok((name, content.into()))
    };
    let files = zipped.into_iter().map(in_its_form).collect::<Result<Vec<_>>>()?;
    ledger.put(FEEDBACK_ZIP, zip_of(&files)?)
}

fn zip_of(files: &[(String, Data)]) -> Result<Vec<u8>> {
    let files = files.iter().map(|(name, data)| (name.as_str(), data, false));
    let zip = archive::pack(files, CompressionMethod::Stored, Cursor::default());
    Ok(zip.context(FEEDBACK_ZIP)?.into_inner())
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
            let extension = if check.calls { CALL_EXTENSION } else { "in" };
            ledger.put(folder.join(format!("cross-check-{number}.{extension}")), &case.input)?;
            ledger.put(folder.join(format!("cross-check-{number}.ans")), &case.answer)?;
        }
    }
    Ok(())
}
