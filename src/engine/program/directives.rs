//! Reading the preprocessor's lines in a C or C++ source.

use std::path::Path;

use bstr::ByteSlice;

/// The name in each `#include` line, and whether it is in angle brackets.
pub(super) fn included(source: &[u8]) -> impl Iterator<Item = (&Path, bool)> {
    source.lines().filter_map(|line| {
        let directive = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
        header_name(directive.strip_prefix(b"include")?)
    })
}

/// Whether it looks for a header in a way that [`included`] cannot follow, such as by a macro.
pub(super) fn has_unnamed_includes(source: &[u8]) -> bool {
    let is_include = |line: &&[u8]| {
        let directive = line.trim_ascii_start().strip_prefix(b"#");
        directive.is_some_and(|directive| directive.trim_ascii_start().starts_with(b"include"))
    };
    source.contains_str("__has_include")
        || source.lines().filter(is_include).count() > included(source).count()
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
        let text = text[..text.find("//").unwrap_or(text.len())].to_str().ok()?.trim();
        if text.contains("/*") {
            return None;
        }
        self.0 = &self.0[line.len()..];
        let (name, operand) =
            text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
        Some((name, operand.trim()))
    }
}
