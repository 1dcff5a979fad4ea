//! What the analyses need to know about a submission's language.
//!
//! `syntax` and `mutation` name no grammar's nodes. They ask this trait wherever languages differ.
//!
//! To add a language, implement [`Language`] in a folder of its own, and list it in [`of`].

mod c;
mod facts;
mod java;
mod python;
mod rust;
mod schema;

use std::borrow::Cow;

use tree_sitter::Node;

pub(crate) use c::{C, CPP};
pub(crate) use facts::{Facts, Spelling, has_word, spelled};
pub(crate) use java::Java;
pub(crate) use python::Python;
pub(crate) use rust::Rust;
pub(crate) use schema::{Form, Schema};

use super::mutation::{Context, Mutant};
use super::syntax::{Construct, Narrowing, Sites, SourceFile, Variable, Wrap, field};
use crate::engine::program::{self, Family};

pub(crate) type Operands<'a> = (Option<Node<'a>>, Node<'a>, Option<Node<'a>>);

pub(crate) trait Language: Sync {
    fn facts(&self) -> &Facts;

    fn grammar(&self) -> tree_sitter::Language;

    /// What the grammar's nodes of this `kind` are.
    fn construct(&self, kind: &str) -> Construct;

    /// The left operand, the operator and the right operand of an operation or an assignment.
    fn operands<'a>(&self, node: Node<'a>) -> Option<Operands<'a>>;

    /// The function that `call` calls, as it is written. It is empty if that is no call.
    fn callee<'a>(&self, file: &'a SourceFile, call: Node) -> Cow<'a, str> {
        file.field_text(call, "function")
    }

    /// The index of a [`Construct::Element`].
    fn index<'a>(&self, element: Node<'a>) -> Option<Node<'a>>;

    /// What an `if`, a loop or a [`Construct::Conditional`] tests.
    fn condition<'a>(&self, node: Node<'a>) -> Option<Node<'a>> {
        field(node, "condition")
    }

    /// Whether `node` is used as a number in a way that only this language has.
    fn is_operand(&self, _file: &SourceFile, _node: Node) -> bool {
        false
    }

    /// The length, if `node` makes an array.
    fn array_length<'a>(&self, file: &SourceFile, node: Node<'a>) -> Option<Node<'a>>;

    /// `source` as the grammar can read it. No byte may move.
    fn for_parser(&self, source: &[u8]) -> Vec<u8> {
        source.to_vec()
    }

    /// Every variable that `file` declares, in the order of the text.
    fn variables<'a>(&self, file: &'a SourceFile) -> Vec<Variable<'a>>;

    /// Whether the loop `whole` could change the variable `name` without naming it.
    fn may_change_unseen(&self, file: &SourceFile, whole: Node, name: &str) -> bool;

    /// What must stand in place of a statement that is removed from `parent`.
    fn empty_statement(&self, parent: Node) -> &'static str;

    /// The mutants that only this language has for `node`.
    fn mutants(&self, context: &Context, node: Node) -> Vec<Mutant>;

    /// Mutants of the variables' declarations, for a language that has any.
    fn declaration_mutants(&self, _context: &Context) -> Vec<Mutant> {
        Vec::new()
    }

    /// `None` if a build is so cheap, or so strict, that each mutant gets its own.
    fn schema(&self) -> Option<&dyn Schema> {
        None
    }

    /// Replacements for the comparison `whole` that go wrong only if `left` equals `right`, each
    /// with its effect in words.
    fn spoiled_ties(&self, whole: &str, left: &str, right: &str) -> Vec<(String, &'static str)>;

    /// Calls that record which statements run and what they print. They are added to `sites`.
    fn trace_probes(&self, file: &SourceFile, sites: &mut Sites) -> Vec<Wrap>;

    /// Calls that record a number that does not fit its type, where no run-time check would.
    fn overflow_probes(&self, _: &SourceFile, _: &mut Sites, _: &[&Narrowing]) -> Vec<Wrap> {
        Vec::new()
    }

    /// Calls that record the numbers that `line` reads, if the trace does not have them.
    fn value_probes(&self, _file: &SourceFile, _line: usize) -> Vec<Wrap> {
        Vec::new()
    }

    /// What makes the probe runtime known to `file`. Its first probe, if any, is at this offset.
    fn probe_header(&self, file: &SourceFile, first_probe: Option<usize>) -> Option<Wrap>;
}

/// The languages that [`of`] knows, for messages.
pub(crate) const ANALYSED: &str = "C, C++, Python, Java or Rust";

/// `None` for a language whose sources cannot be analysed.
pub(crate) fn of(built_as: &program::Language) -> Option<&'static dyn Language> {
    let has = |extension: &str| built_as.extensions.iter().any(|known| known == extension);
    match built_as.family {
        Some(Family::C) if has("cpp") => Some(&CPP),
        Some(Family::C) if has("c") => Some(&C),
        Some(Family::Java) if has("java") => Some(&Java),
        None if has("py") => Some(&Python),
        None if has("rs") => Some(&Rust),
        _ => None,
    }
}
