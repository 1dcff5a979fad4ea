//! Reading the preprocessor's lines in a C or C++ source.

use std::path::Path;

use bstr::ByteSlice;

use crate::base::text::LazyRegex;

/// Comments, literals and line ends. A word is matched too, so that `1'000` starts no literal.
static TOKEN: LazyRegex = LazyRegex::new(concat!(
    r#"(?s)//(?:\\\n|[^\n])*|/\*.*?\*/|(?:u8|[uUL])?R"\w*\(.*?\)\w*""#,
    r#"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w']*|\w+|\\?\n"#
));

/// A line as the preprocessor sees it. A backslash, a comment or a literal can join several.
pub(crate) struct Line<'a> {
    pub text: &'a [u8],
    /// The text without its comments and line breaks.
    pub code: String,
}

impl Line<'_> {
    /// The name and the operand of the directive, if the line is one.
    pub fn directive(&self) -> Option<(&str, &str)> {
        self.code.trim().strip_prefix('#').map(name_and_operand)
    }
}

/// Splits the text that follows a directive's `#`.
fn name_and_operand(text: &str) -> (&str, &str) {
    let text = text.trim();
    let (name, operand) =
        text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    (name, operand.trim_start())
}

pub(crate) fn logical_lines(source: &[u8]) -> Vec<Line<'_>> {
    let readable = source.to_str_lossy() + "\n";
    let mut lengths = source.lines_with_terminator().map(<[u8]>::len);
    let (mut lines, mut code, mut rest) = (Vec::new(), String::new(), source);
    let (mut copied, mut breaks) = (0, 0);
    for found in TOKEN.find_iter(&readable) {
        let token = found.as_str();
        code += &readable[copied..found.start()];
        (copied, breaks) = (found.end(), breaks + token.matches('\n').count());
        match token {
            "\n" => {
                let length = lengths.by_ref().take(std::mem::take(&mut breaks)).sum();
                let text = rest.split_off(..length).unwrap_or_default();
                lines.extend((length > 0).then(|| Line { text, code: std::mem::take(&mut code) }));
            }
            "\\\n" => {}
            _ if token.starts_with('/') => code.push(' '),
            _ => code += token,
        }
    }
    lines
}

/// What follows the word `include` in each such line. This is quick, and so it also finds those
/// inside a comment of several lines.
fn include_operands(source: &[u8]) -> impl Iterator<Item = &[u8]> {
    source.lines().filter_map(|line| {
        let (before, directive) = line.split_once_str("#")?;
        let is_first = matches!(before.trim_ascii(), [] | [.., b'*', b'/']);
        directive.trim_ascii_start().strip_prefix(b"include").filter(|_| is_first)
    })
}

/// The name in each `#include` line, and whether it is in angle brackets.
pub(super) fn included(source: &[u8]) -> impl Iterator<Item = (&Path, bool)> {
    include_operands(source).filter_map(header_name)
}

/// Whether it looks for a header in a way that [`included`] cannot follow, such as by a macro.
pub(super) fn has_unnamed_includes(source: &[u8]) -> bool {
    source.contains_str("__has_include")
        || include_operands(source).any(|it| header_name(it).is_none())
}

/// A header's name and whether it is in angle brackets, from what follows the word `include`.
pub(super) fn header_name(operand: &[u8]) -> Option<(&Path, bool)> {
    let (include_prefix, rest) = operand.trim_ascii_start().split_first()?;
    let closing = match include_prefix {
        b'"' => b'"',
        b'<' => b'>',
        _ => return None,
    };
    Some((rest[..rest.find_byte(closing)?].to_path().ok()?, closing == b'>'))
}

/// The name and operand of each directive before the source's first code. They end early at
/// anything that takes more than one line to read.
pub(super) struct Leading<'a>(pub &'a [u8]);

impl<'a> Leading<'a> {
    /// Whether the whole source has been read.
    pub fn is_at_end(&mut self) -> bool {
        self.skip_comments().is_some() && self.0.is_empty()
    }

    /// The rest of the line, unless a backslash continues it.
    fn line(&self) -> Option<&'a [u8]> {
        let line = self.0.split(|byte| *byte == b'\n').next()?;
        (!line.trim_ascii_end().ends_with(b"\\") && !line.contains(&b'\r')).then_some(line)
    }

    fn skip_comments(&mut self) -> Option<()> {
        loop {
            self.0 = self.0.trim_ascii_start();
            let length = match self.0 {
                [b'/', b'/', ..] => self.line()?.len(),
                [b'/', b'*', rest @ ..] => {
                    let comment = &rest[..rest.find("*/")?];
                    (!comment.contains_str("*\\\n/")).then_some(comment.len() + 4)?
                }
                _ => return Some(()),
            };
            self.0 = &self.0[length..];
        }
    }
}

impl<'a> Iterator for Leading<'a> {
    type Item = (&'a str, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_comments()?;
        let line = self.line()?;
        let text = line.strip_prefix(b"#")?;
        let text = text[..text.find("//").unwrap_or(text.len())].to_str().ok()?;
        if text.contains("/*") {
            return None;
        }
        self.0 = &self.0[line.len()..];
        Some(name_and_operand(text))
    }
}
