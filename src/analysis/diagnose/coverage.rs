//! The failing case and small ones beside it, each with its result and its trace.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::subject::{PATIENCE, Subject};
use super::trace::Trace;
use crate::analysis::syntax::{Narrowing, Probed, Role, TIME_VARIABLE};
use crate::base::error::Result;
use crate::base::model::{CaseResult, Credit, MIB, Mistake, Purpose, Verdict};
use crate::engine::judge::{RunLimits, TestCase};
use crate::engine::program::Program;

const MAX_OTHER_CASES: usize = 12;
pub(super) const SMALL_BYTES: u64 = 64 << 10;
/// A case that takes longer is too slow to run hundreds of times.
pub(super) const QUICK: Duration = Duration::from_millis(250);
const MAX_TRACE_TIME: Duration = Duration::from_secs(3);

pub(super) struct Observation {
    pub case: TestCase,
    pub result: CaseResult,
    pub trace: Option<Trace>,
}

/// The sources with their probes, and the program that they give.
#[derive(Clone)]
pub(super) struct Tracer {
    pub probed: Arc<Probed>,
    program: Option<Program>,
}

pub(super) struct CoverageMatrix {
    /// The case that is to be explained.
    pub focus: Observation,
    /// The stored cases, the smallest first. Then any generated ones.
    pub others: Vec<Observation>,
    /// If generated inputs may be illegal: the inputs of the stored cases, which are surely legal.
    pub trusted: HashSet<blake3::Hash>,
}

pub(super) fn is_right(result: &CaseResult) -> bool {
    (result.verdict == Verdict::Accepted || result.is_undecided()) && result.credit == Credit::Full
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
    pub fn new(subject: &Subject, narrowings: &[Narrowing]) -> Result<Self> {
        // The probes for overflows guess at types, so the compiler may refuse them.
        for narrowings in [Some(narrowings), None] {
            let probed = Probed::for_tracing(subject.files, narrowings);
            let is_possible =
                probed.sites().next().is_some() && subject.judge().for_standard_output().is_some();
            match is_possible.then(|| subject.build(probed.variant())).transpose()? {
                Some(Ok(program)) => {
                    return Ok(Self { probed: probed.into(), program: Some(program) });
                }
                Some(Err(message)) => log::debug!("the probes do not compile:\n{message}"),
                None => break,
            }
        }
        Ok(Self { probed: Probed::for_tracing(subject.files, None).into(), program: None })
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
        let program = program.clone().with_variable(TIME_VARIABLE, time.as_millis()).into_mutant();
        let mut limits = subject.limits().nominal;
        (limits.time, limits.memory, limits.output) = (time * 2, limits.memory * 2, Some(64 * MIB));
        let unanswered = TestCase { answer: None, purpose: Purpose::Screening, ..case.clone() };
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
        let mut matrix = Self { focus, others: Vec::new(), trusted: HashSet::new() };
        matrix.add(
            subject,
            tracer,
            &Vec::from_iter(small.into_iter().map(|(_, case)| case.clone())),
        )?;
        Ok(matrix)
    }

    /// Adds those of the `cases` that the program is done with quickly.
    pub fn add(&mut self, subject: &Subject, tracer: &Tracer, cases: &[TestCase]) -> Result<()> {
        let mut limits: RunLimits = subject.limits();
        // A program may need a while to start, or to fill a table.
        let start = Some(&self.focus.result).filter(|it| !it.stopped).map(CaseResult::cpu);
        limits.nominal.time = limits.nominal.time.min(QUICK + start.unwrap_or_default());
        let observe = |case: &TestCase| {
            let case = &TestCase { purpose: Purpose::Screening, ..case.clone() };
            match subject.run(subject.program, limits, case)? {
                // Under this short limit, running out of time tells nothing.
                Some(run)
                    if !matches!(
                        run.result.verdict,
                        Verdict::TimeLimit | Verdict::JudgeError | Verdict::Skipped
                    ) =>
                {
                    tracer.observe(subject, case, &run.result).map(Some)
                }
                _ => Ok(None),
            }
        };
        self.others
            .extend(subject.judge().engine.workers.map(cases, observe)?.into_iter().flatten());
        Ok(())
    }

    pub fn is_trusted(&self, seen: &Observation) -> bool {
        !self.trusted.is_empty()
            && seen.case.input.digest().is_ok_and(|it| self.trusted.contains(&it))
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
