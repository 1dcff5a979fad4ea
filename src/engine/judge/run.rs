//! The one way to run a program on a case: every pass, the check, and what it printed.

use std::path::PathBuf;
use std::time::Duration;

use bstr::ByteSlice;

use super::check::Check;
use super::crash::{self, Crash, Place};
use super::exception;
use super::hints;
use super::pass::{Pass, PassRunner};
use super::problem_judge::Judge;
use super::run_limits::RunLimits;
use super::test_case::{CaseFile, TestCase};
use super::verdict::{self, Judgement};
use super::warm::{self, Repeat};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::{CaseResult, CaseTexts, Credit, Data, Verdict, milliseconds};
use crate::base::{files, text};
use crate::engine::compare::{Demand, Exit};
use crate::engine::exec::{IsCancelled, WarmMode};
use crate::engine::program::{Aliases, Program, Sources};
use crate::platform::{Outcome, SCANS_NEW_PROGRAMS, ServerKind, StopReason, Termination};

const DETAIL_LINES: usize = 8;
pub(super) const SHOWN_LINES: usize = 20;

/// A result, and the output that it was given for.
pub(crate) struct Run {
    pub result: CaseResult,
    /// What was judged; for an interactive case, the interactor's log.
    pub output: Data,
    pub stderr: Vec<u8>,
    pub(super) transcript: Vec<u8>,
    /// What it printed during a call.
    pub(super) prints: Vec<u8>,
    pub(super) is_of_unit_test: bool,
    pub(super) aliases: Aliases,
    /// Set if it started warm: the part of its time that stands for an ordinary start.
    pub start_up: Option<Duration>,
    /// How the last pass ended.
    outcome: Outcome,
}

impl Judge<'_> {
    /// Fails, and gives no verdict, where the machine is to blame.
    pub fn run(
        &self,
        program: &Program,
        limits: RunLimits,
        case: &TestCase,
        is_cancelled: IsCancelled,
    ) -> Result<Run> {
        self.engine.halt_background();
        let program = &*program.for_kind(case.settings.kind)?;
        let mut runner =
            PassRunner { judge: self, program, limits, case, is_cancelled, server_plan: None };
        // A server's runtime has set up its input as a file, which a dialogue's is not.
        if !self.task.is_interactive() {
            runner.server_plan = self.engine.warm_start(program, runner.purpose());
        }
        // A warm JVM runs `finally` blocks after `System.exit`, and those could complete the file.
        runner.server_plan.take_if(|it| it.kind == ServerKind::Jvm && self.judges_files(case));
        let run = self.run_undisturbed(runner)?;
        if run.result.verdict.is_failure() {
            let programs = self.task.programs().map(|jury| &jury.program).chain([program]);
            let files = programs.flat_map(|program| program.cached_files.iter());
            self.engine.store().require(files.map(PathBuf::as_path))?;
        }
        if run.result.verdict == Verdict::RuntimeError {
            self.engine.builder.probe_runtime_of(program, &|| self.engine.is_cancelled())?;
        }
        Ok(run)
    }

    fn judges_files(&self, case: &TestCase) -> bool {
        let is_file = |demand: &Demand| matches!(demand, Demand::Writes(..));
        self.task.files().output.is_some() || case.settings.demands.iter().any(is_file)
    }

    /// A case whose verdict may be due to others that ran beside it is run again alone.
    fn run_undisturbed(&self, runner: PassRunner) -> Result<Run> {
        let (executor, program) = (self.engine.executor(), runner.program);
        let ordinary = PassRunner { server_plan: None, ..runner };
        let run_once = || self.run_passes(ordinary);
        let is_new = SCANS_NEW_PROGRAMS && !self.engine.has_run(program);
        let (run, was_shared) = executor.shared(|| self.run_passes(runner));
        let run = run?;
        let limits = self.limits_on(runner.case, program, runner.limits.nominal);
        if let Some(reason) = warm::reason_to_repeat(&runner, &run, &limits)
            && executor.warm_mode != WarmMode::Always
        {
            log::debug!("an ordinary run decides the case {}: {reason:?}", runner.case.name);
            let case = &runner.case.to_confirm();
            let again = self.run_undisturbed(PassRunner { case, ..ordinary })?;
            let ending = |run: &Run| Result::<_>::Ok((run.result.verdict, run.output.digest()?));
            let is_same = reason == Repeat::Failure && ending(&run)? == ending(&again)?;
            program.warm.note_repeat(run.result.verdict, is_same);
            return Ok(again);
        }
        if is_new {
            self.engine.note_run(program);
        }
        // It may have been idle only because the grader was suspended, or because the system was
        // still scanning its executable.
        if (run.outcome.grader_paused || is_new)
            && run.outcome.termination == Termination::Stopped(StopReason::Wall)
        {
            return executor.exclusive(run_once);
        }
        if !was_shared || !verdict::is_near_time_limit(&run.outcome, run.result.verdict) {
            return Ok(run);
        }
        let mut run = executor.exclusive(run_once)?;
        run.result.rerun = true;
        if !run.result.message.is_empty() {
            run.result.message += "; ";
        }
        run.result.message += "close to the limit, so it was run again alone";
        Ok(run)
    }

    /// Like [`Self::run`], for a run that only an interrupt may cut short.
    pub fn run_to_end(&self, program: &Program, limits: RunLimits, case: &TestCase) -> Result<Run> {
        self.run(program, limits, case, &|| self.engine.is_cancelled())
    }

    /// Adds what is known of the last pass besides its verdict.
    fn complete(
        &self,
        judgement: &mut Judgement,
        program: &Program,
        check: &Check,
        last: &Pass,
    ) -> Result<()> {
        let out_of_memory = program.language.as_ref().map_or("", |it| &it.out_of_memory);
        if matches!(judgement.verdict, Verdict::WrongAnswer | Verdict::Ran)
            && last.outcome.termination == Termination::Exited(0)
            && (self.task.interactor().is_none() && last.reply.is_none())
            && let Some(crash) = verdict::of_dead_thread(&last.stderr, out_of_memory)
        {
            *judgement = crash;
        }
        let has_crashed = last.outcome.termination != Termination::Exited(0);
        if judgement.verdict == Verdict::WrongAnswer
            && has_crashed
            && check.case.settings.exit == Exit::Any
        {
            *judgement =
                Judgement::new(Verdict::RuntimeError, last.outcome.termination.to_string());
        }
        if judgement.verdict == Verdict::RuntimeError {
            judgement.exception = exception::name(&last.stderr, check.source);
            if last.reply.as_ref().is_none_or(|reply| reply.outcome.is_none()) {
                judgement
                    .message
                    .extend(judgement.exception.iter().map(|it| format!(" after {it}")));
            }
        }
        if judgement.verdict.is_failure() {
            self.warn_of_no_break_space(check);
        }
        if let Some(hint) = hints::of_run(check, self.task.files(), judgement.verdict, last)? {
            judgement.hint = Some(hint);
        }
        if matches!(judgement.verdict, Verdict::RuntimeError | Verdict::WrongAnswer)
            && self.engine.executor().is_sandboxed()
            && let Some(refusal) = verdict::refusal(&last.outcome, &last.stderr)
        {
            judgement.message += &format!("; {refusal}");
        }
        if check.case.settings.hides_details {
            judgement.team_message.get_or_insert_default();
        }
        Ok(())
    }

    /// A case that was pasted from a web page can have one, and it looks like any other space.
    fn warn_of_no_break_space(&self, check: &Check) {
        if let Data::Memory(input) = &check.input.loaded
            && let Some(place) = input.find("\u{a0}")
            && input.is_utf8()
        {
            let text = format!(
                "line {} of the input of {} has a no-break space (U+00A0), which most programs do \
                 not read as a space",
                input[..place].find_iter("\n").count() + 1,
                check.case.name
            );
            self.warn(text);
        }
    }

    /// What a student is shown of a sample that lost points. An interactor's input is its secret.
    fn texts(
        &self,
        case: &TestCase,
        judgement: &Judgement,
        last: &Pass,
    ) -> Result<Option<Box<CaseTexts>>> {
        let is_public =
            case.is_public() && self.task.interactor().is_none() && self.task.max_passes() == 1;
        let has_lost = judgement.verdict.is_failure() || judgement.credit != Credit::Full;
        let Some(answer) = case.answer.as_ref().filter(|_| is_public && has_lost) else {
            return Ok(None);
        };
        let head = |data: &Data| data.unix(self.engine.executor().scratch())?.head(SHOWN_LINES);
        let actual = last.output.head(SHOWN_LINES)?;
        let named =
            |(name, data): (PathBuf, Data)| Ok((text::escape(files::slashed(&name)), head(&data)?));
        let stdin = case.settings.stdin.iter().filter(|it| it.len().is_ok_and(|size| size > 0));
        let stdin = stdin.map(|data| ("of standard input".into(), data.clone()));
        Ok(Some(Box::new(CaseTexts {
            kind: case.settings.kind,
            arguments: case.settings.shown_arguments(),
            files: case.shown_files()?.chain(stdin).map(named).collect::<Result<_>>()?,
            input: head(&case.shown_input())?,
            expected: head(answer)?,
            actual,
        })))
    }

    fn run_passes(&self, runner: PassRunner) -> Result<Run> {
        let PassRunner { program, mut limits, case, is_cancelled, .. } = runner;
        let mut check = Check::new(self, case)?;
        check.source = program.source.as_deref();
        check.is_local = program.language.as_ref().is_some_and(|language| language.is_local);
        let answer_bytes = check.answer.as_ref().map_or(Ok(0), |answer| answer.loaded.len())?;
        limits.nominal = self.limits_on(case, program, limits.nominal);
        limits.nominal.output = Some(limits.nominal.output_for(answer_bytes));
        let runner = PassRunner { judge: self, limits, ..runner };
        check.runner = Some(runner);
        let interactor = self.task.interactor().map(|jury| self.start_jury(jury, case));
        let mut interactor = interactor.transpose()?;
        let mut result = case.result(Verdict::Ran, String::new());
        let mut number = 1;
        loop {
            let mut pass = match &mut interactor {
                Some(interactor) => {
                    let answer =
                        check.answer.as_ref().map_or_else(Data::empty, |file| file.named.clone());
                    runner.converse(interactor, &check.input.named, &answer)?
                }
                None => runner.run(&check.input.loaded)?,
            };
            let mut judgement = match pass.judgement.take() {
                Some(judgement) => judgement,
                None => check.judge_pass(&pass, is_cancelled)?,
            };
            add_usage(&mut result, &pass.outcome);
            match judgement.next_input.take() {
                Some(next) if number < self.task.max_passes() => {
                    check.input = CaseFile::raw(&next)?;
                    number += 1;
                    continue;
                }
                Some(_) => {
                    let runs = text::plural(number as usize, "run");
                    let message = format!("the checker asked for more than {runs}");
                    judgement = Judgement::new(Verdict::JudgeError, message);
                }
                None if number > 1 && judgement.verdict.is_failure() => {
                    judgement.message = format!("pass {number}: {}", judgement.message);
                }
                None => {}
            }
            self.complete(&mut judgement, program, &check, &pass)?;
            result.texts = self.texts(case, &judgement, &pass)?;
            return Ok(Run::new(program, result, judgement, pass));
        }
    }
}

/// Of several passes, the highest figures count.
fn add_usage(result: &mut CaseResult, outcome: &Outcome) {
    result.cpu_ms = result.cpu_ms.max(milliseconds(outcome.cpu));
    result.wall_ms = result.wall_ms.max(milliseconds(outcome.wall));
    result.memory_kib = result.memory_kib.max(outcome.memory / 1024);
    result.stopped |= matches!(outcome.termination, Termination::Stopped(_));
}

impl Run {
    fn new(program: &Program, measured: CaseResult, judgement: Judgement, last: Pass) -> Self {
        let Judgement { verdict, message, credit, diff, hint, team_message, exception, .. } =
            judgement;
        let (slip, hint) = hint.map(|hint| (hint.slip, hint.text)).unzip();
        let mut result =
            CaseResult { verdict, message, credit, diff, hint, slip, team_message, ..measured };
        result.exception = exception;
        if last.reply.is_some() {
            result.message = program.in_users_names(&result.message);
        }
        if verdict.is_failure() {
            let mut detail = text::tail(&last.transcript, DETAIL_LINES);
            if verdict == Verdict::RuntimeError {
                detail += &format!("\n{}", text::tail(crash::abridged(&last.stderr), DETAIL_LINES));
            }
            result.detail = program.in_users_names(detail.trim_matches('\n'));
        }
        let Pass { output, stderr, transcript, outcome, reply, .. } = last;
        let is_of_unit_test = program.framework().is_some();
        let prints = reply.filter(|_| !is_of_unit_test).map(|it| it.prints).unwrap_or_default();
        let (aliases, start_up) = (program.aliases.clone(), outcome.start_up);
        Self {
            result,
            output,
            stderr,
            transcript,
            prints,
            is_of_unit_test,
            aliases,
            start_up,
            outcome,
        }
    }

    pub(super) fn termination(&self) -> Termination {
        self.outcome.termination
    }

    /// Says where and why it crashed, if its standard error tells.
    pub(super) fn name_crash(&mut self, sources: &Sources) {
        if self.result.verdict != Verdict::RuntimeError {
            return;
        }
        let Some(Crash { place, cause, column, .. }) =
            crash::read(&self.stderr.to_str_lossy(), sources)
        else {
            return;
        };
        self.result.message = match place {
            Some(Place { path, line }) => {
                let code = sources.own_line(&path, line).unwrap_or_default();
                let column = column.unwrap_or_else(|| text::first_column(code));
                format!("{}:{line}:{column}: {cause}", text::escape(sources.users_name(&path)))
            }
            None => cause,
        };
    }

    /// The output of the reference, whose failure is the problem's.
    pub fn into_answer(self, reference: &Program) -> Result<Data> {
        let CaseResult { verdict, message, detail, .. } = &self.result;
        let fault = match verdict {
            Verdict::JudgeError => message.clone(),
            _ if verdict.is_failure() => {
                format!("the reference {} failed ({verdict}): {message}\n{detail}", reference.label)
            }
            _ => return Ok(self.output),
        };
        Err(Error::of(ErrorKind::BadData, fault.trim_end()))
    }
}
