//! Checking a problem's data: its pins, and that it is whole and legal.

use std::collections::BTreeSet;

use super::verification::Verification;
use crate::base::error::Result;
use crate::base::suggestion::{Note, Suggestion};
use crate::base::text::{plural, some_of};
use crate::engine::generate::{check_pins, hashes_of};
use crate::engine::judge::{TestSet, Validators};
use crate::engine::problem::{Answer, Case};

impl Verification {
    pub(super) fn check_pins(&mut self, set: &TestSet, is_whole: bool) -> Result<()> {
        let problem = set.judge.problem;
        let pins = &problem.authoring().pins;
        let to_pin =
            |text| Note::new(text).with(Suggestion::Generate(problem.origin().name.clone()));
        if pins.hashes.is_empty() {
            let is_generated = |case: &Case| {
                !case.settings.is_listed
                    && !matches!(case.answer, Answer::Stored(_) | Answer::Missing(_))
            };
            if pins.file.is_some() && problem.tests().cases.iter().any(is_generated) {
                let text =
                    "no checksums are pinned yet, so a change to the test data would go unnoticed";
                self.notes.push(to_pin(text.to_owned()));
            }
            return Ok(());
        }
        let hashes = hashes_of(set)?;
        let names: BTreeSet<_> = hashes.iter().map(|(name, _)| name).collect();
        let lost: Vec<_> =
            pins.hashes.keys().filter(|name| is_whole && !names.contains(name)).collect();
        let (pinned, unpinned): (Vec<&String>, Vec<_>) =
            names.iter().partition(|name| pins.hashes.contains_key(**name));
        match check_pins(problem, &hashes) {
            Err(broken) => self.faults.push(broken.to_note()),
            Ok(()) if lost.is_empty() => {
                self.checks.push(format!("{} match", plural(pinned.len(), "checksum")));
            }
            Ok(()) => {}
        }
        if !lost.is_empty() {
            self.faults.push(Note::new(format!(
                "pins.toml lists files that no longer exist: {}",
                some_of(&lost)
            )));
        }
        if !unpinned.is_empty() {
            self.notes.push(to_pin(format!(
                "these files are not in pins.toml yet: {}",
                some_of(&unpinned)
            )));
        }
        Ok(())
    }

    pub(super) fn check_data(&mut self, set: &TestSet) -> Result<()> {
        let engine = set.judge.engine;
        self.faults.extend(set.require_answers().err().map(|missing| missing.to_note()));
        let validators = Validators::new(&set.judge)?;
        let _stage = engine.stage("validating the inputs", None);
        let violations = engine.workers.map(&set.cases, |case| {
            let fault = |why| Note::new(format!("the input of {} is not valid: {why}", case.name));
            Ok(validators.violation(case)?.map(fault))
        })?;
        if validators.is_empty() && set.judge.problem.harness().is_some() {
            return self.check_self_tests(&set.judge, &validators);
        } else if validators.is_empty() {
            let text = "inputs were not validated: there is no input description or validator";
            self.notes.push(Note::new(text));
        } else if violations.iter().all(Option::is_none) {
            self.checks.push("inputs are valid".to_owned());
        }
        self.faults.extend(violations.into_iter().flatten());
        self.check_self_tests(&set.judge, &validators)
    }
}
