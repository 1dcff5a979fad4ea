//! Running a submission's cases in parallel, with a result that does not depend on their timing.

use std::collections::HashSet;
use std::sync::{PoisonError, RwLock};

use super::scoring::{needed_cases, standing};
use super::{Judge, Terms, TestCase};
use crate::error::{Error, Result};
use crate::model::{CaseResult, JSON_VERSION, ProgramSpec, Report, Score, Verdict, milliseconds};
use crate::problem::Group;
use crate::program::{Language, Profile, Program, Sources};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Skipping {
    Nothing,
    /// Cases that no live group needs.
    #[default]
    ByGroups,
    /// Those, and all after the first failure.
    AfterFailure,
}

type Recall<'a> = &'a (dyn Fn(usize) -> Option<CaseResult> + Sync);
type Record<'a> = &'a (dyn Fn(usize, &CaseResult) -> Result<()> + Sync);

/// How to go through the cases.
#[derive(Clone, Copy, Default)]
pub(crate) struct Course<'a> {
    pub skipping: Skipping,
    /// The names of cases to start before the others.
    pub first: &'a [String],
    /// Gives a case's result, where it is known without running it.
    pub recall: Option<Recall<'a>>,
    /// Is told each new result.
    pub record: Option<Record<'a>>,
}

/// Which cases are still wanted, given the failures so far.
struct Agenda<'a> {
    groups: &'a [Group],
    skipping: Skipping,
    has_failed: Vec<bool>,
    needed: Vec<bool>,
}

impl Agenda<'_> {
    fn note_failure(&mut self, index: usize) {
        self.has_failed[index] = true;
        if self.skipping != Skipping::Nothing
            && self.groups.iter().any(|group| group.stops_at_failure || !group.requires.is_empty())
        {
            self.needed = needed_cases(self.groups, &self.has_failed);
        }
        if self.skipping == Skipping::AfterFailure {
            let first = self
                .has_failed
                .iter()
                .zip(&self.needed)
                .position(|(has_failed, needed)| *has_failed && *needed);
            self.needed
                .iter_mut()
                .skip(first.map_or(usize::MAX, |first| first + 1))
                .for_each(|needed| *needed = false);
        }
    }
}

impl Judge<'_> {
    /// Builds a submission and judges it.
    pub fn judge(&self, submission: &ProgramSpec, cases: &[TestCase], course: Course) -> Result<Report> {
        self.engine.stage(format!("building {submission}"), 0);
        let plan = self.engine.builder.plan(submission, Profile::Judging)?;
        match self.engine.builder.build(&plan, &|| self.engine.is_cancelled())? {
            Ok(mut program) => {
                self.guard_answers(&mut program, cases);
                if let Some(hint) = plan
                    .sources()
                    .filter(|sources| sources.language.is_script())
                    .and_then(Sources::hidden_files_hint)
                {
                    self.engine.warn(hint);
                }
                self.engine.stage(format!("judging {submission}"), cases.len());
                let results = self.run_cases(&program, &self.terms_for(&program), cases, course)?;
                Ok(Report {
                    build_ms: program.build_time.map(milliseconds),
                    ..self.report(&program.label, plan.language(), results)
                })
            }
            Err(rejection) => Ok(self.unjudged(
                &submission.to_string(),
                plan.language(),
                cases,
                Verdict::CompileError,
                rejection.message,
            )),
        }
    }

    /// Takes back an answer that a command line named, and warns if one can be read all the same.
    pub fn guard_answers(&self, program: &mut Program, cases: &[TestCase]) {
        let answers = || cases.iter().filter_map(|case| case.answer.as_ref()?.path());
        program.stop_reading(|path| answers().any(|answer| answer.as_os_str() == path.as_os_str()));
        if let Some(answer) = answers()
            .next()
            .filter(|answer| self.engine.executor().is_sandboxed() && program.can_read(answer))
        {
            self.engine.warn(format!(
                "programs can read the answers: {} lies in a folder that is open to them",
                answer.display()
            ));
        }
    }

    pub fn run_cases(
        &self,
        program: &Program,
        terms: &Terms,
        cases: &[TestCase],
        course: Course,
    ) -> Result<Vec<CaseResult>> {
        let (groups, skipping) = (&self.problem.groups[..], course.skipping);
        let agenda = RwLock::new(Agenda {
            groups,
            skipping,
            has_failed: vec![false; cases.len()],
            needed: vec![true; cases.len()],
        });
        let is_needed = |index: usize| agenda.read().unwrap_or_else(PoisonError::into_inner).needed[index];
        let mut order: Vec<_> = (0..cases.len()).collect();
        let first: HashSet<_> = course.first.iter().collect();
        order.sort_by_key(|index| !first.contains(&cases[*index].name));
        let mut results = self.engine.map(&order, |&index| {
            let case = &cases[index];
            let unwanted = || self.engine.is_cancelled() || !is_needed(index);
            let result = match course.recall.and_then(|recall| recall(index)) {
                Some(known) => known,
                None if !is_needed(index) => skipped(case),
                None => match self.play(program, terms, case, &unwanted) {
                    Err(_) if self.engine.is_cancelled() => return Err(Error::cancelled()),
                    Err(error) if error.is_cancelled() => skipped(case),
                    Err(error) => CaseResult {
                        verdict: Verdict::JudgeError,
                        message: crate::text::escape(error.to_string()),
                        ..skipped(case)
                    },
                    Ok(played) => course
                        .record
                        .map_or(Ok(()), |record| record(index, &played.result))
                        .map(|()| played.result)?,
                },
            };
            if result.verdict.is_failure() {
                agenda.write().unwrap_or_else(PoisonError::into_inner).note_failure(index);
            }
            self.engine.advance(1);
            Ok((index, result))
        })?;
        results.sort_by_key(|(index, _)| *index);
        // A case that happened to finish before it was known to be needless is skipped all the same.
        Ok(results
            .into_iter()
            .map(|(index, result)| if is_needed(index) { result } else { skipped(&cases[index]) })
            .collect())
    }

    /// The results, if every case that is needed is among those already known.
    pub fn recall_cases(&self, cases: &[TestCase], recall: Recall) -> Option<Vec<CaseResult>> {
        let known: Vec<_> = (0..cases.len()).map(recall).collect();
        let has_failed: Vec<_> = known
            .iter()
            .map(|result| result.as_ref().is_some_and(|result| result.verdict.is_failure()))
            .collect();
        let needed = needed_cases(&self.problem.groups, &has_failed);
        known
            .into_iter()
            .zip(cases)
            .zip(needed)
            .map(|((result, case), needed)| if needed { result } else { Some(skipped(case)) })
            .collect()
    }

    pub fn report(&self, submission: &str, language: Option<&Language>, cases: Vec<CaseResult>) -> Report {
        let limits = self.limits_for(language);
        let standing = standing(&self.problem.groups, &cases);
        let excess = standing.max_score.as_ref().filter(|most| standing.score > **most);
        let fault = excess.map(|most| {
            format!("the problem's groups give {} points, but its maximum is {most}", standing.score)
        });
        Report {
            version: JSON_VERSION,
            problem: self.problem.id.clone(),
            submission: submission.to_owned(),
            verdict: if fault.is_some() {
                Verdict::JudgeError
            } else {
                Verdict::overall(cases.iter().map(|case| case.verdict))
            },
            score: standing.score.to_f64(),
            max_score: standing.max_score.as_ref().map(Score::to_f64),
            message: fault.unwrap_or_default(),
            title: self.problem.title.clone(),
            language: language.map(|language| language.name.clone()),
            time_limit_ms: milliseconds(limits.time),
            memory_limit_kib: limits.memory / 1024,
            build_ms: None,
            groups: standing.groups.into_iter().map(|(group, _)| group).collect(),
            cases,
        }
    }

    /// The report on a submission that never ran.
    pub fn unjudged(
        &self,
        submission: &str,
        language: Option<&Language>,
        cases: &[TestCase],
        verdict: Verdict,
        message: String,
    ) -> Report {
        Report {
            verdict,
            message,
            score: 0.0,
            ..self.report(submission, language, cases.iter().map(skipped).collect())
        }
    }
}

fn skipped(case: &TestCase) -> CaseResult {
    CaseResult { sample: case.sample, ..CaseResult::new(&case.name, Verdict::Skipped, String::new()) }
}
