//! Comparing an output with an answer, as bytes and in constant memory.

mod atoms;
mod demand;
mod excerpt;
mod labels;
mod numbers;
mod place;
mod prompts;
mod rule;
mod scan;
mod slips;
mod spelling;
#[cfg(test)]
mod tests;
mod vpl;

use std::io::{Read, Seek};

pub(crate) use atoms::{Atom, Kind, atoms};
pub(crate) use demand::{Demand, Exit};
use excerpt::Difference;
pub(crate) use labels::without_guessed_prompts;
pub(crate) use prompts::{Conversation, Reach, readings_of_answer, without_echo};
pub(crate) use rule::{Comparison, LineBreaks, Mode};
use scan::{Offsets, first_difference};
pub(crate) use vpl::VplCase;

use crate::base::error::{Context, Result};
use crate::base::model::{Data, Hint, Mistake};
use crate::base::text::BYTE_ORDER_MARK;

/// A longer output gets only the hints that comparing it has shown anyway.
const STUDIED_BYTES: u64 = 32 << 10;

impl Comparison {
    /// Where the text begins, behind a byte-order mark that is not compared.
    fn start_of(&self, text: &Data) -> Result<u64> {
        let length = BYTE_ORDER_MARK.len() as u64;
        let skips_mark = self.mode != Mode::Exact && text.start(length)? == BYTE_ORDER_MARK;
        Ok(if skips_mark { length } else { 0 })
    }

    /// The first place where `output` departs from `answer`, if there is one.
    pub fn check(&self, answer: &Data, output: &Data) -> Result<Option<Difference>> {
        let start = Offsets { answer: self.start_of(answer)?, output: self.start_of(output)? };
        let (mut answer, mut output) = (answer.open()?, output.open()?);
        let mut describe = || {
            let Some(found) = first_difference(self, &mut answer, &mut output, start, start)?
            else {
                return Ok(None);
            };
            let mut difference = excerpt::describe(self, &mut answer, &mut output, start, found)?;
            if let Some(looser) = self.looser_rule(&mut answer, &mut output, start, found)? {
                difference.message += &format!(" ({})", looser.text);
                difference.only = Some(looser);
            }
            std::io::Result::Ok(Some(difference))
        };
        describe().context("cannot compare an output")
    }

    /// What would have to be ignored, from `found` on, for the two to match.
    fn looser_rule(
        &self,
        answer: &mut (impl Read + Seek),
        output: &mut (impl Read + Seek),
        start: Offsets,
        found: Offsets,
    ) -> std::io::Result<Option<Hint>> {
        let any_spacing = Self { mode: Mode::Tokens, line_breaks: LineBreaks::AsMode, ..*self };
        let looser = [
            (any_spacing, Mistake::Spacing, "only whitespace differs"),
            (Self { ignore_case: true, ..*self }, Mistake::LetterCase, "only letter case differs"),
            (
                Self { ignore_case: true, ..any_spacing },
                Mistake::LetterCase,
                "only whitespace and letter case differ",
            ),
        ];
        for (rule, slip, text) in looser {
            if rule != *self && first_difference(&rule, answer, output, start, found)?.is_none() {
                return Ok(Some(slip.hint(text)));
            }
        }
        Ok(None)
    }

    /// Whether the two match but for whitespace, letter case, the form of numbers and prompts.
    pub fn differs_only_in_format(&self, answer: &Data, output: &Data) -> Result<bool> {
        let loosest = Self {
            mode: Mode::Tokens,
            line_breaks: LineBreaks::AsMode,
            ignore_case: true,
            absolute: self.absolute.or(Some(0.0)),
            ..*self
        };
        if loosest.check(answer, output)?.is_none() {
            return Ok(true);
        }
        let output = &without_guessed_prompts(&answer.bytes()?, &output.bytes()?).into();
        if loosest.check(answer, output)?.is_none() {
            return Ok(true);
        }
        if answer.len()?.max(output.len()?) > STUDIED_BYTES {
            return Ok(false);
        }
        // `Sum:5` and `Sum: 5` differ in their tokens, but not in their words, numbers and signs.
        let parts = |data: &Data| {
            let text = String::from_utf8(data.bytes()?.to_ascii_lowercase()).ok();
            let parts =
                |text: String| Vec::from_iter(atoms(&text).iter().map(|atom| atom.text.to_owned()));
            Result::<_>::Ok(text.map(parts))
        };
        let expected = parts(answer)?;
        Ok(expected.is_some() && expected == parts(output)?)
    }

    /// The likely mistake behind a `difference`. `source` is the program's, if it is known.
    pub fn hint(
        &self,
        difference: &Difference,
        answer: &Data,
        output: &Data,
        source: Option<&str>,
    ) -> Result<Option<Hint>> {
        let printed = output.len()?;
        if answer.len()?.max(printed) <= STUDIED_BYTES {
            let text = |data: &Data| {
                let start = self.start_of(data)? as usize;
                Result::<_>::Ok(String::from_utf8_lossy(&data.bytes()?[start..]).into_owned())
            };
            let found = slips::find(self, &text(answer)?, &text(output)?, source);
            return Ok(found.or(difference.only.clone()));
        }
        let has_ended = printed > 0 && difference.at.output == printed;
        Ok(match &difference.only {
            Some(only) if only.slip == Mistake::Spacing && has_ended => {
                Some(Mistake::FinalLineBreak.hint("the last line break is missing"))
            }
            None if has_ended => {
                Some(Mistake::StopsEarly.hint("the output is right so far, but ends too early"))
            }
            only => only.clone(),
        })
    }
}
