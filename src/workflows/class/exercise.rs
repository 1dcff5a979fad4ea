//! One problem of an assignment, ready for every student.

use std::path::Path;
use std::time::Duration;

use super::assignment::{AssignedProblem, Assignment};
use super::entry::{Entry, Step};
use super::explaining::{self, Explanation};
use super::hand_in::HandIn;
use super::matching::{self, Unmatched, Wanted};
use super::participant::Participant;
use super::problem_ids::ProblemIds;
use crate::analysis::search::InputPool;
use crate::base::error::{Context, ErrorKind, Result, bail};
use crate::base::files::{self, RealPath};
use crate::base::model::{ProgramSpec, Status};
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::generate::prepare;
use crate::engine::judge::{Engine, Policy, ResultStore, Submission, TestSet};
use crate::engine::program::Choice;
use crate::platform;

pub(super) struct Exercise<'a> {
    pub set: TestSet<'a>,
    pub stored: ResultStore,
    pub assigned: &'a AssignedProblem,
    assignment: &'a Assignment,
    /// The ids of all the assignment's problems.
    ids: &'a ProblemIds,
}

/// An entry, with the attempt that it is for.
pub(super) struct Graded<'a> {
    pub entry: Entry,
    pub attempt: &'a HandIn,
}

impl<'a> Exercise<'a> {
    pub fn new(
        engine: &'a Engine,
        assigned: &'a AssignedProblem,
        assignment: &'a Assignment,
        ids: &'a ProblemIds,
    ) -> Result<Self> {
        let problem = &assigned.problem;
        let set = prepare(engine, problem, &assigned.selection)?.without_guessed_cases();
        let mut answers = set.cases.iter().filter_map(|case| case.answer.as_ref()?.path());
        if let Some(answer) = answers.find(|answer| platform::is_system_path(answer))
            && engine.executor().is_sandboxed()
        {
            bail!(
                "every program may read {}, because it is in a system folder; copy the problem \
                 to a folder of your own",
                answer.display()
            );
        }
        if let Some(case) = set.cases.iter().find(|case| case.answer.is_none()) {
            bail!(
                problem.suggestion_for_missing_answers() =>
                "{}: case {} has no answer, so nobody could pass it",
                problem.id(),
                case.name
            );
        }
        refuse_cases_among_submissions(&set, &assignment.submissions)?;
        let stored = ResultStore::new(&set, assignment.rejudge)?;
        Ok(Self { set, stored, assigned, assignment, ids })
    }

    pub fn id(&self) -> &str {
        self.assigned.problem.id()
    }

    fn choose(&self, attempt: &HandIn) -> Result<Choice, Unmatched> {
        let (problem, settings) = (&self.assigned.problem, self.set.judge.engine.settings());
        matching::choose(attempt, Wanted::of(problem), self.ids, settings)
    }

    /// The program of an attempt that was judged before.
    pub fn admit_again(&self, attempt: &HandIn) -> Result<Submission<'_>> {
        match self.choose(attempt) {
            Ok(choice) => self.set.admit(&self.assigned.problem.complete(choice.source)),
            Err(Unmatched { reason, .. }) => bail!("{reason}"),
        }
    }

    /// It changes no grade, so a fault of the machine costs only the explanation.
    pub fn explain(
        &self,
        graded: &Graded,
        pool: Option<&InputPool>,
        budget: Duration,
    ) -> Result<Explanation> {
        let Entry { student, report, .. } = &graded.entry;
        let explained = self.admit_again(graded.attempt).and_then(|submission| {
            explaining::explain(&self.set, &self.stored, &submission, report, pool, budget)
        });
        match explained {
            Err(error) if !error.is_cancelled() => {
                let text = format!("the program of {} was not explained: {error}", student.name);
                self.set.judge.warn(text);
                Ok(Explanation::default())
            }
            explanation => explanation,
        }
    }

    /// The best of the participant's attempts. One that could not be judged might be better still.
    pub fn grade<'p>(&self, participant: &'p Participant) -> Result<Graded<'p>> {
        let mut all = Vec::new();
        for attempt in &participant.attempts {
            let mut entry = self.judge(participant, attempt)?;
            self.weigh(&mut entry, attempt)?;
            (entry.late, entry.feedback_name) =
                (attempt.is_late(), participant.feedback_name.clone());
            all.push(Graded { entry, attempt });
        }
        let count = all.len();
        let worth = |it: &Graded| it.entry.grade().unwrap_or(f64::INFINITY);
        let has_work = |it: &Graded| it.entry.report.status != Status::Missing;
        let best = all.into_iter().max_by(|one, other| {
            worth(one).total_cmp(&worth(other)).then(has_work(one).cmp(&has_work(other)))
        });
        let mut best = best.expect("everyone has an attempt");
        if count > 1 {
            let note = format!(
                "the attempt {} was graded, because it is the best of {count}",
                best.attempt.name
            );
            best.entry.notes.push(text::escape(note));
        }
        Ok(best)
    }

    /// Applies the problem's weight and the late penalty.
    fn weigh(&self, entry: &mut Entry, attempt: &HandIn) -> Result<()> {
        if let Some(weight) = self.assigned.weight {
            let Some(most) = entry.report.max_score.filter(|most| *most > 0.0) else {
                bail!("{} has no maximum score, so it cannot be given a weight", self.id());
            };
            entry.add_step(Step::new("weighted", entry.report.score / most * weight, Some(weight)));
        }
        if let Some((share, reason)) = self.assignment.deadline.cost(attempt.lateness)
            && entry.report.score > 0.0
        {
            let left = entry.report.score * (1.0 - share);
            entry.add_step(Step::new(&reason, left, entry.report.max_score));
        }
        Ok(())
    }

    fn judge(&self, participant: &Participant, attempt: &HandIn) -> Result<Entry> {
        let (student, mut notes) = (participant.student.clone(), attempt.notes.clone());
        let mut entry = match self.choose(attempt) {
            Ok(Choice { source, passed_over, .. }) => {
                notes.splice(0..0, attempt.faults.iter().map(|fault| format!("not read: {fault}")));
                if !passed_over.is_empty() {
                    let others = text::some_paths(&passed_over);
                    notes.push(format!(
                        "{} was graded, and these files were ignored: {others}",
                        source.label
                    ));
                }
                let mut entry =
                    self.evaluate(participant, &self.assigned.problem.complete(source))?;
                if !attempt.faults.is_empty() && !entry.report.has_full_marks() {
                    entry.doubt.get_or_insert("some of the files could not be read".to_owned());
                }
                entry
            }
            Err(Unmatched { status, reason }) => {
                let settings = self.set.judge.engine.settings();
                let wanted = Wanted::of(&self.assigned.problem);
                let unrecognised = status == Status::Missing
                    && matching::has_unrecognised(attempt, wanted, self.ids, settings);
                let report = self.set.unjudged("", None, status, Note::new(reason));
                Entry { unrecognised, ..Entry::new(student, report, None) }
            }
        };
        entry.doubt = entry.doubt.or(participant.doubt.clone()).map(text::escape);
        Ok(Entry { notes: notes.iter().map(text::escape).collect(), ..entry })
    }

    fn evaluate(&self, participant: &Participant, spec: &ProgramSpec) -> Result<Entry> {
        let (set, student) = (&self.set, participant.student.clone());
        let policy = Policy { stored: Some(&self.stored), ..Policy::default() };
        let (status, why) = match set.admit(spec) {
            Ok(submission) => match set.evaluate(&submission, policy) {
                Err(error) if error.kind() == ErrorKind::NoToolchain => (Status::JudgeError, error),
                report => {
                    let report = report?;
                    let doubt = set.doubt(&submission, &report, policy)?;
                    return Ok(Entry {
                        doubt,
                        ..Entry::new(student, report, submission.sources())
                    });
                }
            },
            Err(error) if error.kind() == ErrorKind::NoToolchain => (Status::JudgeError, error),
            Err(error) => (Status::Unreadable, error),
        };
        Ok(Entry::new(student, set.unjudged(&spec.to_string(), None, status, why.to_note()), None))
    }
}

/// Inside a problem's folder, a student's own test files would count as cases for the whole class.
fn refuse_cases_among_submissions(set: &TestSet, submissions: &Path) -> Result<()> {
    let (root, folder) =
        (&set.judge.problem.origin().root, submissions.real_path().at(submissions)?);
    let mut inputs = set.cases.iter().filter_map(|case| case.input.path());
    match inputs.find(|input| !root.starts_with(&folder) && input.starts_with(&folder)) {
        Some(input) => bail!(
            "{} would be treated as a test case; move the submissions out of the problem's folder",
            files::shown(input)
        ),
        None => Ok(()),
    }
}
