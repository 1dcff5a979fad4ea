//! A descriptor's tests of its validators and its checker.

use std::sync::Arc;

use toml::Spanned;

use super::reader::DescriptorReader;
use super::schema::{CheckerTestTable, ValidatorTestTable};
use crate::base::error::Result;
use crate::base::model::Verdict;
use crate::engine::problem::case::with_last_break;
use crate::engine::problem::self_test::{Claim, SelfTest};

impl DescriptorReader<'_> {
    pub fn validator_test(&self, table: &ValidatorTestTable) -> Result<SelfTest> {
        let mut test =
            self.self_test("validator", &table.input, Claim::Input { is_valid: table.valid });
        if let Some(group) = &table.group {
            let index = self.group_index(group, "no group has this name")?;
            let subtask = self.problem.authoring.subtasks[index].clone();
            Arc::make_mut(&mut test.settings).subtasks.push(subtask);
        }
        Ok(test)
    }

    pub fn checker_test(&self, table: &CheckerTestTable) -> Result<SelfTest> {
        let verdict = *table.expect.get_ref();
        if !matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::JudgeError) {
            return Err(self.mistake(&table.expect, "a checker gives AC, WA or JE"));
        }
        let claim = Claim::Output {
            output: with_last_break(&table.output),
            answer: with_last_break(&table.answer),
            verdict,
        };
        Ok(self.self_test("checker", &table.input, claim))
    }

    fn self_test(&self, role: &str, input: &Spanned<String>, claim: Claim) -> SelfTest {
        let line = self.source[..input.span().start].matches('\n').count() + 1;
        SelfTest {
            name: format!("the {role} test at line {line}"),
            input: with_last_break(input.get_ref()),
            settings: self.problem.tests.settings.clone(),
            claim,
        }
    }
}
