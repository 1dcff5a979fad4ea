//! Showing a difference: one line of words, and a few lines of diff around the place.

use std::io::{self, Read, Seek};

use bstr::ByteSlice;
use similar::{Algorithm, ChangeTag};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::place::Place;
use super::rule::{Comparison, Mode};
use super::scan::{Offsets, are_equal, is_space};
use crate::base::model::{DiffLine, Hint, Side};
use crate::base::text::{escape, reveal, shorten};

pub(crate) struct Difference {
    pub message: String,
    pub diff: Vec<DiffLine>,
    /// Where the two texts part.
    pub at: Offsets,
    /// Set if nothing but whitespace or letter case differs.
    pub(super) only: Option<Hint>,
}

const LINES_AROUND: usize = 2;
/// How much of a long line is shown on each side of the difference.
const COLUMNS_AROUND: usize = 40;
/// In a token that agrees for longer than this, only the differing character is marked.
const WORD_BYTES: usize = COLUMNS_AROUND / 2;

/// One side of a difference.
struct Excerpt {
    side: Side,
    place: Place,
    /// The end of its last token, if its line ends there while the other side's goes on.
    line_end: Option<Place>,
}

#[derive(Clone, Copy, PartialEq)]
enum Differing {
    Tokens,
    Whitespace,
    /// One line ends, and the other has a further token.
    Length,
}

pub(super) fn describe(
    rule: &Comparison,
    answer: &mut (impl Read + Seek),
    output: &mut (impl Read + Seek),
    start: Offsets,
    at: Offsets,
) -> io::Result<Difference> {
    let mut expected = Place::read(answer, start.answer, at.answer)?;
    let mut actual = Place::read(output, start.output, at.output)?;
    expected.keep_up_with(&actual);
    actual.keep_up_with(&expected);
    let (expected, actual, differing) = align(expected, actual);
    let line_end = |it: &Place, other: &Place| {
        let has_moved_on = !it.is_on_line_of_previous_token();
        let distance = it.distance_to_previous_token()?;
        (has_moved_on && other.is_on_line_of_previous_token()).then_some(distance as u64)
    };
    let answer_end = line_end(&expected, &actual)
        .map(|distance| Place::read(answer, start.answer, at.answer - distance))
        .transpose()?;
    let output_end = line_end(&actual, &expected)
        .map(|distance| Place::read(output, start.output, at.output - distance))
        .transpose()?;
    let expected = Excerpt { side: Side::Expected, place: expected, line_end: answer_end };
    let actual = Excerpt { side: Side::Actual, place: actual, line_end: output_end };
    let wanted = name(&expected.place, differing, "the end of the output");
    let is_empty = actual.place.before.is_empty();
    let got = name(
        &actual.place,
        differing,
        if is_empty { "no output" } else { "the end of the output" },
    );
    let mut message =
        format!("{}: expected {wanted}, got {got}", position(&expected, &actual, differing));
    message.extend(look_alikes(&wanted, &got));
    Ok(Difference { message, diff: diff(rule, &expected, &actual, differing), at, only: None })
}

/// The code points at which two texts part, if they may look the same: an accent that is stored
/// in two ways, or a Latin letter and its twin from another alphabet.
fn look_alikes(wanted: &str, got: &str) -> Option<String> {
    let is_twin = |one: char, other: char| {
        one.is_ascii_alphabetic() && ('\u{370}'..='\u{4ff}').contains(&other)
    };
    let place = wanted.chars().zip(got.chars()).position(|(one, other)| one != other)?;
    let (one, other) = (wanted.chars().nth(place)?, got.chars().nth(place)?);
    let code_points = |text: &str| {
        let rest = text.chars().skip(place).enumerate();
        let letter = rest.take_while(|(index, c)| *index == 0 || is_combining_mark(*c));
        letter.map(|(_, c)| format!("U+{:04X}", u32::from(c))).collect::<Vec<_>>().join(" ")
    };
    (wanted.nfkc().eq(got.nfkc()) || is_twin(one, other) || is_twin(other, one)).then(|| {
        let (wanted, got) = (code_points(wanted), code_points(got));
        format!(
            " (the characters look alike, but the answer has {wanted} and the output has {got})"
        )
    })
}

/// Where one line ends and the other goes on, the difference is the next token, not its blank.
fn align(expected: Place, actual: Place) -> (Place, Place, Differing) {
    let is_after_token = |place: &Place| place.rest_of_token().is_empty();
    if !is_after_token(&expected) || !is_after_token(&actual) {
        let are_spaced_otherwise = expected.start_of_token().is_empty()
            && [&expected, &actual]
                .iter()
                .any(|place| is_after_token(place) && !place.after.is_empty());
        let differing =
            if are_spaced_otherwise { Differing::Whitespace } else { Differing::Tokens };
        return (expected, actual, differing);
    }
    let goes_on = |it: &Place, other: &Place| {
        !it.is_at_line_end() && other.is_at_line_end() && it.next_token() != other.next_token()
    };
    if goes_on(&expected, &actual) {
        (expected.after_blanks(), actual, Differing::Length)
    } else if goes_on(&actual, &expected) {
        (expected, actual.after_blanks(), Differing::Length)
    } else {
        (expected, actual, Differing::Whitespace)
    }
}

/// A place in the output. A line that is missing altogether goes by its number in the answer.
fn position(expected: &Excerpt, actual: &Excerpt, differing: Differing) -> String {
    let place = match &actual.line_end {
        Some(end) if actual.place.after.is_empty() => end,
        _ if !actual.has_line() => &expected.place,
        _ => &actual.place,
    };
    match place.column - marked(place, differing).0 as u64 {
        1 => format!("line {}", place.line),
        column => format!("line {}, column {column}", place.line),
    }
}

/// How many bytes before and after the place make up the differing part.
fn marked(place: &Place, differing: Differing) -> (usize, usize) {
    let (start, rest) = (place.start_of_token(), place.rest_of_token());
    if rest.is_empty() && (differing != Differing::Tokens || start.is_empty()) {
        return (0, place.rest_of_line().iter().take_while(|byte| is_space(**byte)).count());
    }
    if start.len() <= WORD_BYTES {
        return (start.len(), rest.len());
    }
    // The texts may part in the middle of a character.
    let token = [start, rest].concat();
    let character = token.char_indices().find(|(_, end, _)| *end > start.len());
    character.map_or((0, 0), |(from, end, _)| (start.len() - from, end - start.len()))
}

/// What stands at the place, in words.
fn name(place: &Place, differing: Differing, end: &str) -> String {
    let token = [&clip_start(place.start_of_token(), WORD_BYTES), place.rest_of_token()].concat();
    let is_token =
        !place.rest_of_token().is_empty() || (differing == Differing::Tokens && !token.is_empty());
    match place.after.first() {
        _ if is_token => format!("\"{}\"", shorten(&reveal(&token), COLUMNS_AROUND)),
        None => end.to_owned(),
        Some(byte) if *byte == b'\n' || differing == Differing::Length => {
            "the end of the line".to_owned()
        }
        Some(b' ') => "a space".to_owned(),
        Some(byte) => format!("\"{}\"", escape([*byte])),
    }
}

fn clip_start(bytes: &[u8], keep: usize) -> Vec<u8> {
    match bytes.char_indices().rev().nth(keep) {
        Some((_, end, _)) => ["…".as_bytes(), &bytes[end..]].concat(),
        None => bytes.to_vec(),
    }
}

impl Excerpt {
    /// False behind the text's last line break.
    fn has_line(&self) -> bool {
        !self.place.after.is_empty() || !self.place.start_of_line().is_empty()
    }

    fn start(&self) -> &Place {
        self.line_end.as_ref().unwrap_or(&self.place)
    }

    /// The lines that hold the difference.
    fn rows(&self, differing: Differing) -> Vec<DiffLine> {
        let short = self
            .line_end
            .iter()
            .map(|end| DiffLine { mark: None, ..marked_row(self.side, end, differing) });
        short
            .chain(self.has_line().then(|| marked_row(self.side, &self.place, differing)))
            .collect()
    }
}

fn marked_row(side: Side, place: &Place, differing: Differing) -> DiffLine {
    let (back, ahead) = marked(place, differing);
    let at = place.start_of_line().len();
    let line = [place.start_of_line(), place.rest_of_line()].concat();
    let (start, part, rest) =
        (&line[..at - back], &line[at - back..at + ahead], &line[at + ahead..]);
    let start = escape(clip_start(start, COLUMNS_AROUND));
    let (part, rest) = match differing {
        Differing::Tokens | Differing::Length => {
            (reveal(part.trim_ascii()), escape(rest.trim_ascii_end()))
        }
        Differing::Whitespace => {
            let (part, ends) = part.strip_suffix(b"\n").map_or((part, ""), |part| (part, "↵"));
            (reveal(part).replace(' ', "·") + ends, escape(rest.trim_ascii_end()))
        }
    };
    let part = shorten(&part, COLUMNS_AROUND);
    let from = start.chars().count();
    let mark = (!part.is_empty()).then(|| (from, from + part.chars().count()));
    let text = start + &part + &shorten(&rest, COLUMNS_AROUND);
    DiffLine { side, line: place.line, text, mark }
}

fn plain_row(side: Side, line: u64, bytes: &[u8]) -> DiffLine {
    let text = shorten(&escape(bytes.trim_ascii_end()), 2 * COLUMNS_AROUND);
    DiffLine { side, line, text, mark: None }
}

fn diff(
    rule: &Comparison,
    expected: &Excerpt,
    actual: &Excerpt,
    differing: Differing,
) -> Vec<DiffLine> {
    let (old, new) = (expected.rows(differing), actual.rows(differing));
    let look_alike = old.iter().map(|row| &row.text).eq(new.iter().map(|row| &row.text));
    let mut rows = earlier_rows(rule, expected.start(), actual.start(), look_alike);
    rows.extend(old.into_iter().chain(new));
    // Otherwise the later lines are out of step, and pairing them would mislead.
    if expected.line_end.is_none() && actual.line_end.is_none() {
        rows.extend(later_rows(rule, &expected.place, &actual.place));
    }
    rows
}

/// Tokens may agree though their lines do not. If a token too many or too few has put them out of
/// step, the differing lines may `look_alike`, and only an earlier pair shows why.
fn earlier_rows(
    rule: &Comparison,
    expected: &Place,
    actual: &Place,
    look_alike: bool,
) -> Vec<DiffLine> {
    let (old, new) = (expected.earlier_lines(), actual.earlier_lines());
    let matching = old.iter().zip(&new).take_while(|(old, new)| are_equal(rule, old, new)).count();
    let row = |side, place: &Place, lines: &[&[u8]], back: usize| {
        Some(plain_row(side, place.line - 1 - back as u64, lines.get(back).copied()?))
    };
    let mut rows = Vec::new();
    if look_alike {
        rows.extend(row(Side::Expected, expected, &old, matching));
        rows.extend(row(Side::Actual, actual, &new, matching));
    }
    rows.extend(
        (0..matching.min(LINES_AROUND))
            .rev()
            .filter_map(|back| row(Side::Both, actual, &new, back)),
    );
    rows
}

fn later_rows(rule: &Comparison, expected: &Place, actual: &Place) -> Vec<DiffLine> {
    let old: Vec<_> = expected.later_lines().take(LINES_AROUND).collect();
    let new: Vec<_> = actual.later_lines().take(LINES_AROUND).collect();

    // Lines that the rule takes for the same get the same number.
    let number = |line: &&[u8]| old.iter().position(|known| are_equal(rule, known, line));
    let (old_numbers, new_numbers): (Vec<_>, Vec<_>) =
        (old.iter().map(number).collect(), new.iter().map(number).collect());
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old_numbers, &new_numbers);
    let changes =
        operations.iter().flat_map(|operation| operation.iter_changes(&old_numbers, &new_numbers));
    let row = |change: similar::Change<_>| {
        let (side, place, lines, index) = match change.tag() {
            ChangeTag::Equal => (Side::Both, actual, &new, change.new_index()?),
            ChangeTag::Delete => (Side::Expected, expected, &old, change.old_index()?),
            ChangeTag::Insert => (Side::Actual, actual, &new, change.new_index()?),
        };
        let mut row = plain_row(side, place.line + 1 + index as u64, lines[index]);
        if rule.mode == Mode::Exact && side != Side::Both {
            let line = lines[index].strip_suffix(b"\n").unwrap_or(lines[index]);
            row.text += &reveal(&line[line.trim_ascii_end().len()..]).replace(' ', "·");
            row.text = shorten(&row.text, 2 * COLUMNS_AROUND);
        }
        Some(row)
    };
    changes.filter_map(row).collect()
}
