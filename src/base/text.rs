//! Making users' bytes safe and short enough to show.

use std::fmt::Write;
use std::io::Read;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::OnceLock;

use bstr::ByteSlice;
use regex_lite::Regex;

pub(crate) const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// One line of text in which control characters and invalid bytes are visible.
pub(crate) fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\0'..='\x1f' | '\x7f' => {
                    text.extend((character as u8).escape_ascii().map(char::from))
                }
                _ if is_hidden(character) => text.extend(character.escape_unicode()),
                _ => text.push(character),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// Like [`escape`], but also for characters that only look like a space, or like nothing.
pub(crate) fn reveal(bytes: &[u8]) -> String {
    escape_where(&escape(bytes), |character| {
        (character.is_whitespace() && character != ' ')
            || matches!(character, '\u{ad}' | '\u{200c}'..='\u{200f}' | '\u{2060}')
    })
}

fn escape_where(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match is_escaped(character) {
            true => escaped.extend(character.escape_unicode()),
            false => escaped.push(character),
        }
    }
    escaped
}

/// Characters that take no room on screen, or reorder what does.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Like [`escape`], but line breaks and tabs stay.
pub(crate) fn escape_lines(bytes: impl AsRef<[u8]>) -> String {
    let line = |line: &[u8]| line.split_str("\t").map(escape).collect::<Vec<_>>().join("\t");
    ByteSlice::lines(bytes.as_ref()).map(line).collect::<Vec<_>>().join("\n")
}

pub(crate) fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The column, from 1, at which a line of code starts after its indentation.
pub(crate) fn first_column(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len() + 1
}

pub(crate) fn first_line(text: impl ToString) -> String {
    text.to_string().lines().take(1).collect()
}

/// The first `count` lines, escaped and clipped, then how many were left out.
pub(crate) fn head(bytes: impl AsRef<[u8]>, count: usize) -> String {
    let mut lines = ByteSlice::lines(bytes.as_ref());
    let mut shown: Vec<_> = lines.by_ref().take(count).map(clipped).collect();
    match lines.count() {
        0 => {}
        more => shown.push(format!("… {}", plural(more, "more line"))),
    }
    shown.join("\n")
}

/// The last `count` lines, escaped and clipped.
pub(crate) fn tail(bytes: impl AsRef<[u8]>, count: usize) -> String {
    let lines = ByteSlice::lines(bytes.as_ref().trim_ascii_end());
    let mut shown: Vec<_> = lines.rev().take(count).map(clipped).collect();
    shown.reverse();
    shown.join("\n")
}

/// What stands above the end of a longer text.
pub(crate) const CUT_MARK: &str = "… earlier lines are left out\n";

/// The `tail`, under a mark if there was more.
pub(crate) fn marked_tail(bytes: &[u8], count: usize) -> String {
    let is_cut = ByteSlice::lines(bytes.trim_ascii_end()).nth(count).is_some();
    let mark = if is_cut { CUT_MARK } else { "" };
    mark.to_owned() + &tail(bytes, count)
}

fn clipped(line: &[u8]) -> String {
    let looks_like_space = |c| matches!(c, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}');
    shorten(&escape_where(&escape_lines(&line[..line.len().min(1024)]), looks_like_space), 200)
}

pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few names, then how many more there are.
pub(crate) fn some_of(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(5).map(AsRef::as_ref).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Like [`some_of`], for files.
pub(crate) fn some_paths(paths: &[PathBuf]) -> String {
    let names = paths.iter().map(|path| escape(path.as_os_str().as_encoded_bytes()));
    some_of(&names.collect::<Vec<_>>())
}

/// Lower-case runs of letters and of digits, so that `Two Sum2` is `two-sum-2`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let characters: Vec<_> = name.to_lowercase().chars().collect();
    let runs = characters.chunk_by(|a, b| {
        (a.is_alphabetic() && b.is_alphabetic()) || (a.is_numeric() && b.is_numeric())
    });
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// `text` with the first of each pair replaced by the second, pair after pair.
pub(crate) fn replace_all(text: &str, pairs: &[(String, String)]) -> String {
    pairs.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to))
}

/// `; did you mean ...?` for the known word closest to `word`, if any is close.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    let near = |candidate: &'a str| {
        let known = candidate.to_lowercase();
        let distance = strsim::osa_distance(&word, &known);
        let shorter = word.chars().count().min(known.chars().count());
        // A word may also have been cut short, or have got an ending.
        let has_same_start = shorter >= 3 && (known.starts_with(&word) || word.starts_with(&known));
        (distance <= (shorter / 3).max(1) || has_same_start).then_some((distance, candidate))
    };
    known
        .into_iter()
        .filter_map(near)
        .min_by_key(|(distance, _)| *distance)
        .map_or_else(String::new, |(_, best)| format!("; did you mean `{best}`?"))
}

/// `source` without its byte-order mark, and as UTF-8 if that mark says UTF-16. All other bytes
/// pass as they are.
pub(crate) fn decoded(source: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

/// What the file would hold had it been saved as UTF-8 without a byte-order mark, and with LF.
pub(crate) fn unix(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    decoded(bytes).read_to_end(&mut text).expect("reading from memory cannot fail");
    text.replace("\r\n", "\n")
}

/// The words of a source that could be names or numbers.
pub(crate) fn identifiers(source: &str) -> impl Iterator<Item = &str> {
    source.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Compiles a pattern that is written in the grader's own source.
pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the grader's own patterns are valid")
}

/// A [`regex`] for a `static`. It is compiled when it is first used.
pub(crate) struct LazyRegex(&'static str, OnceLock<Regex>);

impl LazyRegex {
    pub const fn new(pattern: &'static str) -> Self {
        Self(pattern, OnceLock::new())
    }
}

impl Deref for LazyRegex {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| regex(self.0))
    }
}
