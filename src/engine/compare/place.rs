//! The surroundings of one offset in a text of any size.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use bstr::ByteSlice;

use super::scan::is_space;

const REACH_BYTES: u64 = 4096;

#[derive(Clone)]
pub(super) struct Place {
    pub line: u64,
    pub column: u64,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// `before` reaches back to the start of the text.
    has_start: bool,
    has_end: bool,
    /// The token that ends here has been matched in full.
    is_past_token: bool,
}

impl Place {
    pub fn read(source: &mut (impl Read + Seek), start: u64, offset: u64) -> io::Result<Self> {
        source.seek(SeekFrom::Start(start))?;
        let (mut line, mut column) = (1, 1);
        let mut reader = BufReader::with_capacity(
            (offset as usize).clamp(1, 1 << 17),
            source.take(offset - start),
        );
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let length = chunk.len();
            line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            column = memchr::memrchr(b'\n', chunk)
                .map_or(column + length as u64, |last| (length - last) as u64);
            reader.consume(length);
        }
        let from = offset.saturating_sub(REACH_BYTES).max(start);
        source.seek(SeekFrom::Start(from))?;
        let mut before = Vec::new();
        source.take(offset - from + REACH_BYTES).read_to_end(&mut before)?;
        let after = before.split_off(((offset - from) as usize).min(before.len()));
        let has_end = (after.len() as u64) < REACH_BYTES;
        Ok(Self {
            line,
            column,
            before,
            after,
            has_start: from == start,
            has_end,
            is_past_token: false,
        })
    }

    /// Where `other` has moved on to its next token, a token that ends here is an earlier one.
    pub fn keep_up_with(&mut self, other: &Self) {
        self.is_past_token = self.rest_of_token().is_empty() && other.start_of_token().is_empty();
    }

    /// The part of the token here that lies before the place.
    pub fn start_of_token(&self) -> &[u8] {
        if self.is_past_token {
            return &[];
        }
        self.before.rsplit(|byte| is_space(*byte)).next().unwrap_or_default()
    }

    pub fn rest_of_token(&self) -> &[u8] {
        self.after.split(|byte| is_space(*byte)).next().unwrap_or_default()
    }

    pub fn next_token(&self) -> Option<&[u8]> {
        self.after.split(|byte| is_space(*byte)).find(|token| !token.is_empty())
    }

    pub fn start_of_line(&self) -> &[u8] {
        self.before.rsplit_str("\n").next().unwrap_or_default()
    }

    /// With its line break.
    pub fn rest_of_line(&self) -> &[u8] {
        self.after.lines_with_terminator().next().unwrap_or_default()
    }

    pub fn is_at_line_end(&self) -> bool {
        self.rest_of_line().iter().all(|byte| is_space(*byte))
    }

    /// The place behind the blanks here.
    pub fn after_blanks(&self) -> Self {
        let count = self.rest_of_line().iter().take_while(|byte| is_space(**byte)).count();
        Self {
            column: self.column + count as u64,
            before: [&self.before, &self.after[..count]].concat(),
            after: self.after[count..].to_vec(),
            ..*self
        }
    }

    /// How many bytes lie between the end of the previous token and the place.
    pub fn distance_to_previous_token(&self) -> Option<usize> {
        let earlier = &self.before[..self.before.len() - self.start_of_token().len()];
        let end = earlier.iter().rposition(|byte| !is_space(*byte))? + 1;
        Some(self.before.len() - end)
    }

    pub fn is_on_line_of_previous_token(&self) -> bool {
        let distance = self.distance_to_previous_token();
        distance.is_some_and(|distance| distance <= self.start_of_line().len())
    }

    /// The whole lines before this one that are within reach, the nearest first.
    pub fn earlier_lines(&self) -> Vec<&[u8]> {
        let mut lines: Vec<_> = self.before.rsplit_str("\n").skip(1).collect();
        if !self.has_start {
            lines.pop();
        }
        lines
    }

    /// The whole lines after this one that are within reach.
    pub fn later_lines(&self) -> impl Iterator<Item = &[u8]> {
        let lines = self.after.lines_with_terminator().skip(1);
        lines.filter(|line| self.has_end || line.ends_with(b"\n"))
    }
}
