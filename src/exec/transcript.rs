//! The end of a dialogue, with each line marked by who said it.

use crate::text::CUT_MARK;

const TRANSCRIPT_BYTES: usize = 4 << 10;

#[derive(Default)]
pub(super) struct Transcript {
    pub text: Vec<u8>,
    last_mark: u8,
}

impl Transcript {
    pub fn record(&mut self, mark: u8, words: &[u8]) {
        let recent = &words[words.len().saturating_sub(TRANSCRIPT_BYTES)..];
        for line in recent.split_inclusive(|byte| *byte == b'\n') {
            let is_mid_line = self.text.last().is_some_and(|byte| *byte != b'\n');
            if is_mid_line && mark != self.last_mark {
                self.text.push(b'\n');
            }
            if !is_mid_line || mark != self.last_mark {
                self.text.extend([mark, b' ']);
            }
            self.text.extend(line);
            self.last_mark = mark;
        }
        if self.text.len() > 4 * TRANSCRIPT_BYTES {
            // The cut may fall inside a line.
            let mark = CUT_MARK.bytes().chain("… ".bytes());
            self.text.splice(..self.text.len() - TRANSCRIPT_BYTES, mark);
        }
    }
}
