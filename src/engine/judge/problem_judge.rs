//! A problem with its checker and interactor built, and the limits that follow from it.

use std::sync::Arc;
use std::time::Duration;

use super::engine::Engine;
use super::jury::{BuiltJury, JuryProcess};
use super::leaks::MEMORY_CHECKER;
use super::run_limits::RunLimits;
use super::test_case::{CaseFile, TestCase};
use crate::base::error::{ErrorKind, Result};
use crate::base::model::{Data, Limits, Purpose, Warning};
use crate::base::store::Key;
use crate::engine::compare::Mode;
use crate::engine::problem::{JuryProgram, NamedFiles, Problem, Task};
use crate::engine::program::{Language, Plan, Program};

/// Checks may cost more, but an endless loop must not keep the user waiting for long.
const DEBUG_SLOWDOWN: u32 = 5;

#[derive(Clone)]
pub(crate) struct Judge<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    /// The problem's, once a time limit that it leaves open has been derived.
    pub limits: Limits,
    pub(super) task: Task<BuiltJury>,
    pub(super) scorer: Option<Arc<Program>>,
    /// Set if prompts are ignored. It shows which parts of an answer are prompts.
    pub(super) prompting_reference: Option<Arc<Program>>,
    /// The output of a call is what it prints, and not its result.
    pub(super) keeps_standard_output: bool,
}

impl<'a> Judge<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let _stage = engine.stage(&format!("preparing {}", problem.id()), None);
        engine.settings().check(problem.build_rules())?;
        warn_of_unknown_languages(engine, problem);
        let build = |role, jury: &JuryProgram| {
            let program = engine.build_jury(role, &jury.program)?;
            let JuryProgram { protocol, scale, .. } = *jury;
            let (arguments, limits) = (jury.arguments(), problem.limits().jury);
            Ok(BuiltJury { role, program, protocol, scale, arguments, limits })
        };
        let task = problem.task().try_map(build)?;
        if problem.build_rules().checks_leaks {
            engine.helper(MEMORY_CHECKER).map_err(|error| error.within("the check for leaks"))?;
        }
        let scorer =
            problem.tests().scorer.as_ref().map(|it| engine.build_jury("custom grader", it));
        let scorer = scorer.transpose()?.map(Arc::new);
        let mut judge = Self { task, scorer, ..Self::without_programs(engine, problem) };
        if problem.tests().settings.comparison.ignore_prompts {
            judge.prompting_reference = match judge.build_reference() {
                Err(error) if error.kind() == ErrorKind::NoToolchain => None,
                built => built?.map(Arc::new),
            };
        }
        Ok(judge)
    }

    /// A judge that has none of the problem's programs, and so must not be given a case.
    pub fn without_programs(engine: &'a Engine, problem: &'a Problem) -> Self {
        Self {
            engine,
            problem,
            limits: problem.limits().usual,
            task: Task::compared(problem.task().files().clone()),
            scorer: None,
            prompting_reference: None,
            keeps_standard_output: false,
        }
    }

    /// A judge that leaves standard output as it is. `None` for an interactive problem.
    pub fn for_standard_output(&self) -> Option<Self> {
        let files = NamedFiles { output: None, ..self.task.files().clone() };
        (!self.task.is_interactive()).then(|| Self {
            task: Task::compared(files),
            keeps_standard_output: true,
            ..self.clone()
        })
    }

    /// Warns of something about the problem.
    pub fn warn(&self, text: String) {
        self.engine.warn(Warning::Problem { id: self.problem.id().to_owned(), text });
    }

    pub fn run_limits_for(&self, program: &Program) -> RunLimits {
        self.run_limits_in(program.language.as_ref())
    }

    pub(super) fn run_limits_in(&self, language: Option<&Language>) -> RunLimits {
        let limits = self.limits_for(language);
        // Endless recursion must end in a stack trace, before the memory runs out.
        let stack = language.is_some_and(Language::has_checks_on).then_some(limits.memory / 3);
        RunLimits { stack, ..limits.into() }
    }

    /// A large runtime gets its allowance on top, unless the problem sets that language's memory.
    pub fn limits_for(&self, language: Option<&Language>) -> Limits {
        let Some(language) = language else { return self.limits };
        let own = self.problem.limits().by_language.get(&language.id).copied().unwrap_or_default();
        let limits = Limits {
            time: own.time.map_or(self.limits.time, |time| time.0) + self.time_for_framework(),
            memory: own.memory.map_or(self.limits.memory + allowance(language), |memory| memory.0),
            output: self.limits.output,
        };
        if language.has_checks_on() { limits.for_checks(DEBUG_SLOWDOWN) } else { limits }
    }

    /// What loading a framework for unit tests may take, on top of the limit.
    fn time_for_framework(&self) -> Duration {
        let tests = self.problem.harness().and_then(|harness| harness.tests.as_ref());
        Duration::from_secs(
            tests.map_or(0, |it| if it.framework.language() == "java" { 2 } else { 1 }),
        )
    }

    /// For a solution that is run for its answer, with a `time` that follows from the problem's.
    pub fn reference_limits(
        &self,
        solution: &Program,
        time: impl Fn(Duration) -> Duration,
    ) -> Limits {
        let own = self.limits_for(solution.language.as_ref());
        Limits { time: time(own.time), memory: own.memory.max(Limits::JURY.memory), ..Limits::JURY }
    }

    /// What is left of `limits` for a case that has only a share of them.
    pub(super) fn limits_on(&self, case: &TestCase, program: &Program, limits: Limits) -> Limits {
        let allowance = program.language.as_ref().map_or(0, allowance).min(limits.memory);
        let memory = |share: f64| ((limits.memory - allowance) as f64 * share) as u64 + allowance;
        Limits {
            time: case.settings.time_share.map_or(limits.time, |share| limits.time.mul_f64(share)),
            memory: case.settings.memory_share.map_or(limits.memory, memory),
            ..limits
        }
    }

    /// Everything but the limits, the case and the submission that decides a result.
    pub fn identity(&self) -> Key {
        let identities = self.task.programs().map(|jury| jury.program.identity);
        let of_reference = self.prompting_reference.iter().map(|it| it.identity);
        identities.chain(of_reference).fold(self.rules_identity(), Key::with)
    }

    /// Builds the problem's reference. `None` if it has none, or if its cases need no answers.
    pub fn build_reference(&self) -> Result<Option<Program>> {
        let spec = self.problem.authoring().reference.as_ref();
        let spec = spec.filter(|_| self.problem.task().needs_answers());
        spec.map(|spec| self.engine.build_jury("reference", spec)).transpose()
    }

    /// An identity that is equal on every machine: it leaves out paths and toolchains.
    pub fn portable_identity(&self) -> Key {
        self.problem.task().programs().fold(self.rules_identity(), |key, jury| {
            let plan = self.engine.builder.plan(&jury.program).ok();
            key.with_value(&plan.as_ref().and_then(Plan::sources).map(|sources| &sources.files))
        })
    }

    fn rules_identity(&self) -> Key {
        let rules = |jury: &BuiltJury| {
            (jury.role, jury.protocol, jury.scale, jury.limits, jury.arguments.clone())
        };
        Key::new("judge").with_value(&(
            self.task.programs().map(rules).collect::<Vec<_>>(),
            self.task.max_passes(),
            self.task.files(),
            self.problem.tests().raw_input,
            self.problem.tests().completes_lines,
            self.problem.build_rules().checks_leaks,
        ))
    }

    /// A generated case. The same input always gets the same arguments and files.
    pub fn case_for(&self, input: Data) -> TestCase {
        let number =
            |hash: blake3::Hash| u64::from_le_bytes(std::array::from_fn(|it| hash.as_bytes()[it]));
        let settings =
            self.problem.tests().settings_for_new_case(|| input.digest().map_or(0, number));
        let (name, purpose) = ("generated".to_owned(), Purpose::Search);
        TestCase { name, sample: true, input, answer: None, settings, purpose }
    }

    /// The case's input as the submission, the checker and the validators all get it.
    pub(super) fn input_of(&self, case: &TestCase) -> Result<CaseFile> {
        if self.problem.tests().raw_input {
            CaseFile::raw(&case.input)
        } else {
            self.normalized(&case.input)
        }
    }

    /// The case's input and answer as programs get them here, for another judge to store.
    pub fn plain_data(&self, case: &TestCase) -> Result<(Data, Data)> {
        let answer = match &case.answer {
            Some(answer)
                if self.task.is_compared() && case.settings.comparison.mode == Mode::Exact =>
            {
                self.answer_of(case)?.map_or(answer.clone(), |file| file.named)
            }
            Some(answer) => self.normalized(answer)?.named,
            None => Data::empty(),
        };
        Ok((self.input_of(case)?.named, answer))
    }

    /// A comparison has its own rules for line ends, but a checker might stumble over them.
    pub(super) fn answer_of(&self, case: &TestCase) -> Result<Option<CaseFile>> {
        let Some(answer) = &case.answer else { return Ok(None) };
        if !self.task.is_compared() || self.problem.tests().completes_lines {
            return self.normalized(answer).map(Some);
        }
        let mut file = CaseFile::raw(answer)?;
        let scratch = self.engine.executor().scratch();
        file.loaded = match case.settings.comparison.mode {
            // It is compared with an output that has lost them.
            Mode::Exact => file.loaded.without_systems_line_ends(scratch)?,
            _ => file.loaded.decoded(scratch)?,
        };
        Ok(Some(file))
    }

    fn normalized(&self, data: &Data) -> Result<CaseFile> {
        let scratch = self.engine.executor().scratch();
        let file = CaseFile::normalized(data, scratch)?;
        if self.problem.tests().completes_lines { file.completed(scratch) } else { Ok(file) }
    }

    pub(super) fn start_jury<'b>(
        &'b self,
        jury: &'b BuiltJury,
        case: &'b TestCase,
    ) -> Result<JuryProcess<'b>> {
        // A checker reads other files in each run. Only Python's server can allow that.
        let may_start_warm = self.has_simple_checker() && case.purpose != Purpose::Confirmation;
        let server_plan =
            may_start_warm.then(|| self.engine.builder.python_start(&jury.program)).flatten();
        let server = server_plan.map(|it| it.server(&jury.program.command(&jury.limits, [""; 0])));
        let mut slot = self.engine.executor().slot_for(server)?;
        slot.place_all(&jury.program.data_files)?;
        Ok(JuryProcess {
            jury,
            settings: &case.settings,
            slot,
            has_asked_for_pass: false,
            was_warm: false,
        })
    }
}

fn allowance(language: &Language) -> u64 {
    language.extra_memory.map_or(0, |extra| extra.0)
}

/// In a user's own problem, an unknown id is most likely mistyped.
fn warn_of_unknown_languages(engine: &Engine, problem: &Problem) {
    if problem.origin().case_folder.is_none() {
        return;
    }
    let of_graders = problem.grader_files().iter().filter_map(|files| files.language.as_ref());
    for id in problem.limits().by_language.keys().chain(of_graders) {
        if let Err(error) = engine.settings().by_id(id) {
            engine.warn(Warning::Problem { id: problem.id().to_owned(), text: error.to_string() });
        }
    }
}
