//! Running a submission with its language's run-time checks, to find the line that goes wrong.

use std::path::PathBuf;

use super::coverage::Observation;
use super::subject::Subject;
use super::suspect::Suspect;
use super::trace::Trace;
use crate::analysis::syntax::Probed;
use crate::base::error::Result;
use crate::base::model::Verdict;
use crate::engine::judge::crash::{self, Crash, Place};
use crate::engine::judge::{Run, RunLimits, TestCase};
use crate::engine::program::{Program, Variant};

/// Run-time checks make a program this much slower, at a guess.
const CHECKED_SLOWDOWN: u32 = 10;

pub(super) struct CheckedBuild {
    /// The ordinary program, where there is no other.
    program: Program,
    pub has_checks: bool,
    /// Why the checks that the language has are missing.
    pub fault: Option<String>,
}

impl CheckedBuild {
    /// `texts` stand in for the author's own.
    pub fn new(subject: &Subject, texts: Vec<(PathBuf, Vec<u8>)>) -> Result<Self> {
        let ordinary = |fault| Self { program: subject.program.clone(), has_checks: false, fault };
        if subject.sources.language.debug_flags.0.is_empty() {
            return Ok(ordinary(None));
        }
        let flags = subject.flags(|facts| facts.lenient_flags);
        let variant = Variant { texts, has_checks: true, flags, ..Variant::default() };
        Ok(match subject.build(variant)? {
            Ok(program) => Self { program, has_checks: true, fault: None },
            Err(message) => ordinary(Some(message)),
        })
    }

    /// The crash on `case`, with the run that crashed. `verdict` is what the ordinary program got
    /// on the case. No deadline cuts this short.
    pub fn crash(
        &self,
        subject: &Subject,
        case: &TestCase,
        verdict: Verdict,
    ) -> Result<Option<(Crash, Run)>> {
        let judge = subject.judge();
        let limits = if self.has_checks { limits(subject, verdict) } else { subject.limits() };
        // To report endless recursion, the JVM needs several times the memory of its stack.
        let stack = limits.nominal.memory / 16;
        let cut =
            (verdict == Verdict::MemoryLimit).then(|| self.program.clone().with_own_stack(stack));
        let run = judge.run_to_end(cut.as_ref().unwrap_or(&self.program), limits, case)?;
        if !run.result.verdict.is_failure() {
            return Ok(None);
        }
        let crash = crash::read(&String::from_utf8_lossy(&run.stderr), subject.sources);
        Ok(crash.map(|crash| (crash, run)))
    }
}

fn limits(subject: &Subject, verdict: Verdict) -> RunLimits {
    let usual = subject.limits().nominal;
    // With the stack cut to the real limit, endless recursion gets a stack trace.
    let stack = (verdict == Verdict::MemoryLimit).then_some(usual.memory);
    RunLimits { stack, ..usual.for_checks(CHECKED_SLOWDOWN).into() }
}

/// The variables of a C or C++ line as they were when a check stopped the program there.
///
/// A debugger could tell, but it would have to trace the program, which the sandbox forbids.
fn values_at(
    subject: &Subject,
    place: &Place,
    case: &TestCase,
    verdict: Verdict,
) -> Result<Vec<String>> {
    let (Some(probed), Some(judge)) =
        (Probed::for_values(subject.files, place), subject.judge().for_standard_output())
    else {
        return Ok(Vec::new());
    };
    let Ok(program) = subject.build(Variant { has_checks: true, ..probed.variant() })? else {
        return Ok(Vec::new());
    };
    let program = program
        .with_variable("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1:symbolize=0")
        .with_variable("UBSAN_OPTIONS", "abort_on_error=1");
    let unanswered = TestCase { answer: None, ..case.clone() };
    let Some(run) = subject.run_by(&judge, &program, limits(subject, verdict), &unanswered)? else {
        return Ok(Vec::new());
    };
    Ok(Trace::read(&run.output.bytes()?).values)
}

/// The line where a check stopped the program in `focus`, with its values.
pub(super) fn suspect(
    subject: &Subject,
    crash: &Crash,
    focus: &Observation,
) -> Result<Option<Suspect>> {
    let Some(place) = &crash.place else { return Ok(None) };
    let mut values = focus.trace.as_ref().map(|trace| trace.values.clone()).unwrap_or_default();
    if values.is_empty() && !subject.is_late() {
        values = values_at(subject, place, &focus.case, focus.result.verdict)?;
    }
    let mut reason = crash.cause.clone();
    if !values.is_empty() {
        reason += &format!(" ({})", values.join(", "));
    }
    let team_reason = (!focus.case.is_public()).then(|| crash.kind.to_owned());
    let suspect = subject.suspect(&place.path, place.line, reason);
    Ok(suspect.map(|it| Suspect { team_reason, column: crash.column.unwrap_or(it.column), ..it }))
}
