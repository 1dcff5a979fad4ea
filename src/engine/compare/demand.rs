//! What a case may ask of a run besides an exact answer.

use std::fmt;

use bstr::ByteSlice;
use regex_lite::Regex;

use super::rule::{Comparison, Mode};
use super::vpl::VplCase;
use crate::base::text;

#[derive(Clone, Debug)]
pub(crate) enum Demand {
    Contains(String),
    /// With the pattern as it was written.
    Matches(Regex, String),
    /// What a call must print, besides the value that it returns.
    Prints(String),
    /// The name of a file, and its text.
    Writes(String, String),
    Vpl(VplCase),
}

/// How a program must end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Exit {
    Code(i32),
    Nonzero,
    Any,
}

impl Default for Exit {
    fn default() -> Self {
        Self::Code(0)
    }
}

impl Exit {
    pub const CHOICES: &str = "expected an exit code from 0 to 255, nonzero or any";

    pub fn parse(text: &str) -> Option<Self> {
        match text.trim() {
            "nonzero" => Some(Self::Nonzero),
            "any" => Some(Self::Any),
            code => code.parse::<u8>().ok().map(|code| Self::Code(code.into())),
        }
    }

    pub fn allows(self, code: i32) -> bool {
        match self {
            Self::Code(wanted) => code == wanted,
            Self::Nonzero => code != 0,
            Self::Any => true,
        }
    }

    pub fn is_usual(self) -> bool {
        self == Self::default()
    }

    pub fn in_words(self) -> String {
        match self {
            Self::Code(code) => format!("exit code {code}"),
            Self::Nonzero => "an exit code other than 0".to_owned(),
            Self::Any => "any exit code".to_owned(),
        }
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Code(code) => write!(out, "{code}"),
            Self::Nonzero => out.write_str("nonzero"),
            Self::Any => out.write_str("any"),
        }
    }
}

impl Demand {
    /// `^` and `$` match at each line.
    pub fn matching(pattern: &str) -> Result<Self, regex_lite::Error> {
        let regex = regex_lite::RegexBuilder::new(pattern).multi_line(true).build()?;
        Ok(Self::Matches(regex, pattern.to_owned()))
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Contains(part) => format!("a text that contains: {part}"),
            Self::Matches(_, pattern) => format!("a text that matches the pattern: {pattern}"),
            Self::Prints(output) => format!("this output: {output}"),
            Self::Writes(name, content) => format!("the file {name}, with this text:\n{content}"),
            Self::Vpl(case) => case.in_words(),
        }
    }

    /// Why `output` lacks the text or the pattern that this asks for, if it does.
    pub fn missing_in(&self, output: &[u8], rule: &Comparison) -> Option<String> {
        let (output, shown) = (text::unix(output), |it| text::shorten(&text::escape(it), 100));
        let output = output.to_str_lossy();
        match self {
            Self::Contains(part) => (!rule.finds(part, &output))
                .then(|| format!("the output does not contain `{}`", shown(part))),
            Self::Matches(regex, pattern) => {
                let is_found = match rule.ignore_case {
                    true => text::regex(&format!("(?im){pattern}")).is_match(&output),
                    false => regex.is_match(&output),
                };
                (!is_found).then(|| format!("the output does not match `{}`", shown(pattern)))
            }
            _ => None,
        }
    }
}

impl Comparison {
    /// Only whole words and numbers count: `valid` is not in `invalid`, and `42` is not in `-42`.
    fn finds(&self, part: &str, output: &str) -> bool {
        let plain = |text: &str| {
            let text = if self.ignore_case { text.to_lowercase() } else { text.to_owned() };
            let words = || Vec::from_iter(text.split_whitespace()).join(" ");
            if self.mode == Mode::Tokens { words() } else { text }
        };
        let (part, output) = (plain(part), plain(output));
        let is_digit = |it: char| it.is_ascii_digit();
        let is_letter = |it: char| it.is_ascii_alphabetic();
        let is_whole = |at: &usize| {
            let (before, after) = (&output[..*at], &output[at + part.len()..]);
            let has_start = before.ends_with(is_digit)
                || before.strip_suffix('.').is_some_and(|it| it.ends_with(is_digit))
                || before.strip_suffix('-').is_some_and(|it| !it.ends_with(char::is_alphanumeric));
            let has_end = after.strip_prefix('.').unwrap_or(after).starts_with(is_digit);
            let in_number =
                part.starts_with(is_digit) && has_start || part.ends_with(is_digit) && has_end;
            let in_word = part.starts_with(is_letter) && before.ends_with(is_letter)
                || part.ends_with(is_letter) && after.starts_with(is_letter);
            !in_number && !in_word
        };
        output.match_indices(&part).any(|(at, _)| is_whole(&at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_found_with_any_spacing_but_not_inside_a_longer_one() {
        let rule = Comparison::default();
        for output in ["42", "Sum:\n42.", "x=42,", "a-42", "142 or 42"] {
            assert!(rule.finds("42", output), "{output}");
        }
        for output in ["142", "421", "-42", "4.42", "42.5", "4 2"] {
            assert!(!rule.finds("42", output), "{output}");
        }
        assert!(rule.finds("is  odd", "7 is\nodd") && !rule.finds("odd", "ODD"));
        assert!(!rule.finds("valid", "invalid") && rule.finds("valid", "(valid)"));
    }
}
