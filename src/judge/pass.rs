//! Running a submission once, alone or in a dialogue.

use super::referee::Hearing;
use super::verdict::{self, Ruling};
use super::{Judge, Terms, TestCase};
use crate::error::{Result, bail};
use crate::exec::{self, Command, Outcome, Slot, Unwanted};
use crate::files;
use crate::model::{Bytes, Credit, Data, MIB, Verdict};
use crate::program::Program;

/// One run of the submission.
pub(super) struct Pass {
    pub outcome: Outcome,
    pub output: Data,
    pub stderr: Vec<u8>,
    pub transcript: Vec<u8>,
    /// Unset if the output is yet to be checked.
    pub ruling: Option<Ruling>,
    pub next_input: Option<Data>,
}

impl Judge<'_> {
    /// A fresh folder with the case's files in it, and the command to run there.
    fn set_up(
        &self,
        program: &Program,
        terms: &Terms,
        case: &TestCase,
        input: &Data,
    ) -> Result<(Slot<'_>, Command)> {
        let mut slot = self.engine.executor().slot()?;
        let mut command = program.command(&terms.limits, &case.settings.arguments);
        command.bounds.cpu = command.bounds.cpu.max(terms.limits.time.mul_f64(terms.margin));
        command.bounds.wall = command.bounds.wall.max(command.bounds.cpu * 4 / 3);
        command.bounds.stack = terms.stack.unwrap_or(command.bounds.stack);
        let mut given: Vec<_> =
            self.problem.io.input.iter().map(|name| (name.into(), input.clone())).collect();
        if let Some(folder) = &case.settings.files {
            given.extend(
                files::walk(folder)?.into_iter().map(|name| (name.clone(), Data::File(folder.join(name)))),
            );
        }
        for (name, data) in given {
            command.bounds.disk += data.len()?;
            slot.place(name, &data)?;
        }
        Ok((slot, command))
    }

    fn failure(
        &self,
        program: &Program,
        terms: &Terms,
        outcome: &Outcome,
        stderr: &[u8],
    ) -> Result<Option<Ruling>> {
        let executor = self.engine.executor();
        if outcome.left_files && executor.has_less_room_than(MIB) {
            bail!("no space left to run programs in {}", executor.scratch().display());
        }
        let out_of_memory = program.language.as_ref().map_or("", |language| &language.out_of_memory);
        Ok(verdict::of_outcome(outcome, &terms.limits, stderr, out_of_memory))
    }

    pub(super) fn run(
        &self,
        program: &Program,
        terms: &Terms,
        case: &TestCase,
        input: &Data,
        unwanted: Unwanted,
    ) -> Result<Pass> {
        let (mut slot, command) = self.set_up(program, terms, case, input)?;
        let exec::Finished { outcome, stdout: mut output, stderr } = slot.run(&command, input, unwanted)?;
        let mut ruling = self.failure(program, terms, &outcome, &stderr)?;
        if let (Some(name), None) = (&self.problem.io.output, &ruling) {
            match slot.take(name)? {
                Some(file) if file.len()? <= command.bounds.stdout => output = file,
                Some(_) => {
                    ruling = Some(Ruling::new(
                        Verdict::OutputLimit,
                        format!("wrote more than {}", Bytes(command.bounds.stdout)),
                    ))
                }
                None => {
                    ruling = Some(Ruling::new(Verdict::WrongAnswer, format!("did not write the file {name}")))
                }
            }
        }
        Ok(Pass { outcome, output, stderr, transcript: Vec::new(), ruling, next_input: None })
    }

    pub(super) fn converse<'a>(
        &'a self,
        program: &Program,
        terms: &Terms,
        case: &TestCase,
        interactor: &mut Hearing<'a>,
        (input, answer): (&Data, &Data),
        unwanted: Unwanted,
    ) -> Result<Pass> {
        let (mut slot, command) = self.set_up(program, terms, case, input)?;
        let mut their_command = interactor.command(input, answer, None)?;
        // It must be able to outwait the solution.
        their_command.bounds.wall = their_command.bounds.wall.max(command.bounds.wall * 2);
        let protocol = interactor.referee.protocol;
        let talk = exec::converse(
            (&mut slot, &command),
            (&mut interactor.slot, &their_command),
            |ending| protocol.is_content(ending),
            unwanted,
        )?;
        let failure = self.failure(program, terms, &talk.solution, &talk.solution_stderr)?;
        let (ruling, next_input) = interactor.conclude(talk.interactor.ending, &talk.interactor_stderr)?;
        let ruling = verdict::of_dialogue(&talk, failure, ruling);
        let goes_to_checker =
            ruling.verdict == Verdict::Accepted && ruling.credit == Credit::Full && self.checker.is_some();
        let ruling = Some(ruling).filter(|_| !goes_to_checker);
        Ok(Pass {
            outcome: talk.solution,
            output: interactor.log()?,
            stderr: talk.solution_stderr,
            transcript: talk.transcript,
            ruling,
            next_input,
        })
    }
}
