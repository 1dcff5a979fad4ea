//! Reading a program, with the same warnings whether it is a submission or the problem's own.

use super::engine::Engine;
use crate::base::error::{Context, Error, ErrorKind, Result};
use crate::base::files::{self, RealPath};
use crate::base::model::{ProgramSpec, SourceSpec, Warning};
use crate::engine::program::{
    Built, Choice, Language, Plan, Program, choose_in_folder, has_scripts, is_project_folder,
};

impl Engine {
    /// `spec` itself, or the program that is found in it if it is a project's folder.
    pub(super) fn resolve(&self, spec: &ProgramSpec) -> Result<ProgramSpec> {
        let source = match spec {
            ProgramSpec::Source(it) if is_project_folder(it) && it.rules.make.is_none() => it,
            _ => return Ok(spec.clone()),
        };
        let Choice { source, passed_over: files, .. } =
            choose_in_folder(source, self.settings()).or_kind(ErrorKind::InvalidSubmission)?;
        if !files.is_empty() {
            self.warn(Warning::PassedOver { submission: spec.to_string(), files });
        }
        Ok(ProgramSpec::Source(source))
    }

    pub(super) fn plan(&self, spec: &ProgramSpec) -> Result<Plan> {
        self.warn_if_system_has_no_sandbox();
        let plan = self.builder.plan(spec)?;
        if let ProgramSpec::Source(source @ SourceSpec { jury: None, home: None, text: None, .. }) =
            spec
            && let Ok(folder) = files::parent(&source.path).real_path()
        {
            self.warn_of_settings_in(&folder);
        }
        // A compiler names what it misses. A script would only crash on every case.
        if let Some(sources) = plan.sources()
            && sources.language.is_script()
            && !sources.hidden_files().is_empty()
        {
            let files = sources.hidden_files().to_vec();
            self.warn(Warning::FilesHidden { submission: spec.to_string(), files });
        }
        if plan.language().is_some_and(Language::has_only_basic_checks) {
            self.warn(Warning::NoSanitizers);
        }
        Ok(plan)
    }

    /// Builds a program that is not to be judged.
    pub fn build(&self, spec: &ProgramSpec) -> Result<Built> {
        let _stage = self.stage(&format!("building {spec}"), None);
        self.builder.build(&self.plan(&self.resolve(spec)?)?, &|| self.is_cancelled())
    }

    /// Whether a submission compiles. Admitting it later does not build it again.
    pub fn build_early(&self, spec: &ProgramSpec) -> Result<bool> {
        let _stage = self.stage(&format!("building {spec}"), None);
        self.builder.build_early(&self.plan(&self.resolve(spec)?)?, &|| self.is_cancelled())
    }

    /// Builds a program that belongs to a problem. If it does not compile, the problem is broken.
    pub fn build_jury(&self, role: &str, spec: &ProgramSpec) -> Result<Program> {
        let found = match spec {
            ProgramSpec::Source(source) if has_scripts(&source.path) => {
                ProgramSpec::Source(SourceSpec { is_scripted: true, ..source.clone() })
            }
            _ => self.resolve(spec)?,
        };
        let built =
            self.plan(&found).and_then(|plan| self.builder.build(&plan, &|| self.is_cancelled()));
        built.map_err(|error| error.within(format_args!("the {role}")))?.map_err(|error| {
            let message = format!("the {role} {spec} does not compile:\n{}", error.message);
            Error::of(ErrorKind::BadData, message)
        })
    }
}
