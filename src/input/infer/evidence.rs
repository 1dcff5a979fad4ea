//! The inputs, cut into lines and words that are numbered through all of them.

use std::ops::Range;

use crate::input::canonical_number;

/// The most decimals that a real may have, which leaves 64 bits room for a whole part.
pub(super) const MAX_DECIMALS: u32 = 9;

/// Where the inputs defeat the search for a description.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct InferError {
    /// The input's place among those given.
    pub input: usize,
    pub line: usize,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Blanks {
    Kept,
    Dropped,
}

pub(super) struct Line<'a> {
    /// Without the white space at its ends.
    pub text: &'a [u8],
    /// With that white space, which counts in a row of a grid.
    pub whole: &'a [u8],
    pub words: Range<usize>,
    /// Its number in its own input.
    pub number: usize,
    pub is_numeric: bool,
}

pub(super) struct Evidence<'a> {
    pub blanks: Blanks,
    pub words: Vec<&'a [u8]>,
    pub lines: Vec<Line<'a>>,
    /// The lines of each input, of which the last is blank: an empty array may have been left out.
    pub inputs: Vec<Range<usize>>,
    /// For each input, the end of its last line that is not blank.
    pub ends: Vec<usize>,
}

impl<'a> Evidence<'a> {
    pub fn new(inputs: &[&'a [u8]], blanks: Blanks) -> Result<Self, InferError> {
        let (words, lines, ends) = Default::default();
        let mut evidence = Self { blanks, words, lines, inputs: Vec::new(), ends };
        for (input, bytes) in inputs.iter().enumerate() {
            let failure = |line, reason: &str| InferError { input, line, reason: reason.into() };
            let (start, mut end) = (evidence.lines.len(), None);
            for (whole, number) in bytes.split(|&byte| byte == b'\n').zip(1..) {
                let text = whole.trim_ascii();
                if !text.iter().all(|byte| byte.is_ascii_graphic() || b" \t".contains(byte)) {
                    return Err(failure(
                        number,
                        "an input description can describe only printable ASCII characters",
                    ));
                } else if !text.is_empty() {
                    end = Some(evidence.lines.len() + 1);
                } else if blanks == Blanks::Dropped {
                    continue;
                }
                evidence.add_line(whole, number);
            }
            evidence.ends.push(end.ok_or_else(|| failure(1, "it is empty"))?);
            if end == Some(evidence.lines.len()) {
                evidence.add_line(b"", evidence.lines[evidence.lines.len() - 1].number + 1);
            }
            evidence.inputs.push(start..evidence.lines.len());
        }
        Ok(evidence)
    }

    fn add_line(&mut self, whole: &'a [u8], number: usize) {
        let (text, start) = (whole.trim_ascii(), self.words.len());
        self.words.extend(text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()));
        let is_numeric = self.words[start..].iter().all(|word| is_numeric(word));
        self.lines.push(Line { text, whole, words: start..self.words.len(), number, is_numeric });
    }

    pub fn has_inner_blanks(&self) -> bool {
        let mut spans = self.inputs.iter().zip(&self.ends).map(|(lines, &end)| lines.start..end);
        spans.any(|mut lines| lines.any(|line| self.width(line) == 0))
    }

    /// How many words the line has.
    pub fn width(&self, line: usize) -> usize {
        self.lines[line].words.len()
    }

    pub fn words_of(&self, line: usize) -> &[&'a [u8]] {
        &self.words[self.lines[line].words.clone()]
    }

    pub fn failure(&self, line: usize, reason: &str) -> InferError {
        let input = self.inputs.partition_point(|lines| lines.end <= line);
        InferError { input, line: self.lines[line].number, reason: reason.into() }
    }
}

pub(super) fn integer(word: &[u8]) -> Option<i64> {
    canonical_number(word, 0)?.try_into().ok()
}

/// Also true of a string of digits, which can be told from a number only by its fellows.
pub(super) fn is_numeric(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    digits.first().is_some_and(u8::is_ascii_digit)
        && digits.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.')
}
