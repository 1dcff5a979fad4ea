//! Who is in the class, and who was late: all that is settled before anything is judged.

use super::assignment::Assignment;
use super::hand_in::Workspace;
use super::intake;
use super::participant::{Participant, make_names_distinct};
use super::problem_ids::ProblemIds;
use super::roster::ImportPlan;
use super::student::Notice;
use crate::error::Result;
use crate::files::RealPath;
use crate::judge::Engine;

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
    let Assignment { submissions, roster, deadline, out, own_files, .. } = assignment;
    let roots = assignment.problems.iter().map(|own| &own.problem.origin().root);
    let not_students = roots.chain([out]).chain(own_files);
    let skipped: Vec<_> = not_students.filter_map(|path| path.real_path().ok()).collect();
    let workspace = Workspace {
        store: engine.store(),
        scratch: engine.executor().scratch(),
        settings: engine.settings(),
        problems: ids,
        name_encoding: assignment.name_encoding,
        warn: &|warning| engine.warn(warning),
    };
    let mut class = intake::participants(submissions, &skipped, assignment.attempt, workspace)?;
    let mut notices = Vec::new();
    if let Some(roster) = roster {
        notices = roster.enrol(&mut class, deadline.needs_times())?;
    }
    make_names_distinct(&mut class);
    notices.extend(deadline.apply(&mut class)?);
    let import = roster.as_ref().map(|roster| roster.plan(&class));
    Ok(Enrolment { class, notices, import })
}
