//! Reading a sanitizer's report or a traceback, for the guilty line and its cause in plain words.

use std::borrow::Cow;
use std::path::PathBuf;

use bstr::ByteSlice;

use crate::base::text::regex;
use crate::base::{files, text};
use crate::engine::program::Sources;

pub(crate) struct Crash {
    /// A line that the author wrote.
    pub place: Option<Place>,
    pub cause: String,
    /// The column in the line of `place`, if the runtime gives one.
    pub column: Option<usize>,
    /// The cause, without any value from the run.
    pub kind: &'static str,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Place {
    pub path: PathBuf,
    pub line: usize,
}

const RECURSION: &str = "the stack overflows: the recursion is endless or too deep";
const ENDLESS: &str =
    "the stack overflows: the recursion is endless or too deep, or a local array is too large";

/// What runtimes print, and what that means. The first that matches wins; `{access}` is
/// `reads` or `writes`. The column before `runtime error` tells a sanitizer from the program.
const CAUSES: &[(&str, &str)] = &[
    (
        r"\d: runtime error: index (\S+) out of bounds for type '(.*)'",
        "{access} at index $1, outside an array of type $2",
    ),
    (
        r"\d: runtime error: signed integer overflow: (.*) cannot be represented in type '(.*)'",
        "integer overflow: $1 does not fit in $2",
    ),
    (r"\d: runtime error: division by zero|AddressSanitizer: FPE", "divides by zero"),
    (
        r"\d: runtime error: shift exponent (\S+) is too large for (\S+) type '(.*)'",
        "shifts by $1 places, too far for a $2 $3",
    ),
    (r"\d: runtime error: .*null pointer", "uses a null pointer"),
    (
        r"\d: runtime error: execution reached the end of a value-returning function",
        "this function ends without returning a value",
    ),
    (r"\d: runtime error: (.*)", "undefined behaviour: $1"),
    (
        concat!(
            r"[Ee]rror: attempt to subscript container with out-of-bounds\s+index\s+(\S+),\s+",
            r"but\s+container\s+only\s+holds\s+(\d+)"
        ),
        "{access} at index $1 of a container of size $2",
    ),
    (
        r"(?s)\s[Ee]rror: ((?:attempt to|comparison|elements in|function requires) .*?)\.\n",
        "misuses a container: $1",
    ),
    (r"Assertion [`'](.*)' failed", "the assertion `$1` does not hold"),
    (r"Assertion failed: \((.*)\), function ", "the assertion `$1` does not hold"),
    (r"Assertion failed: (.*), file .*, line \d", "the assertion `$1` does not hold"),
    (r"(?s)Assertion failed!.*?Expression: ([^\n]*)", "the assertion `$1` does not hold"),
    (
        r"terminating (?:due to|with) uncaught exception of type (\S+?)(?:: (.*))?\n",
        "throws $1, which nothing catches. $2",
    ),
    (
        r"terminate called after throwing an instance of '(.*)'(?:\s+what\(\): +(.*))?",
        "throws $1, which nothing catches. $2",
    ),
    (r"AddressSanitizer: stack-overflow|has overflowed its stack|StackOverflowError", ENDLESS),
    (r"RecursionError", "the recursion is endless, or deeper than `sys.setrecursionlimit` allows"),
    (r"Maximum call stack size", RECURSION),
    (r"AddressSanitizer: heap-buffer-overflow", "{access} outside an allocated array"),
    (r"AddressSanitizer: global-buffer-overflow", "{access} outside a global array"),
    (
        r"AddressSanitizer: (?:dynamic-)?stack-buffer-(?:over|under)flow",
        "{access} outside a local array",
    ),
    (
        r"AddressSanitizer: (?:heap-use-after-free|stack-use-after-\w+)",
        "{access} memory that was already freed",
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
    (r"Unhandled Exception:\n(?:\w+\.)*(.*)", "throws $1"),
    (r"(?m)^\S+\.rb:\d+:in .*?': (.*) \((\w+)\)$", "raises $2: $1"),
    (r"Runtime error 201 at|ERangeError", "an index or a value is out of its range"),
    (r"Runtime error 215 at|EIntOverflow", "an integer overflows"),
    (r"Runtime error 200 at|EDivByZero", "divides by zero"),
    (r"(?m)^panic: (.*)", "panics: $1"),
    (r"(?m)^(\w*Error: .*)\n +at ", "throws $1"),
];

pub(crate) fn read(report: &str, sources: &Sources) -> Option<Crash> {
    let (found, meaning) = CAUSES
        .iter()
        .find_map(|(pattern, meaning)| Some((regex(pattern).captures(report)?, *meaning)))?;
    let meaning = if meaning == ENDLESS { stack_fault(report) } else { meaning };
    let mut cause = String::new();
    found.expand(meaning, &mut cause);

    // Python lists the innermost frame last; all others list it first, from the message's line on.
    let mention = match report.rfind("Traceback (most recent call last):") {
        Some(start) => mentions(&report[start..], sources).pop(),
        None => {
            let start = report[..found.get(0)?.start()].rfind('\n').unwrap_or(0);
            let mut parts = [&report[start..], report].into_iter();
            // Java's innermost frame is then the start of a method, and the next one its call.
            let depth = usize::from(found.get(0)?.as_str() == "StackOverflowError");
            parts.find_map(|part| mentions(part, sources).into_iter().nth(depth))
        }
    };
    let is_stored = |(place, column): &(Place, Option<usize>)| {
        Some(is_assigned(&sources.own_line(&place.path, place.line)?.to_str_lossy(), *column))
    };
    let writes = report.contains("WRITE of size")
        || report.contains("WRITE memory")
        || (!report.contains("READ ") && mention.as_ref().and_then(is_stored) == Some(true));
    let cause = cause.replace("{access}", if writes { "writes" } else { "reads" });
    let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
    Some(Crash {
        column: mention.as_ref().and_then(|(_, column)| *column),
        place: mention.map(|(place, _)| place),
        cause: text::shorten(&text::escape(cause), 300),
        kind: kind(meaning),
    })
}

/// Standard error without the parts of AddressSanitizer's report that hide the rest: the frames in
/// libraries, and the map of memory at its end.
pub(super) fn abridged(stderr: &[u8]) -> Cow<'_, [u8]> {
    let Some(start) = stderr.find("==ERROR: AddressSanitizer") else { return stderr.into() };
    let library_frame = regex(r"^ +#\d+ 0x\w+ .*(?:in __| /usr/| \.\./|/include/|\+0x\w+\))");
    let report = stderr[start..].lines_with_terminator();
    let told = report.take_while(|line| !line.starts_with(b"SUMMARY: ")).filter(|line| {
        !line.trim_ascii().is_empty() && !library_frame.is_match(&line.to_str_lossy())
    });
    bstr::concat([&stderr[..start]].into_iter().chain(told)).into()
}

/// Each of the author's lines that `report` names, with the column if it gives one.
pub(crate) fn mentions(report: &str, sources: &Sources) -> Vec<(Place, Option<usize>)> {
    // Pascal names the line first, and `assert` outside Linux has its own form.
    let report = &regex(r"  line (\d+) of (.+)").replace_all(report, " $2:$1");
    let report = &regex(r#"(?i)file:? ([^\s"]+), line (\d+)"#).replace_all(report, " $1:$2");
    let mention = regex(r#"(?:^|[\s/\\("])([^\s/\\("]+?)(?::|", line )(\d+)(?::(\d+))?"#);
    let place = |found: regex_lite::Captures| {
        let before = &report[..found.get(1)?.end()];
        let is_meant = |path: &&std::path::Path| {
            let name = files::name(path);
            name.ends_with(&found[1]) && before.ends_with(&name)
        };
        let namesakes = sources.own_files().map(|(path, _)| path).filter(is_meant);
        let path = namesakes.max_by_key(|path| before.ends_with(&*path.to_string_lossy()))?;
        let column = found.get(3).and_then(|column| column.as_str().parse().ok());
        Some((Place { path: path.to_owned(), line: found[2].parse().ok()? }, column))
    };
    mention.captures_iter(report).filter_map(place).collect()
}

/// AddressSanitizer calls any fault near the stack an overflow, also one from a wild index.
fn stack_fault(report: &str) -> &'static str {
    let registers = regex(r"stack-overflow on address 0x(\w+) \(pc \w+ bp 0x(\w+)");
    let Some(found) = registers.captures(report) else { return ENDLESS };
    let frames = regex(r"(?m)^ +#\d+ (0x\w+)");
    let callers: Vec<_> = frames.captures_iter(report).map(|frame| frame[1].to_owned()).collect();
    let [address, frame] = [1, 2].map(|group| u64::from_str_radix(&found[group], 16).ok());
    if callers.iter().collect::<std::collections::HashSet<_>>().len() < callers.len() {
        RECURSION
    } else if address > frame {
        "{access} at a bad index, far outside a local array"
    } else {
        "the stack overflows: a local array is too large"
    }
}

fn kind(meaning: &'static str) -> &'static str {
    if !meaning.contains(['$', '{']) {
        meaning
    } else if meaning.starts_with("integer overflow") {
        "an integer overflows"
    } else if meaning.contains("index") || meaning.contains("array") {
        "it goes outside an array"
    } else if ["raises", "throws", "panics"].iter().any(|verb| meaning.starts_with(verb)) {
        "the program stops here with an error"
    } else {
        "a run-time check fails here"
    }
}

/// Whether the subscript at `column`, or else the line's first, is given a value. The bounds checks
/// do not say.
fn is_assigned(line: &str, column: Option<usize>) -> bool {
    let start =
        column.map_or_else(|| line.find('[').unwrap_or(0), |column| column.saturating_sub(1));
    let (before, after) = line.split_at_checked(start).unwrap_or(("", line));
    regex(r"^[^\]]*\](?:\[[^\]]*\])*\s*(?:\+\+|--|[-+*/%|&^]?=[^=])").is_match(after)
        || regex(r"(?:cin\s*>>|scanf\s*\()[^;]*$").is_match(before)
}
