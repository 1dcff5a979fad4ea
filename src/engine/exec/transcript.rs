//! The end of a dialogue, with each line marked by who said it.

use crate::base::text::CUT_MARK;

const TRANSCRIPT_BYTES: usize = 4 << 10;

#[derive(Default)]
pub(super) struct Transcript {
    pub text: Vec<u8>,
    last_mark: u8,
}

impl Transcript {
    pub fn record(&mut self, mark: u8, words: &[u8]) {
        let (skipped, recent) = words.split_at(words.len().saturating_sub(TRANSCRIPT_BYTES));
        if !skipped.is_empty() {
            self.text = [CUT_MARK.as_bytes(), &[mark], " … ".as_bytes()].concat();
            self.last_mark = mark;
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_long_write_is_marked_as_cut() {
        let mut transcript = Transcript::default();
        transcript.record(b'<', b"first\n");
        transcript.record(b'>', &[b'x'; TRANSCRIPT_BYTES + 1]);
        let expected = format!("{CUT_MARK}> … {}", "x".repeat(TRANSCRIPT_BYTES));
        assert_eq!(String::from_utf8_lossy(&transcript.text), expected);
    }
}
