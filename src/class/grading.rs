//! One queue over all builds and cases, with each result stored by content as it finishes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use encoding_rs::Encoding;

use super::explaining::{self, Explanation};
use super::gradebook::{Entry, Gradebook, Shard, source_texts};
use super::hand_in::{HandIn, Workspace};
use super::intake;
use super::matching::{self, Unmatched, Wanted};
use crate::error::{Context, ErrorKind, Result, bail};
use crate::generate::prepare;
use crate::judge::{Engine, Policy, ResultStore, TestSet};
use crate::model::{Data, JSON_VERSION, Report, Stage, Status, Warning, milliseconds};
use crate::problem::{Problem, Selection};
use crate::program::ProjectFile;
use crate::remedy::{Note, Remedy};
use crate::store::Key;
use crate::text;

pub(crate) struct Assignment {
    pub submissions: PathBuf,
    /// That of names in archives which are not UTF-8.
    pub name_encoding: Option<&'static Encoding>,
    pub selection: Selection,
    pub out: PathBuf,
    pub shard: Option<Shard>,
    /// Ignore stored results.
    pub rejudge: bool,
    /// How long to look for the faulty lines of each failing program, if at all.
    pub explain: Option<Duration>,
    pub shows_repairs: bool,
}

/// One problem of the assignment.
struct Exercise<'a> {
    set: TestSet<'a>,
    stored: ResultStore,
}

pub(crate) fn grade(
    engine: &Engine,
    problems: &[Problem],
    assignment: &Assignment,
) -> Result<Gradebook> {
    assignment.check_out_folder()?;
    require_sandbox(engine)?;
    let ids: Vec<_> = problems.iter().map(|problem| problem.id().to_owned()).collect();
    if ids.iter().map(|id| id.to_lowercase()).collect::<BTreeSet<_>>().len() < ids.len() {
        bail!("two problems have the same name, so files could not be matched to them");
    }
    let hand_ins = assignment.hand_ins(engine, problems, &ids)?;
    let exercises = problems
        .iter()
        .map(|problem| Exercise::new(engine, problem, assignment))
        .collect::<Result<Vec<_>>>()?;
    let fingerprint = if assignment.shard.is_some() {
        fingerprint(engine, &exercises, &hand_ins)?
    } else {
        String::new()
    };

    // Problem by problem, so that each shard gets an even share of each.
    let pairs = exercises
        .iter()
        .flat_map(|exercise| hand_ins.iter().map(move |hand_in| (exercise, hand_in)));
    let Shard { index, count } = assignment.shard.unwrap_or(Shard { index: 1, count: 1 });
    let pairs: Vec<_> = pairs.skip(index - 1).step_by(count).collect();
    let results = entries(engine, &pairs, &ids, assignment.explain)?;
    let mut book = Gradebook {
        version: JSON_VERSION,
        problems: ids,
        fingerprint,
        shard: assignment.shard,
        derived_limits_ms: if assignment.shard.is_some() {
            derived_limits(&exercises)
        } else {
            BTreeMap::new()
        },
        shows_repairs: assignment.shows_repairs,
        results,
    };
    book.sort();
    Ok(book)
}

/// Explaining waits until all are judged, so that it disturbs no timing and delays no grade.
fn entries(
    engine: &Engine,
    pairs: &[(&Exercise, &HandIn)],
    ids: &[String],
    explain: Option<Duration>,
) -> Result<Vec<Entry>> {
    let cases = pairs.iter().map(|(exercise, _)| exercise.set.cases.len()).sum();
    let stage = engine.stage(Stage::Grading, Some(cases));
    let mut entries =
        engine.workers.map(pairs, |(exercise, hand_in)| exercise.entry(hand_in, ids))?;
    drop(stage);
    let Some(budget) = explain else { return Ok(entries) };
    let mut failing: Vec<_> = pairs.iter().zip(&mut entries).collect();
    failing.retain(|(_, entry)| explaining::failing_case(&entry.report).is_some());
    let _stage = engine.stage(Stage::Explaining, Some(failing.len()));
    for ((exercise, hand_in), entry) in failing {
        entry.explanation = exercise.explain(hand_in, ids, &entry.report, budget)?;
        engine.advance(1);
    }
    Ok(entries)
}

/// Strangers' programs run only if the sandbox holds, or the user has waived it.
fn require_sandbox(engine: &Engine) -> Result<()> {
    let protections = engine.executor().protections()?;
    let gap = protections.iter().find(|protection| protection.essential && !protection.active);
    if engine.executor().is_sandboxed()
        && let Some(gap) = gap
    {
        bail!(Remedy::DisableSandbox => "there is no working sandbox here ({})", gap.how);
    }
    Ok(())
}

impl Assignment {
    fn hand_ins(
        &self,
        engine: &Engine,
        problems: &[Problem],
        ids: &[String],
    ) -> Result<Vec<HandIn>> {
        let not_students = problems.iter().map(|problem| &problem.origin().root).chain([&self.out]);
        let skipped: Vec<_> = not_students.filter_map(|path| path.canonicalize().ok()).collect();
        let workspace = Workspace {
            store: engine.store(),
            scratch: engine.executor().scratch(),
            settings: engine.settings(),
            problems: ids,
            name_encoding: self.name_encoding,
            warn: &|warning| engine.warn(warning),
        };
        intake::hand_ins(&self.submissions, &skipped, workspace)
    }

    /// Before hours of judging, not after.
    fn check_out_folder(&self) -> Result<()> {
        let submissions = self.submissions.canonicalize().at(&self.submissions)?;
        std::fs::create_dir_all(&self.out).at(&self.out)?;
        if self.out.canonicalize().at(&self.out)? == submissions {
            bail!(
                "the results' folder must not be that of the submissions, \
                 or they would be taken for students"
            );
        }
        if self.shard.is_some()
            && Gradebook::read(&self.out).is_ok_and(|earlier| {
                earlier.shard.map(|shard| shard.index) != self.shard.map(|shard| shard.index)
            })
        {
            bail!(
                "{} holds other results; give each shard a folder of its own",
                self.out.display()
            );
        }
        Ok(())
    }
}

fn derived_limits(exercises: &[Exercise]) -> BTreeMap<String, f64> {
    let judges = exercises.iter().map(|exercise| &exercise.set.judge);
    let derived = judges.filter(|judge| judge.problem.limits().timing.is_derived);
    derived.map(|judge| (judge.problem.id().to_owned(), milliseconds(judge.limits.time))).collect()
}

/// The same on every machine, so it leaves out paths, toolchains and derived time limits.
fn fingerprint(engine: &Engine, exercises: &[Exercise], hand_ins: &[HandIn]) -> Result<String> {
    let mut key = Key::new("class");
    for Exercise { set, stored } in exercises {
        let problem = set.judge.problem;
        let names: Vec<_> = set.cases.iter().map(|case| &case.name).collect();
        key = key
            .with_value(&(
                problem.id(),
                problem.limits().usual,
                &problem.limits().by_language,
                &set.groups,
                names,
                &stored.case_keys,
            ))
            .with(set.judge.portable_identity());
    }
    let of_student = |hand_in: &HandIn| {
        let with_file = |key: Key, file: &ProjectFile| {
            key.with_value(&file.name).with_data(&Data::File(file.path.clone())).unwrap_or(key)
        };
        Ok(hand_in.files.iter().fold(Key::new(&hand_in.student.name), with_file))
    };
    Ok(engine.workers.map(hand_ins, of_student)?.into_iter().fold(key, Key::with).to_string())
}

impl<'a> Exercise<'a> {
    fn new(engine: &'a Engine, problem: &'a Problem, assignment: &Assignment) -> Result<Self> {
        let set = prepare(engine, problem, &assignment.selection)?;
        if let Some(case) = set.cases.iter().find(|case| case.answer.is_none()) {
            bail!(
                problem.remedy_for_missing_answers() =>
                "{}: case {} has no answer, so nobody could pass",
                problem.id(),
                case.name
            );
        }
        let stored = ResultStore::new(&set, assignment.rejudge)?;
        Ok(Self { set, stored })
    }

    /// It changes no grade, so a fault of the machine costs only the explanation.
    fn explain(
        &self,
        hand_in: &HandIn,
        problems: &[String],
        report: &Report,
        budget: Duration,
    ) -> Result<Explanation> {
        let (set, engine, problem) = (&self.set, self.set.judge.engine, self.set.judge.problem);
        let Ok(choice) =
            matching::choose(hand_in, Wanted::of(problem), problems, engine.settings())
        else {
            return Ok(Explanation::default());
        };
        let submission = set.admit(&problem.complete(choice.source));
        match submission.and_then(|submission| {
            explaining::explain(set, &self.stored, &submission, report, budget)
        }) {
            Err(error) if !error.is_cancelled() => {
                let text =
                    format!("the program of {} was not explained: {error}", hand_in.student.name);
                engine.warn(Warning::Problem { id: problem.id().to_owned(), text });
                Ok(Explanation::default())
            }
            explanation => explanation,
        }
    }

    fn entry(&self, hand_in: &HandIn, problems: &[String]) -> Result<Entry> {
        let (set, problem) = (&self.set, self.set.judge.problem);
        let entry = |report, notes, sources| Entry {
            student: hand_in.student.clone(),
            late: hand_in.is_late,
            report,
            notes,
            sources,
            explanation: Explanation::default(),
        };
        let choice =
            matching::choose(hand_in, Wanted::of(problem), problems, set.judge.engine.settings());
        let choice = match choice {
            Ok(choice) => choice,
            Err(Unmatched { status, reason }) => {
                let report = set.unjudged("", None, status, Note::new(reason));
                return Ok(entry(report, Vec::new(), Vec::new()));
            }
        };
        let unread = hand_in.faults.iter().map(|fault| format!("not read: {fault}"));
        let passed_over = (!choice.passed_over.is_empty()).then(|| {
            format!(
                "graded {}, and not {}",
                choice.source.label,
                text::some_paths(&choice.passed_over)
            )
        });
        let notes =
            unread.chain(hand_in.notes.clone()).chain(passed_over).map(text::escape).collect();
        let spec = problem.complete(choice.source);
        let (status, why) = match set.admit(&spec) {
            Ok(submission) => {
                let policy = Policy { stored: Some(&self.stored), ..Policy::default() };
                match set.evaluate(&submission, policy) {
                    Err(error) if error.kind() == ErrorKind::NoToolchain => {
                        (Status::JudgeError, error)
                    }
                    report => return Ok(entry(report?, notes, source_texts(submission.sources()))),
                }
            }
            Err(error) if error.kind() == ErrorKind::NoToolchain => (Status::JudgeError, error),
            Err(error) => (Status::Unreadable, error),
        };
        Ok(entry(set.unjudged(&spec.to_string(), None, status, why.to_note()), notes, Vec::new()))
    }
}
