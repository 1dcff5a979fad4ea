//! Sorting a download into one hand-in for each student.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::download::Download;
use super::hand_in::{HandIn, Workspace};
use super::naming;
use super::platforms::{Label, Platforms, Role};
use super::student::Student;
use crate::error::{Result, bail};
use crate::{archive, files};

/// `skipped` are folders that may lie among the submissions without being one.
pub(super) fn hand_ins(
    path: &Path,
    skipped: &[PathBuf],
    workspace: Workspace,
) -> Result<Vec<HandIn>> {
    let download = Download::open(path, skipped, workspace)?;
    let mut roll = Roll { download: &download, workspace, hand_ins: BTreeMap::new() };
    for (folder, problem) in folders_of_students(&download, workspace.problems)? {
        roll.add_all(&folder, problem)?;
    }
    if roll.hand_ins.is_empty() {
        bail!(
            "{}: no submissions; \
             expected a folder or an archive with a file, folder or archive for each student",
            path.display()
        );
    }
    let mut hand_ins: Vec<_> = roll.hand_ins.into_values().collect();
    hand_ins.iter_mut().try_for_each(|hand_in| hand_in.undo_repeat_marks(workspace.problems))?;
    Ok(with_distinct_names(hand_ins))
}

/// A download may be sorted the other way round, with the students inside a folder for each
/// problem. Each such folder comes with its problem.
fn folders_of_students<'a>(
    download: &Download,
    problems: &'a [String],
) -> Result<Vec<(PathBuf, Option<&'a String>)>> {
    let is_stray = |entry: &PathBuf| {
        entry.is_file() && ["txt", "md", "pdf", "csv"].contains(&files::extension(entry).as_str())
    };
    let with_problem = |entry: PathBuf| {
        let problem = problems.iter().find(|id| id.eq_ignore_ascii_case(&files::name(&entry)))?;
        entry.is_dir().then_some((entry, Some(problem)))
    };
    let entries = download.entries(&download.folder)?.into_iter().filter(|entry| !is_stray(entry));
    Ok(match entries.map(with_problem).collect::<Option<Vec<_>>>() {
        Some(by_problem) if !by_problem.is_empty() => by_problem,
        _ => vec![(download.folder.clone(), None)],
    })
}

/// The students found so far, by name and id.
struct Roll<'a> {
    download: &'a Download<'a>,
    workspace: Workspace<'a>,
    hand_ins: BTreeMap<(String, Option<String>), HandIn>,
}

impl Roll<'_> {
    /// Adds each entry of `folder`, all of which are for `problem` if that is set.
    fn add_all(&mut self, folder: &Path, problem: Option<&String>) -> Result<()> {
        let Workspace { settings, problems, .. } = self.workspace;
        let entries = self.download.entries(folder)?;
        let is_program = |path: &Path| {
            archive::is_archive(path)
                || settings.by_extension(path).is_some_and(|language| language.can_start_in(path))
        };
        let platforms = Platforms::of(folder, &entries, is_program)?;
        for entry in &entries {
            let (label, problem) = match platforms.read(entry) {
                Some(label) => (label, problem),
                None => {
                    let (name, own) = naming::read(
                        entry,
                        if problem.is_some() { &[] } else { problems },
                        settings,
                    );
                    let students = vec![Student { name, id: None }];
                    (Label { students, ..Label::default() }, problem.or(own))
                }
            };
            for student in &label.students {
                self.add(student, entry, &label, problem)?;
            }
        }
        Ok(())
    }

    fn add(
        &mut self,
        student: &Student,
        entry: &Path,
        label: &Label,
        problem: Option<&String>,
    ) -> Result<()> {
        // Students do not spell their names alike from file to file.
        let name =
            if problem.is_some() { student.name.to_lowercase() } else { student.name.clone() };
        let known = self.hand_ins.entry((name, student.id.clone()));
        let hand_in = known.or_insert_with(|| HandIn::new(student.clone()));
        hand_in.is_late |= label.is_late;
        let original = match &label.role {
            Role::Work => None,
            Role::Renamed(name) => Some(name.as_str()),
            Role::Receipt => return Ok(()),
            Role::Superseded(time) => {
                let note = format!("the attempt of {time} is not the latest, and was not graded");
                if !hand_in.notes.contains(&note) {
                    hand_in.notes.push(note);
                }
                return Ok(());
            }
        };
        hand_in.faults.extend(self.download.faults_in(entry));
        if entry.symlink_metadata().is_err() {
            return Ok(());
        }
        hand_in.take(self.workspace, entry, original, Path::new(problem.map_or("", String::as_str)))
    }
}

/// Namesakes are told apart by their ids. Without ids, they are one student.
fn with_distinct_names(hand_ins: Vec<HandIn>) -> Vec<HandIn> {
    let mut namesakes = BTreeMap::<String, usize>::new();
    for hand_in in &hand_ins {
        *namesakes.entry(hand_in.student.name.clone()).or_default() += 1;
    }
    let mut merged = BTreeMap::new();
    for HandIn { mut student, is_late, files, faults, notes, .. } in hand_ins {
        if namesakes[&student.name] > 1
            && let Some(id) = &student.id
        {
            student.name = format!("{} ({id})", student.name);
        }
        let row = merged.entry(student.name.clone()).or_insert_with(|| HandIn::new(student));
        row.is_late |= is_late;
        row.files.extend(files);
        row.faults.extend(faults);
        row.notes.extend(notes);
    }
    merged.into_values().collect()
}
