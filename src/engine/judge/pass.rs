//! Starting a submission once, alone or in a dialogue.

use super::calls::quoted;
use super::jury::JuryProcess;
use super::problem_judge::Judge;
use super::protocol;
use super::reply::{Reply, Request};
use super::run_limits::RunLimits;
use super::test_case::TestCase;
use super::verdict::{self, Judgement};
use crate::base::error::{Result, bail};
use crate::base::model::{Bytes, CaseKind, Credit, Data, MIB, Purpose, Verdict};
use crate::base::text;
use crate::engine::compare::Demand;
use crate::engine::exec::{self, Finished, IsCancelled, Slot};
use crate::engine::program::{Program, ServerPlan};
use crate::platform::{Command, Outcome};

/// What one start of the submission gave.
pub(super) struct Pass {
    pub outcome: Outcome,
    pub output: Data,
    pub stderr: Vec<u8>,
    pub transcript: Vec<u8>,
    /// A file that it wrote, if it gave no output where it should.
    pub stray_file: Option<String>,
    /// Set for a call or a unit test.
    pub reply: Option<Reply>,
    /// The files that the case asks for, as far as they are there.
    pub written: Vec<(String, Data)>,
    /// `None` if the output is yet to be checked.
    pub judgement: Option<Judgement>,
}

/// A program on a case: what all its passes share.
#[derive(Clone, Copy)]
pub(super) struct PassRunner<'a> {
    pub judge: &'a Judge<'a>,
    pub program: &'a Program,
    pub limits: RunLimits,
    pub case: &'a TestCase,
    pub is_cancelled: IsCancelled<'a>,
    /// Set if the program may start warm.
    pub server_plan: Option<&'a ServerPlan>,
}

impl<'a> PassRunner<'a> {
    pub fn purpose(&self) -> Purpose {
        let is_screening = self.program.is_mutant && self.case.purpose != Purpose::Confirmation;
        if is_screening { Purpose::Screening } else { self.case.purpose }
    }
    /// A fresh folder with the case's files in it, and the command to run there.
    fn set_up(&self, input: &Data) -> Result<(Slot<'a>, Command)> {
        let RunLimits { nominal: limits, margin, stack } = self.limits;
        let mut command = self.program.command(&limits, &self.case.settings.arguments);
        let hard = &mut command.limits;
        // Nobody asks how near such a run came to its limit.
        if self.purpose() == Purpose::Screening {
            hard.cpu = limits.time;
        }
        hard.cpu = hard.cpu.max(limits.time.mul_f64(margin));
        hard.wall = hard.wall.max(hard.cpu * 4 / 3);
        hard.stack = stack.unwrap_or(hard.stack);
        let mut slot = self.judge.engine.slot_for(self.server_plan, &command, input)?;
        let hard = &mut command.limits;
        // The case's files come last, to replace any of the program's with the same name.
        let files = self.judge.task.files();
        for (name, data) in &self.program.data_files {
            if files.output.as_ref().is_none_or(|output| name != output) {
                hard.disk += data.len()?;
                slot.place(name, data)?;
            }
        }
        if let Some(name) = &files.input {
            hard.disk += input.len()?;
            slot.place(name, input)?;
        }
        hard.disk += slot.place_all(&self.case.files()?)?;
        Ok((slot, command))
    }

    /// What is wrong with the run, whatever it printed. Fails if that may be the machine's fault.
    fn failure(
        &self,
        command: &Command,
        outcome: &Outcome,
        stderr: &[u8],
    ) -> Result<Option<Judgement>> {
        let executor = self.judge.engine.executor();
        if outcome.left_files && executor.has_less_room_than(MIB) {
            bail!("no space left to run programs in {}", executor.scratch().display());
        }
        let mut inherited = executor.inherited_limits();
        if let Some(limit) = inherited.find(|limit| limit.may_explain(outcome, &command.limits)) {
            bail!("it {}, perhaps only because {limit}", outcome.termination);
        }
        let language = self.program.language.as_ref();
        let out_of_memory = language.map_or("", |language| &language.out_of_memory);
        let failure = verdict::of_outcome(outcome, &self.limits.nominal, stderr, out_of_memory);
        Ok(verdict::of_exit(failure, self.case.settings.exit, outcome.termination, stderr))
    }

    pub fn run(&self, input: &Data) -> Result<Pass> {
        let settings = &self.case.settings;
        if settings.kind.is_program() {
            return self.start(input);
        }
        let wanted = String::from_utf8_lossy(&input.bytes()?).trim().to_owned();
        let stdin = settings.stdin.as_ref().map_or(Ok(Vec::new()), Data::bytes)?;
        let request = Request::new(self.program, &wanted, &text::unix(&stdin))?;
        let mut pass = self.start(&request.data)?;
        let reply = request.reply_in(&pass.output.bytes()?);
        let is_call = settings.kind == CaseKind::Call;
        if reply.outcome.is_none() {
            let message = "the program exited before there was a result";
            let failure =
                pass.judgement.get_or_insert(Judgement::new(Verdict::RuntimeError, message));
            if is_call {
                failure.message = format!("{}: {}", quoted(&wanted), failure.message);
            }
        }
        pass.output = match is_call && !self.judge.keeps_standard_output {
            true => reply.as_answer().into(),
            false => [&reply.opening[..], &reply.prints].concat().into(),
        };
        Ok(Pass { reply: Some(reply), ..pass })
    }

    fn start(&self, input: &Data) -> Result<Pass> {
        let (mut slot, command) = self.set_up(input)?;
        let Finished { outcome, stdout: mut output, stderr } =
            exec::run(&mut slot, &command, Some(input), self.is_cancelled)?;
        let mut judgement = self.failure(&command, &outcome, &stderr)?;
        let named = self.judge.task.files().output.as_ref();
        if let (Some(name), None, true) = (named, &judgement, self.case.settings.kind.is_program())
        {
            match slot.take(name)? {
                Some(file) if file.len()? <= command.limits.stdout => output = file,
                Some(_) => {
                    let message = format!("wrote more than {}", Bytes(command.limits.stdout));
                    judgement = Some(Judgement::new(Verdict::OutputLimit, message));
                }
                None if self.judge.task.files().allows_stdout => {}
                None => {
                    let message = format!("did not write the file {name}");
                    judgement = Some(Judgement::new(Verdict::WrongAnswer, message));
                }
            }
        }
        let has_strayed = outcome.left_files && output.len()? == 0;
        let stray_file = if has_strayed { slot.new_file() } else { None };
        let mut written = Vec::new();
        for demand in &self.case.settings.demands {
            if let Demand::Writes(name, _) = demand {
                written.extend(slot.take(name)?.map(|file| (name.clone(), file)));
            }
        }
        let (transcript, reply) = (Vec::new(), None);
        Ok(Pass { outcome, output, stderr, transcript, stray_file, reply, written, judgement })
    }

    pub fn converse(
        &self,
        interactor: &mut JuryProcess<'a>,
        input: &Data,
        answer: &Data,
    ) -> Result<Pass> {
        let (mut slot, command) = self.set_up(input)?;
        let mut their_command = interactor.command(input, answer, None)?;
        // It must be able to outwait the solution.
        their_command.limits.wall = their_command.limits.wall.max(command.limits.wall * 2);
        let talk = exec::converse(
            (&mut slot, &command),
            (&mut interactor.slot, &their_command),
            |termination| protocol::has_no_objection(interactor.jury.protocol, termination),
            self.is_cancelled,
        )?;
        let failure = self.failure(&command, &talk.solution, &talk.solution_stderr)?;
        let theirs =
            interactor.conclude(talk.interactor.termination, &[], &talk.interactor_stderr)?;
        let judgement = verdict::of_dialogue(&talk, failure, theirs);
        let goes_to_checker = judgement.verdict == Verdict::Accepted
            && judgement.credit == Credit::Full
            && self.judge.task.checker().is_some();
        Ok(Pass {
            outcome: talk.solution,
            output: interactor.log()?,
            stderr: talk.solution_stderr,
            transcript: talk.transcript,
            stray_file: None,
            reply: None,
            written: Vec::new(),
            judgement: if goes_to_checker { None } else { Some(judgement) },
        })
    }
}
