//! Finding the first difference.
//!
//! Both sides are walked together over their equal bytes, and the rules are consulted only where
//! they part. So equal outputs cost one `memcmp`, and no token is ever copied. O(bytes).

use std::io::{self, Read, Seek, SeekFrom};

use super::numbers;
use super::rule::{Comparison, LineBreaks, Mode};

const CHUNK_BYTES: usize = 128 << 10;
/// Longer tokens are never read as numbers.
const MAX_NUMBER_BYTES: usize = 1024;
const MARGIN: usize = MAX_NUMBER_BYTES + 1;

#[derive(Clone, Copy, Default)]
pub(crate) struct Offsets {
    pub answer: u64,
    pub output: u64,
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn is_blank(byte: u8) -> bool {
    byte != b'\n' && is_space(byte)
}

/// A sliding view that can always see a whole number on either side of its position.
struct Window<'a> {
    source: &'a mut dyn Read,
    bytes: Vec<u8>,
    position: usize,
    /// The offset of `bytes[0]` in the source.
    base: u64,
    is_last: bool,
}

impl<'a> Window<'a> {
    fn open(source: &'a mut (impl Read + Seek), start: u64, offset: u64) -> io::Result<Self> {
        let base = offset.saturating_sub(MARGIN as u64).max(start.min(offset));
        source.seek(SeekFrom::Start(base))?;
        let mut window = Self { source, bytes: Vec::new(), position: 0, base, is_last: false };
        window.refill()?;
        window.position = (offset - base) as usize;
        Ok(window)
    }

    fn refill(&mut self) -> io::Result<()> {
        if self.is_last || self.bytes.len() - self.position > 2 * MARGIN {
            return Ok(());
        }
        let dropped = self.position.saturating_sub(MARGIN);
        self.bytes.drain(..dropped);
        self.base += dropped as u64;
        self.position -= dropped;
        // Most outputs are tiny, so the first read is small.
        let wanted = if self.bytes.is_empty() { 4 * MARGIN } else { CHUNK_BYTES };
        let kept = self.bytes.len();
        self.bytes.resize(kept + wanted, 0);
        let mut filled = kept;
        while filled < self.bytes.len() && !self.is_last {
            let read = self.source.read(&mut self.bytes[filled..])?;
            filled += read;
            self.is_last = read == 0;
        }
        self.bytes.truncate(filled);
        Ok(())
    }

    fn rest(&self) -> &[u8] {
        &self.bytes[self.position..]
    }

    fn next(&self) -> Option<u8> {
        self.bytes.get(self.position).copied()
    }

    fn offset(&self) -> u64 {
        self.base + self.position as u64
    }

    fn is_between_tokens(&self) -> bool {
        self.position == 0
            || is_space(self.bytes[self.position - 1])
            || self.next().is_none_or(is_space)
    }

    /// Returns how many line breaks were among the bytes.
    fn skip(&mut self, skipped: fn(u8) -> bool) -> io::Result<usize> {
        let mut line_breaks = 0;
        while self.next().is_some_and(skipped) {
            for byte in self.bytes[self.position..].iter().take_while(|byte| skipped(**byte)) {
                line_breaks += usize::from(*byte == b'\n');
                self.position += 1;
            }
            self.refill()?;
        }
        Ok(line_breaks)
    }

    /// Whether only blanks lie between the start of the line and the position.
    fn is_before_first_token(&self) -> bool {
        let mut before = self.bytes[..self.position].iter().rev();
        before.find(|byte| !is_blank(**byte)).is_none_or(|byte| *byte == b'\n')
    }

    /// The token at the position, and where it ends, if it is short enough to be a number.
    fn token(&self) -> Option<(&str, usize)> {
        let in_token = |byte: &&u8| !is_space(**byte);
        let start = self.position
            - self.bytes[..self.position].iter().rev().take(MARGIN).take_while(in_token).count();
        let end = self.position + self.rest().iter().take(MARGIN).take_while(in_token).count();
        let token = std::str::from_utf8(&self.bytes[start..end])
            .ok()
            .filter(|token| token.len() <= MAX_NUMBER_BYTES)?;
        Some((token, end))
    }
}

/// Where the first bytes are that the rule does not reconcile, at `from` or later.
/// Nothing before `start` belongs to the texts.
pub(super) fn first_difference(
    rule: &Comparison,
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    start: Offsets,
    from: Offsets,
) -> io::Result<Option<Offsets>> {
    let mut answer = Window::open(answer, start.answer, from.answer)?;
    let mut output = Window::open(output, start.output, from.output)?;
    loop {
        let (in_answer, in_output) = agreeing(rule, answer.rest(), output.rest());
        answer.position += in_answer;
        output.position += in_output;
        answer.refill()?;
        output.refill()?;
        match (answer.next(), output.next()) {
            (None, None) => return Ok(None),
            (expected, actual) if expected == actual => {}
            _ => {
                let at = Offsets { answer: answer.offset(), output: output.offset() };
                if !reconcile(rule, &mut answer, &mut output)? {
                    return Ok(Some(at));
                }
            }
        }
    }
}

/// How far the two plainly agree. This is the hot loop; whatever it leaves, `reconcile` decides.
fn agreeing(rule: &Comparison, answer: &[u8], output: &[u8]) -> (usize, usize) {
    const BLOCK: usize = 1024;
    let blocks = answer.chunks_exact(BLOCK).zip(output.chunks_exact(BLOCK));
    let start = BLOCK * blocks.take_while(|(a, b)| a == b).count();
    let (mut i, mut j) = (start, start);
    let any_spacing = rule.mode == Mode::Tokens && rule.line_breaks == LineBreaks::AsMode;
    while let (Some(a), Some(b)) = (answer[i..].first_chunk::<8>(), output[j..].first_chunk::<8>())
    {
        let differing = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if differing == 0 {
            (i, j) = (i + 8, j + 8);
            continue;
        }
        let equal = (differing.trailing_zeros() / 8) as usize;
        (i, j) = (i + equal, j + equal);
        let (a, b) = (answer[i], output[j]);
        let follows_space = any_spacing && i > 0 && j > 0 && is_space(answer[i - 1]);
        match (is_space(a), is_space(b)) {
            (true, true) if any_spacing => (i, j) = (i + 1, j + 1),
            (true, false) if follows_space => i += 1,
            (false, true) if follows_space => j += 1,
            _ if rule.ignore_case && a.eq_ignore_ascii_case(&b) => (i, j) = (i + 1, j + 1),
            _ => return (i, j),
        }
    }
    let equal = answer[i..].iter().zip(&output[j..]).take_while(|(a, b)| a == b).count();
    (i + equal, j + equal)
}

/// Moves past a difference that the rule allows, or says that it does not.
fn reconcile(rule: &Comparison, answer: &mut Window, output: &mut Window) -> io::Result<bool> {
    let (expected, actual) = (answer.next(), output.next());
    if rule.ignore_case
        && expected.map(|byte| byte.to_ascii_lowercase())
            == actual.map(|byte| byte.to_ascii_lowercase())
    {
        answer.position += 1;
        output.position += 1;
        return Ok(true);
    }
    let both_between_tokens = answer.is_between_tokens() && output.is_between_tokens();
    if !both_between_tokens || !(expected.is_some_and(is_space) || actual.is_some_and(is_space)) {
        return Ok(skip_close_numbers(rule, answer, output));
    }
    let skipped = match rule.mode {
        Mode::Exact if rule.line_breaks == LineBreaks::AnyStyle => {
            return skip_line_end(answer, output);
        }
        Mode::Exact => return Ok(false),
        Mode::Lines => is_blank,
        Mode::Tokens => is_space,
    };
    let is_line_start =
        rule.line_breaks == LineBreaks::Separating && answer.is_before_first_token();
    let (wanted, got) = (answer.skip(skipped)?, output.skip(skipped)?);
    match (rule.mode, answer.next(), output.next()) {
        (Mode::Tokens, Some(_), Some(_)) => Ok(match rule.line_breaks {
            LineBreaks::Counted => wanted == got,
            LineBreaks::Separating => is_line_start || (wanted > 0) == (got > 0),
            LineBreaks::AsMode | LineBreaks::AnyStyle => true,
        }),
        (Mode::Tokens, ..) | (_, Some(b'\n'), Some(b'\n')) => Ok(true),
        (_, None, None) => Ok(true),
        _ if rule.line_breaks == LineBreaks::Counted => Ok(false),
        (_, None, _) | (_, _, None) => {
            answer.skip(is_space)?;
            output.skip(is_space)?;
            Ok(answer.next().is_none() && output.next().is_none())
        }
        _ => Ok(false),
    }
}

fn skip_line_end(answer: &mut Window, output: &mut Window) -> io::Result<bool> {
    let is_line_empty = answer.position == 0 || answer.bytes[answer.position - 1] == b'\n';
    answer.skip(|byte| byte == b'\r')?;
    output.skip(|byte| byte == b'\r')?;
    match (answer.rest(), output.rest()) {
        ([b'\n', ..], [b'\n', ..]) | ([], []) => return Ok(true),
        ([b'\n'], []) if !is_line_empty => answer.position += 1,
        ([], [b'\n']) if !is_line_empty => output.position += 1,
        _ => return Ok(false),
    }
    Ok(true)
}

fn skip_close_numbers(rule: &Comparison, answer: &mut Window, output: &mut Window) -> bool {
    if rule.absolute.is_none() && rule.relative.is_none() {
        return false;
    }
    let (Some((expected, answer_end)), Some((actual, output_end))) =
        (answer.token(), output.token())
    else {
        return false;
    };
    let is_close = numbers::are_close(rule, expected, actual);
    if is_close {
        (answer.position, output.position) = (answer_end, output_end);
    }
    is_close
}

/// Whether two texts in memory are the same by `rule`.
pub(super) fn are_equal(rule: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let (mut answer, mut output) = (io::Cursor::new(answer), io::Cursor::new(output));
    let start = Offsets::default();
    let found = first_difference(rule, &mut answer, &mut output, start, start);
    found.is_ok_and(|found| found.is_none())
}
