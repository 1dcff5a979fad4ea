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

/// The same, from what follows the word `include`.
pub(super) fn header_name(operand: &[u8]) -> Option<(&Path, bool)> {
    let (opening, rest) = operand.trim_ascii_start().split_first()?;
    let closing = match opening {
        b'"' => b'"',
        b'<' => b'>',
        _ => return None,
    };
    Some((rest[..rest.find_byte(closing)?].to_path().ok()?, closing == b'>'))
}
