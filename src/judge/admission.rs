//! Reading a program, with the same warnings whether it is a submission or the problem's own.

use super::engine::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::files::{self, RealPath};
use crate::model::{ProgramSpec, SourceSpec, Warning};
use crate::program::{Language, Plan, Program};

impl Engine {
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
        if let Some(sources) = plan.sources()
            && !sources.passed_over.is_empty()
        {
            let files = sources.passed_over.clone();
            self.warn(Warning::PassedOver { submission: spec.to_string(), files });
        }
        if plan.language().is_some_and(Language::has_only_basic_checks) {
            self.warn(Warning::NoSanitizers);
        }
        Ok(plan)
    }

    /// Builds a program that belongs to a problem. If it does not compile, the problem is broken.
    pub fn build_jury(&self, role: &str, spec: &ProgramSpec) -> Result<Program> {
        let is_cancelled = || self.is_cancelled();
        let built = self
            .builder
            .build_scripted(spec, &is_cancelled)
            .unwrap_or_else(|| self.builder.build(&self.plan(spec)?, &is_cancelled));
        built.map_err(|error| error.within(format_args!("the {role}")))?.map_err(|error| {
            Error::of(
                ErrorKind::BadData,
                format!("the {role} {spec} does not compile:\n{}", error.message),
            )
        })
    }
}
