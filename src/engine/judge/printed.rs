//! What is kept of a run's output, standard error and dialogue, for a report to show.

use super::crash;
use super::run::{Run, SHOWN_LINES};
use crate::base::error::Result;
use crate::base::model::{Credit, Data, Printed, Side, Verdict};
use crate::base::text;

const FULL_BYTES: u64 = 64 << 10;
const HASHED_BYTES: u64 = 1 << 20;
/// How many lines are shown before the one that matters.
const HALF: usize = SHOWN_LINES / 2;
/// A larger text is not read again to find the part that shows the failure. It still has its diff.
const SEARCHED_BYTES: u64 = 8 << 20;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Verbosity {
    /// Excerpts, for the cases that lost points or have no answer.
    #[default]
    Usual,
    /// Excerpts for every case.
    EveryCase,
    /// For every case, with no limit on lines.
    Full,
}

impl Run {
    /// `None` if it is not wanted. A dialogue's output is its interactor's.
    pub(super) fn printed(
        &self,
        answer: Option<&Data>,
        is_dialogue: bool,
        verbosity: Verbosity,
    ) -> Result<Option<Box<Printed>>> {
        let has_passed =
            self.result.verdict == Verdict::Accepted && self.result.credit == Credit::Full;
        if has_passed && verbosity == Verbosity::Usual {
            return Ok(None);
        }
        let output = if is_dialogue { &Data::empty() } else { &self.output };
        let mut hashed = [&output.start(HASHED_BYTES)?[..], &output.len()?.to_le_bytes()].concat();
        // A unit test tells of the wrong value only in its message.
        hashed.extend(if self.is_of_unit_test { self.result.message.as_bytes() } else { &[] });
        let hash = blake3::hash(&hashed).to_hex()[..16].to_owned();
        let has_crashed = !matches!(
            self.result.verdict,
            Verdict::Accepted | Verdict::WrongAnswer | Verdict::Ran | Verdict::OutputLimit
        );
        // An output that has no line in the diff ends too early, so its end matters.
        let differing = |side| self.result.diff.iter().find(|line| line.side == side);
        let line = |side| differing(side).map_or(usize::MAX, |line| line.line as usize);
        let has_diff = !self.result.diff.is_empty();
        let output_part =
            part(Some(output).filter(|_| has_diff || has_crashed), line(Side::Actual))?;
        // After a crash, the answer is shown from the same line as the output.
        let in_answer = output_part.as_ref().filter(|_| !has_diff).map(|(it, _)| it + HALF);
        let in_answer = in_answer.or(has_diff.then(|| line(Side::Expected)));
        let expected_part = in_answer.map(|line| part(answer, line)).transpose()?.flatten();
        let [output_part, expected_part] = [output_part, expected_part].map(|it| Some(it?.1));
        let output = match verbosity {
            Verbosity::Full => output.text(FULL_BYTES)?,
            _ => output.head(SHOWN_LINES)?,
        };
        let [stderr, dialogue] = self.endings(verbosity);
        let (prints, omitted) = (text::head(&self.prints, SHOWN_LINES), false);
        let printed =
            Printed { output, prints, output_part, expected_part, stderr, dialogue, hash, omitted };
        Ok(Some(Box::new(printed)))
    }

    /// The ends of its standard error and of its dialogue, ready to show.
    pub fn endings(&self, verbosity: Verbosity) -> [String; 2] {
        let ending = |bytes: &[u8]| match verbosity {
            Verbosity::Full => text::escape_lines(bytes),
            _ => text::marked_tail(&crash::abridged(bytes), SHOWN_LINES),
        };
        [text::replace_all(&ending(&self.stderr), &self.aliases), ending(&self.transcript)]
    }
}

/// The lines around `line`, or the last lines if `line` is `usize::MAX`, after the number of lines
/// that were skipped. `None` if the start of `data` shows them anyway.
fn part(data: Option<&Data>, line: usize) -> Result<Option<(usize, String)>> {
    let Some(data) = data.filter(|_| line > HALF) else { return Ok(None) };
    let bytes = if data.len()? > SEARCHED_BYTES { Vec::new() } else { data.bytes()? };
    let lines = || bstr::ByteSlice::lines_with_terminator(&bytes[..]);
    let skipped = (line - HALF).min(lines().count().saturating_sub(SHOWN_LINES));
    let start: usize = lines().take(skipped).map(<[u8]>::len).sum();
    let shown = text::head(&bytes[start..], SHOWN_LINES);
    Ok((skipped > 0).then(|| (skipped, format!("… from line {}\n{shown}", skipped + 1))))
}
