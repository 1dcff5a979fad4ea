//! What the analyses need to know about a submission's language.
//!
//! `syntax` and `mutation` name no grammar's nodes. They ask this trait wherever languages differ.
//!
//! To add a language, implement [`Language`] in a folder of its own, and list it in [`of`].

mod c;
mod python;

use std::borrow::Cow;
use std::collections::BTreeSet;

use tree_sitter::Node;

pub(crate) use c::{C, CPP};
pub(crate) use python::Python;

use super::mutation::{Context, Mutant};
use super::syntax::{Construct, Sites, SourceFile, Variable, Wrap};
use crate::engine::program::{self, Family};

/// What can be said about a language without looking at a source. Lists are separated by spaces.
pub(crate) struct Facts {
    /// The functions and streams that print to standard output.
    pub printers: &'static str,
    /// Those of the printers that are written to with `<<`.
    pub streams: &'static str,
    /// A statement with this word prints to standard error.
    pub error_stream: &'static str,
    /// The functions that read by a format.
    pub scanners: &'static str,
    /// The function that prints its argument and then reads.
    pub prompter: Option<&'static str>,
    /// The words that may leave a loop or skip the rest of its body.
    pub ways_out: &'static str,
    /// Functions that neither end the program nor throw.
    pub harmless_calls: &'static str,
    /// Pairs of names that are mistaken for each other.
    pub opposites: &'static [[&'static str; 2]],
    /// Operators of other languages that this one lacks.
    pub missing_operators: &'static str,
    pub integer_division: &'static str,
    pub else_if: &'static str,
    /// Variables are declared with types.
    pub is_typed: bool,
    /// A call or `>>` may change a variable that it is given, as in C++.
    pub has_references: bool,
    /// It is built by a C compiler. So it has `printf` and the compiler's warnings, and it can read
    /// uninitialised memory.
    pub is_c_family: bool,
    /// The name and the text of the file that the probes call.
    pub probe_runtime: (&'static str, &'static str),
}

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

    /// Calls that record the numbers that `line` reads, if the trace does not have them.
    fn value_probes(&self, _file: &SourceFile, _line: usize) -> Vec<Wrap> {
        Vec::new()
    }

    /// What makes the probe runtime known to `file`, whose first probe is at this offset.
    fn probe_header(&self, file: &SourceFile, first_probe: usize) -> Option<Wrap>;
}

/// A way to put many mutants into one build, of which a number chooses one when the program starts.
/// A build takes as long as dozens of runs, so this is what makes a wide search affordable.
pub(crate) trait Schema {
    fn can_hold(&self, file: &SourceFile, mutant: &Mutant) -> bool;

    /// What to put into the source for these mutants. Their numbers are above zero.
    fn wraps(&self, file: &SourceFile, mutants: &[(usize, &Mutant)]) -> Vec<Wrap>;

    /// The numbers of the mutants that a compiler's message complains of.
    fn named_in(&self, message: &str) -> BTreeSet<usize>;
}

/// Whether `word` is in one of the lists of [`Facts`].
pub(crate) fn has_word(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// The languages that [`of`] knows, for messages.
pub(crate) const ANALYSED: &str = "C, C++ or Python";

/// `None` for a language whose sources cannot be analysed.
pub(crate) fn of(built_as: &program::Language) -> Option<&'static dyn Language> {
    let has = |extension: &str| built_as.extensions.iter().any(|known| known == extension);
    match built_as.family {
        Some(Family::C) if has("cpp") => Some(&CPP),
        Some(Family::C) if has("c") => Some(&C),
        None if has("py") => Some(&Python),
        _ => None,
    }
}
