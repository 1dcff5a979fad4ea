//! What is kept of a run's output, standard error and dialogue, for a report to show.

use super::crash;
use super::run::{Run, SHOWN_LINES};
use crate::base::error::Result;
use crate::base::model::{Credit, Data, Printed, Verdict};
use crate::base::text;

const FULL_BYTES: u64 = 64 << 10;
const HASHED_BYTES: u64 = 1 << 20;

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
        is_dialogue: bool,
        verbosity: Verbosity,
    ) -> Result<Option<Box<Printed>>> {
        let has_passed =
            self.result.verdict == Verdict::Accepted && self.result.credit == Credit::Full;
        if has_passed && verbosity == Verbosity::Usual {
            return Ok(None);
        }
        let output = if is_dialogue { &Data::empty() } else { &self.output };
        let hashed = [&output.start(HASHED_BYTES)?[..], &output.len()?.to_le_bytes()].concat();
        let hash = blake3::hash(&hashed).to_hex()[..16].to_owned();
        let output = match verbosity {
            Verbosity::Full => output.text(FULL_BYTES)?,
            _ => output.head(SHOWN_LINES)?,
        };
        let [stderr, dialogue] = self.endings(verbosity);
        Ok(Some(Box::new(Printed { output, stderr, dialogue, hash, omitted: false })))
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
