//! Writing test data and pins into users' folders. Nothing that exists is changed unasked, and
//! nothing at all is written unless everything could be made.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::cache::CacheUse;
use super::maker::DataMaker;
use super::pins::{Hashes, broken_pins, check_pins, hashes_of};
use super::prepare::make_test_set;
use super::save::{answer_extension, files_of_case, key_of_answer, writable_folder};
use crate::base::error::{Error, ErrorKind, Result, bail};
use crate::base::files;
use crate::base::model::Data;
use crate::base::suggestion::Suggestion;
use crate::engine::judge::{Engine, TestCase, TestSet, Validators};
use crate::engine::problem::{
    Answer, Case, Generator, Pins, Problem, Recipe, Selection, descriptor, pin_name,
};

pub(crate) struct Request {
    pub selection: Selection,
    /// Export everything here, in place of completing the problem's own folder.
    pub out: Option<PathBuf>,
    pub force: bool,
    /// New cases to store, one for each seed.
    pub generator: Option<(Generator, Vec<u64>)>,
}

#[derive(Default)]
pub(crate) struct Changes {
    pub cases: usize,
    pub written: Vec<PathBuf>,
    pub new_pins: usize,
    /// What would have changed, and so stopped everything.
    pub conflicts: Vec<String>,
}

/// Each with what it is to hold.
type Files = Vec<(PathBuf, Data)>;

pub(crate) fn write_data(engine: &Engine, problem: &Problem, request: &Request) -> Result<Changes> {
    remove_stale_drafts(problem, request);
    let added = new_cases(problem, request)?;
    let replaced: BTreeSet<_> = added.iter().map(|case| &case.name).collect();
    let mut own = request.selection.cases_of(problem)?;
    own.retain(|case| !replaced.contains(&case.name));
    let cases: Vec<_> = own.iter().copied().chain(&added).collect();
    if cases.is_empty() {
        bail!(Suggestion::GiveInputSource => "{} has no cases", problem.id());
    }
    let (mut set, _) = make_test_set(engine, problem, &cases, CacheUse::Refresh)?;
    let answers = answer_stored_cases(&mut set, &own, request)?;
    let unwritten = answer_listed_cases(&set, &own)?;
    refuse_invalid(&set)?;
    if problem.authoring().reference.is_some() {
        refuse_rejected_answers(&set, &own)?;
    }
    let planned = match (&request.out, &problem.origin().case_folder) {
        (Some(out), _) => files_of(&set.cases, out, "ans")?,
        (None, Some(folder)) => {
            [answers, files_of(&set.cases[own.len()..], folder, answer_extension(problem))?]
                .concat()
        }
        (None, None) => answers,
    };
    let (writes, mut conflicts) = compare_with_disk(planned)?;

    let hashes = hashes_of(&set)?;
    let pin_file =
        problem.origin().case_folder.as_ref().and(problem.authoring().pins.file.as_ref());
    if pin_file.is_none() {
        check_pins(problem, &hashes).map_err(|error| error.within(problem.id()))?;
    }
    conflicts.extend(broken_pins(problem, &hashes).iter().map(|name| format!("the pin of {name}")));
    let mut changes = Changes { cases: cases.len(), ..Changes::default() };
    if !conflicts.is_empty() && !request.force {
        return Ok(Changes { conflicts, ..changes });
    }
    for (path, data) in writes {
        files::write_with(&path, |file| data.write_to(file))?;
        changes.written.push(path);
    }
    if let Some(path) = &problem.origin().descriptor
        && (pin_file.is_some() && request.out.is_none() && !unwritten.is_empty())
    {
        descriptor::add_answers(path, &unwritten)?;
        changes.written.push(path.clone());
    }
    if let Some(path) = pin_file {
        changes.new_pins = update_pins(path, problem, hashes, &own, request)?;
    }
    Ok(changes)
}

fn remove_stale_drafts(problem: &Problem, request: &Request) {
    let own_folders =
        problem.origin().case_folder.iter().flat_map(|cases| [cases, &problem.origin().root]);
    own_folders.chain(&request.out).for_each(|folder| files::remove_stale_drafts(folder));
}

fn new_cases(problem: &Problem, request: &Request) -> Result<Vec<Case>> {
    let Some((generator, seeds)) = &request.generator else { return Ok(Vec::new()) };
    if request.out.is_none() {
        writable_folder(problem)?;
    }
    let prefix = match generator {
        Generator::Program(spec) => files::safe_name(&files::stem(Path::new(&spec.to_string()))),
        _ => "random".to_owned(),
    };
    let case = |seed: &u64| {
        let name = format!("{}{prefix}-{seed}", problem.origin().case_prefix);
        let recipe = Recipe::seeded(generator.clone(), &[], *seed);
        Case::generated(name, recipe, problem.tests().settings_for_new_case(|| *seed))
    };
    Ok(seeds.iter().map(case).collect())
}

/// Asks the reference about each stored input among `own`, with which `set` begins. Returns the
/// answers that are new or disagree.
fn answer_stored_cases(set: &mut TestSet, own: &[&Case], request: &Request) -> Result<Files> {
    let (engine, problem) = (set.judge.engine, set.judge.problem);
    let is_writable = problem.origin().case_folder.is_some();
    let has_reference = problem.authoring().reference.is_some();
    let open = own.iter().enumerate().filter_map(|(index, case)| match &case.answer {
        Answer::Missing(path) if is_writable || request.out.is_some() => Some((index, path)),
        Answer::Stored(path) if is_writable && has_reference => Some((index, path)),
        _ => None,
    });
    let open: Vec<_> = open.collect();
    if open.is_empty() || !problem.task().needs_answers() {
        return Ok(Vec::new());
    }
    let maker = DataMaker::new(&set.judge, CacheUse::Refresh).with_reference()?;
    let _stage = engine.stage("running the reference", Some(open.len()));
    let answers = engine.workers.map(&open, |&(index, _)| {
        let case = &set.cases[index];
        let answer = match own[index].answer {
            Answer::Stored(_) => maker.differing_answer(case),
            _ => maker.answer(case).map(Some),
        };
        engine.advance(1);
        answer.map_err(|error| error.within(format_args!("case {}", case.name)))
    })?;
    let mut planned = Vec::new();
    for ((index, path), answer) in open.into_iter().zip(answers) {
        let Some(answer) = answer else { continue };
        if request.out.is_some() && path.exists() {
            let message = format!("the reference disagrees with {}", path.display());
            return Err(Error::of(ErrorKind::BadData, message).with(Suggestion::GenerateInPlace));
        }
        set.cases[index].answer = Some(answer.clone());
        planned.push((path.clone(), answer));
    }
    Ok(planned)
}

/// The answers that `[[case]]` tables lack, each after its table's index. Fails if the reference
/// disagrees with one that is written. `set` begins with `own`.
fn answer_listed_cases(set: &TestSet, own: &[&Case]) -> Result<Vec<(usize, &'static str, String)>> {
    let (judge, mut listed) = (&set.judge, Vec::from_iter(own.iter().zip(&set.cases)));
    let has_reference = judge.problem.authoring().reference.is_some();
    listed.retain(|(it, case)| it.settings.is_listed && (has_reference || case.answer.is_none()));
    if listed.is_empty() {
        return Ok(Vec::new());
    }
    let maker = DataMaker::new(judge, CacheUse::Refresh).with_reference()?;
    let answers = judge.engine.workers.map(&listed, |(own, case)| {
        if let Answer::Unwritten(index) = own.answer {
            return key_of_answer(case).map(|(key, text)| Some((index, key, text)));
        }
        match maker
            .differing_answer(case)
            .map_err(|it| it.within(format_args!("case {}", own.name)))?
        {
            Some(_) => bail!(kind = BadData, "the reference disagrees with the case {}", own.name),
            None => Ok(None),
        }
    })?;
    Ok(answers.into_iter().flatten().collect())
}

pub(crate) fn refuse_invalid(set: &TestSet) -> Result<()> {
    let validators = Validators::new(&set.judge)?;
    let check = |case: &TestCase| {
        let Some(violation) = validators.violation(case)? else { return Ok(()) };
        bail!(kind = BadData, "the input of {} is not valid: {violation}", case.name)
    };
    set.judge.engine.workers.map(&set.cases, check).map(drop)
}

/// Fails if the checker rejects an answer that is about to be stored. `set` begins with `own`.
fn refuse_rejected_answers(set: &TestSet, own: &[&Case]) -> Result<()> {
    let is_new =
        |place: &usize| own.get(*place).is_none_or(|it| matches!(it.answer, Answer::Missing(_)));
    let new: Vec<_> = (0..set.cases.len()).filter(is_new).map(|place| &set.cases[place]).collect();
    let check = |case: &&TestCase| {
        let accepted = set.judge.require_accepted_answer(case);
        accepted.map_err(|error| error.within(format_args!("case {}", case.name)))
    };
    set.judge.engine.workers.map(&new, check).map(drop)
}

fn files_of(cases: &[TestCase], folder: &Path, answer_extension: &str) -> Result<Files> {
    let mut planned = Vec::new();
    for case in cases {
        let path = |extension: &str| folder.join(format!("{}.{extension}", case.name));
        planned.extend(files_of_case(case, &path("in"), &path(answer_extension))?);
    }
    Ok(planned)
}

/// The files that must be written, and the names of those that would replace a file.
fn compare_with_disk(planned: Files) -> Result<(Files, Vec<String>)> {
    let (mut writes, mut conflicts) = (Vec::new(), Vec::new());
    for (path, data) in planned {
        if !path.exists() {
            writes.push((path, data));
        } else if Data::File(path.clone()).pin()? != data.pin()? {
            conflicts.push(path.display().to_string());
            writes.push((path, data));
        }
    }
    Ok((writes, conflicts))
}

/// Returns how many pins are new or changed.
fn update_pins(
    path: &Path,
    problem: &Problem,
    hashes: Hashes,
    own: &[&Case],
    request: &Request,
) -> Result<usize> {
    let earlier = &problem.authoring().pins.hashes;
    let starts_afresh = request.force && request.selection == Selection::All;
    let mut pins = if starts_afresh { BTreeMap::new() } else { earlier.clone() };
    let mut in_problem = BTreeSet::new();
    for case in own {
        in_problem.insert(pin_name(&case.name, false));
        if !matches!(case.answer, Answer::Missing(_)) {
            in_problem.insert(pin_name(&case.name, true));
        }
    }
    // What exists only in an export is not the problem's to pin.
    let is_kept = |name: &String| request.out.is_none() || in_problem.contains(name);
    pins.extend(hashes.into_iter().filter(|(name, _)| is_kept(name)));
    let changed = pins.iter().filter(|(name, hash)| earlier.get(*name) != Some(hash)).count();
    if pins != *earlier {
        Pins::write(path, pins)?;
    }
    Ok(changed)
}
