//! The one way from an admitted submission to its report.
//!
//! Workflows differ only in their [`Policy`]: what is skipped, how long a case may run, and
//! whether results are stored.

use std::collections::HashSet;
use std::time::Duration;

use super::printed::Verbosity;
use super::run::Run;
use super::run_limits::RunLimits;
use super::schedule::{Schedule, Skipping};
use super::stored::{History, ResultStore};
use super::submission::Submission;
use super::test_set::TestSet;
use crate::base::error::{Error, Result};
use crate::base::model::{CaseResult, Event, Report, Status, Verdict, milliseconds};
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::exec::IsCancelled;
use crate::engine::program::{Program, blame_missing_dependency};

#[derive(Clone, Copy, Default)]
pub(crate) struct Policy<'a> {
    pub skipping: Skipping,
    pub verbosity: Verbosity,
    /// The names of cases to start before the others.
    pub first: &'a [String],
    /// In place of the problem's.
    pub time_limit: Option<Duration>,
    /// A slow case is stopped only at this multiple of the limit, to learn how slow it is.
    pub margin: Option<f64>,
    pub stored: Option<&'a ResultStore>,
    /// Is given each new run with what it printed, and its case's index.
    pub on_run: Option<&'a (dyn Fn(usize, Run) + Sync)>,
}

struct Evaluation<'a> {
    set: &'a TestSet<'a>,
    submission: &'a Submission<'a>,
    policy: Policy<'a>,
    limits: RunLimits,
    schedule: Schedule<'a>,
}

impl TestSet<'_> {
    /// A submission's failure is a verdict in the report, and never an error.
    pub fn evaluate(&self, submission: &Submission, policy: Policy) -> Result<Report> {
        let mut limits = self.judge.run_limits_in(submission.language());
        limits.nominal.time = policy.time_limit.unwrap_or(limits.nominal.time);
        limits.margin = policy.margin.unwrap_or(limits.margin);
        let first: HashSet<_> = policy.first.iter().collect();
        let mut order: Vec<_> = (0..self.cases.len()).collect();
        order.sort_by_key(|index| !first.contains(&self.cases[*index].name));
        let schedule = Schedule { groups: &self.groups, skipping: policy.skipping, order };
        Evaluation { set: self, submission, policy, limits, schedule }.report()
    }
}

impl Evaluation<'_> {
    fn report(&self) -> Result<Report> {
        let Self { set, submission, policy, .. } = self;
        let limits = &self.limits;
        let history_of =
            |program| policy.stored.map(|stored| stored.history(set, submission, program, limits));
        let mut history = policy.stored.and_then(|_| history_of(submission.identity()));
        if let Some(report) = history.as_ref().and_then(|history| self.recall(history)) {
            return Ok(report);
        }
        let program = match submission.program()? {
            Ok(program) => program,
            Err(error) => return Ok(self.not_compiled(error.message.clone())),
        };
        // A first build may have found further files that the program depends on.
        if history.as_ref().is_some_and(|history| history.program != program.identity) {
            history = history_of(program.identity);
        }
        let engine = set.judge.engine;
        let title = format!("judging {}", submission.label());
        let _stage = engine.stage(&title, Some(set.cases.len()));
        let results = self.schedule.run(
            &engine.workers,
            |index, is_cancelled| self.case(program, index, history.as_ref(), is_cancelled),
            || engine.advance(1),
        )?;
        let mut report = set.report(submission.label(), submission.language(), results);
        // A stored report must read the same when it is recalled.
        if policy.stored.is_none() {
            report.build_ms = program.build_time.map(milliseconds);
            report.warnings = program.warnings.clone();
        }
        Ok(report)
    }

    /// The report, if what is stored settles it.
    fn recall(&self, history: &History) -> Option<Report> {
        let Self { set, submission, .. } = self;
        let results = self.schedule.complete(&history.known)?;
        set.judge.engine.advance(set.cases.len());
        Some(set.report(submission.label(), submission.language(), results))
    }

    fn not_compiled(&self, message: Note) -> Report {
        let (label, language) = (self.submission.label(), self.submission.language());
        self.set.unjudged(label, language, Status::CompileError, message)
    }

    fn case(
        &self,
        program: &Program,
        index: usize,
        history: Option<&History>,
        is_cancelled: IsCancelled,
    ) -> Result<CaseResult> {
        if let Some(known) = history.and_then(|history| history.known[index].clone()) {
            return Ok(known);
        }
        let (judge, case) = (&self.set.judge, &self.set.cases[index]);
        let run = judge.run(program, self.limits, case, is_cancelled).and_then(|mut run| {
            let Some(sources) = self.submission.sources() else { return Ok(run) };
            if run.result.verdict == Verdict::RuntimeError {
                blame_missing_dependency(&String::from_utf8_lossy(&run.stderr), sources)?;
            }
            judge.check_leaks((program, sources), case, &mut run, is_cancelled).map(|()| run)
        });
        let mut run = match run {
            Ok(run) => run,
            Err(error) if error.is_cancelled() || judge.engine.is_cancelled() => {
                return Err(Error::cancelled());
            }
            Err(error) => {
                return Ok(case.result(Verdict::JudgeError, text::escape(error.to_string())));
            }
        };
        if let Some(sources) = self.submission.sources()
            && sources.language.is_debug
            && case.settings.kind.is_program()
        {
            run.name_crash(sources);
        }
        let is_dialogue = judge.problem.task().is_interactive();
        run.result.printed =
            run.printed(case.answer.as_ref(), is_dialogue, self.policy.verbosity)?;
        judge.engine.tell(Event::CaseJudged(&run.result));
        if let Some(history) = history {
            history.record(index, &run.result)?;
        }
        let Some(on_run) = self.policy.on_run else { return Ok(run.result) };
        let result = run.result.clone();
        on_run(index, run);
        Ok(result)
    }
}
