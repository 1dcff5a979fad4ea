//! Our own format: a folder with a `problem.toml`.

mod schema;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;

use super::case::{Answer, Case, CaseSettings, Generator, Input, Patterns, Recipe};
use super::definition::Problem;
use super::description::InputDescription;
use super::example::{Bound, Example, Expectation};
use super::group::Group;
use super::pins::Pins;
use super::task::{JuryProgram, NamedFiles, Task, TaskParts};
use super::{format, plain};
use crate::compare::Comparison;
use crate::error::{Context, Error, Result};
use crate::model::{GraderFiles, JuryContext, Limits, ProgramSpec, Score, SourceSpec};
use crate::{files, solvers, text};
use schema::{Descriptor, GenerateTable, GroupTable, JuryTable, SubmissionTable};

const VERSION: i64 = 1;
const MAX_GENERATED: usize = 100_000;

pub(crate) fn json_schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<Descriptor>()
}

/// Turns a parsed descriptor into a problem, pointing at the line of each mistake.
struct Reader<'a> {
    shown_path: String,
    source: &'a str,
    jury: Arc<JuryContext>,
    problem: Problem,
}

pub(super) fn load(path: &Path, id: &str) -> Result<Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<Spanned<i64>>,
    }
    let root = files::parent(path);
    let source = files::read_text(path)?;
    let shown = &PathBuf::from(files::shown(path));
    let reader = Reader {
        shown_path: shown.display().to_string(),
        source: &source,
        jury: JuryContext::at(root),
        problem: Problem::new(root, id),
    };
    match files::parse_toml::<Versioned>(shown, &source)?.version {
        Some(version) if *version.get_ref() == VERSION => {
            reader.read(files::parse_toml(shown, &source)?)
        }
        Some(version) => Err(reader.mistake(
            &version,
            &format!("this grader reads version {VERSION}; a newer one may read this file"),
        )),
        None => Err(reader.mistake(
            &Spanned::new(0..0, ()),
            &format!("begin the file with `version = {VERSION}`"),
        )),
    }
}

impl Reader<'_> {
    fn mistake<T>(&self, place: &Spanned<T>, message: &str) -> Error {
        Error::at(&self.shown_path, self.source, place.span(), message)
    }

    fn read(mut self, descriptor: Descriptor) -> Result<Problem> {
        self.read_rules(&descriptor)?;
        self.read_programs(&descriptor)?;
        self.problem.task = self.task(&descriptor)?;
        self.read_cases(&descriptor)?;
        for group in &descriptor.group {
            self.read_group(group)?;
        }
        if !descriptor.group.is_empty() {
            self.problem.tests.groups.push(Group::total_of(descriptor.group.len()));
        }
        self.problem.authoring.examples =
            descriptor.submission.iter().map(|table| self.example(table)).collect::<Result<_>>()?;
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
        if let Some(input) = &descriptor.input {
            problem.authoring.description = Some(Arc::new(InputDescription::within(
                &self.shown_path,
                self.source,
                input.span(),
                input.get_ref(),
            )?));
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
        let parts = TaskParts {
            files: NamedFiles {
                input: io.input.clone(),
                output: io.output.clone(),
                allows_stdout: io.allow_stdout,
            },
            checker: checker.as_ref().map(|table| self.jury_program(table)).transpose()?,
            interactor: interactor.as_ref().map(|table| self.jury_program(table)).transpose()?,
            max_passes: passes.as_ref().map(|passes| *passes.get_ref()),
        };
        Task::new(parts).context(&self.shown_path)
    }

    fn read_cases(&mut self, descriptor: &Descriptor) -> Result<()> {
        let root = &self.problem.origin.root;
        let usual = if root.join("cases").is_dir() { root.join("cases") } else { root.clone() };
        let folder = descriptor.cases.as_ref().map_or(Ok(usual), |folder| self.existing(folder))?;
        let scan = plain::scan(
            &folder.canonicalize().at(&folder)?,
            &self.problem.tests.settings,
            format::is_marker_by_name,
        )?;
        let has_no_home = scan.cases.is_empty() && folder == *root;
        self.problem.origin.case_folder =
            Some(if has_no_home { root.join("cases") } else { scan.folder });
        (self.problem.tests.cases, self.problem.origin.warnings) = (scan.cases, scan.warnings);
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
        if let Some(samples) = &descriptor.samples {
            let patterns = Patterns::new(samples.get_ref())
                .map_err(|error| self.mistake(samples, &error.to_string()))?;
            self.problem
                .tests
                .cases
                .iter_mut()
                .for_each(|case| case.sample = patterns.matches(&case.name));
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
                return refuse("`size` is for the input description; give a generator `args`");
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
                return refuse("`size` is a share, from 0 to 1");
            }
            None => Generator::Description(table.size),
        };
        let case = |seed: &u64| Case {
            name: if table.seeds.is_some() { format!("{name}-{seed}") } else { name.clone() },
            sample: false,
            input: Input::Generated(Arc::new(Recipe::seeded(
                generator.clone(),
                &table.args,
                *seed,
            ))),
            answer: Answer::FromReference,
            settings: self.problem.tests.settings.clone(),
        };
        Ok(table.seeds.as_deref().unwrap_or(&[1]).iter().map(case).collect())
    }

    fn read_group(&mut self, table: &GroupTable) -> Result<()> {
        let groups = &self.problem.tests.groups;
        let index_of =
            |name: &Spanned<String>| groups.iter().position(|group| group.name == *name.get_ref());
        if table.name.get_ref().is_empty() || index_of(&table.name).is_some() {
            return Err(self.mistake(&table.name, "each group needs a name of its own"));
        }
        let requires = table.requires.iter().map(|name| {
            let hint =
                text::suggestion(name.get_ref(), groups.iter().map(|group| group.name.as_str()));
            index_of(name)
                .ok_or_else(|| self.mistake(name, &format!("no earlier group has this name{hint}")))
        });
        let requires = requires.collect::<Result<_>>()?;
        let patterns = self.patterns(&table.cases)?;
        let members = self
            .problem
            .tests
            .cases
            .iter()
            .enumerate()
            .filter(|(_, case)| patterns.matches(&case.name));
        let members: Vec<_> = members.map(|(index, _)| index).collect();
        let group = Group::of_cases(
            table.name.get_ref(),
            &members,
            Some(self.amount(&table.points)?),
            table.scoring.unwrap_or_default(),
        );
        self.problem.tests.groups.push(Group { requires, ..group });
        Ok(())
    }

    fn example(&self, table: &SubmissionTable) -> Result<Example> {
        let mut example = Example::with_verdict(
            self.solution(&table.program, table.language.as_ref())?,
            &[table.expect],
        );
        example.only = table.cases.as_ref().map(|cases| self.patterns(cases)).transpose()?;
        if example.only.is_some() {
            example.bound = example.bound.filter(|bound| *bound == Bound::Upper);
        }
        if let Some(score) = &table.score {
            example.expectations.push(Expectation::Score(
                None,
                self.amount(score)?,
                self.amount(score)?,
            ));
        }
        Ok(example)
    }

    /// Each glob must match a case: one that matches none is a typing mistake.
    fn patterns(&self, globs: &Spanned<Vec<String>>) -> Result<Patterns> {
        let compile = |some: &[String]| {
            Patterns::new(some).map_err(|error| self.mistake(globs, &error.to_string()))
        };
        if globs.get_ref().is_empty() {
            return Err(self.mistake(globs, "name at least one case"));
        }
        for glob in globs.get_ref().chunks(1) {
            let pattern = compile(glob)?;
            if !self.problem.tests.cases.iter().any(|case| pattern.matches(&case.name)) {
                return Err(self.mistake(globs, &format!("no case matches `{}`", glob[0])));
            }
        }
        compile(globs.get_ref())
    }

    fn amount(&self, number: &Spanned<f64>) -> Result<Score> {
        Score::from_f64(*number.get_ref())
            .filter(|score| !score.is_negative())
            .ok_or_else(|| self.mistake(number, "expected a number that is not negative"))
    }

    fn share(&self, number: &Spanned<f64>) -> Result<f64> {
        let share = Some(*number.get_ref()).filter(|share| (0.0..=1.0).contains(share));
        share.ok_or_else(|| self.mistake(number, "expected a share from 0 to 1"))
    }

    fn existing(&self, path: &Spanned<String>) -> Result<PathBuf> {
        let found = self.problem.origin.root.join(path.get_ref().replace('\\', "/"));
        if !found.exists() {
            return Err(self.mistake(path, "no such file or folder beside the descriptor"));
        }
        Ok(found)
    }

    fn jury_program(&self, table: &JuryTable) -> Result<JuryProgram> {
        let program = self.jury.program(self.existing(&table.program)?);
        Ok(JuryProgram {
            scale: table.points.unwrap_or_default(),
            ..JuryProgram::new(program, table.protocol.unwrap_or_default())
        })
    }

    fn solution(&self, name: &Spanned<String>, language: Option<&String>) -> Result<ProgramSpec> {
        let builtin = ProgramSpec::builtin(name.get_ref(), &self.problem.authoring.family);
        if let Some(ProgramSpec::Builtin { family, name: solver }) = &builtin {
            solvers::find(family, solver).map_err(|message| self.mistake(name, &message))?;
        }
        let source = || {
            Ok(SourceSpec {
                language: language.cloned(),
                grader_files: self.problem.grader_files.clone(),
                ..self.jury.source(self.existing(name)?)
            })
        };
        builtin.map_or_else(|| source().map(ProgramSpec::Source), Ok)
    }
}
