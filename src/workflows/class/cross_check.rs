//! Finding the accepted programs that are wrong, on generated inputs. The reference answers each
//! input once, for all of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::assignment::AssignedProblem;
use super::counterexample::{Counterexample, CrossCheck, ProposedCase};
use super::exercise::{Exercise, Graded};
use crate::analysis::search::{InputPool, Oracle, is_same_failure};
use crate::base::error::{Error, Result, bail};
use crate::base::model::{CaseResult, Data, MIB, Report, Verdict};
use crate::base::text;
use crate::engine::judge::{
    Deadline, Policy, ResultStore, Skipping, Submission, TestCase, TestSet,
};

pub(super) const SEED: u64 = 1;
/// A larger input is left out, as every accepted program has to read it.
const MAX_INPUT_BYTES: u64 = MIB;
const MAX_TOTAL_BYTES: u64 = 32 * MIB;
const SHRINK_TIME: Duration = Duration::from_secs(5);
/// So many of the shrunk inputs are tried on the other wrong programs.
const MAX_CANDIDATES: usize = 40;
/// Only a program that is this many times too slow is reported.
const TIME_MARGIN: u32 = 2;
const WHOLE_BYTES: u64 = 4 << 10;

/// Generated cases, with their results stored like those of the problem's own.
struct Trials<'a> {
    set: TestSet<'a>,
    stored: ResultStore,
}

struct Wrong<'a> {
    /// Its index among the exercise's results.
    place: usize,
    submission: Submission<'a>,
    case: TestCase,
    result: CaseResult,
}

impl<'a> Trials<'a> {
    fn new(exercise: &Exercise<'a>, cases: Vec<TestCase>) -> Result<Self> {
        let set = TestSet { judge: exercise.set.judge.clone(), cases, groups: Vec::new() };
        let set = set.without_slip_credit();
        Ok(Self { stored: ResultStore::new(&set, exercise.stored.rejudges)?, set })
    }

    fn evaluate(&self, submission: &Submission, skipping: Skipping) -> Result<Report> {
        let time_limit = Some(self.set.judge.limits_for(submission.language()).time * TIME_MARGIN);
        let policy =
            Policy { skipping, time_limit, stored: Some(&self.stored), ..Policy::default() };
        self.set.evaluate(submission, policy)
    }
}

fn is_wrong(result: &CaseResult) -> bool {
    result.verdict.is_failure() && result.verdict != Verdict::JudgeError
}

/// Gives each wrong one among `results` its counterexample.
pub(super) fn run(exercise: &Exercise, results: &mut [Graded], rounds: u64) -> Result<CrossCheck> {
    let (judge, engine) = (&exercise.set.judge, exercise.set.judge.engine);
    let Some(reference) = &judge.problem.authoring().reference else {
        bail!("it has no reference solution");
    };
    if exercise.set.cases.iter().any(|case| case.settings.has_arguments_or_files())
        && judge.problem.tests().settings.kind.is_program()
    {
        bail!("its cases have arguments or files, which cannot be generated");
    }
    let _stage = engine.stage(&format!("cross-checking {}", exercise.id()), None);
    let reference = engine.build_jury("reference", reference)?;
    let AssignedProblem { generator, selection, .. } = exercise.assigned;
    let oracle = &Oracle::new(judge, judge.problem.task().needs_answers().then_some(&reference))?;
    let pool = InputPool::new(oracle, generator.as_ref(), selection, SEED)?.with_ordinary_starts();
    let trials = Trials::new(exercise, generated_cases(exercise, &pool, rounds)?)?;
    let mut notes: Vec<_> = pool.notes().iter().map(|note| text::escape(&note.text)).collect();
    if trials.set.cases.is_empty() {
        let reasons = notes.iter().map(|note| format!("; {note}")).collect::<String>();
        let advice = match generator {
            Some(_) => "Check the generator",
            None => "Describe the input with `input`, or correct that description",
        };
        bail!("no usable input could be generated{reasons}. {advice}");
    }
    let is_accepted = |report: &Report| {
        report.verdict == Verdict::Accepted && !report.cases.iter().any(|case| case.partial)
    };
    let accepted: Vec<_> =
        (0..results.len()).filter(|it| is_accepted(&results[*it].entry.report)).collect();
    let checker = Checker { exercise, pool: &pool, trials: &trials };
    let mut wrong = Vec::new();
    for found in engine.workers.map(&accepted, |place| checker.check(*place, &results[*place]))? {
        match found {
            Ok(found) => wrong.extend(found),
            Err(fault) => notes.push(fault),
        }
    }
    let guess = pool.guess.as_ref().filter(|_| pool.is_doubtful());
    for Wrong { place, case, result, .. } in &wrong {
        results[*place].entry.counterexample =
            Some(Box::new(counterexample(case, result, guess.is_some())?));
    }
    Ok(CrossCheck {
        inputs: trials.set.cases.len(),
        checked: accepted.len(),
        calls: !judge.problem.tests().settings.kind.is_program(),
        guess: guess.map(|guess| guess.description.clone()),
        cases: proposed_cases(exercise, &wrong, results)?,
        notes,
    })
}

/// All distinct, and the smallest first.
fn generated_cases(exercise: &Exercise, pool: &InputPool, rounds: u64) -> Result<Vec<TestCase>> {
    let engine = exercise.set.judge.engine;
    let (mut cases, mut seen, mut total) = (Vec::new(), HashSet::new(), 0);
    for batch in Vec::from_iter(0..rounds).chunks(32) {
        let made =
            engine.workers.map(batch, |round| pool.case(*round, &|| engine.is_cancelled()))?;
        for case in made.into_iter().flatten() {
            let size = case.input.len()?;
            if size <= MAX_INPUT_BYTES.min(MAX_TOTAL_BYTES - total)
                && seen.insert(case.input.digest()?)
            {
                total += size;
                cases.push((size, case));
            }
        }
    }
    cases.sort_by_key(|(size, _)| *size);
    Ok(cases.into_iter().map(|(_, case)| case).collect())
}

struct Checker<'a> {
    exercise: &'a Exercise<'a>,
    pool: &'a InputPool<'a>,
    trials: &'a Trials<'a>,
}

impl<'a> Checker<'a> {
    /// The inner error is a fault of the problem or the machine, which says nothing of the program.
    fn check(&self, place: usize, graded: &Graded) -> Result<Result<Option<Wrong<'a>>, String>> {
        let submission = self.exercise.admit_again(graded.attempt)?;
        let report = self.trials.evaluate(&submission, Skipping::AfterFailure)?;
        let failure =
            self.trials.set.cases.iter().zip(report.cases).find(|(_, it)| it.verdict.is_failure());
        let Some((case, result)) = failure else { return Ok(Ok(None)) };
        if !is_wrong(&result) {
            let name = &graded.entry.student.name;
            return Ok(Err(format!("the cross-check of {name} ended early: {}", result.message)));
        }
        let shrunk = Trials::new(self.exercise, vec![self.shrunk(&submission, case, &result)?])?;
        let again = shrunk.evaluate(&submission, Skipping::Nothing)?.cases.pop();
        // A program that reads uninitialised memory need not fail twice.
        let (case, result) = match again.filter(is_wrong) {
            Some(again) => (shrunk.set.cases[0].clone(), again),
            None => (case.clone(), result),
        };
        Ok(Ok(Some(Wrong { place, submission, case, result })))
    }

    fn shrunk(
        &self,
        submission: &Submission,
        case: &TestCase,
        first: &CaseResult,
    ) -> Result<TestCase> {
        let (judge, engine) = (&self.trials.set.judge, self.trials.set.judge.engine);
        let key = submission.identity().of("shrunk").with(case.identity()?).with(judge.identity());
        let key =
            key.with(self.pool.identity()).with_value(&judge.limits_for(submission.language()));
        let key = key.with(submission.installed_state());
        let with_data = |(input, answer): (Vec<u8>, Option<Vec<u8>>)| TestCase {
            input: input.into(),
            answer: answer.map(Data::from),
            ..case.to_confirm()
        };
        if let Some(known) = engine.store().recall(key).filter(|_| !self.exercise.stored.rejudges) {
            return Ok(with_data(known));
        }
        let program = submission.program()?.map_err(|error| Error::new(&error.message))?;
        let mut limits = judge.run_limits_for(program);
        limits.nominal.time *= TIME_MARGIN;
        let deadline = engine.deadline(SHRINK_TIME);
        let Some(shrinker) = self.pool.shrinker(deadline) else { return Ok(case.clone()) };
        let still_fails = |smaller: TestCase, deadline: Deadline| {
            let result = judge.run(program, limits, &smaller, &|| deadline.must_stop())?.result;
            Ok(is_same_failure(first, &result).then_some(smaller))
        };
        let smallest = shrinker.shrink(case, still_fails)?.unwrap_or_default();
        let TestCase { input, answer, .. } = smallest.as_ref().unwrap_or(case);
        let data = (input.bytes()?, answer.as_ref().map(Data::bytes).transpose()?);
        if !deadline.has_passed() {
            engine.store().remember(key, &data)?;
        }
        Ok(with_data(data))
    }
}

fn counterexample(case: &TestCase, result: &CaseResult, guessed: bool) -> Result<Counterexample> {
    let shown = |data: &Data| match data.len()? {
        ..=WHOLE_BYTES => Ok(String::from_utf8_lossy(&data.bytes()?).into_owned()),
        _ => data.head(20),
    };
    Ok(Counterexample {
        input: shown(&case.input)?,
        expected: case.answer.as_ref().map(shown).transpose()?.unwrap_or_default(),
        actual: result.printed.as_ref().map(|printed| printed.output.clone()).unwrap_or_default(),
        verdict: result.verdict,
        message: result.message.clone(),
        guessed,
    })
}

/// Every shrunk input, with the students whom it catches. The most common are tried on all of them.
fn proposed_cases(
    exercise: &Exercise,
    wrong: &[Wrong],
    results: &[Graded],
) -> Result<Vec<ProposedCase>> {
    let name = |it: &Wrong| results[it.place].entry.student.name.clone();
    let mut by_input = BTreeMap::new();
    for own in wrong {
        let answer = own.case.answer.as_ref().map_or(Ok(Vec::new()), Data::bytes)?;
        // The results hold only text.
        if let (Ok(input), Ok(answer)) =
            (String::from_utf8(own.case.input.bytes()?), String::from_utf8(answer))
        {
            let proposed = ProposedCase { input: input.clone(), answer, catches: [].into() };
            by_input.entry(input).or_insert((&own.case, proposed)).1.catches.insert(name(own));
        }
    }
    let mut all = Vec::from_iter(by_input.into_values());
    all.sort_by_key(|(_, it)| (Reverse(it.catches.len()), it.input.len()));
    let candidates = all.iter().take(MAX_CANDIDATES).map(|(case, _)| (*case).clone());
    let trials = Trials::new(exercise, candidates.collect())?;
    let workers = &exercise.set.judge.engine.workers;
    let reports = workers.map(wrong, |it| trials.evaluate(&it.submission, Skipping::Nothing))?;
    for (own, report) in wrong.iter().zip(reports) {
        for ((_, proposed), _) in
            all.iter_mut().zip(&report.cases).filter(|(_, result)| is_wrong(result))
        {
            proposed.catches.insert(name(own));
        }
    }
    Ok(all.into_iter().map(|(_, proposed)| proposed).collect())
}
