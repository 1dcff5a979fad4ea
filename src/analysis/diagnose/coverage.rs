//! The failing case and a few small ones beside it, each with its result and its trace.

use std::time::Duration;

use super::subject::{PATIENCE, Subject};
use super::trace::Trace;
use crate::analysis::syntax::{Probed, Role, TIME_VARIABLE};
use crate::base::error::Result;
use crate::base::model::{CaseResult, Credit, MIB, Mistake, Verdict};
use crate::engine::judge::{RunLimits, TestCase};
use crate::engine::program::Program;

const MAX_OTHER_CASES: usize = 12;
const SMALL_BYTES: u64 = 64 << 10;
/// A case that takes longer is too slow to run hundreds of times.
pub(super) const QUICK: Duration = Duration::from_millis(250);
const MAX_TRACE_TIME: Duration = Duration::from_secs(3);

pub(super) struct Observation {
    pub case: TestCase,
    pub result: CaseResult,
    pub trace: Option<Trace>,
}

/// The sources with their probes, and the program that they give.
pub(super) struct Tracer {
    pub probed: Probed,
    program: Option<Program>,
}

pub(super) struct CoverageMatrix {
    /// The case that is to be explained.
    pub focus: Observation,
    /// The smallest first.
    pub others: Vec<Observation>,
}

pub(super) fn is_right(result: &CaseResult) -> bool {
    matches!(result.verdict, Verdict::Accepted | Verdict::Ran) && result.credit == Credit::Full
}

impl Observation {
    pub fn has_uninit_read(&self) -> bool {
        self.trace.as_ref().and_then(Trace::uninit_read).is_some()
    }

    /// The site of the innermost loop that went round all through the second half of the time,
    /// and was entered before, in a run that broke a limit.
    pub fn running_loop(&self, probed: &Probed) -> Option<usize> {
        use Verdict::{MemoryLimit, OutputLimit, TimeLimit};
        if !matches!(self.result.verdict, TimeLimit | OutputLimit | MemoryLimit) {
            return None;
        }
        let ran = &self.trace.as_ref()?.late.as_ref()?.ran;
        let running = probed.sites().filter(|(number, site)| {
            let Role::Round { entry, .. } = site.role else { return false };
            ran.contains(number) && !ran.contains(&entry)
        });
        running.last().map(|(number, _)| number)
    }

    /// The traced run goes on with a zero, so its values may be right though the judged run's
    /// are not.
    pub fn is_spoilt_by_uninit_read(&self) -> bool {
        self.has_uninit_read()
            && self.result.verdict == Verdict::WrongAnswer
            && !self.result.slip.is_some_and(Mistake::is_of_format)
    }
}

impl Tracer {
    pub fn new(subject: &Subject) -> Result<Self> {
        let probed = Probed::for_tracing(subject.files);
        let is_possible =
            probed.sites().next().is_some() && subject.judge().for_standard_output().is_some();
        let program = if is_possible { subject.build(probed.variant())?.ok() } else { None };
        Ok(Self { probed, program })
    }

    pub fn works(&self) -> bool {
        self.program.is_some()
    }

    /// `result` is the judged build's on the same case.
    pub fn observe(
        &self,
        subject: &Subject,
        case: &TestCase,
        result: &CaseResult,
    ) -> Result<Observation> {
        let mut observation =
            Observation { case: case.clone(), result: result.clone(), trace: None };
        let (Some(program), Some(judge)) = (&self.program, subject.judge().for_standard_output())
        else {
            return Ok(observation);
        };
        let time = match result.verdict {
            Verdict::TimeLimit | Verdict::OutputLimit | Verdict::MemoryLimit => {
                result.cpu().clamp(QUICK, QUICK * 4)
            }
            _ => PATIENCE.time_for(result.cpu()).clamp(QUICK, MAX_TRACE_TIME),
        };
        let program = program.clone().with_variable(TIME_VARIABLE, time.as_millis());
        let mut limits = subject.limits().nominal;
        (limits.time, limits.memory, limits.output) = (time * 2, limits.memory * 2, Some(64 * MIB));
        let unanswered = TestCase { answer: None, ..case.clone() };
        if let Some(run) = subject.run_by(&judge, &program, limits.into(), &unanswered)? {
            observation.trace = Some(Trace::read(&run.output.bytes()?));
        }
        Ok(observation)
    }
}

impl CoverageMatrix {
    pub fn round(subject: &Subject, tracer: &Tracer, focus: Observation) -> Result<Self> {
        let mut small = Vec::new();
        for other in subject.set.cases.iter().filter(|other| other.name != focus.case.name) {
            small.push((other.input.len()?, other));
        }
        small.retain(|(size, _)| *size <= SMALL_BYTES);
        small.sort_by_key(|(size, _)| *size);
        small.truncate(MAX_OTHER_CASES);
        let mut limits: RunLimits = subject.limits();
        limits.nominal.time = limits.nominal.time.min(QUICK);
        let observe =
            |(_, other): &(u64, &TestCase)| match subject.run(subject.program, limits, other)? {
                // Under this short limit, running out of time tells nothing.
                Some(run)
                    if !matches!(run.result.verdict, Verdict::TimeLimit | Verdict::JudgeError) =>
                {
                    tracer.observe(subject, other, &run.result).map(Some)
                }
                _ => Ok(None),
            };
        let others = subject.judge().engine.workers.map(&small, observe)?;
        Ok(Self { focus, others: others.into_iter().flatten().collect() })
    }

    pub fn all(&self) -> impl Iterator<Item = &Observation> {
        std::iter::once(&self.focus).chain(&self.others)
    }

    pub fn passing(&self) -> impl Iterator<Item = &Observation> {
        self.all().filter(|seen| is_right(&seen.result))
    }

    pub fn failing(&self) -> impl Iterator<Item = &Observation> {
        self.all().filter(|seen| !is_right(&seen.result))
    }
}
