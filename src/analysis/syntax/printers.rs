//! Which statements print to standard output.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::file::{SourceFile, descendants};
use crate::base::text::identifiers;

/// The names that print to standard output, with the source's own macros for them.
pub(crate) struct Printers<'a> {
    file: &'a SourceFile,
    names: BTreeSet<String>,
    /// The names that print through C++'s stream.
    of_stream: BTreeSet<String>,
}

impl<'a> Printers<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        let mut names: BTreeSet<_> = file.facts().printers.split(' ').map(str::to_owned).collect();
        let mut of_stream = BTreeSet::from(["cout".to_owned()]);
        for node in descendants(file.root()).filter(|node| node.kind().starts_with("preproc_")) {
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
        descendants(node)
            .any(|inner| inner.kind() == "identifier" && names.contains(&*self.file.text(inner)))
    }

    pub fn is_used_in(&self, statement: Node) -> bool {
        let is_prompt = |call: Node| {
            call.kind() == "call"
                && self.file.field_text(call, "function") == "input"
                && self.file.field_text(call, "arguments") != "()"
        };
        !self.file.text(statement).contains("stderr")
            && (self.mentions(statement, &self.names) || descendants(statement).any(is_prompt))
    }

    pub fn is_stream_used_in(&self, statement: Node) -> bool {
        self.file.facts().has_references && self.mentions(statement, &self.of_stream)
    }
}
