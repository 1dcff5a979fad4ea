//! The end of a dialogue, with each line marked by who said it.

const TRANSCRIPT_BYTES: usize = 4 << 10;
const CUT_MARK: &str = "… earlier lines are left out\n… ";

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
            self.text.splice(..self.text.len() - TRANSCRIPT_BYTES, CUT_MARK.bytes());
        }
    }
}
