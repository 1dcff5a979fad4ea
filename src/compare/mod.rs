//! Comparing an output with an answer, as bytes and in constant memory.

mod excerpt;
mod scan;
#[cfg(test)]
mod tests;

use serde::Deserialize;

use crate::error::{Context, Result};
use crate::model::{Data, DiffLine};
use crate::text::BYTE_ORDER_MARK;
use scan::{Offsets, first_difference};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, clap::ValueEnum, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// The same words, with any whitespace between them
    #[default]
    Tokens,
    /// The same lines, apart from trailing whitespace and blank lines at the end
    Lines,
    /// The same bytes
    Exact,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub mode: Mode,
    pub ignore_case: bool,
    /// With neither tolerance, nothing is read as a number. With both, meeting one is enough.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

pub(crate) struct Difference {
    pub message: String,
    pub diff: Vec<DiffLine>,
}

impl Comparison {
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { absolute: Some(tolerance), relative: Some(tolerance), ..self }
    }

    /// The first place where `output` departs from `answer`, if there is one.
    pub fn check(&self, answer: &Data, output: &Data) -> Result<Option<Difference>> {
        let skips_mark = self.mode != Mode::Exact && answer.start(3)? == BYTE_ORDER_MARK;
        let start = Offsets { answer: if skips_mark { 3 } else { 0 }, output: 0 };
        let (mut answer, mut output) = (answer.open()?, output.open()?);
        let mut describe = || {
            let Some(found) = first_difference(self, &mut answer, &mut output, start)? else {
                return Ok(None);
            };
            let mut difference = excerpt::describe(self.mode, &mut answer, &mut output, start, found)?;
            let any_spacing = Self { mode: Mode::Tokens, ..*self };
            let any_case = Self { ignore_case: true, ..*self };
            let looser = [
                (any_spacing, "whitespace differs"),
                (any_case, "letter case differs"),
                (Self { mode: Mode::Tokens, ..any_case }, "whitespace and letter case differ"),
            ];
            for (rule, only) in looser {
                if rule != *self && first_difference(&rule, &mut answer, &mut output, found)?.is_none() {
                    difference.message += &format!(" (only {only})");
                    break;
                }
            }
            std::io::Result::Ok(Some(difference))
        };
        describe().context("cannot compare an output")
    }
}
