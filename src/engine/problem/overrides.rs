//! The user's own settings, which replace a problem's as the last step of loading it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::case::{Case, CaseSettings};
use super::definition::{Assumption, Origin, Problem};
use super::description::InputDescription;
use super::group::Scoring;
use super::limits::ProblemLimits;
use super::plain;
use super::task::{JuryProgram, Protocol, Scale, Task};
use crate::base::error::{Error, Result, bail};
use crate::base::model::{BuildRules, GraderFiles, ProgramSpec, Verdict};
use crate::base::suggestion::Suggestion;
use crate::engine::compare::{LineBreaks, Mode};

#[derive(Default)]
pub(crate) struct Overrides {
    /// Read it as a plain folder of cases, whatever else it holds.
    pub as_plain: bool,
    /// The source that it is opened for. In a plain folder, other programs' cases are left out.
    pub program: Option<PathBuf>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub output_limit: Option<u64>,
    /// This also sets a checker aside.
    pub compare: Option<Mode>,
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
    pub exact_integers: bool,
    pub ignore_prompts: bool,
    pub slip_credit: Option<f64>,
    pub checker: Option<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    /// In addition to the problem's.
    pub validators: Vec<ProgramSpec>,
    /// For the programs given here; if there are none, for the problem's checker and interactor.
    pub protocol: Option<Protocol>,
    pub scale: Option<Scale>,
    pub max_passes: Option<u32>,
    pub scoring: Option<Scoring>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub raw_input: bool,
    pub grader_files: Vec<PathBuf>,
    pub build_rules: BuildRules,
    /// A path, or `builtin:NAME`.
    pub reference: Option<PathBuf>,
    pub description: Option<Arc<InputDescription>>,
}

impl Overrides {
    pub(super) fn apply(&self, mut problem: Problem) -> Result<Problem> {
        if let Some(source) =
            self.program.as_ref().filter(|it| problem.origin.is_plain && it.is_file())
        {
            plain::keep_cases_of(source, &mut problem)?;
        }
        self.override_limits(&mut problem.limits);
        self.override_shares(&mut problem.tests.cases);
        self.override_comparison(&mut problem)?;
        problem.task = self.task(&problem.task).map_err(Error::new)?;
        problem.tests.raw_input |= self.raw_input;
        if !self.grader_files.is_empty() {
            problem.grader_files = vec![GraderFiles::of(None, self.grader_files.clone())];
        }
        if let Some(reference) = &self.reference {
            problem.authoring.reference = Some(problem.submission(reference, None));
        }
        // After the reference, which they do not bind.
        let package_languages = std::mem::take(&mut problem.build_rules.package_languages);
        problem.build_rules = BuildRules { package_languages, ..self.build_rules.clone() };
        if let Some(description) = &self.description {
            problem.authoring.description = Some(description.clone());
        }
        let validators = self.validators.iter().map(|program| self.jury_program(program));
        problem.authoring.validators.extend(validators);
        problem.tests.scoring = self.scoring;
        problem.tests.collect_invocations();
        let guesses = self.assumptions(&problem);
        problem.origin.guesses.extend(guesses);
        let Origin { guesses, warnings, .. } = &mut problem.origin;
        warnings.extend(guesses.iter().map(|guess| guess.text.clone()));
        if let Some(tolerance @ 1.0..) = problem.tests.settings.comparison.relative {
            warnings.push(format!(
                "a tolerance of {tolerance:e} accepts almost any number; a usual one is 1e-6"
            ));
        }
        Ok(problem)
    }

    /// What is still open, now that the user has had their say.
    fn assumptions(&self, problem: &Problem) -> Vec<Assumption> {
        let mut all = Vec::new();
        if let Some(name) = &problem.origin.unused_checker
            && problem.task.is_compared()
            && self.compare.is_none()
        {
            let text = format!("{name} looks like a checker, but outputs are compared without it");
            all.push(Assumption { text, verdicts: vec![Verdict::WrongAnswer] });
        }
        let limits = &problem.limits;
        let assumed = limits.assumed().join(" and ");
        if !assumed.is_empty() {
            let text = format!("the package does not give its limits; assuming {assumed}");
            let time = limits.is_time_assumed.then_some(Verdict::TimeLimit);
            let memory = limits.is_memory_assumed.then_some(Verdict::MemoryLimit);
            all.push(Assumption { text, verdicts: time.into_iter().chain(memory).collect() });
        }
        all
    }

    fn override_limits(&self, limits: &mut ProblemLimits) {
        if let Some(time) = self.time_limit {
            limits.usual.time = time;
            (limits.timing.is_derived, limits.is_time_assumed) = (false, false);
            limits.by_language.values_mut().for_each(|it| it.time = None);
        }
        if let Some(memory) = self.memory_limit {
            (limits.usual.memory, limits.is_memory_assumed) = (memory, false);
            limits.by_language.values_mut().for_each(|it| it.memory = None);
        }
        limits.usual.output = self.output_limit.or(limits.usual.output);
    }

    /// A limit that the user gives holds for every case.
    fn override_shares(&self, cases: &mut [Case]) {
        for Case { settings, .. } in cases {
            if self.time_limit.is_some() && settings.time_share.is_some() {
                Arc::make_mut(settings).time_share = None;
            }
            if self.memory_limit.is_some() && settings.memory_share.is_some() {
                Arc::make_mut(settings).memory_share = None;
            }
        }
    }

    fn override_comparison(&self, problem: &mut Problem) -> Result<()> {
        if self.compare.is_none()
            && !self.ignore_case
            && !self.exact_integers
            && !self.ignore_prompts
            && self.slip_credit.is_none()
            && self.tolerance.is_none()
        {
            return Ok(());
        }
        if self.compare.is_none() && problem.task.checker().is_some() {
            let id = &problem.id;
            let text = format!("{id} has a checker, which decides by its own rules");
            bail!(Suggestion::SetCheckerAside => "{text}");
        }
        let of_cases = problem.tests.cases.iter_mut().map(|case| &mut case.settings);
        let of_self_tests = problem.authoring.self_tests.iter_mut().map(|test| &mut test.settings);
        for settings in of_cases.chain(of_self_tests).chain([&mut problem.tests.settings]) {
            let CaseSettings { comparison, .. } = Arc::make_mut(settings);
            if let Some(tolerance) = self.tolerance {
                *comparison = comparison.with_tolerance(tolerance);
            }
            if let Some(mode) = self.compare {
                (comparison.mode, comparison.line_breaks) = (mode, LineBreaks::AsMode);
            }
            comparison.ignore_case |= self.ignore_case;
            comparison.exact_integers |= self.exact_integers;
            comparison.ignore_prompts |= self.ignore_prompts;
            comparison.slip_credit = self.slip_credit.or(comparison.slip_credit);
        }
        Ok(())
    }

    fn jury_program(&self, program: &ProgramSpec) -> JuryProgram {
        JuryProgram::new(program.clone(), self.protocol.unwrap_or_default())
    }

    fn task(&self, task: &Task) -> Result<Task, String> {
        let mut parts = task.to_parts();
        if self.compare.is_some() {
            parts.checker = None;
        }
        let given = |program: &Option<ProgramSpec>| Some(self.jury_program(program.as_ref()?));
        parts.checker = given(&self.checker).or(parts.checker);
        parts.interactor = given(&self.interactor).or(parts.interactor);
        let gives_none =
            self.checker.is_none() && self.interactor.is_none() && self.validators.is_empty();
        for jury in parts.checker.iter_mut().chain(&mut parts.interactor) {
            jury.scale = self.scale.unwrap_or(jury.scale);
            if gives_none && let Some(protocol) = self.protocol {
                (jury.protocol, jury.arguments) = (protocol, None);
            }
        }
        parts.max_passes = self.max_passes.or(parts.max_passes);
        parts.files.input = self.input_file.clone().or(parts.files.input);
        parts.files.output = self.output_file.clone().or(parts.files.output);
        Task::new(parts)
    }
}
