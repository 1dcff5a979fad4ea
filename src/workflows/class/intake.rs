//! Sorting a download by student.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::assignment::AttemptChoice;
use super::attempts::{Attempt, Piece, Sorter};
use super::download::Download;
use super::hand_in::{HandIn, Lateness, Workspace};
use super::naming;
use super::participant::Participant;
use super::platforms::{Label, Platform, Platforms, Role};
use super::student::Student;
use crate::base::error::Result;
use crate::base::{archive, files};

/// `skipped` are folders that may lie among the submissions without being one.
pub(super) fn participants(
    path: &Path,
    skipped: &[PathBuf],
    choice: AttemptChoice,
    workspace: Workspace,
) -> Result<Vec<Participant>> {
    let download = Download::open(path, skipped, workspace)?;
    let mut roll = Roll { download: &download, workspace, found: BTreeMap::new() };
    for (folder, problem) in folders_of_students(&download, workspace)? {
        roll.add_all(&folder, problem)?;
    }
    roll.join_second_copies();
    // Namesakes without ids are one student.
    let mut merged = BTreeMap::<_, Vec<_>>::new();
    for (Student { name, id }, pieces) in std::mem::take(&mut roll.found).into_values() {
        merged.entry((name, id)).or_default().extend(pieces);
    }
    let participant =
        |((name, id), pieces): (_, Vec<_>)| roll.participant(Student { name, id }, &pieces, choice);
    merged.into_iter().map(participant).collect()
}

/// A download may be sorted the other way round, with the students inside a folder for each
/// problem. Each such folder comes with its problem.
fn folders_of_students<'a>(
    download: &Download,
    Workspace { problems, settings, .. }: Workspace<'a>,
) -> Result<Vec<(PathBuf, Option<&'a String>)>> {
    let is_stray = |entry: &PathBuf| naming::is_document(entry, settings);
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

/// A student's name and id.
type Identity = (String, Option<String>);

/// The students found so far.
struct Roll<'a> {
    download: &'a Download<'a>,
    workspace: Workspace<'a>,
    found: BTreeMap<Identity, (Student, Vec<Piece<'a>>)>,
}

impl<'a> Roll<'a> {
    fn is_program(&self, path: &Path) -> bool {
        let language = self.workspace.settings.by_extension(path);
        archive::is_archive(path) || language.is_some_and(|language| language.can_start_in(path))
    }

    /// Adds each entry of `folder`, all of which are for `problem` if that is set.
    fn add_all(&mut self, folder: &Path, problem: Option<&'a String>) -> Result<()> {
        let Workspace { settings, problems, .. } = self.workspace;
        let entries = self.download.entries(folder)?;
        let platforms = Platforms::of(folder, &entries, |path| self.is_program(path))?;
        for entry in entries {
            let (label, problem) = match platforms.read(&entry) {
                Some(label) => (label, problem),
                None => {
                    let among = if problem.is_some() { &[] } else { &problems[..] };
                    let (name, own) = naming::read(&entry, among, settings);
                    let students = vec![Student { name, id: None }];
                    (Label { students, ..Label::default() }, problem.or(own))
                }
            };
            for student in &label.students {
                // Students do not spell their names alike from file to file.
                let name = if problem.is_some() {
                    student.name.to_lowercase()
                } else {
                    student.name.clone()
                };
                let known = self.found.entry((name, student.id.clone()));
                let (_, pieces) = known.or_insert_with(|| (student.clone(), Vec::new()));
                pieces.push(Piece { entry: entry.clone(), label: label.clone(), problem });
            }
        }
        Ok(())
    }

    /// `ann (1).py` is a second file of `ann`. But `student (1)` and `student (2)` are two people,
    /// unless there is also a `student`.
    fn join_second_copies(&mut self) {
        let unmarked = |(name, _): &Identity| (files::without_copy_mark(name), None);
        let mut marked = BTreeMap::<Identity, Vec<Identity>>::new();
        for key in self.found.keys().filter(|key| key.1.is_none() && unmarked(key) != **key) {
            marked.entry(unmarked(key)).or_default().push(key.clone());
        }
        marked.retain(|original, copies| copies.len() == 1 || self.found.contains_key(original));
        for (original, copies) in marked {
            for (student, pieces) in
                Vec::from_iter(copies.iter().flat_map(|it| self.found.remove(it)))
            {
                let student = Student { name: files::without_copy_mark(&student.name), id: None };
                self.found
                    .entry(original.clone())
                    .or_insert((student, Vec::new()))
                    .1
                    .extend(pieces);
            }
        }
    }

    fn participant(
        &self,
        student: Student,
        pieces: &[Piece],
        choice: AttemptChoice,
    ) -> Result<Participant> {
        let is_program = &|path: &Path| self.is_program(path);
        let mut all = Sorter { problems: self.workspace.problems, is_program }.attempts(pieces);
        // An attempt that is only a comment does not take back the work before it.
        let has_work =
            |it: &Attempt| it.pieces.iter().any(|piece| piece.label.role != Role::Receipt);
        if all.iter().any(has_work) {
            all.retain(has_work);
        }
        let first_kept = if choice == AttemptChoice::Latest { all.len() - 1 } else { 0 };
        let (earlier, kept) = all.split_at(first_kept);
        let mut attempts = kept.iter().map(|it| self.hand_in(it)).collect::<Result<Vec<_>>>()?;
        attempts[0].notes.extend(earlier.iter().map(|attempt| {
            format!("the attempt {} is not the latest, and was not graded", attempt.name)
        }));
        // Text is easier to open than an archive.
        let is_zip = |name: &String| name.ends_with(".zip");
        let latest = all.iter().rev().flat_map(|attempt| &attempt.pieces);
        Ok(Participant {
            student,
            platform: pieces.iter().find_map(|piece| piece.label.platform),
            attempts,
            may_be_stray: pieces.iter().all(|piece| {
                piece.label.platform.is_none()
                    && naming::is_document(&piece.entry, self.workspace.settings)
            }),
            feedback_name: latest
                .filter_map(|piece| piece.label.feedback_name.clone())
                .min_by_key(is_zip),
            ..Participant::default()
        })
    }

    fn hand_in(&self, attempt: &Attempt) -> Result<HandIn> {
        let mut hand_in = HandIn::default();
        hand_in.name = attempt.name.clone();
        for Piece { entry, label, problem } in &attempt.pieces {
            hand_in.time = label.time.or(hand_in.time);
            if label.is_late {
                hand_in.lateness = Lateness::Late { days: None };
            } else if label.platform == Some(Platform::Canvas) && !hand_in.is_late() {
                hand_in.lateness = Lateness::OnTime;
            }
            let original = match &label.role {
                Role::Work => None,
                Role::Renamed(name) => Some(name.as_str()),
                Role::Receipt => continue,
            };
            hand_in.faults.extend(self.download.faults_in(entry));
            if self.download.has(entry) {
                let mut under = PathBuf::from(problem.map_or("", String::as_str));
                let name = files::name(entry);
                if entry.is_dir()
                    && attempt.pieces.len() > 1
                    && files::without_copy_mark(&name) != name
                {
                    under.push(name);
                }
                hand_in.take(self.workspace, entry, original, &under)?;
            }
        }
        hand_in.undo_repeat_marks(self.workspace.problems)?;
        Ok(hand_in)
    }
}
