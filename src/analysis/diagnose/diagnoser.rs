//! Gathering all the evidence on one submission, within a budget of time.

use std::sync::OnceLock;
use std::time::Duration;

use super::challenge::Challenge;
use super::checks::{self, CheckedBuild};
use super::clues::Clues;
use super::confirmed::{ConfirmedRepair, Target, overflowing_lines};
use super::coverage::{CoverageMatrix, Observation, SMALL_BYTES, Tracer};
use super::diagnosis::Diagnosis;
use super::lines::Lines;
use super::memory::{self, MemoryCheck};
use super::output::WrongOutput;
use super::repair::RepairSearch;
use super::sampling::Sampler;
use super::subject::Subject;
use super::suspect::{Clue, Evidence};
use super::symptoms::Symptoms;
use super::warnings::{self, Warnings};
use crate::analysis::language;
use crate::analysis::mutation::Runner;
use crate::analysis::search::InputPool;
use crate::analysis::syntax::SourceFile;
use crate::analysis::syntax::constants;
use crate::base::error::{Result, once};
use crate::base::model::Data;
use crate::base::model::{CaseResult, Mistake, Verdict};
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text;
use crate::engine::judge::crash::Crash;
use crate::engine::judge::{Deadline, Run, Submission, TestCase, TestSet};
use crate::engine::program::{Program, Sources, Variant};
use crate::input::Constants;

pub(crate) struct Diagnoser<'a> {
    set: &'a TestSet<'a>,
    submission: &'a Submission<'a>,
    program: &'a Program,
    sources: &'a Sources,
    files: Vec<SourceFile>,
    /// Why some files could not be parsed.
    notes: Vec<Note>,
    known: Known,
}

/// What a diagnosis may use.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    /// Without it, only the stored cases give evidence.
    pub pool: Option<&'a InputPool<'a>>,
    /// Another input that the program is known to fail on.
    pub also_failing: Option<&'a Data>,
    /// It counts from when the failing case has been run with checks.
    pub budget: Duration,
}

/// The share of the budget that generated cases may take to be answered and traced.
const SAMPLING_SHARE: f64 = 0.15;
/// The share that one edit may take on fresh inputs. It comes on top, if the rest is used up.
const CHALLENGE_SHARE: f64 = 0.25;

/// What is worked out at most once, when it is first needed.
#[derive(Default)]
struct Known {
    checked: OnceLock<Result<CheckedBuild>>,
    tracer: OnceLock<Result<Tracer>>,
    /// A tracer that need not wait for the warnings.
    scout: OnceLock<Result<Tracer>>,
    warnings: OnceLock<Result<Warnings>>,
    memory: OnceLock<Result<MemoryCheck>>,
    machine_fault: OnceLock<Note>,
}

impl<'a> Diagnoser<'a> {
    /// `None` for a submission without sources. `program` is what it was judged as.
    pub fn new(
        set: &'a TestSet<'a>,
        submission: &'a Submission<'a>,
        program: &'a Program,
    ) -> Option<Self> {
        let sources = submission.sources()?;
        let (files, unparsed) = SourceFile::all_of(sources);
        let note = |(name, why)| {
            Note::new(format!("{name} was searched only with run-time checks, because {why}"))
        };
        let notes = unparsed.into_iter().map(note).collect();
        Some(Self { set, submission, program, sources, files, notes, known: Known::default() })
    }

    /// Whether it can follow the program line by line, and not only find the line of a crash.
    pub fn can_trace(&self) -> bool {
        !self.files.is_empty()
    }

    pub fn knows_language(&self) -> bool {
        language::of(&self.sources.language).is_some()
    }

    fn subject<'s>(&'s self, deadline: Deadline<'s>) -> Subject<'s> {
        let Self { set, submission, program, sources, .. } = *self;
        let (judge, fault) = (&set.judge, &self.known.machine_fault);
        let runner = Runner { judge, deadline, fault, needs_every_run: false };
        Subject { set, submission, program, sources, files: &self.files, runner }
    }

    fn is_c(&self) -> bool {
        language::of(&self.sources.language).is_some_and(|language| language.facts().is_c_family)
    }

    fn checked(&self, subject: &Subject) -> Result<&CheckedBuild> {
        once(&self.known.checked, || CheckedBuild::new(subject, Vec::new()))
    }

    fn tracer(&self, subject: &Subject) -> Result<&Tracer> {
        once(&self.known.tracer, || match &self.warnings(subject)?.narrowings[..] {
            [] => self.scout(subject).cloned(),
            narrowings => Tracer::new(subject, narrowings),
        })
    }

    fn scout(&self, subject: &Subject) -> Result<&Tracer> {
        once(&self.known.scout, || Tracer::new(subject, &[]))
    }

    fn warnings(&self, subject: &Subject) -> Result<&Warnings> {
        once(&self.known.warnings, || {
            if self.is_c() {
                warnings::find(subject, Variant::default())
            } else {
                Ok(Warnings::default())
            }
        })
    }

    pub fn constants(&self) -> Constants {
        constants(&self.files)
    }

    /// Each statement that runs on `case`, and roughly how often. It is empty if that is unknown.
    pub fn coverage(&self, case: &TestCase, result: &CaseResult) -> Result<Vec<(usize, u8)>> {
        let subject = &self.subject(self.set.judge.engine.no_deadline());
        let trace = self.scout(subject)?.observe(subject, case, result)?.trace;
        Ok(trace.into_iter().flat_map(|trace| trace.ran).collect())
    }

    /// Says why `case` got `result`. An `earlier` diagnosis of the same fault spares some work.
    pub fn examine(
        &self,
        case: &TestCase,
        result: &CaseResult,
        effort: Effort,
        earlier: Option<Diagnosis>,
    ) -> Result<Diagnosis> {
        let engine = self.set.judge.engine;
        let subject = &self.subject(engine.deadline(effort.budget));
        let mut diagnosis = Diagnosis { notes: self.notes.clone(), ..Diagnosis::default() };
        if result.slip == Some(Mistake::MemoryLeak) {
            diagnosis.rank(Vec::from_iter(memory::leak(subject, result)));
            return Ok(diagnosis);
        }
        let focus = self.observe(subject, case, result, &mut diagnosis.notes)?;
        let wrong = WrongOutput::of(subject, &focus)?;
        let tracer = self.tracer(subject)?;
        diagnosis.symptoms = Symptoms::traced(&tracer.probed, &focus, wrong.as_ref());
        // With the values right, an uninitialised variable is a fault, but not why this case fails.
        let is_of_format = wrong.as_ref().is_some_and(WrongOutput::has_right_values);
        let of_uninit = if is_of_format && !focus.is_spoilt_by_uninit_read() {
            Evidence::Fault
        } else {
            Evidence::Cause
        };
        let mut clues = self.faults(subject, &focus, of_uninit, &mut diagnosis)?;
        if !self.files.is_empty() {
            diagnosis.confirmed = earlier.and_then(|earlier| earlier.confirmed);
            self.add_guesses(focus, wrong, effort, &mut clues, &mut diagnosis)?;
            if let Some(confirmed) = &diagnosis.confirmed {
                confirmed.weigh_in(&mut clues, result.verdict, is_of_format);
            }
        }
        diagnosis.rank(clues);
        self.note_unfinished_work(&mut diagnosis, effort.pool.is_some());
        Ok(diagnosis)
    }

    /// Adds what other cases and mutants show, and looks for a repair unless one is known.
    fn add_guesses(
        &self,
        focus: Observation,
        wrong: Option<WrongOutput>,
        Effort { pool, also_failing, budget }: Effort,
        clues: &mut Vec<Clue>,
        diagnosis: &mut Diagnosis,
    ) -> Result<()> {
        let engine = self.set.judge.engine;
        let stage = engine.stage("following the program line by line", None);
        let subject = &self.subject(engine.deadline(budget));
        let (tracer, overtime) =
            (self.tracer(subject)?, engine.deadline(budget.mul_f64(1.0 + CHALLENGE_SHARE)));
        let mut coverage = CoverageMatrix::round(subject, tracer, focus)?;
        let fill = |pool| {
            Sampler::fill(
                pool,
                &subject.for_share(SAMPLING_SHARE),
                tracer,
                &mut coverage,
                also_failing,
            )
        };
        let sampler = pool.map(fill).transpose()?;
        clues.extend(self.guesses(
            subject,
            &coverage,
            wrong.as_ref(),
            diagnosis.symptoms.crash.is_some(),
        )?);
        let mut lines = Lines::new(subject, &tracer.probed, &coverage);
        drop(stage);
        // No small edit makes a slow method fast, and each would take the whole limit to try.
        let is_only_slow = coverage
            .failing()
            .all(|it| it.result.stopped && it.case.input.len().is_ok_and(|it| it > SMALL_BYTES));
        if diagnosis.confirmed.is_none() && !is_only_slow {
            let _stage = engine.stage("trying small edits", None);
            let (mismatch, symptoms) =
                (&wrong.map(|wrong| wrong.mismatch).unwrap_or_default(), &diagnosis.symptoms);
            let overflowing = overflowing_lines(subject, clues);
            let target = &Target { subject, coverage: &coverage, symptoms, mismatch, overflowing };
            let challenge =
                Challenge::new(&coverage, sampler.as_ref(), budget.mul_f64(CHALLENGE_SHARE));
            let search = RepairSearch {
                target,
                challenge,
                lines: &mut lines,
                has_reference: pool.is_some(),
                overtime,
            };
            let found = search.run()?;
            diagnosis.is_unfinished = (subject.is_late() || found.is_cut_short) && !found.is_done();
            diagnosis.confirmed = found.repair;
        }
        clues.extend(lines.clues(subject));
        Ok(())
    }

    fn note_unfinished_work(&self, diagnosis: &mut Diagnosis, has_reference: bool) {
        if diagnosis.is_unfinished {
            let note = Note::new("time ran out before all small edits were tried");
            diagnosis.notes.push(note.with(Suggestion::SearchLonger));
        } else if has_reference && diagnosis.repair().is_some_and(|repair| !repair.is_fix) {
            let note = Note::new("the reference answered too few inputs in time to check the edit");
            diagnosis.notes.push(note.with(Suggestion::SearchLonger));
        }
        if let Some(fault) = self.known.machine_fault.get() {
            diagnosis.notes.push(fault.clone());
            diagnosis.is_unfinished = true;
        }
    }

    /// Builds the program with its language's run-time checks, and says whether there are any.
    pub fn has_checks(&self) -> Result<bool> {
        Ok(self.checked(&self.subject(self.set.judge.engine.no_deadline()))?.has_checks)
    }

    /// The run in which a run-time check fails on `case`, if one does.
    pub fn failed_check(&self, case: &TestCase) -> Result<Option<Run>> {
        let subject = &self.subject(self.set.judge.engine.no_deadline());
        Ok(self.checked(subject)?.crash(subject, case, Verdict::Accepted)?.map(|(_, run)| run))
    }

    /// Looks only for what is certain, in a case that passes.
    pub fn inspect(
        &self,
        case: &TestCase,
        result: &CaseResult,
        deadline: Deadline,
    ) -> Result<Diagnosis> {
        let mut diagnosis = Diagnosis::default();
        let subject = &self.subject(deadline);
        let focus = self.observe(subject, case, result, &mut diagnosis.notes)?;
        let mut clues = self.faults(subject, &focus, Evidence::Cause, &mut diagnosis)?;
        clues.retain(|(evidence, _)| matches!(evidence, Evidence::Cause | Evidence::UninitMemory));
        diagnosis.rank(clues);
        Ok(diagnosis)
    }

    /// Whether `case`, on which the submission fails with `result`, shows the fault of `first`.
    pub fn has_same_fault(
        &self,
        first: &Diagnosis,
        case: &TestCase,
        result: &CaseResult,
        deadline: Deadline,
    ) -> Result<bool> {
        let subject = &self.subject(deadline);
        if let Some(ConfirmedRepair { program, .. }) = &first.confirmed
            && subject
                .run(program, subject.limits(), case)?
                .is_none_or(|run| run.result.verdict.is_failure())
        {
            return Ok(false);
        }
        let tracer = self.tracer(subject)?;
        let seen = tracer.observe(subject, case, result)?;
        let wrong = WrongOutput::of(subject, &seen)?;
        let mut symptoms = Symptoms::traced(&tracer.probed, &seen, wrong.as_ref());
        symptoms.crash = self.crash(subject, case, result)?.and_then(|crash| crash.place);
        Ok(first.symptoms.match_those_of(&symptoms, first.confirmed.is_some()))
    }

    fn crash(
        &self,
        subject: &Subject,
        case: &TestCase,
        result: &CaseResult,
    ) -> Result<Option<Crash>> {
        let checked = self.checked(subject)?;
        let may_crash = checked.has_checks
            || !matches!(result.verdict, Verdict::WrongAnswer | Verdict::Accepted);
        if result.verdict == Verdict::TimeLimit || !may_crash {
            return Ok(None);
        }
        Ok(checked.crash(subject, case, result.verdict)?.map(|(crash, _)| crash))
    }

    /// Makes the builds that every diagnosis needs, side by side, and traces `case`.
    fn observe(
        &self,
        subject: &Subject,
        case: &TestCase,
        result: &CaseResult,
        notes: &mut Vec<Note>,
    ) -> Result<Observation> {
        let engine = self.set.judge.engine;
        let _stage = engine.stage("running with run-time checks", None);
        let builds: [&(dyn Fn() -> Result<()> + Sync); 2] =
            [&|| self.checked(subject).map(drop), &|| self.tracer(subject).map(drop)];
        engine.workers.map(&builds, |build| build())?;
        if let Some(fault) = &self.checked(subject)?.fault {
            let reason = text::head(fault, 2);
            notes.push(Note::new(format!(
                "the program could not be built with run-time checks: {reason}"
            )));
        }
        let tracer = self.tracer(subject)?;
        if !tracer.works() && !self.files.is_empty() {
            notes.push(Note::new(
                "the program could not be traced line by line, so fewer lines were checked",
            ));
        }
        tracer.observe(subject, case, result)
    }

    /// What is seen to go wrong in one case. An uninitialised read counts as `of_uninit`.
    fn faults(
        &self,
        subject: &Subject,
        focus: &Observation,
        of_uninit: Evidence,
        diagnosis: &mut Diagnosis,
    ) -> Result<Vec<Clue>> {
        let _stage = self.set.judge.engine.stage("running with run-time checks", None);
        let Observation { case, result, .. } = focus;
        let reader = Clues { subject, probed: &self.tracer(subject)?.probed };
        let mut clues: Vec<_> =
            focus.trace.iter().flat_map(|trace| reader.faults(trace, of_uninit)).collect();
        clues.extend(reader.endless_loop(focus));
        if let Some(crash) = self.crash(subject, case, result)? {
            let suspect = checks::suspect(subject, &crash, focus)?;
            diagnosis.unplaced_cause = suspect.is_none().then_some(crash.cause);
            diagnosis.symptoms.crash = crash.place;
            clues.extend(suspect.map(|suspect| (Evidence::Cause, suspect)));
        } else if self.is_c()
            && !focus.has_uninit_read()
            && result.verdict != Verdict::TimeLimit
            && !subject.is_late()
        {
            let memory = once(&self.known.memory, || MemoryCheck::new(subject))?;
            let found = memory.inspect(subject, case, &self.warnings(subject)?.telling)?;
            clues.extend(found.map(|(suspect, is_certain)| {
                (if is_certain { of_uninit } else { Evidence::UninitMemory }, suspect)
            }));
        }
        Ok(clues)
    }

    /// The weaker evidence.
    fn guesses(
        &self,
        subject: &Subject,
        coverage: &CoverageMatrix,
        wrong: Option<&WrongOutput>,
        has_crashed: bool,
    ) -> Result<Vec<Clue>> {
        let reader = Clues { subject, probed: &self.tracer(subject)?.probed };
        let mut clues =
            Vec::from_iter(wrong.map(|wrong| wrong.clue(&reader, coverage)).transpose()?.flatten());
        if !has_crashed {
            clues.extend(reader.ending(&coverage.focus));
        }
        clues.extend(reader.overflow(coverage));
        clues.extend(reader.last_return(&coverage.focus));
        clues.extend(reader.faults_elsewhere(coverage));
        let knows_uninit = coverage.all().any(Observation::has_uninit_read);
        clues.extend(warnings::clues(subject, &self.warnings(subject)?.telling, knows_uninit));
        Ok(clues)
    }
}
