//! Our own format: a folder with a `problem.toml`.

mod cases;
mod editing;
mod examples;
mod groups;
mod junit;
mod reader;
mod schema;
mod self_tests;
mod unit_tests;

pub(crate) use editing::{add_answers, add_to_groups};
pub(crate) use unit_tests::TestLister;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::case::{Case, CaseSettings, Generator, Patterns, Recipe};
use super::definition::Problem;
use super::description::InputDescription;
use super::pins::Pins;
use super::task::{NamedFiles, Task};
use super::{format, plain};
use crate::base::error::{Context, Result};
use crate::base::files::{self, RealPath};
use crate::base::model::{GraderFiles, JuryContext, Limits};
use crate::engine::compare::Comparison;
use crate::solvers;
use reader::DescriptorReader;
use schema::{Descriptor, GenerateTable};
use toml::Spanned;

/// How a received problem says that it needs an interactor, until it has one.
pub(crate) const INTERACTIVE_COMMENT: &str = "# This problem is interactive.";
const VERSION: u32 = 1;
const MAX_GENERATED: usize = 100_000;

pub(crate) fn json_schema() -> schemars::Schema {
    files::json_schema::<Descriptor>()
}

pub(super) fn load(path: &Path, id: &str, lister: TestLister) -> Result<Problem> {
    let root = files::parent(path);
    let source = files::read_text(path)?;
    let shown = &PathBuf::from(files::shown(path));
    let mut reader = DescriptorReader {
        shown_path: shown.display().to_string(),
        source: &source,
        jury: JuryContext::at(root),
        problem: Problem::new(root, id),
        case_index: OnceCell::new(),
    };
    reader.problem.origin.descriptor = Some(path.to_owned());
    reader.problem.origin.is_meant_interactive = source.contains(INTERACTIVE_COMMENT);
    files::require_version(shown, &source, VERSION)?;
    reader.read(files::parse_toml(shown, &source)?, lister)
}

impl DescriptorReader<'_> {
    fn read(mut self, descriptor: Descriptor, lister: TestLister) -> Result<Problem> {
        self.read_rules(&descriptor)?;
        self.read_programs(&descriptor)?;
        self.problem.task = self.task(&descriptor)?;
        self.read_cases(&descriptor)?;
        let places = self.read_listed(&descriptor.case)?;
        self.read_unit_tests(&descriptor, lister)?;
        descriptor.samples.iter().try_for_each(|samples| self.mark_samples(samples))?;
        descriptor
            .case
            .iter()
            .zip(places)
            .try_for_each(|(table, own)| self.annotate(table, own))?;
        self.find_public_files();
        self.read_groups(&descriptor.group)?;
        self.problem.authoring.examples =
            descriptor.submission.iter().map(|table| self.example(table)).collect::<Result<_>>()?;
        let of_validators =
            descriptor.validator_test.iter().map(|table| self.validator_test(table));
        let of_checker = descriptor.checker_test.iter().map(|table| self.checker_test(table));
        self.problem.authoring.self_tests =
            of_validators.chain(of_checker).collect::<Result<_>>()?;
        self.problem.authoring.pins = Pins::read(&self.problem.origin.root)?;
        self.problem.origin.credit = descriptor.source;
        Ok(Problem { title: descriptor.title, ..self.problem })
    }

    fn read_rules(&mut self, descriptor: &Descriptor) -> Result<()> {
        let Descriptor { limits, compare, .. } = descriptor;
        let mut comparison = Comparison {
            mode: compare.mode,
            ignore_case: compare.ignore_case,
            exact_integers: compare.exact_integers,
            ignore_prompts: compare.ignore_prompts,
            slip_credit: compare.slip_credit.as_ref().map(|share| self.share(share)).transpose()?,
            ..Comparison::default()
        };
        if let Some(tolerance) = &compare.tolerance {
            comparison = comparison.with_tolerance(self.amount(tolerance)?.to_f64());
        }

        let usual = self.problem.origin.root.join("statement.md");
        let default_statement = usual.is_file().then_some(usual);
        self.problem.origin.statement = descriptor
            .statement
            .as_ref()
            .map(|path| self.existing(path))
            .transpose()?
            .or(default_statement);
        let problem = &mut self.problem;
        problem.tests.settings = Arc::new(CaseSettings { comparison, ..CaseSettings::default() });
        problem.limits.usual = Limits {
            time: limits.time.map_or(problem.limits.usual.time, |time| time.0),
            memory: limits.memory.map_or(problem.limits.usual.memory, |memory| memory.0),
            output: limits.output.map(|output| output.0),
        };
        problem.limits.jury.time = limits.checker_time.map_or(Limits::JURY.time, |time| time.0);
        problem.limits.by_language = limits.language.clone();
        problem.tests.raw_input = descriptor.io.raw_input;
        problem.build_rules.forbidden = descriptor.forbid.clone();
        problem.build_rules.checks_leaks = descriptor.check_leaks;
        if let Some(input) = &descriptor.input {
            let description = InputDescription::of(vec![self.passage(input)])?;
            self.problem.authoring.description = Some(Arc::new(description));
        }
        Ok(())
    }

    fn read_programs(&mut self, descriptor: &Descriptor) -> Result<()> {
        self.problem.authoring.family =
            descriptor.builtin.clone().unwrap_or(self.problem.id.clone());
        for (language, paths) in &descriptor.grader_files {
            let paths: Vec<_> =
                paths.iter().map(|path| self.existing(path)).collect::<Result<_>>()?;
            self.problem.grader_files.push(GraderFiles::of(Some(language), paths));
        }
        self.problem.authoring.validators = descriptor
            .validator
            .iter()
            .map(|table| self.jury_program(table))
            .collect::<Result<_>>()?;
        self.problem.authoring.reference =
            descriptor.reference.as_ref().map(|name| self.solution(name, None)).transpose()?;
        Ok(())
    }

    fn task(&self, descriptor: &Descriptor) -> Result<Task> {
        if let Some(passes) = &descriptor.passes
            && !(1..=100).contains(passes.get_ref())
        {
            return Err(self.mistake(passes, "there can be 1 to 100 passes"));
        }
        let Descriptor { io, checker, interactor, passes, .. } = descriptor;
        let task = Task {
            files: NamedFiles {
                input: io.input.clone(),
                output: io.output.clone(),
                allows_stdout: io.allow_stdout,
            },
            checker: checker.as_ref().map(|table| self.jury_program(table)).transpose()?,
            interactor: interactor.as_ref().map(|table| self.jury_program(table)).transpose()?,
            max_passes: passes.as_ref().map_or(1, |passes| *passes.get_ref()),
        };
        task.checked().context(&self.shown_path)
    }

    fn read_cases(&mut self, descriptor: &Descriptor) -> Result<()> {
        let root = &self.problem.origin.root;
        let usual = if root.join("cases").is_dir() { root.join("cases") } else { root.clone() };
        let folder = descriptor.cases.as_ref().map_or(Ok(usual), |folder| self.existing(folder))?;
        let scan = plain::scan(
            &folder.real_path().at(&folder)?,
            &self.problem.tests.settings,
            format::is_marker_by_name,
        )?;
        let has_no_home = scan.cases.is_empty() && folder == *root;
        self.problem.origin.case_folder =
            Some(if has_no_home { root.join("cases") } else { scan.folder });
        (self.problem.tests.cases, self.problem.origin.warnings) = (scan.cases, scan.warnings);
        self.problem.origin.copied = scan.lists;
        self.leave_out_helper_files(descriptor);
        let mut names: BTreeSet<_> =
            self.problem.tests.cases.iter().map(|case| case.name.clone()).collect();
        for table in &descriptor.generate {
            for case in self.generated(table)? {
                if !names.insert(case.name.clone()) {
                    return Err(self.mistake(
                        &table.name,
                        &format!("there is already a case `{}`", case.name),
                    ));
                }
                self.problem.tests.cases.push(case);
            }
            if self.problem.tests.cases.len() > MAX_GENERATED {
                return Err(self.mistake(&table.name, &format!("more than {MAX_GENERATED} cases")));
            }
        }
        Ok(())
    }

    /// A glob reaches into a folder such as `secret/` only if it names that folder.
    fn mark_samples(&mut self, globs: &Spanned<Vec<String>>) -> Result<()> {
        let compile = |globs_of: &[&String]| {
            Patterns::new(globs_of).map_err(|error| self.mistake(globs, &error.to_string()))
        };
        let all: Vec<_> = globs.get_ref().iter().collect();
        let explicit: Vec<_> =
            all.iter().copied().filter(|it| plain::names_hidden_cases(it)).collect();
        let (all, explicit) = (compile(&all)?, compile(&explicit)?);
        for case in &mut self.problem.tests.cases {
            let file = case.settings.test.as_ref().map(|(file, _)| files::slashed(file));
            let is_hidden = file.iter().chain([&case.name]).any(|it| plain::names_hidden_cases(it));
            let patterns = if is_hidden { &explicit } else { &all };
            case.sample =
                patterns.matches(&case.name) || file.is_some_and(|it| patterns.matches(&it));
        }
        Ok(())
    }

    fn generated(&self, table: &GenerateTable) -> Result<Vec<Case>> {
        let name = table.name.get_ref();
        let refuse = |message: &str| Err(self.mistake(&table.name, message));
        let generator = match &table.generator {
            _ if !files::stays_inside(Path::new(name)) => {
                return refuse("a case's name must be usable as a file name");
            }
            _ if self.problem.authoring.reference.is_none()
                && !self.problem.task.is_interactive() =>
            {
                return refuse("generated cases need a `reference` to answer them");
            }
            Some(_) if table.size.is_some() => {
                return refuse(
                    "`size` works only with an input description; to control a generator, use \
                     `args`",
                );
            }
            Some(generator) => match generator.get_ref().strip_prefix("builtin:") {
                Some(builtin) => {
                    solvers::find_generator(&self.problem.authoring.family, builtin)
                        .map_err(|message| self.mistake(generator, &message))?;
                    Generator::Builtin(builtin.to_owned())
                }
                None => Generator::Program(self.jury.program(self.existing(generator)?)),
            },
            None if self.problem.authoring.description.is_none() => {
                return refuse("name a `generator`, or describe the `input`");
            }
            None if table.size.is_some_and(|size| !(0.0..=1.0).contains(&size)) => {
                return refuse("`size` must be a number from 0 to 1");
            }
            None => Generator::Description(table.size),
        };
        let case = |seed: &u64| {
            let name = if table.seeds.is_some() { format!("{name}-{seed}") } else { name.clone() };
            let recipe = Recipe::seeded(generator.clone(), &table.args, *seed);
            Case::generated(name, recipe, self.problem.tests.settings.clone())
        };
        Ok(table.seeds.as_deref().unwrap_or(&[1]).iter().map(case).collect())
    }
}
