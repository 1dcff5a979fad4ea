//! A problem's chosen cases with their data at hand, and the report that their results make.

use super::problem_judge::Judge;
use super::schedule::Results;
use super::scoring::{self, CasePoints, Scores};
use super::test_case::TestCase;
use crate::base::error::{Result, bail};
use crate::base::model::{CaseResult, JSON_VERSION, Report, Score, Status, Verdict, milliseconds};
use crate::base::suggestion::Note;
use crate::base::text;
use crate::engine::problem::{GUESSED_EXTENSION, Group, Member, Overall};
use crate::engine::program::Language;

/// A problem, ready for any number of submissions.
pub(crate) struct TestSet<'a> {
    pub judge: Judge<'a>,
    pub cases: Vec<TestCase>,
    /// Their members are places in `cases`.
    pub groups: Vec<Group>,
}

impl<'a> TestSet<'a> {
    /// `cases` are the problem's own in their order, or some of them.
    pub fn new(judge: Judge<'a>, cases: Vec<TestCase>) -> Self {
        let costs_points: Vec<_> = cases.iter().map(|case| !case.settings.is_guessed).collect();
        let groups = judge.problem.tests().groups_for(&costs_points);
        Self { judge, cases, groups }
    }

    /// The cases that a grade may rest on, in the same groups.
    pub fn without_guessed_cases(mut self) -> Self {
        let (mut places, mut kept) = (Vec::new(), 0);
        for case in &self.cases {
            places.push(kept);
            kept += usize::from(!case.settings.is_guessed);
        }
        let guessed = self.cases.extract_if(.., |case| case.settings.is_guessed);
        let names: Vec<_> = guessed.map(|case| case.name).collect();
        if !names.is_empty() {
            let text = format!(
                "left out {} that came from a guessed description; to use such a case, delete \
                 its file NAME.{GUESSED_EXTENSION}",
                text::some_of(&names)
            );
            self.judge.warn(text);
        }
        for member in self.groups.iter_mut().flat_map(|group| &mut group.members) {
            if let Member::Case { index, .. } = member {
                *index = places[*index];
            }
        }
        self
    }

    /// The cases on which a failure lowers the score.
    pub fn scored_cases(&self) -> Self {
        let mut affects_score = scoring::affect_score(&self.groups, self.cases.len()).into_iter();
        let mut cases = self.cases.clone();
        cases.retain(|_| affects_score.next() == Some(true));
        Self::new(self.judge.clone(), cases)
    }

    /// The same cases, on which a mistake of format fails.
    pub fn without_slip_credit(mut self) -> Self {
        for case in &mut self.cases {
            std::sync::Arc::make_mut(&mut case.settings).comparison.slip_credit = None;
        }
        self
    }

    pub fn subset(&self, is_chosen: impl Fn(&TestCase) -> bool) -> Self {
        let cases = self.cases.iter().filter(|case| is_chosen(case)).cloned().collect();
        Self::new(self.judge.clone(), cases)
    }

    /// Whether the first failure settles the verdict.
    pub fn can_stop_at_failure(&self) -> bool {
        self.judge.problem.tests().overall == Overall::First
            && !self.groups.iter().any(|group| group.is_ignored)
    }

    /// Fails if a case has no answer.
    pub fn require_answers(&self) -> Result<()> {
        let unanswered: Vec<_> =
            self.cases.iter().filter(|case| case.answer.is_none()).map(|case| &case.name).collect();
        if !unanswered.is_empty() {
            let suggestion = self.judge.problem.suggestion_for_missing_answers();
            bail!(suggestion => "no answer for {}", text::some_of(&unanswered));
        }
        Ok(())
    }

    /// Whether it has all the problem's cases.
    pub fn is_whole(&self) -> bool {
        self.cases.len() == self.judge.problem.tests().cases.len()
    }

    pub(super) fn report(
        &self,
        submission: &str,
        language: Option<&Language>,
        results: Results,
    ) -> Report {
        let or_skipped = |(result, case): (Option<CaseResult>, &TestCase)| {
            result.unwrap_or_else(|| case.result(Verdict::Skipped, String::new()))
        };
        let mut cases: Vec<_> = results.into_iter().zip(&self.cases).map(or_skipped).collect();
        let (problem, limits) = (self.judge.problem, self.judge.limits_for(language));
        let (Scores { total, groups, cases: points }, fault) = match self.scores(&cases) {
            Ok(scores) => (scores, None),
            Err(fault) => (Scores::default(), Some(fault)),
        };
        for (case, points) in cases.iter_mut().zip(points) {
            if let Some(CasePoints { score, max_score, is_partial }) = points {
                (case.score, case.max_score, case.partial) = (Some(score), max_score, is_partial);
            }
        }
        let mut report = Report {
            version: JSON_VERSION,
            problem: problem.id().to_owned(),
            submission: submission.to_owned(),
            status: Status::Judged,
            verdict: scoring::verdict(&self.groups, &cases, problem.tests().overall),
            score: total.score.to_f64(),
            max_score: total.max_score.as_ref().map(Score::to_f64),
            message: String::new(),
            suggestion: None,
            title: problem.title().to_owned(),
            language: language.map(|language| language.name.clone()),
            time_limit_ms: milliseconds(limits.time),
            memory_limit_kib: limits.memory / 1024,
            build_ms: None,
            debug: language.is_some_and(|language| language.is_debug),
            warnings: String::new(),
            groups: groups.into_iter().map(|(group, _)| group).collect(),
            cases,
        };
        if report.verdict == Verdict::Accepted
            && self.judge.scorer.is_some()
            && let Some(verdict) = total.failure.filter(|it| it.is_failure())
        {
            report.reject_by_scorer(verdict);
        }
        if let Some(fault) = fault {
            report
                .set_status(Status::JudgeError, &text::escape_lines(fault.to_string().trim_end()));
        } else if let Some(most) = total.max_score.filter(|most| total.score > *most) {
            let score = total.score;
            let why =
                format!("the problem's groups give {score} points, but its maximum is {most}");
            report.set_status(Status::JudgeError, &why);
        }
        report
    }

    /// The report on a submission that never ran. Its cases count as done.
    pub fn unjudged(
        &self,
        submission: &str,
        language: Option<&Language>,
        status: Status,
        why: Note,
    ) -> Report {
        self.judge.engine.advance(self.cases.len());
        let mut report = self.report(submission, language, vec![None; self.cases.len()]);
        report.set_status(status, &text::escape_lines(why.text));
        Report { suggestion: why.suggestion, score: 0.0, ..report }
    }
}
