//! Deciding whether an input is legal, by the problem's description and its validators.

use super::{Engine, TestCase};
use crate::error::{Kind, Result};
use crate::exec::Ending;
use crate::problem::{Problem, Protocol, Referee};
use crate::program::Program;
use crate::{files, text};

pub(crate) struct Validators<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    programs: Vec<(&'a Referee, Program)>,
}

impl<'a> Validators<'a> {
    /// A validator whose language is not installed is left out, with a warning.
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let mut programs = Vec::new();
        for validator in &problem.validators {
            match engine.build_jury("validator", &validator.program) {
                Ok(program) => programs.push((validator, program)),
                Err(error) if error.kind() == Kind::NoToolchain => engine.warn(format!("not run: {error}")),
                Err(error) => return Err(error),
            }
        }
        Ok(Self { engine, problem, programs })
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty() && self.problem.description.is_none()
    }

    /// What is wrong with the case's input, if anything.
    pub fn complaint(&self, case: &TestCase) -> Result<Option<String>> {
        if self.is_empty() {
            return Ok(None);
        }
        let input = if self.problem.io.raw_input {
            case.input.clone()
        } else {
            case.input.unix(self.engine.executor().scratch())?
        };
        if let Some(description) = &self.problem.description
            && let Err(violation) = description.parsed.validate(&input.bytes()?)
        {
            return Ok(Some(violation.to_string()));
        }
        self.programs_complaint(&TestCase { input, ..case.clone() })
    }

    /// The same for an input that is known to fit the description.
    pub fn programs_complaint(&self, case: &TestCase) -> Result<Option<String>> {
        let executor = self.engine.executor();
        for (validator, program) in &self.programs {
            let by_name = &case.settings.validator_arguments;
            let label = std::path::Path::new(&program.label);
            let arguments = [files::name(label), files::stem(label), String::new()]
                .iter()
                .find_map(|name| by_name.get(name));
            let command = program.command(&self.problem.jury_limits(), arguments.into_iter().flatten());
            let finished =
                executor.slot()?.run_in_company(&command, &case.input, &|| self.engine.is_cancelled())?;
            let ending = finished.outcome.ending;
            if ending != Ending::Exited(if validator.protocol == Protocol::Icpc { 42 } else { 0 }) {
                let said = text::tail([finished.stdout.start(4096)?, finished.stderr].concat(), 1);
                return Ok(Some(
                    format!("{} {ending}: {said}", program.label).trim_end_matches([':', ' ']).to_owned(),
                ));
            }
        }
        Ok(None)
    }
}
