//! One queue over all builds and cases, with each result stored by content as it finishes.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::intake::{self, Student};
use super::matching::Choice;
use super::{Entry, Gradebook, Shard, matching, source_texts};
use crate::error::{Context, Kind, Result, bail};
use crate::generate::TestSet;
use crate::judge::{Course, Engine};
use crate::model::{CaseResult, Credit, Data, JSON_VERSION, ProgramSpec, Report, SourceSpec, Verdict};
use crate::problem::Problem;
use crate::program::{Plan, Profile};
use crate::store::{Journal, Key};

pub(crate) struct Assignment {
    pub submissions: PathBuf,
    pub out: PathBuf,
    pub shard: Option<Shard>,
    /// Ignore stored results.
    pub rejudge: bool,
}

/// A case's key, with its result.
type Record = (String, CaseResult, Credit);

/// One problem, with what identifies its cases.
struct Task<'a> {
    set: TestSet<'a>,
    case_keys: Vec<String>,
    rejudge: bool,
}

pub(crate) fn grade(engine: &Engine, problems: &[Problem], assignment: &Assignment) -> Result<Gradebook> {
    assignment.check_out_folder()?;
    let executor = engine.executor();
    if let Some(gap) = executor
        .protections()?
        .iter()
        .find(|protection| executor.is_sandboxed() && protection.essential && !protection.active)
    {
        bail!(
            "there is no working sandbox here ({}); pass --no-sandbox if you trust every submission",
            gap.how
        );
    }
    let ids: Vec<_> = problems.iter().map(|problem| problem.id.clone()).collect();
    if ids.iter().map(|id| id.to_lowercase()).collect::<BTreeSet<_>>().len() < ids.len() {
        bail!("two problems have the same name, so files could not be matched to them");
    }
    let skipped: Vec<_> = problems
        .iter()
        .map(|problem| &problem.root)
        .chain([&assignment.out])
        .filter_map(|path| path.canonicalize().ok())
        .collect();
    let students = intake::students(engine, &assignment.submissions, &ids, &skipped)?;
    let tasks = problems
        .iter()
        .map(|problem| Task::new(engine, problem, assignment.rejudge))
        .collect::<Result<Vec<_>>>()?;
    let fingerprint =
        if assignment.shard.is_some() { fingerprint(engine, &tasks, &students)? } else { String::new() };

    // Problem by problem, so that each shard gets an even share of each.
    let pairs = tasks.iter().flat_map(|task| students.iter().map(move |student| (task, student)));
    let Shard { index, count } = assignment.shard.unwrap_or(Shard { index: 1, count: 1 });
    let pairs: Vec<_> = pairs.skip(index - 1).step_by(count).collect();
    engine.stage("grading", pairs.iter().map(|(task, _)| task.set.cases.len()).sum());
    let results = engine.map(&pairs, |(task, student)| task.entry(student, &ids))?;
    let mut book =
        Gradebook { version: JSON_VERSION, problems: ids, fingerprint, shard: assignment.shard, results };
    book.sort();
    Ok(book)
}

impl Assignment {
    /// Before hours of judging, not after.
    fn check_out_folder(&self) -> Result<()> {
        let submissions = self.submissions.canonicalize().at(&self.submissions)?;
        std::fs::create_dir_all(&self.out).at(&self.out)?;
        if self.out.canonicalize().at(&self.out)? == submissions {
            bail!(
                "--out must not be the folder of the submissions, or the results would be taken for students"
            );
        }
        if self.shard.is_some()
            && super::merge::read(&self.out).is_ok_and(|earlier| {
                earlier.shard.map(|shard| shard.index) != self.shard.map(|shard| shard.index)
            })
        {
            bail!("{} holds other results; give each shard a folder of its own", self.out.display());
        }
        Ok(())
    }
}

/// The same on every machine, so it leaves out paths, toolchains and derived time limits.
fn fingerprint(engine: &Engine, tasks: &[Task], students: &[Student]) -> Result<String> {
    let mut key = Key::new("class");
    for Task { set, case_keys, .. } in tasks {
        let problem = set.judge.problem;
        let names: Vec<_> = set.cases.iter().map(|case| &case.name).collect();
        key = key.with_value(&(
            &problem.id,
            problem.limits,
            &problem.language_limits,
            &problem.groups,
            &problem.io,
            names,
            case_keys,
        ));
        for referee in problem.checker.iter().chain(&problem.interactor) {
            let plan = engine.builder.plan(&referee.program, Profile::Judging).ok();
            key = key.with_value(&(
                referee.protocol,
                referee.scale,
                plan.as_ref().and_then(Plan::sources).map(|sources| &sources.files),
            ));
        }
    }
    let of_student = |student: &Student| {
        let with_file = |key: Key, file: &intake::Handed| {
            key.with_value(&file.name).with_data(&Data::File(file.path.clone())).unwrap_or(key)
        };
        Ok(student.files.iter().fold(Key::new(&student.name), with_file))
    };
    Ok(engine.map(students, of_student)?.into_iter().fold(key, Key::with).to_string())
}

impl<'a> Task<'a> {
    fn new(engine: &'a Engine, problem: &'a Problem, rejudge: bool) -> Result<Self> {
        let set = TestSet::prepare(engine, problem)?;
        if let Some(case) = set.cases.iter().find(|case| case.answer.is_none()) {
            bail!(
                "{}: case {} has no answer, so nobody could pass; `grader gen` writes it",
                problem.id,
                case.name
            );
        }
        let case_keys = engine.map(&set.cases, |case| Ok(case.identity()?.to_string()))?;
        Ok(Self { set, case_keys, rejudge })
    }

    fn entry(&self, student: &Student, problems: &[String]) -> Result<Entry> {
        let (problem, builder) = (self.set.judge.problem, &self.set.judge.engine.builder);
        let entry = |report, notes, sources| Entry { student: student.name.clone(), report, notes, sources };
        let Choice { source, passed_over } =
            match matching::choose(student, &problem.id, problems, &builder.settings) {
                Ok(choice) => choice,
                Err(reason) => {
                    return Ok(entry(
                        self.unjudged("", None, Verdict::Skipped, reason),
                        Vec::new(),
                        Vec::new(),
                    ));
                }
            };
        let notes = student
            .faults
            .iter()
            .map(|fault| format!("not read: {fault}"))
            .chain(passed_over)
            .map(crate::text::escape)
            .collect();
        let label = source.label.clone();
        let source = ProgramSpec::Source(SourceSpec { extras: problem.extras.clone(), ..source });
        let (verdict, reason) = match builder.plan(&source, Profile::Judging) {
            Ok(plan) => return Ok(entry(self.report(&label, &plan)?, notes, source_texts(plan.sources()))),
            Err(error) if error.kind() == Kind::NoToolchain => (Verdict::JudgeError, error.to_string()),
            Err(error) => (Verdict::Skipped, format!("unreadable: {error}")),
        };
        Ok(entry(self.unjudged(&label, None, verdict, reason), notes, Vec::new()))
    }

    fn unjudged(&self, label: &str, plan: Option<&Plan>, verdict: Verdict, message: String) -> Report {
        let TestSet { judge, cases } = &self.set;
        judge.engine.advance(cases.len());
        judge.unjudged(
            label,
            plan.and_then(Plan::language),
            cases,
            verdict,
            crate::text::escape_lines(message),
        )
    }

    /// The stored results of the program with this identity, and where to add to them.
    fn stored(&self, identity: Key, plan: &Plan) -> (HashMap<String, (CaseResult, Credit)>, Journal<'a>) {
        let judge = &self.set.judge;
        let journal = judge
            .engine
            .store()
            .journal(identity.with(judge.identity()).with_value(&judge.limits_for(plan.language())));
        let records: Vec<Record> = if self.rejudge { Vec::new() } else { journal.read() };
        (records.into_iter().map(|(key, result, credit)| (key, (result, credit))).collect(), journal)
    }

    fn recall(&self, stored: &HashMap<String, (CaseResult, Credit)>, index: usize) -> Option<CaseResult> {
        let ((result, credit), case) = (stored.get(&self.case_keys[index])?.clone(), &self.set.cases[index]);
        Some(CaseResult { name: case.name.clone(), sample: case.sample, credit, ..result })
    }

    fn report(&self, label: &str, plan: &Plan) -> Result<Report> {
        let TestSet { judge, cases } = &self.set;
        let (engine, store) = (judge.engine, judge.engine.store());
        let identity = engine.builder.identity(plan);
        let (stored, _) = self.stored(identity, plan);
        if let Some(results) = judge.recall_cases(cases, &|index| self.recall(&stored, index)) {
            engine.advance(cases.len());
            return Ok(judge.report(label, plan.language(), results));
        }
        let rejected = identity.with("rejected").with(label);
        if let Some(message) = store.recall(rejected).filter(|_| !self.rejudge && stored.is_empty()) {
            return Ok(self.unjudged(label, Some(plan), Verdict::CompileError, message));
        }
        let mut program = match engine.builder.build(plan, &|| engine.is_cancelled())? {
            Ok(program) => program,
            Err(rejection) => {
                if rejection.is_certain {
                    store.remember(rejected, &rejection.message)?;
                }
                return Ok(self.unjudged(label, Some(plan), Verdict::CompileError, rejection.message));
            }
        };
        judge.guard_answers(&mut program, cases);
        // The first build may have found further files that the program depends on.
        let (stored, journal) = self.stored(program.identity, plan);
        let record = |index: usize, result: &CaseResult| match result.verdict {
            Verdict::JudgeError => Ok(()),
            _ => journal.append(&(&self.case_keys[index], result, &result.credit)),
        };
        let course = Course {
            recall: Some(&|index| self.recall(&stored, index)),
            record: Some(&record),
            ..Course::default()
        };
        Ok(judge.report(
            label,
            plan.language(),
            judge.run_cases(&program, &judge.terms_for(&program), cases, course)?,
        ))
    }
}
