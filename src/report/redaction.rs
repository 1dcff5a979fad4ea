//! Keeping the text of a problem's own files out of compiler messages and tracebacks.
//!
//! A teacher's driver often holds tests with their answers. Lines that quote such a file are left
//! out, and so is each other word that only those files have. A student still learns the name of a
//! function that the driver misses.

use std::collections::HashSet;

use regex_lite::Captures;

use crate::base::text::{LazyRegex, identifiers};
use crate::workflows::class::SourceText;

const MASK: &str = "…";
/// A shorter line, such as `ok`, may be printed without being a quotation.
const MIN_QUOTED_BYTES: usize = 8;

/// Words of compilers' messages. They tell nothing, even if a problem's file has them too.
const COMMON: &str = "abstract access actual after all already also and any applied are argument \
    arguments array assert assertion attribute auto been before bool boolean but byte call called \
    can candidate cannot case char class compile conflicting const constructor context conversion \
    convert converted could declaration declared default defined definition did differ directory \
    does double empty error errors exception exist exit exited expected expression failed false \
    few field file find first float for formal found from function given has have here hint \
    implicit import incompatible index input instance int integer invalid java lang last length \
    line list lists literal location long main make many match matching mean member method missing \
    module most multiple must name named new non none not note null number object one only out \
    output parameter pointer positional previous print private program provided public range \
    reason recent reference referenced required return returned should static status std str \
    string struct such symbol takes than that the this thread too traceback true type types \
    undefined unknown unsigned use used value variable vector void warning was were when which \
    with you your zero";

/// A word or a number, with what marks it as a line's or a column's number.
static WORD: LazyRegex =
    LazyRegex::new(r"((?:\.\w+|\d)?(?::\d+)+\b|, line \d+)|(?:\w|[^\x00-\x7f‘’…])+");
/// The margin before a quoted line, as GCC, clang and rustc print it.
static MARGIN: LazyRegex = LazyRegex::new(r"^\s*\d*\s*\|");
/// How compilers and runtimes name what the student should have defined.
static WANTED: LazyRegex = LazyRegex::new(concat!(
    r"(?:symbol: +\w+|undefined reference to|undefined:|declaration of function|member named",
    r"|undeclared identifier|unknown type name|no attribute|import name|module named",
    r"|cannot find (?:function|type|value)|NameError: name) [`'‘]?([\w:]+)",
    r"|(\w+)['’]? (?:was not declared|undeclared|does not name|is not (?:defined|a function))",
    r"|error: ([\w.]+): No such file",
));

/// A failed assertion's expression, or an exception's message.
static CLAIM: LazyRegex = LazyRegex::new(
    r"(Assertion (?:`|failed: \(?)|(?:Error|Exception): )(.+?)(' failed|\), function |$)",
);

/// What only the problem's own files hold, among the files of one submission.
pub(super) struct Secrets<'a> {
    lines: HashSet<&'a str>,
    /// `None` if the results hold only a part of those files, so that any word may be theirs.
    words: Option<HashSet<&'a str>>,
    /// The words of the student's own sources, and of the files' names.
    known: HashSet<&'a str>,
}

impl<'a> Secrets<'a> {
    /// `None` if the problem gave the submission no files.
    pub fn of(sources: &'a [SourceText]) -> Option<Self> {
        let (given, own): (Vec<_>, Vec<_>) = sources.iter().partition(|source| source.given);
        given.first()?;
        let lines_of = |all: &[&'a SourceText]| -> HashSet<&'a str> {
            all.iter().flat_map(|source| source.text.lines()).map(str::trim).collect()
        };
        let names = sources.iter().map(|source| &source.name);
        let is_whole = !given.iter().any(|source| source.is_cut());
        Some(Self {
            lines: &lines_of(&given) - &lines_of(&own),
            words: is_whole.then(|| given.iter().flat_map(|it| identifiers(&it.text)).collect()),
            known: names
                .chain(own.iter().map(|it| &it.text))
                .flat_map(|it| identifiers(it))
                .collect(),
        })
    }

    /// Whether `output` has a line of the problem's files that `public` does not have.
    pub fn is_quoted_in(&self, output: &str, public: &str) -> bool {
        let mut lines = output.lines().map(str::trim).filter(|it| it.len() >= MIN_QUOTED_BYTES);
        lines.any(|line| self.lines.contains(line) && !public.contains(line))
    }

    /// `message` without the secrets. The words of `public` are none.
    pub fn redact(&self, message: &str, public: &str) -> String {
        let wanted = WANTED.captures_iter(message);
        let wanted = wanted.filter_map(|found| found.iter().skip(1).flatten().next());
        let allowed: HashSet<_> =
            wanted.map(|it| it.as_str()).chain([public]).flat_map(identifiers).collect();
        let mask = |found: &Captures| match found.get(1).is_none() && self.is_secret(&found[0]) {
            true if !allowed.contains(&found[0]) => MASK.to_owned(),
            _ => found[0].to_owned(),
        };
        let (mut kept, mut is_in_quotation) = (Vec::new(), false);
        for line in message.lines() {
            let margin = MARGIN.find(line).map_or(0, |margin| margin.end());
            let text = line[margin..].trim();
            // The lines that point into a quotation have a margin without a number, or only signs.
            let points = (margin > 0 && !line[..margin].contains(|c: char| c.is_ascii_digit()))
                || (!text.is_empty() && text.chars().all(|c| "^~ ".contains(c)));
            is_in_quotation =
                (!text.is_empty() && self.lines.contains(text)) || (is_in_quotation && points);
            if !is_in_quotation {
                let line = CLAIM.replace(line, |found: &Captures| match self.holds(&found[2]) {
                    true => format!("{}{MASK}{}", &found[1], &found[3]),
                    false => found[0].to_owned(),
                });
                kept.push(WORD.replace_all(&line, &mask).into_owned());
            }
        }
        kept.join("\n")
    }

    /// Whether `text` is a part of a line of the problem's files.
    fn holds(&self, text: &str) -> bool {
        text.len() >= MIN_QUOTED_BYTES && self.lines.iter().any(|line| line.contains(text))
    }

    fn is_secret(&self, word: &str) -> bool {
        let is_short =
            word.len() <= if word.starts_with(|c: char| c.is_ascii_digit()) { 1 } else { 2 };
        !is_short
            && !["Error", "Exception"].iter().any(|ending| word.ends_with(ending))
            && !self.known.contains(word)
            && self
                .words
                .as_ref()
                .is_none_or(|secret| identifiers(word).any(|it| secret.contains(it)))
            && !COMMON.split(' ').any(|common| common.eq_ignore_ascii_case(word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn redacted(driver: &str, message: &str) -> String {
        let source = |name: &str, text: &str, given| SourceText {
            name: name.into(),
            text: text.into(),
            given,
        };
        let sources = [source("driver.c", driver, true), source("add.c", "int add(int a);", false)];
        Secrets::of(&sources).unwrap().redact(message, "")
    }

    #[test]
    fn a_quoted_line_goes_with_the_lines_that_point_into_it() {
        let message = "driver.c:14:9: error: too many arguments to function ‘add’\n   \
            14 |     add(14, 9);\n      |     ^~~\n    1 | int add(int a);\n      |     ^~~";
        assert_eq!(
            redacted("add(14, 9);\n// too many for this function", message),
            "driver.c:14:9: error: too many arguments to function ‘add’\n    \
             1 | int add(int a);\n      |     ^~~"
        );
    }

    #[test]
    fn other_words_of_the_driver_are_masked_but_a_missing_name_is_not() {
        let driver = "void wombat() { assert(mul(771177) == 5, \"känguru\"); }";
        let message = "In function ‘wombat’:\nundefined reference to `mul'\nfailed: 771177 känguru";
        let expected = "In function ‘…’:\nundefined reference to `mul'\nfailed: … …";
        assert_eq!(redacted(driver, message), expected);
    }
}
