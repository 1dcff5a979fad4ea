//! Holding test data against the hashes that its problem has pinned.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::model::Data;
use crate::base::suggestion::Suggestion;
use crate::base::{files, text};
use crate::engine::judge::{Judge, TestCase, TestSet};
use crate::engine::problem::{Pins, Problem, pin_name};

/// Pins' names, each with a SHA-256.
pub(super) type Hashes = Vec<(String, String)>;

/// The hashes of every input and answer.
pub(crate) fn hashes_of(set: &TestSet) -> Result<Hashes> {
    let Judge { engine, problem, .. } = set.judge;
    let hash = |name: String, data: &Data| {
        let mut hash = data.pin()?;
        // Saving a pinned file again as UTF-16 changes nothing that a program sees.
        let pinned = problem.authoring().pins.hashes.get(&name);
        if pinned.is_some_and(|pinned| *pinned != hash) && !problem.tests().raw_input {
            hash = data.decoded(engine.executor().scratch())?.pin()?;
        }
        Result::<_>::Ok((name, hash))
    };
    let of_case = |case: &TestCase| {
        let mut hashes = vec![hash(pin_name(&case.name, false), &case.input)?];
        if let Some(answer) = &case.answer
            && problem.task().needs_answers()
        {
            hashes.push(hash(pin_name(&case.name, true), answer)?);
        }
        Ok(hashes)
    };
    let pinnable = Vec::from_iter(set.cases.iter().filter(|case| !case.settings.is_listed));
    Ok(engine.workers.map(&pinnable, |case| of_case(case))?.concat())
}

/// Fails if any of `hashes` is pinned to something else.
pub(crate) fn check_pins(problem: &Problem, hashes: &Hashes) -> Result<()> {
    let broken = broken_pins(problem, hashes);
    if broken.is_empty() {
        return Ok(());
    }
    let fault = |why: &str| {
        let message =
            format!("the recorded checksum does not match for {}: {why}", text::some_of(&broken));
        Error::of(ErrorKind::BadData, message)
    };
    Err(match (&problem.origin().case_folder, &problem.authoring().pins.file) {
        (None, Some(file)) => fault(&format!("the data is not what {} lists", files::name(file))),
        _ => fault("the data, a generator or the reference has changed")
            .with(Suggestion::Regenerate(problem.origin().name.clone())),
    })
}

/// The names among `hashes` that are pinned to something else.
pub(super) fn broken_pins<'a>(problem: &Problem, hashes: &'a Hashes) -> Vec<&'a str> {
    let is_broken = |(name, hash): &&(String, String)| {
        problem.authoring().pins.hashes.get(name).is_some_and(|pinned| pinned != hash)
    };
    hashes.iter().filter(is_broken).map(|(name, _)| name.as_str()).collect()
}

/// Pins whatever of `set` has no pin yet, where the problem keeps any. Returns how many that is.
pub(super) fn add_pins(set: &TestSet) -> Result<usize> {
    let Pins { hashes: earlier, file: Some(path) } = &set.judge.problem.authoring().pins else {
        return Ok(0);
    };
    let mut pins = earlier.clone();
    for (name, hash) in hashes_of(set)? {
        pins.entry(name).or_insert(hash);
    }
    let added = pins.len() - earlier.len();
    Pins::write(path, pins).map(|()| added)
}
