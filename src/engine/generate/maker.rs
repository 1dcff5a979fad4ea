//! Running generators and the reference, with what they make kept in the cache.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::cache::{CacheUse, DataCache, Kept};
use super::generator::{self, Generated, LIMITS};
use super::pins::Hashes;
use crate::base::error::{Error, Result, bail};
use crate::base::model::{CaseKind, Data, Event, Limits, ProgramSpec, Purpose, Verdict};
use crate::base::store::Key;
use crate::base::suggestion::Suggestion;
use crate::base::{files, text};
use crate::engine::judge::{Judge, TestCase};
use crate::engine::problem::{Answer, Case, Generator, Input, InputDescription, Recipe, pin_name};
use crate::engine::program::{Program, file_identity};
use crate::input::call::Expected;
use crate::solvers;

pub(crate) struct DataMaker<'a> {
    judge: &'a Judge<'a>,
    cache: DataCache<'a>,
    /// The generators, and the solutions of single cases.
    programs: Vec<(&'a ProgramSpec, Program)>,
    reference: Option<Program>,
    /// What its generators are run for.
    pub purpose: Purpose,
}

impl<'a> DataMaker<'a> {
    pub fn new(judge: &'a Judge<'a>, cache_use: CacheUse) -> Self {
        // No key covers what a user's program reads under --allow-read.
        let may_read_more =
            judge.engine.has_opened_files() && judge.problem.origin().case_folder.is_some();
        let usage = if may_read_more { CacheUse::Refresh } else { cache_use };
        let cache = DataCache { store: judge.engine.store(), usage };
        Self { judge, cache, programs: Vec::new(), reference: None, purpose: Purpose::Verdict }
    }

    pub fn with_reference(mut self) -> Result<Self> {
        if self.reference.is_none() && self.judge.problem.task().needs_answers() {
            let problem = self.judge.problem;
            let Some(reference) = &problem.authoring().reference else {
                bail!(Suggestion::NameReference => "{} has no reference solution", problem.id())
            };
            let _stage = self.judge.engine.stage(&format!("building {reference}"), None);
            self.reference = Some(self.judge.engine.build_jury("reference", reference)?);
        }
        Ok(self)
    }

    pub fn with_generators(
        self,
        generators: impl IntoIterator<Item = &'a Generator>,
    ) -> Result<Self> {
        self.with_programs("generator", generators.into_iter().filter_map(Generator::program))
    }

    pub fn with_programs(
        mut self,
        role: &str,
        all: impl Iterator<Item = &'a ProgramSpec>,
    ) -> Result<Self> {
        let mut specs = Vec::new();
        for spec in all {
            if !specs.contains(&spec) {
                specs.push(spec);
            }
        }
        let engine = self.judge.engine;
        let title = format!("building the {role}s of {}", self.judge.problem.id());
        let _stage = (!specs.is_empty()).then(|| engine.stage(&title, Some(specs.len())));
        self.programs.extend(engine.workers.map(&specs, |spec| {
            engine
                .build_jury(role, spec)
                .map(|program| (*spec, program))
                .inspect(|_| engine.advance(1))
        })?);
        Ok(self)
    }

    /// Also returns the hashes of what was generated.
    pub(super) fn cases(self, cases: &[&'a Case]) -> Result<(Vec<TestCase>, Hashes)> {
        let (Judge { engine, problem, .. }, started) = (self.judge, Instant::now());
        let generator = |case: &&'a Case| Some(&case.recipe()?.generator);
        let solution = |case: &&'a Case| match &case.answer {
            Answer::FromSolution(spec) => Some(&**spec),
            _ => None,
        };
        let mut maker = self
            .with_generators(cases.iter().filter_map(generator))?
            .with_programs("solution", cases.iter().filter_map(solution))?;
        let needs_reference = |case: &&Case| match case.answer {
            Answer::Unwritten(_) => problem.authoring().reference.is_some(),
            ref other => matches!(other, Answer::FromReference),
        };
        if cases.iter().any(needs_reference) {
            maker = maker.with_reference()?;
        }
        let is_all_stored = maker.reference.is_none()
            && maker.programs.is_empty()
            && cases.iter().all(|case| generator(case).is_none());
        let made = if is_all_stored {
            cases.iter().map(|case| maker.case(case)).collect::<Result<_>>()?
        } else {
            let _stage =
                engine.stage(&format!("making the cases of {}", problem.id()), Some(cases.len()));
            let done = AtomicUsize::new(0);
            engine.workers.map(cases, |case| {
                let made = maker.case(case);
                engine.advance(1);
                let (done, total) = (done.fetch_add(1, Relaxed) + 1, cases.len());
                engine.tell(Event::CaseMade { problem: problem.id(), done, total, started });
                made.map_err(|error| error.within(format_args!("case {}", case.name)))
            })?
        };
        let (mut made, hashes): (Vec<_>, Vec<_>) = made.into_iter().unzip();
        // A checker that was given no answers at all judges without them.
        let has_no_answer =
            |case: &Case| matches!(case.answer, Answer::Missing(_) | Answer::Unwritten(_));
        let has_no_answers = problem.tests().cases.iter().all(has_no_answer)
            && cases.iter().all(|case| has_no_answer(case));
        if !problem.task().needs_answers() || (problem.task().checker().is_some() && has_no_answers)
        {
            for case in &mut made {
                case.answer.get_or_insert_with(Data::empty);
            }
        }
        Ok((made, hashes.concat()))
    }

    fn case(&self, case: &Case) -> Result<(TestCase, Hashes)> {
        let mut hashes = Vec::new();
        let mut pinned = |is_answer, Kept { data, pin }| {
            hashes.push((pin_name(&case.name, is_answer), pin));
            data
        };
        let (input, mut answer) = match &case.input {
            Input::Generated(recipe) => {
                let mut kept = self.cache.get(self.recipe_identity(recipe)?, || {
                    let Generated { input, answer } = self.generate(recipe)?;
                    Ok([input].into_iter().chain(answer).collect())
                })?;
                (pinned(false, kept.remove(0)), kept.pop())
            }
            given => (given.data().unwrap_or_else(Data::empty), None),
        };
        let Case { name, sample, settings, .. } = case.clone();
        let mut made =
            TestCase { name, sample, input, answer: None, settings, purpose: self.purpose };
        let solution = match &case.answer {
            Answer::FromReference | Answer::Unwritten(_) => self.reference.as_ref(),
            Answer::FromSolution(spec) => Some(self.program(spec)?),
            _ => None,
        };
        if let (None, Some(solution)) = (&answer, solution) {
            let key = made.identity()?.with(solution.identity).with(self.judge.identity());
            answer = self.cache.get(key, || Ok(vec![self.answer_by(solution, &made)?]))?.pop();
        }
        made.answer = case.answer.data().or_else(|| answer.map(|kept| pinned(true, kept)));
        Ok((made, hashes))
    }

    pub fn program(&self, spec: &ProgramSpec) -> Result<&Program> {
        let built = self.programs.iter().find(|(known, _)| *known == spec);
        built.map(|(_, program)| program).ok_or_else(|| Error::new(format!("{spec} was not built")))
    }

    fn recipe_identity(&self, recipe: &Recipe) -> Result<Key> {
        let problem = self.judge.problem;
        let ourselves = file_identity(&std::env::current_exe().unwrap_or_default());
        let key = match &recipe.generator {
            Generator::Program(spec) => self.program(spec)?.identity,
            Generator::Builtin(name) => ourselves.with(&problem.authoring().family).with(name),
            Generator::Description(size) => {
                ourselves.with_value(&(size, self.description_for(recipe)))
            }
        };
        let Recipe { arguments, seed, stdin, delivery, retries, .. } = recipe;
        let key = key.with_value(&(arguments, seed, delivery, retries));
        stdin.clone().map_or(Ok(key), |path| key.with_data(&Data::File(path)))
    }

    fn description_for<'b>(&'b self, recipe: &'b Recipe) -> Option<&'b InputDescription> {
        recipe.narrowed.as_deref().or(self.judge.problem.authoring().description.as_deref())
    }

    pub fn input(&self, recipe: &Recipe) -> Result<Data> {
        Ok(self.generate(recipe)?.input)
    }

    fn generate(&self, recipe: &Recipe) -> Result<Generated> {
        let problem = self.judge.problem;
        match (&recipe.generator, self.description_for(recipe)) {
            (Generator::Builtin(name), _) => {
                let generate = solvers::find_generator(&problem.authoring().family, name)
                    .map_err(Error::new)?;
                Ok(Data::from(generate(recipe.seed).into_bytes()).into())
            }
            (Generator::Program(spec), _) => {
                generator::run(self.judge.engine, self.program(spec)?, recipe, self.purpose)
            }
            (Generator::Description(size), Some(description)) => match size {
                Some(size) => description
                    .parsed
                    .generate_scaled(recipe.seed, *size)
                    .map(|scaled| scaled.input),
                None => description.parsed.generate(recipe.seed, recipe.seed),
            }
            .map(|input| Data::from(input).into())
            .map_err(|error| description.locate(&error)),
            (Generator::Description(_), None) => {
                bail!(Suggestion::DescribeInput => "{} has no input description", problem.id())
            }
        }
    }

    /// What the reference prints for `case`; nothing where no answers are needed.
    pub fn answer(&self, case: &TestCase) -> Result<Data> {
        self.reference
            .as_ref()
            .map_or(Ok(Data::empty()), |reference| self.answer_by(reference, case))
    }

    fn answer_by(&self, solution: &Program, case: &TestCase) -> Result<Data> {
        let (limits, case) = (self.limits_for(solution), TestCase { answer: None, ..case.clone() });
        let mut run = self.judge.run_to_end(solution, limits.into(), &case)?;
        if let Some(name) =
            run.result.exception.as_ref().filter(|_| case.settings.kind == CaseKind::Call)
        {
            run.result.message +=
                &format!("; if that is right, give the case `raises = \"{name}\"`");
        }
        let answer = run.into_answer(solution)?;
        if case.settings.kind == CaseKind::Call
            && let text = String::from_utf8_lossy(&answer.bytes()?)
            && Expected::parse(&text).is_none()
        {
            let (label, text) = (&solution.label, text::head(text.as_bytes(), 1));
            bail!(
                kind = BadData,
                "{label} returns {text}, which cannot be compared; change the call so that it \
                 gives a plain value, such as a list"
            );
        }
        Ok(answer)
    }

    /// The reference's answer, unless it is accepted against the one that `case` has.
    pub fn differing_answer(&self, case: &TestCase) -> Result<Option<Data>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        let run = self.judge.run_to_end(reference, self.limits_for(reference).into(), case)?;
        match run.result.verdict {
            // A run with no answer to meet tells a disagreement from a failure of its own.
            Verdict::WrongAnswer => self.answer(case).map(Some),
            Verdict::JudgeError if let Some(path) = case.answer.as_ref().and_then(Data::path) => {
                let fault =
                    |error: Error| error.with(Suggestion::DeleteAnswer(files::shown(path).into()));
                run.into_answer(reference).map(|_| None).map_err(fault)
            }
            _ => run.into_answer(reference).map(|_| None),
        }
    }

    fn limits_for(&self, reference: &Program) -> Limits {
        self.judge.reference_limits(reference, |it| LIMITS.time.max(it * 2))
    }
}
