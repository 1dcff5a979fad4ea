//! Who is in the class, and who was late: all that is settled before anything is judged.

use super::assignment::Assignment;
use super::hand_in::Workspace;
use super::intake;
use super::participant::{Participant, make_names_distinct};
use super::problem_ids::ProblemIds;
use super::roster::{ImportPlan, Roster};
use super::student::Notice;
use crate::base::error::{Result, bail};
use crate::base::files::RealPath;
use crate::base::text::some_paths;
use crate::engine::judge::Engine;

pub(super) struct Enrolment {
    pub class: Vec<Participant>,
    pub notices: Vec<Notice>,
    pub import: Option<ImportPlan>,
}

/// `ids` are those of the assignment's problems.
pub(super) fn enrol(
    engine: &Engine,
    assignment: &Assignment,
    ids: &ProblemIds,
) -> Result<Enrolment> {
    let Assignment { settings, submissions, roster, deadline, out, own_files, .. } = assignment;
    let roots = assignment.problems.iter().map(|it| &it.problem.origin().root);
    let problems_files = assignment.problems.iter().flat_map(|it| it.problem.program_files());
    let not_students = roots.chain([out]).chain(own_files).chain(problems_files);
    let skipped: Vec<_> = not_students.filter_map(|path| path.real_path().ok()).collect();
    let workspace = Workspace {
        store: engine.store(),
        scratch: engine.executor().scratch(),
        settings: engine.settings(),
        problems: ids,
        name_encoding: settings.name_encoding,
        warn: &|warning| engine.warn(warning),
    };
    let attempt = settings.attempt.unwrap_or_default();
    let mut class = intake::participants(submissions, &skipped, attempt, workspace)?;
    let mut notices = Vec::from_iter(leave_out_strays(&mut class, roster.as_ref()));
    if class.is_empty() {
        bail!(
            "{}: no submissions; \
             expected a folder or an archive with a file, folder or archive for each student",
            submissions.display()
        );
    }
    if let Some(roster) = roster {
        notices.extend(roster.enrol(&mut class, deadline.needs_times())?);
    }
    make_names_distinct(&mut class);
    notices.extend(deadline.apply(&mut class)?);
    let import = roster.as_ref().map(|roster| ImportPlan::new(roster, &class));
    Ok(Enrolment { class, notices, import })
}

/// A lone document is a student's work only if the roster has someone of its name.
fn leave_out_strays(class: &mut Vec<Participant>, roster: Option<&Roster>) -> Option<Notice> {
    let mut strays: Vec<_> = class.extract_if(.., |work| work.may_be_stray).collect();
    if let Some(roster) = roster {
        let strangers = roster.take_strangers(&mut strays);
        class.append(&mut strays);
        strays = strangers;
    }
    let files = strays.iter().flat_map(|work| &work.attempts).flat_map(|attempt| &attempt.files);
    let names: Vec<_> = files.map(|file| file.name.clone()).collect();
    let text = format!("these files are not programs, and were left out: {}", some_paths(&names));
    (!names.is_empty()).then(|| Notice::new(text))
}
