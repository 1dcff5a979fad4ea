//! Which statements print to standard output.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::construct::Construct;
use super::file::{SourceFile, descendants};
use crate::analysis::language::Facts;
use crate::base::text::identifiers;

/// The names that print to standard output, with the source's own macros for them.
pub(crate) struct Printers<'a> {
    file: &'a SourceFile,
    names: BTreeSet<String>,
    /// The names that print through a stream, as C++'s `cout` does.
    of_stream: BTreeSet<String>,
}

impl<'a> Printers<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        let owned = |names: &str| names.split_whitespace().map(str::to_owned).collect();
        let Facts { printers, streams, .. } = file.facts();
        let (mut names, mut of_stream): (BTreeSet<_>, _) = (owned(printers), owned(streams));
        let is_macro = |node: &Node| file.construct(*node) == Construct::Macro;
        for node in descendants(file.root()).filter(is_macro) {
            let body = file.field_text(node, "value");
            for names in [&mut names, &mut of_stream] {
                if identifiers(&body).any(|word| names.contains(word)) {
                    names.insert(file.field_text(node, "name").into_owned());
                }
            }
        }
        Self { file, names, of_stream }
    }

    fn mentions(&self, node: Node, names: &BTreeSet<String>) -> bool {
        let is_name = |inner: &Node| self.file.construct(*inner) == Construct::Name;
        descendants(node).filter(is_name).any(|name| names.contains(&*self.file.text(name)))
    }

    pub fn is_used_in(&self, statement: Node) -> bool {
        let is_prompt = |call: Node| {
            self.file.construct(call) == Construct::Call
                && self.file.facts().prompter == Some(&self.file.language.callee(self.file, call))
                && self.file.field_text(call, "arguments") != "()"
        };
        !self.file.text(statement).contains(self.file.facts().error_stream)
            && (self.mentions(statement, &self.names) || descendants(statement).any(is_prompt))
    }

    pub fn is_stream_used_in(&self, statement: Node) -> bool {
        self.mentions(statement, &self.of_stream)
    }
}
