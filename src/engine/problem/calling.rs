//! Giving a problem's programs the harness that its calls and unit tests need.

use std::sync::Arc;

use super::case::Input;
use super::definition::Problem;
use crate::base::error::{Result, bail};
use crate::base::files;
use crate::base::model::{CaseKind, Harness, ProgramSpec};
use crate::input::call::Call;

impl Problem {
    pub(crate) fn harness(&self) -> Option<&Harness> {
        self.harness.as_deref()
    }

    /// The last step of loading it.
    pub(super) fn settle_harness(&mut self) -> Result<()> {
        let mut calls = Vec::new();
        for case in self.tests.cases.iter().filter(|it| it.settings.kind == CaseKind::Call) {
            calls.push(match &case.input {
                Input::Stored(path) => files::read_text(path)?,
                other => {
                    String::from_utf8_lossy(&other.data().map_or(Ok(vec![]), |it| it.bytes())?)
                        .into()
                }
            });
        }
        if calls.is_empty() && self.unit_tests.is_none() {
            return Ok(());
        } else if self.task.is_interactive() || self.task.max_passes() > 1 {
            bail!("{}: calls and unit tests cannot have an interactor or several passes", self.id);
        }
        if !calls.is_empty() && self.authoring.description.is_none() {
            Arc::make_mut(&mut self.tests.settings).kind = CaseKind::Call;
        }
        let callees =
            |call: &String| Vec::from_iter(Call::parse(call).callees().map(str::to_owned));
        let mut names: Vec<_> = calls.iter().flat_map(callees).collect();
        names.extend(self.unit_tests.iter().flat_map(|tests| tests.modules.iter().cloned()));
        names.sort();
        names.dedup();
        self.harness = Some(Arc::new(Harness { calls, tests: self.unit_tests.clone(), names }));
        let examples = self.authoring.examples.iter_mut().map(|example| &mut example.program);
        for program in examples.chain(&mut self.authoring.reference) {
            if let ProgramSpec::Source(source) = program {
                source.harness = self.harness.clone();
            }
        }
        Ok(())
    }
}
