//! Judging one case: going through every pass, and checking what the submission gave.

use super::referee::Hearing;
use super::verdict::{self, Ruling};
use super::{Judge, TestCase};
use crate::error::{Error, Kind, Result};
use crate::exec::{Ending, Reason, Unwanted};
use crate::model::{CaseResult, Data, Limits, Verdict, milliseconds};
use crate::problem::{Protocol, Referee};
use crate::program::Program;
use crate::text;

const DETAIL_LINES: usize = 8;

/// The limits of a run, and how far past them it may go on.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub limits: Limits,
    /// It is stopped at this multiple of the time limit, if that is later than usual.
    pub margin: f64,
    pub stack: Option<u64>,
}

impl Terms {
    pub fn new(limits: Limits) -> Self {
        Self { limits, margin: 1.0, stack: None }
    }
}

pub(crate) struct Played {
    pub result: CaseResult,
    /// What was judged; for an interactive case, the interactor's log.
    pub output: Data,
    pub stderr: Vec<u8>,
    is_near_time_limit: bool,
    /// It was idle, but perhaps only because the grader was suspended.
    was_kept_waiting: bool,
}

/// One file as the submission gets it, and as a referee does. They differ only in where they lie:
/// a referee needs a path, and the submission must not learn one.
struct Cleaned {
    loaded: Data,
    named: Data,
}

impl Judge<'_> {
    /// A case that ends near the time limit beside others is timed again alone.
    pub fn play(
        &self,
        program: &Program,
        terms: &Terms,
        case: &TestCase,
        unwanted: Unwanted,
    ) -> Result<Played> {
        let executor = self.engine.executor();
        let (played, had_company) =
            executor.in_company(|| self.play_once(program, terms, case, true, unwanted));
        if played.as_ref().is_ok_and(|played| played.was_kept_waiting) {
            return executor.alone(|| self.play_once(program, terms, case, true, unwanted));
        }
        if !had_company || !played.as_ref().is_ok_and(|played| played.is_near_time_limit) {
            return played;
        }
        let mut played = executor.alone(|| self.play_once(program, terms, case, true, unwanted))?;
        played.result.rerun = true;
        let separator = if played.result.message.is_empty() { "" } else { "; " };
        played.result.message += &format!("{separator}close to the limit, so it was run again alone");
        Ok(played)
    }

    /// Runs a solution for its output, which is not checked.
    pub fn solve(
        &self,
        program: &Program,
        limits: Limits,
        case: &TestCase,
        unwanted: Unwanted,
    ) -> Result<Played> {
        self.engine
            .executor()
            .in_company(|| self.play_once(program, &Terms::new(limits), case, false, unwanted))
            .0
    }

    /// The verdict that `output` would get.
    pub fn check_output(&self, case: &TestCase, output: &Data) -> Result<Verdict> {
        let mut checker = self.hearing("checker", &self.checker, case)?;
        let answer = case.answer.as_ref().map(|answer| self.clean(answer, checker.is_none())).transpose()?;
        let (ruling, _) = check(checker.as_mut(), case, (&case.input, answer.as_ref()), output, &|| {
            self.engine.is_cancelled()
        })?;
        Ok(ruling.verdict)
    }

    fn clean(&self, data: &Data, keep_raw: bool) -> Result<Cleaned> {
        let loaded = data.loaded()?;
        if keep_raw || !loaded.looks_like_windows()? {
            return Ok(Cleaned { loaded, named: data.clone() });
        }
        let loaded = loaded.unix(self.engine.executor().scratch())?;
        Ok(Cleaned { named: loaded.clone(), loaded })
    }

    fn hearing<'a>(
        &'a self,
        role: &'static str,
        built: &'a Option<(&Referee, Program)>,
        case: &'a TestCase,
    ) -> Result<Option<Hearing<'a>>> {
        let Some((referee, program)) = built else { return Ok(None) };
        let slot = self.engine.executor().slot()?;
        Ok(Some(Hearing {
            role,
            referee,
            program,
            limits: self.problem.jury_limits(),
            settings: &case.settings,
            slot,
        }))
    }

    fn play_once(
        &self,
        program: &Program,
        terms: &Terms,
        case: &TestCase,
        checks: bool,
        unwanted: Unwanted,
    ) -> Result<Played> {
        let is_compared = self.checker.is_none() && self.interactor.is_none();
        let answer = case.answer.as_ref().map(|answer| self.clean(answer, is_compared)).transpose()?;
        let answer_bytes = answer.as_ref().map_or(Ok(0), |answer| answer.loaded.len())?;
        let terms = Terms {
            limits: Limits { output: Some(terms.limits.output_for(answer_bytes)), ..terms.limits },
            ..*terms
        };
        let mut interactor = self.hearing("interactor", &self.interactor, case)?;
        let mut checker = None;
        let mut input = self.clean(&case.input, self.problem.io.raw_input)?;
        let mut result =
            CaseResult { sample: case.sample, ..CaseResult::new(&case.name, Verdict::Ran, String::new()) };
        let mut passes = 0;
        loop {
            passes += 1;
            let pass = match &mut interactor {
                Some(interactor) => {
                    let answer = answer.as_ref().map_or_else(Data::empty, |answer| answer.named.clone());
                    self.converse(program, &terms, case, interactor, (&input.named, &answer), unwanted)?
                }
                None => self.run(program, &terms, case, &input.loaded, unwanted)?,
            };
            let (mut ruling, next_input) = match pass.ruling {
                Some(ruling) => (ruling, pass.next_input),
                None if checks => {
                    // Only now, so that it gets the launcher that the submission has just left, on the same core.
                    if checker.is_none() {
                        checker = self.hearing("checker", &self.checker, case)?;
                    }
                    check(checker.as_mut(), case, (&input.named, answer.as_ref()), &pass.output, unwanted)?
                }
                None => (Ruling::new(Verdict::Ran, ""), None),
            };
            result.cpu_ms = result.cpu_ms.max(milliseconds(pass.outcome.cpu));
            result.wall_ms = result.wall_ms.max(milliseconds(pass.outcome.wall));
            result.memory_kib = result.memory_kib.max(pass.outcome.memory / 1024);
            match next_input.filter(|_| ruling.verdict == Verdict::Accepted) {
                Some(next) if passes <= self.problem.extra_passes => {
                    input = self.clean(&next, true)?;
                    continue;
                }
                Some(_) => {
                    ruling = Ruling::new(
                        Verdict::JudgeError,
                        format!("the checker asked for more than {}", text::plural(passes as usize, "run")),
                    )
                }
                None if passes > 1 && ruling.verdict.is_failure() => {
                    ruling.message = format!("pass {passes}: {}", ruling.message)
                }
                None => {}
            }
            if ruling.verdict.is_failure() {
                let dialogue = text::tail(&pass.transcript, DETAIL_LINES);
                let errors = text::tail(
                    &pass.stderr,
                    if ruling.verdict == Verdict::RuntimeError { DETAIL_LINES } else { 0 },
                );
                result.detail = program.in_users_names(format!("{dialogue}\n{errors}").trim_matches('\n'));
            }
            let is_near_time_limit = verdict::is_near_time_limit(&pass.outcome, ruling.verdict);
            let was_kept_waiting =
                pass.outcome.was_neglected && pass.outcome.ending == Ending::Stopped(Reason::Wall);
            let Ruling { verdict, message, credit, diff } = ruling;
            let result = CaseResult { verdict, message, credit, diff, ..result };
            return Ok(Played {
                result,
                output: pass.output,
                stderr: pass.stderr,
                is_near_time_limit,
                was_kept_waiting,
            });
        }
    }
}

/// The ruling on an output, and the input of the next pass if the checker asks for one.
fn check(
    checker: Option<&mut Hearing>,
    case: &TestCase,
    (input, answer): (&Data, Option<&Cleaned>),
    output: &Data,
    unwanted: Unwanted,
) -> Result<(Ruling, Option<Data>)> {
    let Some(answer) = answer else { return Ok((Ruling::new(Verdict::Ran, ""), None)) };
    let Some(checker) = checker else {
        let ruling = match case.settings.comparison.check(&answer.loaded, output)? {
            Some(difference) => {
                Ruling { diff: difference.diff, ..Ruling::new(Verdict::WrongAnswer, difference.message) }
            }
            None => Ruling::new(Verdict::Accepted, ""),
        };
        return Ok((ruling, None));
    };
    let command = checker.command(input, &answer.named, Some(output))?;
    let stdin = if checker.referee.protocol == Protocol::Icpc {
        output.clone()
    } else {
        Data::File("/dev/null".into())
    };
    let finished = checker.slot.run(&command, &stdin, unwanted)?;
    let said = if finished.stderr.is_empty() { finished.stdout.start(4096)? } else { finished.stderr };
    checker.conclude(finished.outcome.ending, &said)
}

impl Played {
    /// The output of a program that the problem relies on. Its failure is the problem's.
    pub fn trusted(self, role: &str, program: &Program) -> Result<Data> {
        let CaseResult { verdict, message, detail, .. } = &self.result;
        match verdict.is_failure() {
            true => Err(Error::of(
                Kind::BadData,
                format!("the {role} {} failed ({verdict}): {message}\n{detail}", program.label).trim_end(),
            )),
            false => Ok(self.output),
        }
    }
}
