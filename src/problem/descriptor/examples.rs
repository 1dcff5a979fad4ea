//! A descriptor's example submissions.

use super::reader::Reader;
use super::schema::SubmissionTable;
use crate::error::Result;
use crate::problem::example::{Bound, Example, Expectation};

impl Reader<'_> {
    pub fn example(&self, table: &SubmissionTable) -> Result<Example> {
        let mut example = Example::with_verdict(
            self.solution(&table.program, table.language.as_ref())?,
            &[table.expect],
        );
        example.only = table.cases.as_ref().map(|cases| self.patterns(cases)).transpose()?;
        if example.only.is_some() {
            example.bound = example.bound.filter(|bound| *bound == Bound::Upper);
        }
        if let Some(score) = &table.score {
            example.expectations.push(Expectation::Score(
                None,
                self.amount(score)?,
                self.amount(score)?,
            ));
        }
        Ok(example)
    }
}
