//! Writing test data and pins into users' folders. Nothing that exists is changed unasked, and
//! nothing at all is written unless everything could be made.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::save::{answer_extension, writable_folder};
use super::{Freshness, Maker, TestSet, broken_pins, pin_complaint};
use crate::error::{Error, Kind, Result, bail};
use crate::files;
use crate::judge::{Engine, TestCase, Validators};
use crate::model::{Data, Verdict};
use crate::problem::{Answer, Case, Generator, Input, Pins, Problem, Recipe, pin_name};

pub(crate) struct Request {
    /// Export everything here, in place of completing the problem's own folder.
    pub out: Option<PathBuf>,
    pub force: bool,
    /// New cases to store, one for each seed.
    pub generator: Option<(Generator, Vec<u64>)>,
    /// Only some cases were chosen, so the others' pins must stay.
    pub is_partial: bool,
}

#[derive(Default)]
pub(crate) struct Changes {
    pub cases: usize,
    pub written: Vec<PathBuf>,
    pub new_pins: usize,
    /// What would have changed, and so stopped everything.
    pub conflicts: Vec<String>,
}

pub(crate) fn export(engine: &Engine, problem: &Problem, request: &Request) -> Result<Changes> {
    let extension = if request.out.is_some() { "ans" } else { answer_extension(problem) };
    let (problem, first_new) = with_new_cases(problem, request)?;
    let (mut set, _) = TestSet::make(engine, &problem, Freshness::Fresh)?;
    let mut planned = answer_stored_cases(&mut set, request)?;
    refuse_invalid(&set)?;

    if let Some(folder) = request.out.as_ref().or(problem.case_folder.as_ref()) {
        if request.out.is_some() {
            planned.clear();
        }
        for case in &set.cases[if request.out.is_some() { 0 } else { first_new }..] {
            planned.push((folder.join(pin_name(&case.name, false)), case.input.clone()));
            planned.extend(
                case.answer.clone().map(|answer| (folder.join(format!("{}.{extension}", case.name)), answer)),
            );
        }
    }
    let mut changes = Changes { cases: set.cases.len(), ..Changes::default() };
    let mut writes = Vec::new();
    for (path, data) in planned {
        if !path.exists() {
            writes.push((path, data));
        } else if Data::File(path.clone()).pin()? != data.pin()? {
            changes.conflicts.push(path.display().to_string());
            writes.push((path, data));
        }
    }
    let hashes = set.hashes()?;
    let broken = broken_pins(&problem, &hashes);
    let pin_file = problem.pins.file.as_ref().filter(|_| problem.case_folder.is_some());
    if let (Some(complaint), None) = (pin_complaint(&problem, &hashes), pin_file) {
        return Err(Error::of(Kind::BadData, format!("{}: {complaint}", problem.id)));
    }
    changes.conflicts.extend(broken.iter().map(|name| format!("the pin of {name}")));
    if !changes.conflicts.is_empty() && !request.force {
        return Ok(changes);
    }
    changes.conflicts.clear();
    for (path, data) in writes {
        files::write_with(&path, |file| data.write_to(file))?;
        changes.written.push(path);
    }
    if let Some(path) = pin_file {
        let mut pins =
            if request.force && !request.is_partial { BTreeMap::new() } else { problem.pins.hashes.clone() };
        let is_only_exported =
            |name: &str| request.out.is_some() && !is_in_problem(&problem.cases[..first_new], name);
        pins.extend(hashes.into_iter().filter(|(name, _)| !is_only_exported(name)));
        changes.new_pins =
            pins.iter().filter(|(name, hash)| problem.pins.hashes.get(*name) != Some(hash)).count();
        if pins != problem.pins.hashes {
            Pins::write(path, pins)?;
        }
    }
    Ok(changes)
}

/// Whether the problem itself, and not just an export, has the file that this pin names.
fn is_in_problem(cases: &[Case], pin: &str) -> bool {
    let (name, kind) = pin.rsplit_once('.').unwrap_or_default();
    cases.iter().any(|case| case.name == name && (kind == "in" || !matches!(case.answer, Answer::Missing(_))))
}

/// The problem with the requested cases at its end, and the index of the first of them.
fn with_new_cases(problem: &Problem, request: &Request) -> Result<(Problem, usize)> {
    let mut problem = problem.clone();
    let mut added = Vec::new();
    if let Some((generator, seeds)) = &request.generator {
        if request.out.is_none() {
            writable_folder(&problem)?;
        }
        let prefix = if let Generator::Program(spec) = generator {
            files::safe_name(&files::stem(Path::new(&spec.to_string())))
        } else {
            "random".to_owned()
        };
        added.extend(seeds.iter().map(|seed| Case {
            name: format!("{prefix}-{seed}"),
            sample: false,
            input: Input::Generated(Arc::new(Recipe::seeded(generator.clone(), &[], *seed))),
            answer: Answer::FromReference,
            settings: problem.settings.clone(),
        }));
        let names: std::collections::BTreeSet<_> = added.iter().map(|case| &case.name).collect();
        problem.select(|case| !names.contains(&case.name));
    }
    let first_new = problem.cases.len();
    problem.cases.extend(added);
    if problem.cases.is_empty() {
        bail!("{} has no cases; make some with --generator FILE or --input DESCRIPTION", problem.id);
    }
    Ok((problem, first_new))
}

/// Asks the reference about each stored input. Returns the answers that are new or disagree.
fn answer_stored_cases(set: &mut TestSet, request: &Request) -> Result<Vec<(PathBuf, Data)>> {
    let (judge, problem) = (&set.judge, set.judge.problem);
    let is_ours = problem.case_folder.is_some() && problem.reference.is_some();
    let open = problem.cases.iter().enumerate().filter_map(|(index, case)| match &case.answer {
        Answer::Missing(path) if problem.case_folder.is_some() || request.out.is_some() => {
            Some((index, path, false))
        }
        Answer::Stored(path) if is_ours => Some((index, path, true)),
        _ => None,
    });
    let open: Vec<_> = open.collect();
    if open.is_empty() || !judge.needs_answers() {
        return Ok(Vec::new());
    }
    let maker = Maker::new(judge, Freshness::Fresh).with_reference()?;
    judge.engine.stage("running the reference", open.len());
    let answers = judge.engine.map(&open, |&(index, path, exists)| {
        let case = &set.cases[index];
        let answer = maker.answer(case).map_err(|error| error.within(format_args!("case {}", case.name)))?;
        judge.engine.advance(1);
        let stays = exists && judge.check_output(case, &answer)? == Verdict::Accepted;
        Ok((!stays).then(|| (index, path.clone(), answer)))
    })?;
    let mut planned = Vec::new();
    for (index, path, answer) in answers.into_iter().flatten() {
        if request.out.is_some() && path.exists() {
            return Err(Error::of(
                Kind::BadData,
                format!("the reference disagrees with {}; settle that without --out", path.display()),
            ));
        }
        set.cases[index].answer = Some(answer.clone());
        planned.push((path, answer));
    }
    Ok(planned)
}

fn refuse_invalid(set: &TestSet) -> Result<()> {
    let validators = Validators::new(set.judge.engine, set.judge.problem)?;
    let check = |case: &TestCase| match validators.complaint(case)? {
        Some(complaint) => {
            Err(Error::of(Kind::BadData, format!("the input of {} is not valid: {complaint}", case.name)))
        }
        None => Ok(()),
    };
    set.judge.engine.map(&set.cases, check).map(drop)
}
