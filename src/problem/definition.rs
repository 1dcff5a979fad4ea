//! A loaded problem.
//!
//! Its fields are private to this module's loaders, and everyone else only borrows its parts. So
//! it cannot change while it is judged, and what is derived from it is the same for every caller.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::{Case, CaseSettings, Generator, Input, Subtask};
use super::description::InputDescription;
use super::example::Example;
use super::group::{Group, Overall, Scoring};
use super::limits::ProblemLimits;
use super::pins::Pins;
use super::self_test::SelfTest;
use super::task::{JuryProgram, Task};
use crate::model::{BuildRules, GraderFiles, ProgramSpec, Score, SourceSpec, Verdict};
use crate::remedy::Remedy;

/// A problem, ready to judge. [`Grader::problem`](crate::Grader::problem) loads one.
#[derive(Clone, Default)]
pub struct Problem {
    pub(super) id: String,
    pub(super) title: String,
    pub(super) origin: Origin,
    pub(super) task: Task,
    pub(super) limits: ProblemLimits,
    pub(super) tests: Tests,
    /// What is built with each submission.
    pub(super) grader_files: Vec<GraderFiles>,
    /// The ids of the only languages that those files serve. Empty: any.
    pub(super) languages: Vec<String>,
    /// The C++ standard of its judge, such as 23. Unset: the language's usual one.
    pub(super) cpp_standard: Option<u32>,
    pub(super) build_rules: BuildRules,
    pub(super) authoring: Authoring,
}

/// Where a problem lies, and what its loader had to say. None of it decides a verdict.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// The name under which it was opened.
    pub name: PathBuf,
    pub root: PathBuf,
    /// Its `problem.toml`, if it has one.
    pub descriptor: Option<PathBuf>,
    /// The contest or judge that it comes from.
    pub credit: String,
    pub statement: Option<PathBuf>,
    /// Where new cases go. Unset if the problem must not be written into.
    pub case_folder: Option<PathBuf>,
    /// A file in a plain folder that is named like a checker.
    pub unused_checker: Option<String>,
    pub warnings: Vec<String>,
    /// What only `verify` needs to mention.
    pub notes: Vec<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Tests {
    pub cases: Vec<Case>,
    /// A group comes after its members, and the last is the whole. Empty without scoring.
    pub groups: Vec<Group>,
    /// A rule over all cases, which then stands in place of `groups`.
    pub scoring: Option<Scoring>,
    pub overall: Overall,
    /// For cases that are made up later, as `stress` does.
    pub settings: Arc<CaseSettings>,
    /// Inputs keep their CRLF and byte-order mark.
    pub raw_input: bool,
    /// Validators see them, even where submissions do not.
    pub validates_raw_input: bool,
    /// Inputs and answers get a last line break where they lack one.
    pub completes_lines: bool,
}

impl Tests {
    /// The groups that score `count` of the cases. The problem's own need every case.
    pub fn groups_for(&self, count: usize) -> Vec<Group> {
        if let Some(scoring) = self.scoring {
            let all: Vec<_> = (0..count).collect();
            let group = Group::of_cases("", &all, Some(Score::whole(100)), scoring);
            vec![Group { stops_at_failure: false, ..group }]
        } else if count == self.cases.len() {
            self.groups.clone()
        } else {
            Vec::new()
        }
    }
}

/// The author's material, for making and checking the tests.
#[derive(Clone, Default)]
pub(crate) struct Authoring {
    pub reference: Option<ProgramSpec>,
    /// Whose solvers and generators `builtin:NAME` means.
    pub family: String,
    pub description: Option<Arc<InputDescription>>,
    pub subtasks: Vec<Arc<Subtask>>,
    pub validators: Vec<JuryProgram>,
    pub examples: Vec<Example>,
    /// Submissions that the package holds, but of which it expects nothing.
    pub unjudged: Vec<PathBuf>,
    pub self_tests: Vec<SelfTest>,
    pub pins: Pins,
}

impl Authoring {
    /// The examples, after the reference as an accepted one unless it is listed among them.
    pub fn examples_with_reference(&self) -> Vec<Example> {
        let is_unlisted = |reference: &&ProgramSpec| {
            !self.examples.iter().any(|own| own.program == **reference && own.only.is_none())
        };
        let accepted = |reference: &ProgramSpec| {
            Example::with_verdict(reference.clone(), &[Verdict::Accepted])
        };
        let reference = self.reference.as_ref().filter(is_unlisted).map(accepted);
        reference.into_iter().chain(self.examples.iter().cloned()).collect()
    }
}

impl Problem {
    /// The name by which reports know it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its title; empty for a plain folder of cases.
    pub fn title(&self) -> &str {
        &self.title
    }

    pub(super) fn new(root: &Path, id: &str) -> Self {
        Self {
            id: id.to_owned(),
            origin: Origin { root: root.to_owned(), ..Origin::default() },
            authoring: Authoring { family: id.to_owned(), ..Authoring::default() },
            ..Self::default()
        }
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.origin
    }

    pub(crate) fn task(&self) -> &Task {
        &self.task
    }

    pub(crate) fn limits(&self) -> &ProblemLimits {
        &self.limits
    }

    pub(crate) fn tests(&self) -> &Tests {
        &self.tests
    }

    pub(crate) fn grader_files(&self) -> &[GraderFiles] {
        &self.grader_files
    }

    pub(crate) fn languages(&self) -> &[String] {
        &self.languages
    }

    pub(crate) fn build_rules(&self) -> &BuildRules {
        &self.build_rules
    }

    pub(crate) fn authoring(&self) -> &Authoring {
        &self.authoring
    }

    /// `builtin:NAME` or a path.
    pub(crate) fn submission(&self, name: &Path, language: Option<&str>) -> ProgramSpec {
        let builtin =
            name.to_str().and_then(|name| ProgramSpec::builtin(name, &self.authoring.family));
        let source = SourceSpec { language: language.map(str::to_owned), ..SourceSpec::at(name) };
        builtin.unwrap_or_else(|| self.complete(source))
    }

    /// `source` as a submission to this problem, with what the problem adds to each.
    pub(crate) fn complete(&self, source: SourceSpec) -> ProgramSpec {
        ProgramSpec::Source(SourceSpec {
            grader_files: self.grader_files.clone(),
            problem: self.id.clone(),
            cpp_standard: self.cpp_standard,
            rules: self.build_rules.clone(),
            ..source
        })
    }

    /// Its checker, interactor, validators, generators and solutions.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &ProgramSpec> {
        let Authoring { reference, validators, examples, .. } = &self.authoring;
        let generators = self.tests.cases.iter().filter_map(|case| match &case.input {
            Input::Generated(recipe) => match &recipe.generator {
                Generator::Program(program) => Some(program),
                _ => None,
            },
            _ => None,
        });
        let jury = self.task.programs().chain(validators).map(|jury| &jury.program);
        jury.chain(generators).chain(reference).chain(examples.iter().map(|own| &own.program))
    }

    pub(crate) fn remedy_for_missing_answers(&self) -> Remedy {
        match self.origin.case_folder {
            _ if self.authoring.reference.is_none() => {
                Remedy::GenerateWithReference(self.origin.name.clone())
            }
            Some(_) => Remedy::Generate(self.origin.name.clone()),
            None => Remedy::Export(self.origin.name.clone()),
        }
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Problem")
            .field("id", &self.id)
            .field("root", &self.origin.root)
            .finish_non_exhaustive()
    }
}
