//! Steps through the words and lines of an input.

use crate::input::description::error::Violation;

const LONGEST_QUOTE: usize = 24;

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    input: &'a [u8],
    /// Whether any run of white space separates words, and line ends go unchecked.
    pub loose: bool,
    pub position: usize,
    /// Where the last word taken starts.
    pub word_start: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(input: &'a [u8], loose: bool) -> Self {
        Self { input, loose, position: 0, word_start: 0 }
    }

    /// The next word; empty if the layout allows none here.
    pub fn word(&mut self) -> &'a [u8] {
        self.skip_loose_space();
        self.skip_separator();
        let word = first_word(&self.input[self.position..]);
        self.word_start = self.position;
        self.position += word.len();
        word
    }

    fn skip_separator(&mut self) {
        let starts_line = self.position == 0 || self.input[self.position - 1] == b'\n';
        if !starts_line && self.input.get(self.position) == Some(&b' ') {
            self.position += 1;
        }
    }

    /// All up to the line's end. In a row of a grid, the spaces at its ends always count.
    pub fn rest_of_line(&mut self, is_row: bool) -> &'a [u8] {
        self.skip_separator();
        let rest = &self.input[self.position..];
        let line = &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
        self.word_start = self.position;
        self.position += line.len();
        if self.loose && !is_row { line.trim_ascii() } else { line }
    }

    pub fn peek_word(&self) -> &'a [u8] {
        self.clone().word()
    }

    pub fn end_line(&mut self) -> Result<(), Violation> {
        if self.loose {
            // What takes the rest of a line must not find the end of the one before.
            let rest = &self.input[self.position..];
            let end = rest.iter().position(|&byte| byte == b'\n' || !byte.is_ascii_whitespace());
            self.position += end.filter(|&end| rest[end] == b'\n').map_or(0, |end| end + 1);
            return Ok(());
        } else if self.input.get(self.position) == Some(&b'\n') {
            self.position += 1;
            return Ok(());
        }
        let mut next = self.clone();
        let has_word = !next.word().is_empty();
        let at = self.position + usize::from(has_word && next.word_start > self.position);
        Err(self.unexpected(at, "the end of the line"))
    }

    /// Takes the next line if it is `line`.
    pub fn accept_line(&mut self, line: &str) -> Result<bool, Violation> {
        let mut next = self.clone();
        let mut words = line.split(' ').map(str::as_bytes);
        let is_match = if line.is_empty() {
            next.rest_of_line(false).is_empty()
        } else if self.loose {
            next.skip_loose_space();
            let found = next.rest_of_line(false).split(u8::is_ascii_whitespace);
            found.filter(|word| !word.is_empty()).eq(words)
        } else {
            words.all(|word| next.word() == word) && next.peek_word().is_empty()
        };
        if !is_match {
            return Ok(false);
        }
        *self = next;
        self.end_line().map(|()| true)
    }

    pub fn is_at_end(&self) -> bool {
        let rest = &self.input[self.position..];
        if self.loose { rest.trim_ascii_start().is_empty() } else { rest.is_empty() }
    }

    pub fn skip_loose_space(&mut self) {
        if self.loose {
            self.position = self.input.len() - self.input[self.position..].trim_ascii_start().len();
        }
    }

    pub fn unexpected(&self, at: usize, wanted: &str) -> Violation {
        let found = match self.input.get(at) {
            None => "the end of the file".into(),
            Some(b'\n') => "the end of the line".into(),
            Some(b'\r') => "a carriage return".into(),
            Some(b' ') => "an extra space".into(),
            Some(b'\t' | b'\x0c') => "white space other than a space".into(),
            Some(_) => quoted(first_word(&self.input[at..])),
        };
        self.violation(at, format!("expected {wanted}, found {found}"))
    }

    pub fn at_last_word(&self, message: String) -> Violation {
        self.violation(self.word_start, message)
    }

    pub fn violation(&self, at: usize, message: String) -> Violation {
        let before = &self.input[..at];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        Violation {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: at - line_start + 1,
            message,
        }
    }
}

fn first_word(bytes: &[u8]) -> &[u8] {
    let end = bytes.iter().position(u8::is_ascii_whitespace);
    &bytes[..end.unwrap_or(bytes.len())]
}

/// A word of the input, short and safe to print.
pub(super) fn quoted(word: &[u8]) -> String {
    let shown = &word[..word.len().min(LONGEST_QUOTE)];
    let more = if shown.len() < word.len() { "..." } else { "" };
    format!("`{}{more}`", shown.escape_ascii())
}

/// The units of a number with at most `decimals` places, no `+`, no leading zero and no `-0`.
pub(crate) fn canonical_number(word: &[u8], decimals: u32) -> Option<i128> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    let (whole, fraction) = match digits.iter().position(|&byte| byte == b'.') {
        Some(point) if point + 1 < digits.len() => (&digits[..point], &digits[point + 1..]),
        _ => (digits, &[][..]),
    };
    let padding = (decimals as usize).checked_sub(fraction.len())?;
    if matches!(whole, [] | [b'0', _, ..]) {
        return None;
    }
    let mut units = 0_i128;
    for &digit in whole.iter().chain(fraction) {
        if !digit.is_ascii_digit() {
            return None;
        }
        // Whatever saturates is out of every range, and is reported as that.
        units = (units * 10 + i128::from(digit - b'0')).min(1 << 64);
    }
    units *= 10_i128.pow(padding as u32);
    if digits.len() < word.len() { (units != 0).then_some(-units) } else { Some(units) }
}
