//! One small change within one line of a source.

use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::Node;

use crate::analysis::syntax::{SourceFile, line_of};
use crate::engine::program::Variant;

/// A longer line is data, or was not written by hand.
const MAX_LINE_BYTES: usize = 500;

/// Of two edits with the same effect, the earlier kind is more often what the author meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MutantKind {
    /// It supplies a value that was left to chance.
    Omission,
    Text,
    Type,
    /// A wider infinity, or another modulus.
    Constant,
    Modulo,
    /// `break` for `continue`, or the reverse.
    Jump,
    Operator,
    Literal,
    Bound,
    Function,
    Operands,
    Variable,
    Statement,
    /// It adds or drops a part of an expression. This kind and the later ones are rare.
    Term,
    /// A variable or a function from further away.
    Stranger,
    Condition,
}

#[derive(Clone, Debug)]
pub(crate) struct Mutant {
    pub kind: MutantKind,
    pub line: usize,
    pub span: Range<usize>,
    pub replacement: String,
    /// What must change with it for the program to stay sound, such as a `scanf` format.
    pub companions: Vec<Mutant>,
    /// What it does, where the changed line would not make that plain.
    pub effect: Option<String>,
}

impl MutantKind {
    /// A mutant of this kind, with `text` in place of `node`.
    pub fn at(self, node: Node, text: impl Into<String>) -> Mutant {
        let (line, span) = (line_of(node), node.byte_range());
        let (companions, effect) = Default::default();
        Mutant { kind: self, line, span, replacement: text.into(), companions, effect }
    }

    /// One mutant with `text` in place of all those `nodes` that share the first one's line.
    pub fn at_each<'a>(
        self,
        file: &SourceFile,
        mut nodes: impl Iterator<Item = Node<'a>>,
        text: &str,
    ) -> Option<Mutant> {
        let mut mutant = self.at(nodes.next()?, text);
        for node in nodes.take_while(move |node| line_of(*node) == mutant.line) {
            mutant.replacement +=
                &(file.bytes[mutant.span.end..node.start_byte()].to_str_lossy() + text);
            mutant.span.end = node.end_byte();
        }
        Some(mutant)
    }

    /// There are so many of these that some would pass a few cases by chance.
    pub fn is_rare(self) -> bool {
        self >= Self::Term
    }

    /// `text` replaces everything from the start of `first` to the end of `last`.
    pub fn between(self, first: Node, last: Node, text: impl Into<String>) -> Mutant {
        Mutant { span: first.start_byte()..last.end_byte(), ..self.at(first, text) }
    }
}

impl Mutant {
    /// The bytes of `file` in `part`, which holds the edit, once it is made.
    pub fn applied_to(&self, file: &SourceFile, part: Range<usize>) -> Vec<u8> {
        let (before, after) = (part.start..self.span.start, self.span.end..part.end);
        [&file.bytes[before], self.replacement.as_bytes(), &file.bytes[after]].concat()
    }

    /// The whole of `file` with this change and its companions.
    pub fn applied(&self, file: &SourceFile) -> Vec<u8> {
        let mut changes: Vec<_> = self.companions.iter().chain([self]).collect();
        changes.sort_by_key(|change| change.span.start);
        let mut text = file.bytes.clone();
        for change in changes.into_iter().rev() {
            text.splice(change.span.clone(), change.replacement.bytes());
        }
        text
    }

    pub fn variant(&self, file: &SourceFile) -> Variant {
        Variant { texts: vec![(file.path.clone(), self.applied(file))], ..Variant::default() }
    }

    pub(super) fn changes_one_line(&self, file: &SourceFile) -> bool {
        let old = &file.bytes[self.span.clone()];
        old != self.replacement.as_bytes()
            && !old.contains(&b'\n')
            && self.line_range(file).len() <= MAX_LINE_BYTES
    }

    fn line_range(&self, file: &SourceFile) -> Range<usize> {
        let rest = file.bytes[self.span.end..].find_byte(b'\n');
        file.line_start(self.span.start)..rest.map_or(file.bytes.len(), |n| self.span.end + n)
    }

    /// This change of `file` together with `next`, a change of the same line in `changed`.
    pub fn then(&self, file: &SourceFile, next: &Self, changed: &SourceFile) -> Self {
        let replacement = next.new_line(changed).1.to_str_lossy().into_owned();
        // An edit of these kinds gets further checks, which the pair needs too.
        let checked = [MutantKind::Text, MutantKind::Type];
        let kind = checked.into_iter().find(|kind| [self.kind, next.kind].contains(kind));
        Self {
            kind: kind.unwrap_or(self.kind.max(next.kind)),
            span: self.line_range(file),
            replacement,
            ..self.clone()
        }
    }

    /// Its line's number, and that line as it becomes.
    pub fn new_line(&self, file: &SourceFile) -> (usize, Vec<u8>) {
        (self.line, self.applied_to(file, self.line_range(file)))
    }
}
