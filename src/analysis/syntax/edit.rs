//! One small change within one line of a source.

use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::file::SourceFile;

/// A longer line is data, or was not written by hand.
const MAX_LINE_BYTES: usize = 500;

/// Of two edits with the same effect, the earlier kind is more often what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EditKind {
    /// It supplies a value that was left to chance.
    Omission,
    Text,
    Type,
    Operator,
    Literal,
    Bound,
    Operands,
    Variable,
    Statement,
}

#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub kind: EditKind,
    pub line: usize,
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub(super) fn replace(kind: EditKind, node: Node, text: impl Into<String>) -> Self {
        let line = node.start_position().row + 1;
        Self { kind, line, range: node.byte_range(), text: text.into() }
    }

    /// From the start of `first` to the end of `last`.
    pub(super) fn span(kind: EditKind, first: Node, last: Node, text: impl Into<String>) -> Self {
        Self { range: first.start_byte()..last.end_byte(), ..Self::replace(kind, first, text) }
    }

    /// The bytes of `file` in `part`, which holds the edit, once it is made.
    pub fn applied_to(&self, file: &SourceFile, part: Range<usize>) -> Vec<u8> {
        let (before, after) = (part.start..self.range.start, self.range.end..part.end);
        [&file.bytes[before], self.text.as_bytes(), &file.bytes[after]].concat()
    }

    pub fn applied(&self, file: &SourceFile) -> Vec<u8> {
        self.applied_to(file, 0..file.bytes.len())
    }

    pub(super) fn changes_one_line(&self, file: &SourceFile) -> bool {
        let old = &file.bytes[self.range.clone()];
        old != self.text.as_bytes()
            && !old.contains(&b'\n')
            && self.line_range(file).len() <= MAX_LINE_BYTES
    }

    fn line_range(&self, file: &SourceFile) -> Range<usize> {
        let rest = file.bytes[self.range.end..].find_byte(b'\n');
        file.line_start(self.range.start)..rest.map_or(file.bytes.len(), |n| self.range.end + n)
    }

    /// Its line's number, and that line as it becomes.
    pub fn new_line(&self, file: &SourceFile) -> (usize, Vec<u8>) {
        (self.line, self.applied_to(file, self.line_range(file)))
    }
}
