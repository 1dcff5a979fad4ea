//! Reading a sanitizer's report or a traceback, for the guilty line and its cause in plain words.

use std::fmt;

use bstr::ByteSlice;
use regex_lite::{Captures, Regex};

use crate::program::Sources;
use crate::{files, text};

pub(crate) struct Diagnosis {
    /// The file, its line's number and that line's text.
    pub place: Option<(String, usize, String)>,
    pub cause: String,
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.place {
            Some((file, line, source)) => {
                write!(formatter, "{file}:{line}: {}\n{line:>5} | {source}", self.cause)
            }
            None => formatter.write_str(&self.cause),
        }
    }
}

const ENDLESS: &str =
    "the stack overflows: the recursion is endless or too deep, or a local array is too large";

/// What runtimes print, and what that means. The first that matches wins; `{access}` is `reads` or `writes`.
const CAUSES: &[(&str, &str)] = &[
    (
        r"runtime error: index (\S+) out of bounds for type '(.*)'",
        "{access} at index $1, outside an array of type $2",
    ),
    (
        r"runtime error: signed integer overflow: (.*) cannot be represented in type '(.*)'",
        "integer overflow: $1 does not fit in $2",
    ),
    (r"runtime error: division by zero|AddressSanitizer: FPE", "divides by zero"),
    (
        r"runtime error: shift exponent (\S+) is too large for (\S+) type '(.*)'",
        "shifts by $1 places, too far for a $2 $3",
    ),
    (r"runtime error: .*null pointer", "uses a null pointer"),
    (
        r"runtime error: execution reached the end of a value-returning function",
        "this function ends without returning a value",
    ),
    (r"runtime error: (.*)", "undefined behaviour: $1"),
    (
        r"Error: attempt to subscript container with out-of-bounds index (\S+), but\s+container\s+only\s+holds\s+(\d+)",
        "{access} at index $1 of a container of size $2",
    ),
    (
        r"(?s)\nError: (attempt to .*?|comparison .*?|elements in .*?|function requires .*?)\.\n",
        "misuses a container: $1",
    ),
    (r"Assertion [`'](.*)' failed", "the assertion `$1` does not hold"),
    (
        r"terminate called after throwing an instance of '(.*)'(?:\s+what\(\): +(.*))?",
        "throws $1, which nothing catches. $2",
    ),
    (
        r"AddressSanitizer: stack-overflow|has overflowed its stack|StackOverflowError|RecursionError|Maximum call stack size",
        ENDLESS,
    ),
    (r"AddressSanitizer: heap-buffer-overflow", "{access} outside an allocated array"),
    (r"AddressSanitizer: global-buffer-overflow", "{access} outside a global array"),
    (r"AddressSanitizer: (?:dynamic-)?stack-buffer-(?:over|under)flow", "{access} outside a local array"),
    (
        r"AddressSanitizer: (?:heap-use-after-free|stack-use-after-\w+)",
        "{access} memory that is already released",
    ),
    (r"AddressSanitizer: SEGV", "{access} through a bad pointer, or far outside an array"),
    (r"AddressSanitizer: ABRT", "the program aborts"),
    (r"ERROR: AddressSanitizer: (.*?)(?: on .*)?\n", "misuses memory: $1"),
    (
        r"panicked at .*\nattempt to (.*) with overflow",
        "integer overflow: the attempt to $1 does not fit its type",
    ),
    (r"panicked at .*\n(.*)", "panics: $1"),
    (r#"Exception in thread "[^"]*" (?:\w+\.)*(.*)"#, "throws $1"),
    (r"(?s)Traceback \(most recent call last\):.*\n([A-Za-z_][\w.]*(?::[^\n]*)?)\n", "raises $1"),
    (r"(?m)^panic: (.*)", "panics: $1"),
    (r"(?m)^(\w*Error: .*)\n +at ", "throws $1"),
];

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns in this file are valid")
}

pub(super) fn read(report: &str, sources: &Sources) -> Option<Diagnosis> {
    let (found, meaning) =
        CAUSES.iter().find_map(|(pattern, meaning)| Some((regex(pattern).captures(report)?, meaning)))?;
    let mut cause = String::new();
    found.expand(meaning, &mut cause);

    // Python lists the innermost frame last; all others list it first, from the message's line on.
    let traceback = report.rfind("Traceback (most recent call last):");
    let start = traceback
        .unwrap_or_else(|| report[..found.get(0).map_or(0, |whole| whole.start())].rfind('\n').unwrap_or(0));
    let names: Vec<_> = sources.files.keys().map(|path| regex_lite::escape(&files::name(path))).collect();
    let mention = regex(&format!(r#"(?:^|[\s/("])({})(?::|", line )(\d+)(?::(\d+))?"#, names.join("|")));
    let mut mentions = mention.captures_iter(&report[start..]);
    let mention = if traceback.is_some() {
        mentions.last()
    } else {
        mentions.next().or_else(|| mention.captures(report))
    };
    let line = mention.as_ref().and_then(|mention| source_line(mention, sources));

    let column = mention.as_ref().and_then(|mention| mention.get(3)?.as_str().parse().ok());
    let writes = report.contains("WRITE of size")
        || report.contains("WRITE memory")
        || (!report.contains("READ ") && line.as_ref().is_some_and(|(.., text)| is_assigned(text, column)));
    let cause = cause
        .replace("{access}", if writes { "writes" } else { "reads" })
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let place = line.map(|(file, number, line)| {
        (text::escape(file), number, text::shorten(&text::escape_lines(line.trim()), 160))
    });
    Some(Diagnosis { place, cause: text::shorten(&text::escape(cause), 300) })
}

fn source_line(mention: &Captures, sources: &Sources) -> Option<(String, usize, String)> {
    let (name, number) = (&mention[1], mention[2].parse::<usize>().ok()?);
    let (_, content) = sources.files.iter().find(|(path, _)| files::name(path) == name)?;
    let users_name = sources.renamed.iter().find(|(ours, _)| ours == name).map_or(name, |(_, theirs)| theirs);
    Some((
        users_name.to_owned(),
        number,
        content.lines().nth(number.checked_sub(1)?)?.to_str_lossy().into_owned(),
    ))
}

/// Whether the subscript at `column`, or else the line's first, is given a value. The bounds checks
/// do not say.
fn is_assigned(line: &str, column: Option<usize>) -> bool {
    let (before, after) = line.split_at_checked(column.unwrap_or(1).saturating_sub(1)).unwrap_or(("", line));
    regex(r"^[^\]]*\](?:\[[^\]]*\])*\s*(?:\+\+|--|[-+*/%|&^]?=[^=])").is_match(after)
        || regex(r"(?:cin\s*>>|scanf\s*\()[^;]*$").is_match(before)
}
