//! Which statements print to standard output.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::construct::Construct;
use super::file::{SourceFile, children, descendants, field};
use crate::analysis::language::Facts;
use crate::base::text::identifiers;

/// The names that print to standard output, with the source's own macros and helpers for that.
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
        for node in file.all(Construct::Macro) {
            let body = file.field_text(node, "value");
            for names in [&mut names, &mut of_stream] {
                if identifiers(&body).any(|word| names.contains(word)) {
                    names.insert(file.field_text(node, "name").into_owned());
                }
            }
        }
        let mut printers = Self { file, names, of_stream };
        for function in file.all(Construct::Function) {
            printers.names.extend(printers.helper_name(function));
        }
        printers
    }

    /// The name of `function`, if all that it does is to print what it is given.
    pub fn helper_name(&self, function: Node) -> Option<String> {
        let body = field(function, "body")?;
        let [only] = children(body)[..] else { return None };
        let is_in_head = |node: &Node| {
            node.end_byte() <= body.start_byte() && self.file.construct(*node) == Construct::Name
        };
        let mut names = descendants(function).filter(is_in_head).map(|name| self.file.text(name));
        let name = names.next()?;
        let prints = self.file.construct(only) == Construct::ExpressionStatement
            && self.is_used_in(only)
            && names.any(|parameter| self.mentions(only, &[parameter.into()].into()));
        prints.then(|| name.into())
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
