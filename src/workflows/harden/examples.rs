//! Sorting a problem's solutions into the right ones and the wrong ones that its cases let pass.

use crate::base::error::{ErrorKind, Result, bail};
use crate::base::model::{Report, Verdict};
use crate::base::suggestion::{Note, Suggestion};
use crate::engine::judge::{Policy, Skipping, Submission, TestSet};
use crate::engine::problem::Example;
use crate::engine::program::Program;

#[derive(Default)]
pub(super) struct Examples<'a> {
    /// They pass every case with full credit. The one that answers come from is the first.
    pub right: Vec<(Submission<'a>, Program)>,
    pub passing_wrong: Vec<Program>,
    pub notes: Vec<Note>,
}

impl<'a> Examples<'a> {
    pub fn judge(set: &'a TestSet) -> Result<Self> {
        let (engine, problem) = (set.judge.engine, set.judge.problem);
        let is_reference =
            |example: &Example| Some(&example.program) == problem.authoring().reference.as_ref();
        let mut listed = problem.authoring().examples_with_reference();
        listed.retain(|example| {
            example.must_fail() || (example.must_pass() && example.only.is_none())
        });
        listed.sort_by_key(|example| !is_reference(example));
        let _stage =
            engine.stage("judging the listed solutions", Some(listed.len() * set.cases.len()));
        let judged = engine.workers.map(&listed, |example| {
            let policy = Policy { skipping: Skipping::AfterFailure, ..Policy::default() };
            let submission = match set.admit(&example.program) {
                Err(error) if error.kind() == ErrorKind::NoToolchain && !is_reference(example) => {
                    return Ok(Err(error.within("not run").to_note()));
                }
                admitted => admitted?,
            };
            Ok(Ok((set.evaluate(&submission, policy)?, submission)))
        })?;
        let mut examples = Self::default();
        for (example, judged) in listed.iter().zip(judged) {
            match judged {
                Ok((report, _)) if is_reference(example) && report.verdict != Verdict::Accepted => {
                    bail!(kind = BadData, "the reference {}", failure(&report));
                }
                Ok((report, submission)) => examples.add(example, &report, submission)?,
                Err(note) => examples.notes.push(note),
            }
        }
        if examples.right.is_empty() {
            let id = problem.id();
            bail!(Suggestion::NameReference => "{id} has no solution that passes its cases");
        }
        Ok(examples)
    }

    fn add(
        &mut self,
        example: &Example,
        report: &Report,
        submission: Submission<'a>,
    ) -> Result<()> {
        let is_accepted = report.verdict == Verdict::Accepted;
        let program = if is_accepted { submission.program()?.ok() } else { None };
        let is_partial = report.cases.iter().any(|case| case.partial);
        match program.cloned() {
            Some(program) if example.must_fail() => self.passing_wrong.push(program),
            Some(_) if is_partial && !self.right.is_empty() => {}
            Some(program) => self.right.push((submission, program)),
            None if example.must_fail() => {}
            None => self.notes.push(Note::new(format!("left out, because {}", failure(report)))),
        }
        Ok(())
    }
}

fn failure(report: &Report) -> String {
    let Report { submission, verdict, message, .. } = report;
    match report.first_failure() {
        Some(case) => format!("{submission} gets {verdict} on {}: {}", case.name, case.message),
        None => format!("{submission} gets {verdict}: {message}"),
    }
}
