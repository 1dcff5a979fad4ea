//! What the analyses need to know about a submission's language.
//!
//! `syntax` and `mutation` ask this trait wherever languages differ. They also match on the kinds
//! of nodes in the C, C++ and Python grammars, so a new grammar's kinds must be added there.
//!
//! To add a language, implement [`Language`] in a file of its own, and list it in [`of`].

mod c;
mod python;

use tree_sitter::Node;

pub(crate) use c::{C, CPP};
pub(crate) use python::Python;

use super::mutation::Mutant;
use super::syntax::{Sites, SourceFile, Variable, Variables, Wrap};
use crate::engine::program::{self, Family};

/// What can be said about a language without looking at a source.
pub(crate) struct Facts {
    /// The functions and streams that print to standard output, separated by spaces.
    pub printers: &'static str,
    /// Operators of other languages that this one lacks, separated by spaces.
    pub missing_operators: &'static str,
    pub integer_division: &'static str,
    pub else_if: &'static str,
    /// Variables are declared with types.
    pub is_typed: bool,
    /// A call or `>>` may change a variable that it is given, as in C++.
    pub has_references: bool,
    /// It is built by a C compiler. So it has `printf` and the compiler's warnings, it can read
    /// uninitialised memory, and one build can hold many mutants.
    pub is_c_family: bool,
    /// The name and the text of the file that the probes call.
    pub probe_runtime: (&'static str, &'static str),
}

pub(crate) trait Language: Sync {
    fn facts(&self) -> &Facts;

    fn grammar(&self) -> tree_sitter::Language;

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

    /// The mutants that only this language has for `node`. A mutant that `may_repair` is tried as
    /// a fix, and the others as faults.
    fn mutants(&self, file: &SourceFile, node: Node, may_repair: bool) -> Vec<Mutant>;

    /// Mutants that give variables narrower types, for a language that has any.
    fn narrower_types(&self, _file: &SourceFile, _variables: &Variables) -> Vec<Mutant> {
        Vec::new()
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
