//! Finds the phrases of `phrases.txt` in a sentence. That file explains its own form.

use std::sync::{LazyLock, OnceLock};

use regex_lite::Regex;

use super::meaning::Meaning;
use crate::base::text::regex;
use crate::input::statement::text::{Sentence, Term};

const MARKS: [(char, &str); 6] = [
    ('@', "(?<subject>§(?:(?:, )?(?:and )?§)*)"),
    ('·', " "),
    ('§', r"(?:§\d+ )"),
    ('«', r"(?:«\d+ )"),
    ('¤', r"(?:¤\d+ )"),
    ('~', "[^§¤]"),
];

/// Each heading, with its patterns.
static TABLE: LazyLock<Vec<(&str, Vec<String>)>> = LazyLock::new(|| {
    let mut table: Vec<(&str, Vec<String>)> = Vec::new();
    let lines = include_str!("phrases.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match (line.strip_prefix("    "), table.last_mut()) {
            (Some(more), Some((_, patterns))) if more.starts_with(' ') => {
                patterns.last_mut().into_iter().for_each(|last| *last += more.trim_start());
            }
            (Some(pattern), Some((_, patterns))) => patterns.push(pattern.to_owned()),
            _ => table.push((line, Vec::new())),
        }
    }
    table
});

static PATTERNS: LazyLock<Vec<(Regex, Meaning)>> = LazyLock::new(|| {
    let phrases = TABLE.iter().filter_map(|(heading, it)| Some((Meaning::named(heading)?, it)));
    phrases.flat_map(|(meaning, all)| all.iter().map(move |it| (compiled(it), meaning))).collect()
});

/// The lines of the list with this `name`.
pub(super) fn list(name: &str) -> &'static [String] {
    let found = TABLE.iter().find(|(heading, _)| heading.strip_prefix("list ") == Some(name));
    found.map_or(&[], |(_, lines)| lines)
}

fn compiled(pattern: &str) -> Regex {
    let mut pattern = pattern.to_owned();
    // A list may use those before it.
    for (heading, lines) in TABLE.iter().rev() {
        let Some(name) = heading.strip_prefix("list ").map(|it| format!("{{{it}}}")) else {
            continue;
        };
        if pattern.contains(&name) {
            pattern = pattern.replace(&name, &format!("(?:{})", lines.join("|")));
        }
    }
    regex(&MARKS.iter().fold(pattern, |pattern, (mark, meant)| pattern.replace(*mark, meant)))
}

/// A pattern in the form of the table, which may use its lists.
pub(in crate::input::statement) struct Wording(&'static str, OnceLock<Regex>);

impl Wording {
    pub const fn new(pattern: &'static str) -> Self {
        Self(pattern, OnceLock::new())
    }
}

impl std::ops::Deref for Wording {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| compiled(self.0))
    }
}

pub(super) struct Phrase {
    pub meaning: Meaning,
    /// The terms that it names as its own subject.
    pub subjects: Vec<Term>,
    /// The text of each other group of its pattern.
    pub groups: Vec<String>,
}

/// Takes the phrases out of `part` of a sentence's template, and also returns the rest.
pub(super) fn phrases_in(sentence: &Sentence, part: &str) -> (Vec<Phrase>, String) {
    let (mut rest, mut found) = (part.to_owned(), Vec::new());
    for (pattern, meaning) in &*PATTERNS {
        while let Some(captures) = pattern.captures(&rest) {
            let subject = captures.name("subject");
            let groups = captures.iter().skip(1).flatten().filter(|it| Some(*it) != subject);
            let groups: Vec<_> = groups.collect();
            let subject = subject.map_or("", |it| it.as_str());
            found.push(Phrase {
                meaning: *meaning,
                subjects: sentence.terms_in(subject),
                groups: groups.iter().map(|it| it.as_str().to_owned()).collect(),
            });
            let mut whole = captures.get(0).map_or(0..rest.len(), |it| it.range());
            let mut kept = marks(subject, '§');
            // In "a string S of N letters", `S` stays as the subject. So do the words after `N`.
            if let (Meaning::Length(_), [first, ..], [.., last]) =
                (meaning, &groups[..], &groups[..])
            {
                (whole.end, kept) = (last.end(), marks(&rest[whole.start..first.start()], '§'));
            }
            rest.replace_range(whole, &format!("{kept} "));
        }
    }
    (found, rest.split_whitespace().map(|word| format!("{word} ")).collect())
}

pub(super) fn marks(template: &str, sign: char) -> String {
    template.split(' ').filter(|it| it.starts_with(sign)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_heading_is_known_and_no_phrase_matches_an_empty_sentence() {
        for (heading, _) in &*TABLE {
            assert!(heading.starts_with("list ") || Meaning::named(heading).is_some(), "{heading}");
        }
        assert!(PATTERNS.iter().all(|(pattern, _)| !pattern.is_match(" ")));
    }
}
