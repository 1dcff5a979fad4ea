//! Running generators and the reference, with what they make kept in the cache.

use std::path::Path;
use std::time::Duration;

use crate::error::{Error, Kind, Result, bail};
use crate::exec::Ending;
use crate::judge::{Judge, TestCase};
use crate::model::{Data, Limits, ProgramSpec};
use crate::problem::{Answer, Case, Generator, Input, Recipe, pin_name};
use crate::program::{Program, file_identity};
use crate::store::Key;
use crate::{solvers, text};

const LIMITS: Limits = Limits { time: Duration::from_secs(60), ..Limits::JURY };
const FILE: &str = "data";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Freshness {
    Cached,
    /// Everything is run again, which shows a program that is not deterministic.
    Fresh,
}

/// Pins' names with their hashes.
type Hashes = Vec<(String, String)>;

pub(crate) struct Maker<'a> {
    judge: &'a Judge<'a>,
    freshness: Freshness,
    generators: Vec<(&'a ProgramSpec, Program)>,
    reference: Option<Program>,
}

impl<'a> Maker<'a> {
    pub fn new(judge: &'a Judge<'a>, freshness: Freshness) -> Self {
        // No key covers what a user's program reads under --allow-read.
        let may_read_more =
            !judge.engine.builder.allow_read.is_empty() && judge.problem.case_folder.is_some();
        let freshness = if may_read_more { Freshness::Fresh } else { freshness };
        Self { judge, freshness, generators: Vec::new(), reference: None }
    }

    pub fn with_reference(mut self) -> Result<Self> {
        if let (None, true) = (&self.reference, self.judge.needs_answers()) {
            let problem = self.judge.problem;
            let Some(reference) = &problem.reference else {
                bail!("{} has no reference solution; name one with --reference FILE", problem.id)
            };
            self.reference = Some(self.judge.engine.build_jury("reference", reference)?);
        }
        Ok(self)
    }

    pub fn with_generators(mut self, generators: impl IntoIterator<Item = &'a Generator>) -> Result<Self> {
        let mut specs = Vec::new();
        for generator in generators {
            if let Generator::Program(spec) = generator {
                specs.extend((!specs.contains(&spec)).then_some(spec));
            }
        }
        let engine = self.judge.engine;
        self.generators = engine.map(&specs, |spec| Ok((*spec, engine.build_jury("generator", spec)?)))?;
        Ok(self)
    }

    pub fn reference(&self) -> Option<&Program> {
        self.reference.as_ref()
    }

    pub(super) fn cases(self, cases: &'a [Case]) -> Result<Vec<(TestCase, Hashes)>> {
        let recipe = |case: &'a Case| {
            if let Input::Generated(recipe) = &case.input { Some(&recipe.generator) } else { None }
        };
        let mut maker = self.with_generators(cases.iter().filter_map(recipe))?;
        if cases.iter().any(|case| matches!(case.answer, Answer::FromReference)) {
            maker = maker.with_reference()?;
        } else if cases.iter().all(|case| recipe(case).is_none()) {
            return cases.iter().map(|case| maker.case(case)).collect();
        }
        let engine = maker.judge.engine;
        engine.stage(format!("making the cases of {}", maker.judge.problem.id), cases.len());
        engine.map(cases, |case| {
            let made = maker.case(case).map_err(|error| error.within(format_args!("case {}", case.name)));
            engine.advance(1);
            made
        })
    }

    fn case(&self, case: &Case) -> Result<(TestCase, Hashes)> {
        let mut hashes = Vec::new();
        let mut cached = |is_answer, key, make: &dyn Fn() -> Result<Data>| {
            let (data, hash) = self.cached(key, make)?;
            hashes.push((pin_name(&case.name, is_answer), hash));
            Result::<Data>::Ok(data)
        };
        let input = match &case.input {
            Input::Stored(path) => Data::File(path.clone()),
            Input::Generated(recipe) => cached(false, self.recipe_identity(recipe)?, &|| self.input(recipe))?,
        };
        let mut made = TestCase {
            name: case.name.clone(),
            sample: case.sample,
            input,
            answer: None,
            settings: case.settings.clone(),
        };
        made.answer = match (&case.answer, &self.reference) {
            (Answer::Stored(path), _) => Some(Data::File(path.clone())),
            (Answer::FromReference, Some(reference)) => {
                let key = made.identity()?.with(reference.identity).with(self.judge.identity());
                Some(cached(true, key, &|| self.answer(&made))?)
            }
            _ => None,
        };
        Ok((made, hashes))
    }

    /// The data is stored by its content, and `key` only remembers which content that was.
    fn cached(&self, key: Key, make: &dyn Fn() -> Result<Data>) -> Result<(Data, String)> {
        let store = self.judge.engine.store();
        let entry_key = |digest: &str| Key::new("data").with(digest);
        let recalled = store.recall::<(String, String)>(key).filter(|_| self.freshness == Freshness::Cached);
        if let Some((folder, pin)) =
            recalled.and_then(|(digest, pin)| Some((store.get(entry_key(&digest))?, pin)))
        {
            return Ok((Data::File(folder.join(FILE)), pin));
        }
        let data = make()?;
        let (digest, pin) = (data.digest()?.to_string(), data.pin()?);
        let folder = store.get_or_put(entry_key(&digest), |folder| data.copy_to(&folder.join(FILE)))?;
        store.remember(key, &(digest, &pin))?;
        Ok((Data::File(folder.join(FILE)), pin))
    }

    fn program(&self, spec: &ProgramSpec) -> Result<&Program> {
        let built = self.generators.iter().find(|(known, _)| *known == spec);
        built
            .map(|(_, program)| program)
            .ok_or_else(|| Error::new(format!("the generator {spec} was not built")))
    }

    fn recipe_identity(&self, recipe: &Recipe) -> Result<Key> {
        let problem = self.judge.problem;
        let ourselves = file_identity(&std::env::current_exe().unwrap_or_default());
        let key = match &recipe.generator {
            Generator::Program(spec) => self.program(spec)?.identity,
            Generator::Builtin(name) => ourselves.with(&problem.family).with(name),
            Generator::Description(size) => ourselves
                .with_value(&(size, problem.description.as_ref().map(|description| &description.text))),
        };
        Ok(key.with_value(&(&recipe.arguments, recipe.seed, &recipe.file)))
    }

    pub fn input(&self, recipe: &Recipe) -> Result<Data> {
        let problem = self.judge.problem;
        match (&recipe.generator, &problem.description) {
            (Generator::Builtin(name), _) => Ok(solvers::find_generator(&problem.family, name)
                .map_err(Error::new)?(recipe.seed)
            .into_bytes()
            .into()),
            (Generator::Program(spec), _) => self.run_generator(self.program(spec)?, recipe),
            (Generator::Description(size), Some(description)) => match size {
                Some(size) => {
                    description.parsed.generate_scaled(recipe.seed, *size).map(|scaled| scaled.input)
                }
                None => description.parsed.generate(recipe.seed, recipe.seed),
            }
            .map(Data::from)
            .map_err(|error| description.locate(&error)),
            (Generator::Description(_), None) => {
                bail!("{} has no input description; give one with --input", problem.id)
            }
        }
    }

    fn run_generator(&self, program: &Program, recipe: &Recipe) -> Result<Data> {
        let engine = self.judge.engine;
        let mut slot = engine.executor().slot()?;
        let command = program.command(&LIMITS, &recipe.arguments);
        let finished = slot.run_in_company(&command, &Data::empty(), &|| engine.is_cancelled())?;
        let failed = |how: String| {
            Error::of(
                Kind::BadData,
                format!("the generator {} (given `{}`) {how}", program.label, recipe.arguments.join(" "))
                    .trim_end(),
            )
        };
        match (finished.outcome.ending, &recipe.file) {
            (Ending::Exited(0), None) => Ok(finished.stdout),
            (Ending::Exited(0), Some(name)) => slot
                .take(crate::files::name(Path::new(name)))?
                .ok_or_else(|| failed(format!("wrote no file `{name}`"))),
            (ending, _) => {
                Err(failed(format!("{ending}\n{}", program.in_users_names(&text::tail(&finished.stderr, 8)))))
            }
        }
    }

    /// What the reference prints for `case`; nothing where no answers are needed.
    pub fn answer(&self, case: &TestCase) -> Result<Data> {
        let Some(reference) = &self.reference else { return Ok(Data::empty()) };
        let own = self.judge.limits_for(reference.language.as_ref());
        let limits =
            Limits { time: LIMITS.time.max(own.time * 2), memory: LIMITS.memory.max(own.memory), ..LIMITS };
        self.judge
            .solve(reference, limits, case, &|| self.judge.engine.is_cancelled())?
            .trusted("reference", reference)
    }
}
