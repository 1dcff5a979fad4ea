//! Reads whitespace-separated words from a stream, counting lines for error messages.

use std::io::{self, BufRead};
use std::ops::{Range, RangeInclusive};

use super::grid::{Cell, Grid};
use super::interface::SolveError;
use crate::base::text::BYTE_ORDER_MARK;

/// Far longer than any legal word, so a word that fills the buffer is simply malformed.
const BUFFER_BYTES: usize = 32 * 1024;
const MOST_CHARACTERS_QUOTED: usize = 40;

/// Never waits for more than the byte that ends a word, so it can also follow a dialogue.
pub struct Scanner<'a> {
    source: &'a mut dyn BufRead,
    buffer: Box<[u8]>,
    filled: usize,
    /// Where the last word lies in the buffer; empty at the end of the input.
    word: Range<usize>,
    line: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a mut dyn BufRead) -> io::Result<Self> {
        let mut scanner =
            Self { source, buffer: vec![0; BUFFER_BYTES].into(), filled: 0, word: 0..0, line: 1 };
        while BYTE_ORDER_MARK.starts_with(&scanner.buffer[..scanner.filled]) && scanner.refill()? {}
        if scanner.buffer.starts_with(BYTE_ORDER_MARK) {
            scanner.word = 0..BYTE_ORDER_MARK.len();
        }
        Ok(scanner)
    }

    /// The next word; empty at the end of the input.
    pub fn word(&mut self) -> io::Result<&[u8]> {
        self.word.start = self.word.end;
        while !self.extend_word() && self.refill()? {}
        Ok(&self.buffer[self.word.clone()])
    }

    /// Skips blanks and takes the word as far as it is buffered. True if its end was seen.
    fn extend_word(&mut self) -> bool {
        let bytes = &self.buffer[..self.filled];
        let mut start = self.word.start;
        while start < bytes.len() && bytes[start].is_ascii_whitespace() {
            self.line += usize::from(bytes[start] == b'\n');
            start += 1;
        }
        let mut end = start;
        while end < bytes.len() && !bytes[end].is_ascii_whitespace() {
            end += 1;
        }
        self.word = start..end;
        end < bytes.len()
    }

    /// Moves the unfinished word to the front and reads on behind it. False if nothing came.
    #[cold]
    fn refill(&mut self) -> io::Result<bool> {
        self.buffer.copy_within(self.word.start..self.filled, 0);
        self.filled -= self.word.start;
        self.word = 0..self.word.len();
        loop {
            match self.source.read(&mut self.buffer[self.filled..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => {
                    let count = result?;
                    self.filled += count;
                    return Ok(count > 0);
                }
            }
        }
    }

    pub fn number(
        &mut self,
        what: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, SolveError> {
        parse_number(self.word()?)
            .filter(|number| range.contains(number))
            .ok_or_else(|| self.unexpected(describe(what, &range)))
    }

    /// Like `number` for each of `slots`, but several times as fast.
    pub fn numbers(&mut self, what: &str, most: u32, slots: &mut [u32]) -> Result<(), SolveError> {
        let mut done = 0;
        while done < slots.len() {
            done += self.buffered_numbers(most, &mut slots[done..]);
            if let Some(slot) = slots.get_mut(done) {
                *slot = self.number(what, 0..=most as usize)? as u32;
                done += 1;
            }
        }
        Ok(())
    }

    /// Takes numbers that follow a single space, up to the first that needs more care than that:
    /// a new line, the end of the buffer or a fault. Returns how many it took.
    fn buffered_numbers(&mut self, most: u32, slots: &mut [u32]) -> usize {
        let bytes = &self.buffer[..self.filled];
        let mut space = self.word.end;
        let mut taken = 0;
        while taken < slots.len() && bytes.get(space) == Some(&b' ') {
            let (mut end, mut number) = (space + 1, 0);
            while end < bytes.len() && bytes[end].is_ascii_digit() && number <= u64::from(most) {
                number = number * 10 + u64::from(bytes[end] - b'0');
                end += 1;
            }
            if end == space + 1 || number > u64::from(most) || bytes.get(end) != Some(&b' ') {
                break;
            }
            slots[taken] = number as u32;
            taken += 1;
            space = end;
        }
        self.word = space..space;
        taken
    }

    /// The number that opens a data set, or `None` after the `zeros` zeros that close the input.
    pub fn number_or_terminator(
        &mut self,
        what: &str,
        range: RangeInclusive<usize>,
        zeros: usize,
    ) -> Result<Option<usize>, SolveError> {
        let terminator = || format!("the closing \"{}\"", vec!["0"; zeros].join(" "));
        match parse_number(self.word()?) {
            Some(0) => {
                for _ in 1..zeros {
                    if parse_number(self.word()?) != Some(0) {
                        return Err(self.unexpected(format!("the rest of {}", terminator())));
                    }
                }
                Ok(None)
            }
            Some(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(self.unexpected(format!("{} or {}", describe(what, &range), terminator()))),
        }
    }

    /// Rows of characters from `alphabet`, in which each of `marks` stands exactly once.
    /// Also returns where the marks are.
    pub fn characters<const MARKS: usize>(
        &mut self,
        rows: usize,
        columns: usize,
        alphabet: &str,
        marks: [u8; MARKS],
    ) -> Result<(Grid<u8>, [Cell; MARKS]), SolveError> {
        let mut allowed = [false; 256];
        for symbol in alphabet.bytes() {
            allowed[usize::from(symbol)] = true;
        }
        let once = |mark: u8| format!("exactly one {} in the maze", char::from(mark));
        let mut symbols = Vec::with_capacity(rows * columns);
        let mut places = [None; MARKS];
        for row in 0..rows {
            let word = self.word()?;
            if word.len() != columns {
                let plural = if columns == 1 { "" } else { "s" };
                return Err(self.unexpected(format!("a row of {columns} character{plural}")));
            }
            if !word.iter().all(|&symbol| allowed[usize::from(symbol)]) {
                return Err(self.unexpected(format!("a row of characters from \"{alphabet}\"")));
            }
            symbols.extend_from_slice(word);
            for (place, mark) in places.iter_mut().zip(marks) {
                for column in memchr::memchr_iter(mark, &symbols[row * columns..]) {
                    if place.replace(Cell::new(row, column)).is_some() {
                        return Err(self.malformed(once(mark), "a second one".into()));
                    }
                }
            }
        }
        if let Some(missing) = places.iter().position(Option::is_none) {
            return Err(self.malformed(once(marks[missing]), "none".into()));
        }
        let places = places.map(Option::unwrap_or_default);
        Ok((Grid::from_values(columns, symbols), places))
    }

    pub fn finish(&mut self) -> Result<(), SolveError> {
        if self.word()?.is_empty() {
            Ok(())
        } else {
            Err(self.unexpected("the end of the input".into()))
        }
    }

    /// An error that quotes the last word.
    pub fn unexpected(&self, expected: String) -> SolveError {
        let word = String::from_utf8_lossy(&self.buffer[self.word.clone()]);
        let found = match word.char_indices().nth(MOST_CHARACTERS_QUOTED) {
            Some((cut, _)) => format!("{:?}...", &word[..cut]),
            None if word.is_empty() => "the end of the input".into(),
            None => format!("{word:?}"),
        };
        self.malformed(expected, found)
    }

    pub fn malformed(&self, expected: String, found: String) -> SolveError {
        SolveError::Malformed { line: self.line, expected, found }
    }
}

fn describe(what: &str, range: &RangeInclusive<usize>) -> String {
    format!("{what} ({} to {})", range.start(), range.end())
}

fn parse_number(word: &[u8]) -> Option<usize> {
    // Any 19 digits fit 64 bits, which spares the loop its overflow checks.
    if !(1..=19).contains(&word.len()) {
        return None;
    }
    let number = word.iter().try_fold(0, |number: u64, byte| {
        byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0'))
    })?;
    usize::try_from(number).ok()
}
