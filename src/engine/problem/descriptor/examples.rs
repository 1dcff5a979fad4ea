//! A descriptor's example submissions.

use toml::{Spanned, Value};

use super::reader::DescriptorReader;
use super::schema::SubmissionTable;
use crate::base::error::Result;
use crate::base::model::Verdict;
use crate::engine::problem::example::{Bound, Example, Expectation, FAILURES};

impl DescriptorReader<'_> {
    pub fn example(&self, table: &SubmissionTable) -> Result<Example> {
        let mut example = Example::with_verdict(
            self.solution(&table.program, table.language.as_ref())?,
            &self.verdicts(&table.expect)?,
        );
        example.only =
            table.cases.as_ref().map(|cases| self.patterns(cases)).transpose()?.map(|it| it.0);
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

    fn verdicts(&self, expected: &Spanned<Value>) -> Result<Vec<Verdict>> {
        let words = match expected.get_ref() {
            Value::Array(words) if words.is_empty() => {
                return Err(self.mistake(expected, "name at least one verdict"));
            }
            Value::Array(words) => words.as_slice(),
            word => std::slice::from_ref(word),
        };
        let mut verdicts = Vec::new();
        for word in words {
            if word.as_str().is_some_and(|word| word.eq_ignore_ascii_case("rejected")) {
                verdicts.extend(FAILURES);
                continue;
            }
            verdicts.push(word.clone().try_into().map_err(|_| {
                let known = "AC, WA, TLE, MLE, OLE, RE or CE, a list of them, or \"rejected\"";
                self.mistake(expected, &format!("{word} is not a verdict; expected {known}"))
            })?);
        }
        Ok(verdicts)
    }
}
