//! Applies the user's own settings to a problem, as the last step of loading it.

use std::path::Path;
use std::sync::Arc;

use super::case::CaseSettings;
use super::definition::{Assumption, Origin, Problem};
use super::description::InputDescription;
use super::example::Example;
use super::plain;
use super::settings::Overrides;
use super::task::{JuryProgram, Task};
use crate::base::error::{Error, Result, bail};
use crate::base::files;
use crate::base::model::{BuildRules, Bytes, GraderFiles, MakeProduct, ProgramSpec, Time, Verdict};
use crate::base::suggestion::Suggestion;
use crate::engine::compare::LineBreaks;

fn description(given: &str) -> Result<InputDescription> {
    let path = Path::new(given);
    // One word without a colon is no description, so it was meant as a file.
    if path.is_file() || !given.contains([':', ' ']) {
        InputDescription::inline(given, &files::read_text(path)?)
    } else {
        InputDescription::inline("--input", given)
    }
}

/// So that `verify` can show that a rule rejects what it should.
fn hold_examples_to_rules(Problem { authoring, build_rules, .. }: &mut Problem) {
    for Example { program, .. } in &mut authoring.examples {
        if authoring.reference.as_ref() != Some(program)
            && let ProgramSpec::Source(source) = program
        {
            source.rules.forbidden = build_rules.forbidden.clone();
            source.rules.checks_leaks = build_rules.checks_leaks;
        }
    }
}

impl Overrides {
    /// The source whose cases are wanted, in a folder that may hold those of other programs too.
    pub(super) fn owner_of_cases(&self) -> Option<&Path> {
        let source = self.program.as_deref().or(self.reference.as_deref());
        source.filter(|it| self.case.is_empty() && !self.keeps_all_cases && it.is_file())
    }

    pub(super) fn apply(&self, mut problem: Problem) -> Result<Problem> {
        if let Some(source) = self.owner_of_cases()
            && (problem.origin.is_plain && problem.origin.case_prefix.is_empty())
        {
            plain::keep_cases_of(source, &mut problem)?;
        }
        self.override_limits(&mut problem);
        self.override_comparison(&mut problem)?;
        problem.task = self.task(problem.task)?;
        problem.tests.raw_input |= self.raw_input;
        if !self.grader_file.is_empty() {
            problem.grader_files = vec![GraderFiles::of(None, self.grader_file.clone())];
        }
        // The build rules do not apply to the reference.
        let rules = std::mem::take(&mut problem.build_rules);
        if let Some(reference) = &self.reference {
            problem.authoring.reference = Some(problem.submission(reference, None).named_by_user());
        }
        problem.build_rules = rules;
        self.override_build_rules(&mut problem.build_rules, &problem.id);
        hold_examples_to_rules(&mut problem);
        if let Some(given) = &self.input {
            problem.authoring.description = Some(Arc::new(description(given)?));
        }
        problem.origin.named_statement = self.statement.clone();
        for path in &self.validator {
            problem.authoring.validators.push(self.jury_program(path)?);
        }
        problem.tests.scoring = self.scoring;
        problem.settle_harness()?;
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

    fn override_build_rules(&self, rules: &mut BuildRules, id: &str) {
        let ids = self.languages.iter().flat_map(|ids| ids.split(','));
        rules.languages = ids.map(|id| id.trim().to_owned()).collect();
        rules.forbidden.extend(self.forbid.iter().cloned());
        rules.checks_leaks |= self.check_leaks;
        rules.exact_flags = self.compiler_flags.clone();
        rules.make = self.make.as_deref().map(|name| match name {
            "" => MakeProduct::Preferably(id.into()),
            _ => MakeProduct::At(files::normalize(Path::new(name))),
        });
    }

    /// A limit that the user gives holds for every language and every case.
    fn override_limits(&self, Problem { limits, tests, .. }: &mut Problem) {
        if let Some(Time(time)) = self.time_limit {
            limits.usual.time = time;
            (limits.timing.is_derived, limits.is_time_assumed) = (false, false);
            limits.by_language.values_mut().for_each(|it| it.time = None);
            for case in tests.cases.iter_mut().filter(|it| it.settings.time_share.is_some()) {
                Arc::make_mut(&mut case.settings).time_share = None;
            }
        }
        if let Some(Bytes(memory)) = self.memory_limit {
            (limits.usual.memory, limits.is_memory_assumed) = (memory, false);
            limits.by_language.values_mut().for_each(|it| it.memory = None);
            for case in tests.cases.iter_mut().filter(|it| it.settings.memory_share.is_some()) {
                Arc::make_mut(&mut case.settings).memory_share = None;
            }
        }
        limits.usual.output = self.output_limit.map(|size| size.0).or(limits.usual.output);
    }

    fn override_comparison(&self, problem: &mut Problem) -> Result<()> {
        let compares = self.compare.is_some()
            || self.ignore_case
            || self.ignore_prompts
            || self.slip_credit.or(self.tolerance).is_some();
        if compares && self.checker.is_some() {
            bail!(
                "a checker decides by its own rules, so it cannot be combined with settings for \
                 comparing outputs; give only one of the two"
            );
        } else if !compares && !self.exact_integers {
            return Ok(());
        }
        if self.compare.is_none() && problem.task.checker().is_some() {
            let id = &problem.id;
            let text =
                format!("{id} has a checker, so settings for comparing outputs do not apply");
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

    fn jury_program(&self, path: &Path) -> Result<JuryProgram> {
        Ok(JuryProgram::new(ProgramSpec::trusted(path)?, self.protocol.unwrap_or_default()))
    }

    fn task(&self, mut task: Task) -> Result<Task> {
        if self.compare.is_some() {
            task.checker = None;
        }
        let given = |path: Option<&Path>| path.map(|path| self.jury_program(path)).transpose();
        task.checker = given(self.checker.as_deref())?.or(task.checker);
        task.interactor = given(self.interactor.as_deref())?.or(task.interactor);
        let gives_none =
            self.checker.is_none() && self.interactor.is_none() && self.validator.is_empty();
        for jury in task.checker.iter_mut().chain(&mut task.interactor) {
            jury.scale = self.points.unwrap_or(jury.scale);
            if gives_none && let Some(protocol) = self.protocol {
                (jury.protocol, jury.arguments) = (protocol, None);
            }
        }
        task.max_passes = self.passes.unwrap_or(task.max_passes);
        task.files.input = self.input_file.clone().or(task.files.input);
        task.files.output = self.output_file.clone().or(task.files.output);
        task.checked().map_err(Error::new)
    }
}
