//! A loaded problem.
//!
//! Its fields are private to this module's loaders, and everyone else only borrows its parts. So
//! it cannot change while it is judged, and what is derived from it is the same for every caller.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::{Case, CaseSettings, Subtask};
use super::description::InputDescription;
use super::example::Example;
use super::group::{Group, Member, Overall, Scoring};
use super::limits::ProblemLimits;
use super::pins::Pins;
use super::self_test::SelfTest;
use super::task::{JuryProgram, Task};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::RealPath;
use crate::base::model::{
    BuildRules, GraderFiles, Harness, ProgramSpec, Score, SourceSpec, UnitTests, Verdict,
};
use crate::base::suggestion::Suggestion;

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
    /// The C++ standard of its judge, such as 23. `None` means the language's usual one.
    pub(super) cpp_standard: Option<u32>,
    pub(super) build_rules: BuildRules,
    pub(super) authoring: Authoring,
    pub(super) unit_tests: Option<UnitTests>,
    /// Set if it has calls or unit tests.
    pub(super) harness: Option<Arc<Harness>>,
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
    /// The file or address that the user named as its statement. Only this one may be downloaded.
    pub named_statement: Option<PathBuf>,
    /// Where new cases go. `None` if the problem must not be written into.
    pub case_folder: Option<PathBuf>,
    /// The library whose test has named it. Submissions may use any source there.
    pub repository: Option<PathBuf>,
    /// It is a folder of cases that no file describes.
    pub is_plain: bool,
    /// What the name of a new case must begin with, in a folder with the cases of several programs.
    pub case_prefix: String,
    /// The cases that were left out, as they are named for other programs in the folder.
    pub foreign_cases: Vec<String>,
    /// Files of the package whose content the loader has copied, into the cache or into cases.
    pub copied: Vec<PathBuf>,
    /// It was received as an interactive problem, which needs an interactor.
    pub is_meant_interactive: bool,
    /// A file in a plain folder that is named like a checker.
    pub unused_checker: Option<String>,
    /// What had to be assumed about how it is judged.
    pub guesses: Vec<Assumption>,
    /// Text to replace in its statement.
    pub constants: Vec<(String, String)>,
    pub warnings: Vec<String>,
    /// What only `verify` needs to mention.
    pub notes: Vec<String>,
}

/// Something that a problem does not settle, so that a verdict may be the grader's mistake.
#[derive(Clone)]
pub(crate) struct Assumption {
    pub text: String,
    /// The verdicts that it can cause.
    pub verdicts: Vec<Verdict>,
}

#[derive(Clone, Default)]
pub(crate) struct Tests {
    pub cases: Vec<Case>,
    /// A group comes after its members, and the last is the whole. Empty without scoring.
    pub groups: Vec<Group>,
    /// A rule over all cases, which then stands in place of `groups`.
    pub scoring: Option<Scoring>,
    pub overall: Overall,
    /// It scores the groups that have arguments for it.
    pub scorer: Option<ProgramSpec>,
    /// For cases that are generated later, as `stress` does.
    pub settings: Arc<CaseSettings>,
    /// `settings` with each set of arguments and files that the cases have. Empty if none has any.
    invocations: Vec<Arc<CaseSettings>>,
    /// Inputs keep their CRLF and byte-order mark.
    pub raw_input: bool,
    /// Validators see them, even where submissions do not.
    pub validates_raw_input: bool,
    /// Inputs and answers get a last line break where they lack one.
    pub completes_lines: bool,
}

impl Tests {
    /// The groups that score the chosen cases, given which of them cost points. The problem's own
    /// groups need every case.
    pub fn groups_for(&self, costs_points: &[bool]) -> Vec<Group> {
        let counted: Vec<_> = (0..costs_points.len()).filter(|it| costs_points[*it]).collect();
        let over_all = |scoring| {
            let group = Group::of_cases("", &counted, Some(Score::whole(100)), scoring);
            vec![Group { stops_at_failure: false, ..group }]
        };
        match self.scoring {
            Some(scoring) => over_all(scoring),
            None if costs_points.len() == self.cases.len() && !self.groups.is_empty() => {
                self.groups.clone()
            }
            None if counted.len() < costs_points.len() && !counted.is_empty() => {
                over_all(Scoring::Min)
            }
            None => Vec::new(),
        }
    }

    /// The settings of a new case. It gets the arguments and files of one of the problem's cases,
    /// which `choose` picks by a number. Number 0 has none, if some case has none.
    pub fn settings_for_new_case(&self, choose: impl FnOnce() -> u64) -> Arc<CaseSettings> {
        match self.invocations.len() as u64 {
            0 => self.settings.clone(),
            count => self.invocations[(choose() % count) as usize].clone(),
        }
    }

    pub(super) fn collect_invocations(&mut self) {
        let mut all: Vec<_> = self.cases.iter().map(|case| &case.settings).collect();
        // The arguments of a case that must fail would make every new case fail.
        all.retain(|it| {
            it.kind.is_program() && it.exit.allows(0) && self.settings.kind.is_program()
        });
        if !all.iter().any(|settings| settings.has_arguments_or_files()) {
            return;
        }
        let mut seen = HashSet::new();
        all.retain(|settings| seen.insert(settings.invocation()));
        all.sort_by_key(|settings| settings.has_arguments_or_files());
        let like = |it: &Arc<CaseSettings>| {
            let (arguments, files) = (it.arguments.clone(), it.files.clone());
            let given_files = it.given_files.clone();
            Arc::new(CaseSettings { arguments, files, given_files, ..(*self.settings).clone() })
        };
        self.invocations = all.into_iter().map(like).collect();
    }

    /// Adds a group of the cases that have points of their own, and then the sum of all groups.
    pub(super) fn add_up_points(&mut self) {
        let points = |(index, case): (_, &Case)| Some((index, case.settings.points.clone()?));
        let scored: Vec<_> = self.cases.iter().enumerate().filter_map(points).collect();
        if !scored.is_empty() {
            let members = scored.into_iter().map(|(it, points)| Member::case(it, Some(points)));
            self.groups.push(Group { members: members.collect(), ..Group::default() });
        }
        if !self.groups.is_empty() {
            self.groups.push(Group::total_of(self.groups.len()));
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
            !self.examples.iter().any(|it| it.program == **reference && it.only.is_none())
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
        let mut source =
            SourceSpec { language: language.map(str::to_owned), ..SourceSpec::at(name) };
        // Its own submissions are built as in `verify`, with its constants and scripts.
        if let Some(own) = self.own_submission(name) {
            (source.jury, source.entry) = (own.jury, own.entry);
            source.language = source.language.or(own.language);
        }
        builtin.unwrap_or_else(|| self.complete(source))
    }

    fn own_submission(&self, name: &Path) -> Option<SourceSpec> {
        let real = name.real_path().ok().filter(|real| real.starts_with(&self.origin.root))?;
        let is_it = |path: &Path| path.real_path().is_ok_and(|path| path == real);
        let mut sources = self.authoring.examples.iter().filter_map(|it| it.program.source());
        if self.authoring.unjudged.iter().any(|path| is_it(path)) {
            return Some(sources.next()?.jury.as_ref()?.source(real));
        }
        sources.find(|source| is_it(&source.path)).cloned()
    }

    /// `source` as a submission to this problem, with what the problem adds to each.
    pub(crate) fn complete(&self, source: SourceSpec) -> ProgramSpec {
        ProgramSpec::Source(SourceSpec {
            grader_files: self.grader_files.clone(),
            harness: self.harness.clone(),
            problem: self.id.clone(),
            answer_folder: Some(
                self.origin.case_folder.as_ref().unwrap_or(&self.origin.root).clone(),
            ),
            cpp_standard: self.cpp_standard,
            repository: self.origin.repository.clone(),
            rules: self.build_rules.clone(),
            ..source
        })
    }

    /// Its checker, interactor, validators, generators and solutions.
    pub(crate) fn programs(&self) -> impl Iterator<Item = &ProgramSpec> {
        let Authoring { reference, validators, examples, .. } = &self.authoring;
        let generators = self.tests.cases.iter().filter_map(|it| it.recipe()?.generator.program());
        let jury = self.task.programs().chain(validators).map(|jury| &jury.program);
        jury.chain(&self.tests.scorer)
            .chain(generators)
            .chain(reference)
            .chain(examples.iter().map(|it| &it.program))
    }

    /// The files and folders of its programs, and the files that it gives to submissions.
    pub(crate) fn program_files(&self) -> impl Iterator<Item = &PathBuf> {
        let programs = self.programs().filter_map(|program| Some(&program.source()?.path));
        let given = self.grader_files.iter().flat_map(|set| &set.files);
        let tests = self.unit_tests.iter().flat_map(|tests| &tests.files);
        let jars = self.unit_tests.iter().flat_map(|tests| &tests.libraries);
        programs.chain(given.chain(tests).map(|(_, path)| path)).chain(jars)
    }

    /// Fails if its cases are dialogues and it has no interactor.
    pub(crate) fn require_interactor(&self, is_dialogue: bool) -> Result<()> {
        if !self.task.is_interactive() && is_dialogue {
            let message = format!("{} is interactive, but has no interactor", self.id);
            return Err(
                Error::of(ErrorKind::InvalidProblem, message).with(Suggestion::NameInteractor)
            );
        }
        Ok(())
    }

    pub(crate) fn suggestion_for_missing_answers(&self) -> Suggestion {
        match self.origin.case_folder {
            _ if self.authoring.reference.is_none() => {
                Suggestion::GenerateWithReference(self.origin.name.clone())
            }
            Some(_) => Suggestion::Generate(self.origin.name.clone()),
            None => Suggestion::Export(self.origin.name.clone()),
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
