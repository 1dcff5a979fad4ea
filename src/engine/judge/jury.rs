//! Calling a checker or an interactor: its arguments, and the files that it leaves.

use std::ffi::OsString;

use super::protocol::{self, Feedback};
use super::verdict::Judgement;
use crate::base::error::Result;
use crate::base::model::{Data, Limits, Score, Verdict};
use crate::base::text;
use crate::engine::exec::{self, IsCancelled, Slot};
use crate::engine::problem::{Argument, CaseSettings, Protocol, Scale};
use crate::engine::program::Program;
use crate::platform::{Command, Termination, can_pass_path};

const LOG: &str = "grader.log";
const MESSAGE_BYTES: u64 = 4096;

/// A checker or interactor, built.
#[derive(Clone)]
pub(super) struct BuiltJury {
    pub role: &'static str,
    pub program: Program,
    pub protocol: Protocol,
    pub scale: Scale,
    pub arguments: Vec<Argument>,
    pub limits: Limits,
}

/// A checker or interactor at work on one case. Its folder lasts through all passes.
pub(super) struct JuryProcess<'a> {
    pub jury: &'a BuiltJury,
    pub settings: &'a CaseSettings,
    pub slot: Slot<'a>,
    pub has_asked_for_pass: bool,
    /// Its last run as a checker started warm.
    pub was_warm: bool,
}

impl JuryProcess<'_> {
    /// The command for a checker, given the `output`, or for an interactor, given none.
    pub fn command(&self, input: &Data, answer: &Data, output: Option<&Data>) -> Result<Command> {
        let folder = self.slot.folder();
        let mut readable = Vec::new();
        let mut path_of = |extension: &str, data: &Data| {
            let path = match data.path() {
                Some(path) if can_pass_path(path) => path.to_owned(),
                _ => self.slot.lend(extension, data)?,
            };
            readable.push(OsString::from(&path));
            Result::<_>::Ok(OsString::from(path))
        };
        let mut arguments = Vec::new();
        for argument in &self.jury.arguments {
            match (argument, output) {
                (Argument::Input, _) => arguments.push(path_of("in", input)?),
                (Argument::Answer, _) => arguments.push(path_of("ans", answer)?),
                (Argument::Output, Some(output)) => arguments.push(path_of("out", output)?),
                (Argument::Output, None) => arguments.push(folder.join(LOG).into()),
                (Argument::Feedback, _) => arguments.push(folder.join("").into()),
                (Argument::Word(word), _) => arguments.push(word.into()),
                (Argument::OfCase, _) => {
                    arguments.extend(self.settings.checker_arguments.iter().map(Into::into))
                }
            }
        }
        let mut command = self.jury.program.command(&self.jury.limits, arguments);
        command.readable.extend(readable);
        command.limits.cpu = self.jury.limits.time;
        command.limits.wall = self.jury.limits.time;
        Ok(command)
    }

    /// Runs it as a checker.
    pub fn check(
        &mut self,
        input: &Data,
        answer: &Data,
        output: &Data,
        is_cancelled: IsCancelled,
    ) -> Result<Judgement> {
        let command = self.command(input, answer, Some(output))?;
        let stdin = (self.jury.protocol == Protocol::Icpc).then_some(output);
        let finished = exec::run(&mut self.slot, &command, stdin, is_cancelled)?;
        self.was_warm = finished.outcome.start_up.is_some();
        let (termination, printed) =
            (finished.outcome.termination, finished.stdout.start(MESSAGE_BYTES)?);
        let judgement = self.conclude(termination, &printed, &finished.stderr)?;
        if self.jury.protocol == Protocol::Testlib
            && let Some(score) = protocol::cms_score(termination, &printed)
            && score < Score::whole(1)
        {
            // Under the protocol that it was given, such a checker would accept everything.
            let message = format!(
                "the checker {} exits with 0 but prints the score {score}, as in the CMS protocol",
                self.jury.program.label
            );
            return Ok(Judgement {
                may_be_misread: true,
                ..Judgement::new(Verdict::JudgeError, message)
            });
        }
        Ok(judgement)
    }

    /// What a testlib interactor wrote for the checker.
    pub fn log(&self) -> Result<Data> {
        Ok(self.slot.take(LOG)?.unwrap_or_else(Data::empty))
    }

    /// What it decided, now that it has ended. If it broke its protocol, that is a judge error.
    pub fn conclude(
        &mut self,
        termination: Termination,
        stdout: &[u8],
        stderr: &[u8],
    ) -> Result<Judgement> {
        let said = if stderr.is_empty() { stdout } else { stderr };
        let decided = match self.jury.protocol {
            Protocol::Testlib => protocol::testlib(termination, said, self.jury.scale),
            Protocol::Hydro => protocol::hydro(termination, said),
            Protocol::ExitCode => protocol::exit_code(termination, said),
            Protocol::Cms => protocol::cms(termination, stdout, stderr),
            Protocol::Icpc => {
                let next_input = self.slot.take("nextpass.in")?;
                let feedback = self.feedback(next_input.is_some())?;
                self.has_asked_for_pass |= next_input.is_some();
                protocol::icpc(termination, &feedback, &self.settings.score_file)
                    .map(|judgement| Judgement { next_input, ..judgement })
            }
        };
        Ok(decided.unwrap_or_else(|fault| {
            let mut message = format!("the {} {} {fault}", self.jury.role, self.jury.program.label);
            let last_words = text::tail(said, 1);
            if !last_words.is_empty() {
                message += &format!(": {last_words}");
            }
            Judgement::new(Verdict::JudgeError, message)
        }))
    }

    fn feedback(&self, asks_for_pass: bool) -> Result<Feedback> {
        let read = |name| self.slot.read(name)?.map(|file| file.start(MESSAGE_BYTES)).transpose();
        Ok(Feedback {
            judge_message: read("judgemessage.txt")?,
            team_message: read("teammessage.txt")?,
            is_later_pass: self.has_asked_for_pass,
            score: read("score.txt")?,
            multiplier: read("score_multiplier.txt")?,
            asks_for_pass,
        })
    }
}
