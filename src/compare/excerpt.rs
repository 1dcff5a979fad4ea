//! Showing a difference: one line of words, and a few lines of diff around the place.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use bstr::ByteSlice;
use similar::{Algorithm, ChangeTag};

use super::scan::{Offsets, is_space};
use super::{Difference, Mode};
use crate::model::{DiffLine, Side};
use crate::text::{escape, shorten};

const REACH_BYTES: u64 = 4096;
const LINES_AROUND: usize = 2;
/// How much of a long line is shown on each side of the difference.
const COLUMNS_AROUND: usize = 40;

/// The surroundings of one offset.
struct Place {
    line: u64,
    column: u64,
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Place {
    fn read(source: &mut (impl Read + Seek), start: u64, offset: u64) -> io::Result<Self> {
        source.seek(SeekFrom::Start(start))?;
        let (mut line, mut column) = (1, 1);
        let mut reader =
            BufReader::with_capacity((offset as usize).clamp(1, 1 << 17), source.take(offset - start));
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let length = chunk.len();
            line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            column =
                memchr::memrchr(b'\n', chunk).map_or(column + length as u64, |last| (length - last) as u64);
            reader.consume(length);
        }
        let from = offset.saturating_sub(REACH_BYTES).max(start);
        source.seek(SeekFrom::Start(from))?;
        let mut before = Vec::new();
        source.take(offset - from + REACH_BYTES).read_to_end(&mut before)?;
        let after = before.split_off(((offset - from) as usize).min(before.len()));
        Ok(Self { line, column, before, after })
    }

    fn start_of_token(&self) -> &[u8] {
        self.before.rsplit(|byte| is_space(*byte)).next().unwrap_or_default()
    }

    fn token(&self) -> Vec<u8> {
        let rest = self.after.split(|byte| is_space(*byte)).next().unwrap_or_default();
        [clip_start(self.start_of_token(), COLUMNS_AROUND / 2), rest.to_vec()].concat()
    }

    /// What stands here, in words.
    fn name(&self, by_token: bool, end: &str) -> String {
        match self.after.first() {
            _ if by_token && !self.token().is_empty() => {
                format!("\"{}\"", shorten(&escape(self.token()), COLUMNS_AROUND))
            }
            None => end.to_owned(),
            Some(b'\n') => "the end of the line".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(byte) if is_space(*byte) => format!("\"{}\"", escape([*byte])),
            Some(_) => self.name(true, end),
        }
    }

    /// The line that holds the place, and those after it.
    fn lines(&self, mode: Mode) -> Vec<String> {
        let start = clip_start(self.before.rsplit_str("\n").next().unwrap_or_default(), COLUMNS_AROUND);
        let text = [&start[..], &self.after].concat();
        text.split_inclusive(|byte| *byte == b'\n')
            .take(1 + LINES_AROUND)
            .map(|line| show(line, mode))
            .collect()
    }
}

fn clip_start(bytes: &[u8], keep: usize) -> Vec<u8> {
    match bytes.char_indices().rev().nth(keep) {
        Some((_, end, _)) => ["…".as_bytes(), &bytes[end..]].concat(),
        None => bytes.to_vec(),
    }
}

fn show(line: &[u8], mode: Mode) -> String {
    let line =
        if mode == Mode::Exact { line.strip_suffix(b"\n").unwrap_or(line) } else { line.trim_ascii_end() };
    let end = line.char_indices().nth(2 * COLUMNS_AROUND).map(|(start, ..)| start);
    escape(&line[..end.unwrap_or(line.len())]) + if end.is_some() { "…" } else { "" }
}

pub(super) fn describe(
    mode: Mode,
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    start: Offsets,
    at: Offsets,
) -> io::Result<Difference> {
    let expected = Place::read(answer, start.answer, at.answer)?;
    let actual = Place::read(output, start.output, at.output)?;
    let by_token = expected.token() != actual.token();
    let column = actual.column
        - if by_token && actual.start_of_token().len() <= COLUMNS_AROUND / 2 {
            actual.start_of_token().len() as u64
        } else {
            0
        };
    let place = if column > 1 {
        format!("line {}, column {column}", actual.line)
    } else {
        format!("line {}", actual.line)
    };
    let wanted = expected.name(by_token, "the end of the output");
    let got = actual.name(by_token, if at.output == 0 { "no output" } else { "the end of the output" });
    Ok(Difference {
        message: format!("{place}: expected {wanted}, got {got}"),
        diff: diff(mode, &expected, &actual),
    })
}

fn diff(mode: Mode, expected: &Place, actual: &Place) -> Vec<DiffLine> {
    let earlier = actual.before.rsplit_str("\n").skip(1).take(LINES_AROUND).zip(1..);
    let mut rows: Vec<_> = earlier
        .map(|(line, back)| DiffLine { side: Side::Both, line: actual.line - back, text: show(line, mode) })
        .collect();
    rows.reverse();
    let (old, new) = (expected.lines(mode), actual.lines(mode));
    // The first lines are known to differ, even where they look alike or one recurs further down.
    rows.extend(old.first().map(|text| DiffLine {
        side: Side::Expected,
        line: expected.line,
        text: text.clone(),
    }));
    rows.extend(new.first().map(|text| DiffLine {
        side: Side::Actual,
        line: actual.line,
        text: text.clone(),
    }));
    let (old, new) = (old.get(1..).unwrap_or_default(), new.get(1..).unwrap_or_default());
    for operation in similar::capture_diff_slices(Algorithm::Myers, old, new) {
        for change in operation.iter_changes(old, new) {
            let (side, first, index) = match change.tag() {
                ChangeTag::Equal => (Side::Both, actual.line, change.new_index()),
                ChangeTag::Delete => (Side::Expected, expected.line, change.old_index()),
                ChangeTag::Insert => (Side::Actual, actual.line, change.new_index()),
            };
            rows.push(DiffLine { side, line: first + 1 + index.unwrap_or(0) as u64, text: change.value() });
        }
    }
    rows
}
