//! Making test data: on demand for judging, and as files for `grader gen`.

mod export;
mod maker;
mod save;
mod time_limit;

pub(crate) use export::{Changes, Request, export};
pub(crate) use maker::{Freshness, Maker};
pub(crate) use save::Vacancy;

use crate::error::{Error, Kind, Result};
use crate::judge::{Engine, Judge, TestCase};
use crate::model::Data;
use crate::problem::{Problem, pin_name};
use crate::text;

/// A problem, ready for any number of submissions.
pub(crate) struct TestSet<'a> {
    pub judge: Judge<'a>,
    pub cases: Vec<TestCase>,
}

impl<'a> TestSet<'a> {
    /// Builds the problem's programs and makes its data, which must match its pins.
    pub fn prepare(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let (mut set, hashes) = Self::make(engine, problem, Freshness::Cached)?;
        if let Some(complaint) = pin_complaint(problem, &hashes) {
            return Err(Error::of(Kind::BadData, format!("{}: {complaint}", problem.id)));
        }
        set.settle_time_limit(Freshness::Cached)?;
        Ok(set)
    }

    /// Also returns the SHA-256 of each file that was made, by its pin's name.
    pub fn make(
        engine: &'a Engine,
        problem: &'a Problem,
        freshness: Freshness,
    ) -> Result<(Self, Vec<(String, String)>)> {
        engine.stage(format!("preparing {}", problem.id), 0);

        let judge = Judge::new(engine, problem)?;
        let made = Maker::new(&judge, freshness).cases(&problem.cases)?;
        let (mut cases, hashes): (Vec<_>, Vec<_>) = made.into_iter().unzip();
        // A referee that was given no answers at all judges without them.
        if !judge.needs_answers()
            || (problem.checker.is_some() && cases.iter().all(|case| case.answer.is_none()))
        {
            for case in &mut cases {
                case.answer.get_or_insert_with(Data::empty);
            }
        }
        Ok((Self { judge, cases }, hashes.concat()))
    }

    /// The SHA-256 of every input and answer, by its pin's name.
    pub fn hashes(&self) -> Result<Vec<(String, String)>> {
        let of_case = |case: &TestCase| {
            let answer = case.answer.as_ref().filter(|_| self.judge.needs_answers());
            let files = [(false, Some(&case.input)), (true, answer)]
                .into_iter()
                .filter_map(|(is_answer, data)| Some((is_answer, data?)));
            files
                .map(|(is_answer, data)| Ok((pin_name(&case.name, is_answer), data.pin()?)))
                .collect::<Result<Vec<_>>>()
        };
        Ok(self.judge.engine.map(&self.cases, of_case)?.concat())
    }
}

/// What to say if any of `hashes` is pinned to something else.
pub(crate) fn pin_complaint(problem: &Problem, hashes: &[(String, String)]) -> Option<String> {
    let broken = broken_pins(problem, hashes);
    let advice = match (&problem.case_folder, &problem.pins.file) {
        (None, Some(file)) => format!("the data is not what {} lists", crate::files::name(file)),
        _ => "the data, a generator or the reference has changed; if that is meant, run `grader gen --force`"
            .to_owned(),
    };
    (!broken.is_empty()).then(|| format!("pins do not hold for {}: {advice}", text::some_of(&broken)))
}

/// The names among `hashes` that are pinned to something else.
fn broken_pins<'a>(problem: &Problem, hashes: &'a [(String, String)]) -> Vec<&'a str> {
    let is_broken =
        |(name, hash): &&(String, String)| problem.pins.hashes.get(name).is_some_and(|pinned| pinned != hash);
    hashes.iter().filter(is_broken).map(|(name, _)| name.as_str()).collect()
}
