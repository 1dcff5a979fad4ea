//! The one way in for a program that is to be judged, from a path or from text in memory.
//!
//! Admitting only reads. The build waits until a case must run, so stored results can spare it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::test_set::TestSet;
use crate::base::error::{Result, once};
use crate::base::model::{ProgramSpec, Warning};
use crate::base::store::Key;
use crate::engine::problem::Case;
use crate::engine::program::{Built, CompileError, Language, Plan, Program, Sources, Variant};

pub(crate) struct Submission<'a> {
    set: &'a TestSet<'a>,
    label: String,
    /// For a project, the program that was chosen in it.
    pub(super) spec: Arc<ProgramSpec>,
    plan: Plan,
    built: OnceLock<Result<Built>>,
}

impl TestSet<'_> {
    /// Fails if the program cannot be read, or if its language's tools are not installed.
    pub fn admit(&self, spec: &ProgramSpec) -> Result<Submission<'_>> {
        let (engine, label) = (self.judge.engine, spec.to_string());
        let spec = Arc::new(engine.resolve(spec)?);
        let plan = engine.plan(&spec)?;
        if let Some(text) = self.missing_grader(plan.language()) {
            self.judge.warn(text);
        }
        Ok(Submission { set: self, label, spec, plan, built: OnceLock::new() })
    }

    /// A sentence, if the problem has a grader for some languages but not for this one.
    pub(super) fn missing_grader(&self, language: Option<&Language>) -> Option<String> {
        let (Some(language), served @ [_, ..]) = (language, self.judge.problem.languages()) else {
            return None;
        };
        let (served, id) = (served.to_vec(), language.base_id());
        (!served.contains(id)).then(|| {
            let (served, name) = (served.join(", "), &language.name);
            format!("the problem has grader files only for {served}, so {name} runs without them")
        })
    }

    /// The answer files, also of the cases that were not chosen.
    fn answer_files(&self) -> impl Iterator<Item = &Path> {
        let chosen = self.cases.iter().filter_map(|case| case.answer.as_ref()?.path());
        chosen.chain(self.judge.problem.tests().cases.iter().filter_map(Case::answer_file))
    }

    /// Takes back an answer that a command line named, and warns if one can be read all the same.
    fn guard_answers(&self, program: &mut Program, sources: Option<&Sources>) {
        let engine = self.judge.engine;
        program.stop_reading(|path| {
            self.answer_files().any(|answer| answer.as_os_str() == path.as_os_str())
        });
        if let Some(answer) = self.answer_files().next()
            && engine.executor().is_sandboxed()
            && (program.can_read(answer) || sources.is_some_and(|it| it.can_include(answer)))
        {
            engine.warn(Warning::AnswersReadable { answer: answer.to_owned() });
        }
    }
}

impl Submission<'_> {
    pub fn label(&self) -> &str {
        &self.label
    }

    pub fn language(&self) -> Option<&Language> {
        self.plan.language()
    }

    /// `None` for an executable, a command line or a built-in solver.
    pub fn sources(&self) -> Option<&Sources> {
        self.plan.sources()
    }

    /// The same submission in another build. `None` if it has no sources.
    pub fn variant(&self, variant: Variant) -> Option<Self> {
        let plan = self.set.judge.engine.builder.vary(&self.plan, variant)?;
        let (label, spec) = (self.label.clone(), self.spec.clone());
        Some(Self { set: self.set, label, spec, plan, built: OnceLock::new() })
    }

    /// The identity of its program, if nothing has changed since it was last built.
    pub fn identity(&self) -> Key {
        self.set.judge.engine.builder.identity(&self.plan)
    }

    /// Changes with the installed libraries and opened files that its results may depend on.
    pub fn installed_state(&self) -> Key {
        self.set.judge.engine.builder.installed_state(self.language())
    }

    /// Builds it on the first call.
    pub fn program(&self) -> Result<Result<&Program, &CompileError>> {
        once(&self.built, || self.build()).map(Result::as_ref)
    }

    fn build(&self) -> Result<Built> {
        let engine = self.set.judge.engine;
        let _stage = engine.stage(&format!("building {}", self.label), None);
        let mut built = engine.builder.build(&self.plan, &|| engine.is_cancelled())?;
        if let Ok(program) = &mut built {
            self.set.guard_answers(program, self.sources());
        }
        Ok(built)
    }
}
