//! One case to one result, and all cases to a report.

mod case;
mod engine;
mod pass;
mod referee;
mod schedule;
mod scoring;
mod validate;
mod verdict;

use std::sync::Arc;

pub(crate) use case::Terms;
pub(crate) use engine::{Engine, EngineOptions};
pub(crate) use schedule::{Course, Skipping};
pub(crate) use scoring::standing;
pub(crate) use validate::Validators;

use crate::error::Result;
use crate::model::{Data, Limits};
use crate::problem::{CaseSettings, Problem, Referee};
use crate::program::{Language, Program};
use crate::store::Key;

/// A case with its data at hand.
#[derive(Clone, Debug)]
pub(crate) struct TestCase {
    pub name: String,
    pub sample: bool,
    pub input: Data,
    pub answer: Option<Data>,
    pub settings: Arc<CaseSettings>,
}

/// A problem with its checker and interactor built.
pub(crate) struct Judge<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    /// The problem's, once a time limit that it leaves open has been derived.
    pub limits: Limits,
    checker: Option<(&'a Referee, Program)>,
    interactor: Option<(&'a Referee, Program)>,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        for id in problem
            .language_limits
            .keys()
            .chain(problem.extras.iter().filter_map(|extra| extra.language.as_ref()))
        {
            if let (Err(error), Some(_)) = (engine.builder.settings.by_id(id), &problem.case_folder) {
                engine.warn(format!("{}: {error}", problem.id));
            }
        }
        let build = |role, referee: &'a Option<Referee>| {
            referee
                .as_ref()
                .map(|referee| Ok((referee, engine.build_jury(role, &referee.program)?)))
                .transpose()
        };
        let (checker, interactor) =
            (build("checker", &problem.checker)?, build("interactor", &problem.interactor)?);
        Ok(Self { engine, problem, limits: problem.limits, checker, interactor })
    }

    /// The same judge for a copy of its problem with other cases or groups.
    pub fn for_variant<'b>(&'b self, problem: &'b Problem) -> Judge<'b> {
        Judge { problem, checker: self.checker.clone(), interactor: self.interactor.clone(), ..*self }
    }

    /// A runtime that is large by itself gets its allowance on top, unless the problem says otherwise.
    pub fn limits_for(&self, language: Option<&Language>) -> Limits {
        let own = language
            .and_then(|language| self.problem.language_limits.get(&language.id))
            .copied()
            .unwrap_or_default();
        let allowance = language.and_then(|language| language.extra_memory).map_or(0, |extra| extra.0);
        Limits {
            time: own.time.map_or(self.limits.time, |time| time.0),
            memory: own.memory.map_or(self.limits.memory + allowance, |memory| memory.0),
            output: self.limits.output,
        }
    }

    pub fn terms_for(&self, program: &Program) -> Terms {
        Terms::new(self.limits_for(program.language.as_ref()))
    }

    /// Everything but the limits, the case and the submission that decides a result.
    pub fn identity(&self) -> Key {
        let referees = [&self.checker, &self.interactor].map(|built| {
            built.as_ref().map(|(referee, program)| (referee.protocol, referee.scale, program.identity))
        });
        Key::new("judge").with_value(&(
            referees,
            self.problem.extra_passes,
            &self.problem.io,
            self.problem.jury_limits(),
        ))
    }

    /// An ICPC interactor judges by the input alone, so no solution has to be run for an answer.
    pub fn needs_answers(&self) -> bool {
        self.interactor.is_none() || self.checker.is_some()
    }

    /// A case made up on the spot.
    pub fn case_for(&self, input: Data) -> TestCase {
        TestCase {
            name: "generated".to_owned(),
            sample: true,
            input,
            answer: None,
            settings: self.problem.settings.clone(),
        }
    }
}

impl TestCase {
    pub fn identity(&self) -> Result<Key> {
        let CaseSettings { comparison, arguments, referee_arguments, files, score_file, .. } =
            &*self.settings;
        let mut key = Key::new("case")
            .with_value(&(comparison, arguments, referee_arguments, score_file))
            .with_data(&self.input)?;
        if let Some(folder) = files {
            for name in crate::files::walk(folder)? {
                key = key.with_value(&name).with_data(&Data::File(folder.join(name)))?;
            }
        }
        self.answer.as_ref().map_or(Ok(key), |answer| key.with_data(answer))
    }
}
