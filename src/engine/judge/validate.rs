//! Deciding whether an input is legal, by the problem's description and its validators.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::engine::JuryCall;
use super::problem_judge::Judge;
use super::protocol;
use super::test_case::TestCase;
use crate::base::error::{ErrorKind, Result};
use crate::base::model::{Data, Warning};
use crate::base::{files, text};
use crate::engine::problem::{Protocol, Subtask};
use crate::engine::program::Program;
use crate::input::{Description, Reach};

/// Where a CMS validator is told to find the input.
const INPUT_FILE: &str = "input.txt";

pub(crate) struct Validators<'a> {
    judge: &'a Judge<'a>,
    programs: Vec<(Protocol, Program)>,
}

impl<'a> Validators<'a> {
    /// A validator whose language is not installed is left out, with a warning.
    pub fn new(judge: &'a Judge<'a>) -> Result<Self> {
        let mut programs = Vec::new();
        for validator in &judge.problem.authoring().validators {
            match judge.engine.build_jury("validator", &validator.program) {
                Ok(program) => programs.push((validator.protocol, program)),
                Err(error) if error.kind() == ErrorKind::NoToolchain => {
                    judge.engine.warn(Warning::ValidatorNotRun(error.to_note()));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(Self { judge, programs })
    }

    pub fn has_programs(&self) -> bool {
        !self.programs.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.programs.is_empty() && self.judge.problem.authoring().description.is_none()
    }

    /// What is wrong with the case's input, if anything.
    pub fn violation(&self, case: &TestCase) -> Result<Option<String>> {
        if self.is_empty() || case.settings.kind != self.judge.problem.tests().settings.kind {
            return Ok(None);
        }
        let input = self.input_of(case)?;
        let whole = self.judge.problem.authoring().description.as_deref();
        let narrowed = case.settings.subtasks.iter().map(|it| (it.description.as_ref(), Some(it)));
        for (description, subtask) in [(whole, None)].into_iter().chain(narrowed) {
            if let Some(description) = description
                && let Err(violation) = description.parsed.validate(&input.bytes()?)
            {
                return Ok(Some(in_group(subtask.map(|it| &**it), violation)));
            }
        }
        self.ask_programs(case, &input)
    }

    /// Whether the case's input would be legal in `subtask`.
    pub fn fits(&self, case: &TestCase, subtask: &Arc<Subtask>) -> Result<bool> {
        let mut case = case.clone();
        Arc::make_mut(&mut case.settings).subtasks = vec![subtask.clone()];
        Ok(self.violation(&case)?.is_none())
    }

    /// What the validators alone find wrong with the case's input.
    pub fn violation_by_programs(&self, case: &TestCase) -> Result<Option<String>> {
        self.ask_programs(case, &self.input_of(case)?)
    }

    fn input_of(&self, case: &TestCase) -> Result<Data> {
        if self.judge.problem.tests().validates_raw_input {
            case.input.loaded()
        } else {
            Ok(self.judge.input_of(case)?.loaded)
        }
    }

    /// Why a validator rejects `input`, if one does. `input` has LF line ends.
    pub fn ask_programs(&self, case: &TestCase, input: &Data) -> Result<Option<String>> {
        if case.settings.subtasks.is_empty() {
            return self.ask_for_group(case, input, None);
        }
        for subtask in &case.settings.subtasks {
            if let Some(violation) = self.ask_for_group(case, input, Some(subtask))? {
                return Ok(Some(in_group(Some(subtask), violation)));
            }
        }
        Ok(None)
    }

    fn ask_for_group(
        &self,
        case: &TestCase,
        input: &Data,
        subtask: Option<&Subtask>,
    ) -> Result<Option<String>> {
        let limits = &self.judge.problem.limits().jury;
        for (protocol, program) in &self.programs {
            let label = Path::new(&program.label);
            let names = [files::name(label), files::stem(label), String::new()];
            let arguments =
                names.iter().find_map(|name| case.settings.validator_arguments.get(name));
            let mut arguments = arguments.cloned().unwrap_or_default();
            arguments.extend(subtask.into_iter().flat_map(|it| group_arguments(it, *protocol)));
            let mut files = [program.data_files.clone(), case.files()?].concat();
            if *protocol == Protocol::Cms {
                arguments.insert(0, INPUT_FILE.to_owned());
                files.push((INPUT_FILE.into(), input.clone()));
            }
            let (arguments, files) = (&arguments[..], &files[..]);
            let (purpose, success) = (case.purpose, protocol::valid_input(*protocol));
            let call = JuryCall { program, limits, arguments, input, files, purpose, success };
            let (finished, _) = self.judge.engine.run_jury(&call, &mut std::io::sink())?;
            let termination = finished.outcome.termination;
            if termination != success {
                let said = text::tail([finished.stdout.start(4096)?, finished.stderr].concat(), 1);
                let violation = format!("{} {termination}: {said}", program.label);
                return Ok(Some(violation.trim_end_matches([':', ' ']).to_owned()));
            }
        }
        Ok(None)
    }
}

impl Judge<'_> {
    /// How near these cases come to the ends of each range. An illegal input counts for nothing.
    pub fn reach(&self, description: &Description, cases: &[&TestCase]) -> Result<Reach> {
        let of_case = |case: &&TestCase| {
            Ok(description.reach(&self.input_of(case)?.loaded.bytes()?).unwrap_or_default())
        };
        let mut all = Reach::default();
        self.engine.workers.map(cases, of_case)?.iter().for_each(|reach| all.add(reach));
        Ok(all)
    }
}

/// As testlib's validators are told the group; those of CMS get its number, from 1.
fn group_arguments(subtask: &Subtask, protocol: Protocol) -> Vec<String> {
    match protocol {
        Protocol::Cms => vec![(subtask.index + 1).to_string()],
        _ => vec!["--group".to_owned(), subtask.name.clone()],
    }
}

fn in_group(subtask: Option<&Subtask>, violation: impl Display) -> String {
    subtask.map_or(violation.to_string(), |it| format!("in the group {}, {violation}", it.name))
}
