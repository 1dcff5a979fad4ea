//! Regression-testing a problem: its data, its pins and its example submissions.

mod expectations;

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Serialize;

use crate::error::{Kind, Result};
use crate::generate::{Freshness, TestSet, pin_complaint};
use crate::judge::{Course, Engine, Skipping, Terms, TestCase, Validators};
use crate::model::{Data, Report, Time, Verdict, milliseconds};
use crate::problem::{Answer, Bound, Example, Expectation, Input, Problem, SelfTest};
use crate::program::Profile;
use crate::text;

#[derive(Default, Serialize)]
pub(crate) struct Verification {
    pub problem: String,
    pub title: String,
    pub cases: usize,
    /// What was found to hold.
    pub checks: Vec<String>,
    pub faults: Vec<String>,
    /// What could not be checked, or deserves a look.
    pub notes: Vec<String>,
    pub submissions: Vec<Checked>,
    pub time_limit_ms: f64,
    pub slowest_accepted: Option<Timed>,
    pub fastest_too_slow: Option<Timed>,
    pub suggested_time_limit_ms: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Checked {
    pub as_expected: bool,
    #[serde(flatten)]
    pub report: Report,
}

/// A submission's slowest case.
#[derive(Clone, Serialize)]
pub(crate) struct Timed {
    pub submission: String,
    pub cpu_ms: f64,
    /// It was stopped, so it needs at least this long.
    pub stopped: bool,
}

/// `is_whole` is false if only some of the problem's cases were chosen.
pub(crate) fn verify(engine: &Engine, problem: &Problem, is_whole: bool) -> Result<Verification> {
    let (id, title, notes) = (problem.id.clone(), problem.title.clone(), problem.notes.clone());
    let mut found =
        Verification { problem: id, title, cases: problem.cases.len(), notes, ..Verification::default() };
    match found.examine(engine, problem, is_whole) {
        Err(error) if error.kind() == Kind::BadData => found.faults.push(error.to_string()),
        result => result?,
    }
    Ok(found)
}

impl Verification {
    fn examine(&mut self, engine: &Engine, problem: &Problem, is_whole: bool) -> Result<()> {
        let (mut set, _) = TestSet::make(engine, problem, Freshness::Fresh)?;
        self.check_pins(&set, is_whole)?;
        self.check_data(&set)?;
        set.settle_time_limit(Freshness::Fresh)?;
        self.time_limit_ms = milliseconds(set.judge.limits.time);

        let is_listed = |reference: &&_| {
            problem.examples.iter().any(|example| example.program == **reference && example.only.is_none())
        };
        let reference = problem.reference.as_ref().filter(|reference| !is_listed(reference));
        let reference =
            reference.map(|reference| Example::with_verdict(reference.clone(), &[Verdict::Accepted]));
        let examples: Vec<_> = reference.iter().chain(&problem.examples).collect();
        if examples.is_empty() {
            self.notes.push(
                "there is no reference or submission to check the answers with; try --reference FILE"
                    .to_owned(),
            );
        }
        // Compiling takes longest, and fills every core only if all are compiled together.
        engine.stage("building the submissions", examples.len());
        engine.map(&examples, |example| {
            let _ = engine.build(&example.program, Profile::Judging);
            engine.advance(1);
            Ok(())
        })?;
        for example in examples {
            match self.check_example(&set, example, is_whole) {
                Err(error) if error.kind() == Kind::NoToolchain => {
                    self.notes.push(format!("not run: {error}"))
                }
                result => result?,
            }
        }
        self.weigh_times(&set);
        Ok(())
    }

    fn check_pins(&mut self, set: &TestSet, is_whole: bool) -> Result<()> {
        let problem = set.judge.problem;
        let pins = &problem.pins.hashes;
        let hashes = if pins.is_empty() { Vec::new() } else { set.hashes()? };
        let names: BTreeSet<_> = hashes.iter().map(|(name, _)| name).collect();
        let broken = pin_complaint(problem, &hashes);
        let lost: Vec<_> = pins.keys().filter(|name| is_whole && !names.contains(name)).collect();
        let unpinned: Vec<_> = names.iter().filter(|name| !pins.contains_key(**name)).collect();
        self.faults.extend(broken.clone());
        if !lost.is_empty() {
            self.faults.push(format!("pinned, but no longer there: {}", text::some_of(&lost)));
        }
        if !unpinned.is_empty() {
            self.notes.push(format!("not pinned yet: {}; `grader gen` pins them", text::some_of(&unpinned)));
        } else if pins.is_empty()
            && problem.pins.file.is_some()
            && problem.cases.iter().any(|case| matches!(case.answer, Answer::FromReference))
        {
            self.notes.push(
                "nothing is pinned yet, so a changed reference would go unnoticed; run `grader gen`"
                    .to_owned(),
            );
        }
        if !pins.is_empty() && broken.is_none() && lost.is_empty() {
            self.checks.push(format!("{} hold", text::plural(names.len() - unpinned.len(), "pin")));
        }
        Ok(())
    }

    fn check_data(&mut self, set: &TestSet) -> Result<()> {
        let (engine, problem) = (set.judge.engine, set.judge.problem);
        let unanswered: Vec<_> =
            set.cases.iter().filter(|case| case.answer.is_none()).map(|case| &case.name).collect();
        if !unanswered.is_empty() {
            let how = if problem.case_folder.is_some() {
                "`grader gen` writes them"
            } else {
                "`grader gen --out DIR` makes them"
            };
            self.faults.push(format!("no answer for {}; {how}", text::some_of(&unanswered)));
        }
        let validators = Validators::new(engine, problem)?;
        engine.stage("validating the inputs", 0);
        let complaints = engine.map(&set.cases, |case| {
            Ok(validators
                .complaint(case)?
                .map(|why| format!("the input of {} is not valid: {why}", case.name)))
        })?;
        if validators.is_empty() {
            self.notes
                .push("inputs were not validated: there is no input description or validator".to_owned());
        } else if complaints.iter().all(Option::is_none) {
            self.checks.push("inputs are valid".to_owned());
        }
        self.faults.extend(complaints.into_iter().flatten());

        for test in &problem.self_tests {
            let (SelfTest::InvalidInput(case) | SelfTest::Output { case, .. }) = test;
            let Input::Stored(input) = &case.input else { continue };
            let answer = Some(if let Answer::Stored(path) = &case.answer {
                Data::File(path.clone())
            } else {
                Data::empty()
            });
            let case = TestCase {
                name: case.name.clone(),
                sample: false,
                input: Data::File(input.clone()),
                answer,
                settings: case.settings.clone(),
            };
            let fault = match test {
                SelfTest::InvalidInput(_) => {
                    validators.complaint(&case)?.is_none().then_some("no validator refuses it".to_owned())
                }
                SelfTest::Output { .. } if problem.interactor.is_some() => None,
                SelfTest::Output { output, is_valid, .. } => {
                    let verdict = set.judge.check_output(&case, &Data::File(output.clone()))?;
                    (verdict != if *is_valid { Verdict::Accepted } else { Verdict::WrongAnswer })
                        .then(|| format!("its output gets {verdict}"))
                }
            };
            self.faults.extend(fault.map(|fault| format!("{}: {fault}", case.name)));
        }
        Ok(())
    }

    fn check_example(&mut self, set: &TestSet, example: &Example, is_whole: bool) -> Result<()> {
        let engine = set.judge.engine;
        let is_chosen = |name: &str| example.only.as_ref().is_none_or(|only| only.matches(name));
        let cases: Vec<_> = set.cases.iter().filter(|case| is_chosen(&case.name)).cloned().collect();
        let mut problem = set.judge.problem.clone();
        problem.select(|case| is_chosen(&case.name));
        let judge = set.judge.for_variant(&problem);
        if cases.is_empty() || (!is_whole && example.bound != Some(Bound::Lower)) {
            return Ok(());
        }
        let needs_every_case = |expectation: &Expectation| {
            matches!(expectation, Expectation::Only(..) | Expectation::Some(..) | Expectation::Message(..))
        };
        let skipping = match example.expectations.iter().any(needs_every_case) {
            true => Skipping::Nothing,
            false if problem.groups.is_empty() => Skipping::AfterFailure,
            false => Skipping::ByGroups,
        };
        let label = example.program.to_string();
        let margin = problem.timing.too_slow_margin.max(1.5);
        let report = match engine.build(&example.program, Profile::Judging)? {
            Ok(program) => {
                engine.stage(format!("judging {label}"), cases.len());
                let terms = Terms {
                    margin: if example.bound == Some(Bound::Upper) { margin } else { 1.0 },
                    ..judge.terms_for(&program)
                };
                let results =
                    judge.run_cases(&program, &terms, &cases, Course { skipping, ..Course::default() })?;
                judge.report(&label, program.language.as_ref(), results)
            }
            Err(rejection) => judge.unjudged(&label, None, &cases, Verdict::CompileError, rejection.message),
        };
        let unmet = expectations::first_unmet(&example.expectations, &report, &problem.groups);
        self.faults.extend(unmet.as_ref().map(|unmet| format!("{label}: {unmet}")));

        // An idle submission says nothing about how much time the problem needs.
        let cpu_ms = report.cases.iter().map(|case| case.cpu_ms).fold(0.0, f64::max);
        let timed = Timed { submission: label, cpu_ms, stopped: cpu_ms >= report.time_limit_ms * margin };
        let has_usual_limit = report.time_limit_ms == self.time_limit_ms;
        match example.bound.filter(|_| has_usual_limit && unmet.is_none()) {
            Some(Bound::Lower)
                if self.slowest_accepted.as_ref().is_none_or(|slowest| slowest.cpu_ms < cpu_ms) =>
            {
                self.slowest_accepted = Some(timed)
            }
            Some(Bound::Upper)
                if cpu_ms > report.time_limit_ms
                    && self.fastest_too_slow.as_ref().is_none_or(|fastest| fastest.cpu_ms > cpu_ms) =>
            {
                self.fastest_too_slow = Some(timed);
            }
            _ => {}
        }
        self.submissions.push(Checked { as_expected: unmet.is_none(), report });
        Ok(())
    }

    /// Margins depend on the machine, so a narrow one is a note and not a fault.
    fn weigh_times(&mut self, set: &TestSet) {
        let (timing, limit) = (set.judge.problem.timing, Time(set.judge.limits.time));
        if let Some(slowest) = &self.slowest_accepted {
            self.suggested_time_limit_ms =
                Some(milliseconds(timing.limit_for(Duration::from_secs_f64(slowest.cpu_ms / 1000.0))));
            if slowest.cpu_ms * timing.accepted_margin > self.time_limit_ms {
                self.notes.push(format!(
                    "the limit of {limit} leaves {} less than {}× its time",
                    slowest.submission, timing.accepted_margin
                ));
            }
        }
        if let Some(fastest) = self
            .fastest_too_slow
            .as_ref()
            .filter(|fastest| fastest.cpu_ms < self.time_limit_ms * timing.too_slow_margin)
        {
            self.notes.push(format!(
                "{} needs less than {}× the limit of {limit}",
                fastest.submission, timing.too_slow_margin
            ));
        }
    }
}
