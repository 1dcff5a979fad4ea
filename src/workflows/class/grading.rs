//! One queue over all builds and cases, with each result stored by content as it finishes.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::assignment::{AssignedProblem, Assignment};
use super::enrolment::{Enrolment, enrol};
use super::exercise::{Exercise, Graded};
use super::gradebook::{Gradebook, Shard};
use super::participant::{self, Participant};
use super::problem_ids::ProblemIds;
use super::student::Notice;
use super::{cross_check, explaining, previews};
use crate::analysis::diagnose::unless_unusable;
use crate::analysis::search::{InputPool, Oracle};
use crate::base::error::{Context, Result, bail};
use crate::base::files::RealPath;
use crate::base::model::{Data, JSON_VERSION, milliseconds};
use crate::base::store::Key;
use crate::base::suggestion::Suggestion;
use crate::base::text;
use crate::engine::judge::Engine;
use crate::engine::program::ProjectFile;

/// How much of what failing programs printed is kept for the whole class.
const PRINTED_BYTES: usize = 16 << 20;

/// Each exercise with its share of the results.
type Results<'a> = Vec<(&'a Exercise<'a>, Vec<Graded<'a>>)>;

pub(crate) fn grade(engine: &Engine, assignment: &Assignment) -> Result<Gradebook> {
    check_out_folder(assignment)?;
    require_sandbox(engine)?;
    let ids = problem_ids(assignment)?;
    let enrolment = enrol(engine, assignment, &ids)?;
    let exercise = |assigned| Exercise::new(engine, assigned, assignment, &ids);
    let exercises = assignment.problems.iter().map(exercise).collect::<Result<Vec<_>>>()?;
    let settings = &assignment.settings;
    let mut book = Gradebook {
        version: JSON_VERSION,
        title: text::escape(settings.title.as_deref().unwrap_or_default()),
        problems: ids.to_vec(),
        shard: assignment.shard,
        aliases: participant::aliases(&enrolment.class),
        shows_repairs: settings.show_repairs,
        ..Gradebook::default()
    };
    if assignment.shard.is_some() {
        book.fingerprint = fingerprint(engine, assignment, &exercises, &enrolment)?;
        book.derived_limits_ms = derived_limits(&exercises);
    }
    (book.notices, book.import_plan) = (enrolment.notices, enrolment.import);
    let mut results = judge_all(engine, &exercises, &enrolment.class, assignment.shard)?;
    // These wait until all are judged, so that they disturb no timing and delay no grade.
    settings.explain.map_or(Ok(()), |budget| explain_all(engine, &mut results, budget.0))?;
    for (exercise, mut graded) in results {
        let id = exercise.id().to_owned();
        match settings.cross_check.map(|rounds| cross_check::run(exercise, &mut graded, rounds)) {
            Some(Ok(check)) => drop(book.cross_checks.insert(id.clone(), check)),
            Some(Err(error)) if error.is_cancelled() => return Err(error),
            Some(Err(error)) => {
                let reason = error.to_string().lines().take(2).collect::<Vec<_>>().join(" ");
                book.notices.push(Notice::new(format!("{id} was not cross-checked: {reason}")));
            }
            None => {}
        }
        let previews =
            previews::of_failed(&exercise.set, graded.iter().map(|it| &it.entry.report))?;
        book.failed_cases.extend((!previews.is_empty()).then_some((id, previews)));
        book.results.extend(graded.into_iter().map(|it| it.entry));
    }
    book.sort();
    Ok(book)
}

fn problem_ids(assignment: &Assignment) -> Result<ProblemIds> {
    let problems = &assignment.problems;
    let ids: Vec<_> = problems.iter().map(|it| it.problem.id().to_owned()).collect();
    if ids.iter().map(|id| id.to_lowercase()).collect::<BTreeSet<_>>().len() < ids.len() {
        bail!(
            "two problems have the same name, so students' files cannot be matched to them; \
             rename one problem's folder"
        );
    }
    if problems.iter().any(|it| it.weight.is_some())
        && let Some(own) = problems.iter().find(|it| it.weight.is_none())
    {
        bail!("{} has no weight; give a weight to every problem, or to none", own.problem.id());
    }
    Ok(ProblemIds::new(ids))
}

fn judge_all<'a>(
    engine: &Engine,
    exercises: &'a [Exercise<'a>],
    class: &'a [Participant],
    shard: Option<Shard>,
) -> Result<Results<'a>> {
    // Problem by problem, so that each shard gets an even share of each.
    let pairs = (0..exercises.len()).flat_map(|place| class.iter().map(move |own| (place, own)));
    let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
    let pairs: Vec<_> = pairs.skip(index - 1).step_by(count).collect();
    let runs =
        pairs.iter().map(|(place, it)| exercises[*place].set.cases.len() * it.attempts.len());
    let _stage = engine.stage("grading", Some(runs.sum()));
    let graded = engine.workers.map(&pairs, |(place, participant)| {
        let mut graded = exercises[*place].grade(participant)?;
        graded.entry.limit_printed(PRINTED_BYTES / (exercises.len() * class.len()));
        Ok(graded)
    })?;
    let mut results: Results = exercises.iter().map(|exercise| (exercise, Vec::new())).collect();
    pairs.iter().zip(graded).for_each(|((place, _), graded)| results[*place].1.push(graded));
    Ok(results)
}

fn explain_all(engine: &Engine, results: &mut Results, budget: Duration) -> Result<()> {
    let fails = |it: &Graded| explaining::failing_case(&it.entry.report).is_some();
    let count = results.iter().flat_map(|(_, all)| all).filter(|it| fails(it)).count();
    let _stage = engine.stage("looking for the faulty lines", Some(count));
    for (exercise, all) in results.iter_mut().filter(|(_, all)| all.iter().any(fails)) {
        let (judge, AssignedProblem { generator, selection, .. }) =
            (&exercise.set.judge, exercise.assigned);
        let reference = unless_unusable(judge, judge.build_reference())?.flatten();
        let oracle = unless_unusable(judge, Oracle::new(judge, reference.as_ref()))?;
        let pool = oracle.as_ref().filter(|it| !it.lacks_answers());
        let pool =
            pool.map(|it| InputPool::new(it, generator.as_ref(), selection, cross_check::SEED));
        let pool = unless_unusable(judge, pool.transpose())?.flatten();
        for graded in all.iter_mut().filter(|it| fails(it)) {
            graded.entry.explanation = exercise.explain(graded, pool.as_ref(), budget)?;
            engine.advance(1);
        }
    }
    Ok(())
}

/// Strangers' programs run only if the sandbox holds, or the user has waived it.
fn require_sandbox(engine: &Engine) -> Result<()> {
    let protections = engine.executor().protections()?;
    let gap = protections.iter().find(|protection| protection.essential && !protection.active);
    if engine.executor().wants_sandbox()
        && let Some(gap) = gap
    {
        bail!(Suggestion::DisableSandbox => "there is no working sandbox here ({})", gap.how);
    }
    Ok(())
}

/// Before hours of judging, not after.
fn check_out_folder(Assignment { submissions, out, shard, .. }: &Assignment) -> Result<()> {
    let submissions = submissions.real_path().at(submissions)?;
    std::fs::create_dir_all(out).at(out)?;
    if out.real_path().at(out)? == submissions {
        bail!(
            "the results cannot go into the folder of the submissions, where they would be \
             treated as students; choose another folder"
        );
    }
    let index = |shard: Option<Shard>| shard.map(|shard| shard.index);
    if shard.is_some() && Gradebook::read(out).is_ok_and(|old| index(old.shard) != index(*shard)) {
        bail!("{} already holds other results; give each shard its own folder", out.display());
    }
    Ok(())
}

fn derived_limits(exercises: &[Exercise]) -> BTreeMap<String, f64> {
    let judges = exercises.iter().map(|exercise| &exercise.set.judge);
    let derived = judges.filter(|judge| judge.problem.limits().timing.is_derived);
    derived.map(|judge| (judge.problem.id().to_owned(), milliseconds(judge.limits.time))).collect()
}

/// A hash of the work. It leaves out paths, toolchains and derived limits, which differ by machine.
fn fingerprint(
    engine: &Engine,
    assignment: &Assignment,
    exercises: &[Exercise],
    enrolment: &Enrolment,
) -> Result<String> {
    let Assignment { settings, deadline, .. } = assignment;
    let (attempt, cross_check) = (settings.attempt.unwrap_or_default(), settings.cross_check);
    let mut key =
        Key::new("class").with_value(&(attempt, deadline.penalty, cross_check, &enrolment.import));
    for Exercise { set, stored, assigned, .. } in exercises {
        let problem = set.judge.problem;
        let names: Vec<_> = set.cases.iter().map(|case| &case.name).collect();
        key = key
            .with_value(&(problem.id(), problem.limits().usual, &problem.limits().by_language))
            .with_value(&(problem.build_rules(), assigned.weight, &set.groups, names))
            .with_value(&stored.case_keys)
            .with(set.judge.portable_identity());
    }
    let of_student = |it: &Participant| {
        let with_file = |key: Key, file: &ProjectFile| {
            key.with_value(&file.name).with_data(&Data::File(file.path.clone())).unwrap_or(key)
        };
        Ok(it.attempts.iter().fold(Key::new("student").with(&it.student.name), |key, attempt| {
            attempt.files.iter().fold(key.with_value(&attempt.lateness), with_file)
        }))
    };
    let keys = engine.workers.map(&enrolment.class, of_student)?;
    Ok(keys.into_iter().fold(key, Key::with).to_string())
}
