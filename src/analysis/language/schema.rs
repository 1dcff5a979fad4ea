//! How a language holds many mutants in one build, of which a number chooses one at run time.
//!
//! A build takes as long as hundreds of runs, so this is what makes a wide search affordable. Each
//! mutant gets a copy of the statement or value around it, which needs no knowledge of types.

use tree_sitter::Node;

use crate::analysis::mutation::Mutant;
use crate::analysis::syntax::{SourceFile, Wrap};

pub(crate) trait Schema: Sync {
    /// The most mutants in one build.
    fn capacity(&self) -> usize;

    /// The part of the source that is copied for `mutant`, whose smallest node is `node`. `None`
    /// if the mutant needs a build of its own.
    fn host<'a>(
        &self,
        file: &'a SourceFile,
        node: Node<'a>,
        mutant: &Mutant,
    ) -> Option<(Node<'a>, Form)>;

    /// Whether one mutant can give a variable another type, and so spoil the lines that use it.
    fn infers_types(&self) -> bool {
        false
    }

    /// Calls that end a mutant which hangs, where that is cheaper than killing its runtime.
    fn brakes(&self, _file: &SourceFile) -> Vec<Wrap> {
        Vec::new()
    }
}

/// The code that chooses between a host and its copies.
pub(crate) struct Form {
    /// Before the original. `$1` and `$2` are the numbers of its first and last copy.
    pub opening: String,
    /// Before the copy with the number `$1`.
    pub arm: String,
    pub last_arm: String,
    /// After the original, and after each copy.
    pub end_of_arm: &'static str,
    pub closing: &'static str,
}

impl Form {
    /// With `if`. `chosen` is the code that gives the number of the chosen mutant.
    pub(super) fn statement(chosen: &str) -> Self {
        Self {
            opening: format!("{{ if ({chosen} < $1 || {chosen} > $2) {{"),
            arm: format!("else if ({chosen} == $1) {{"),
            last_arm: "else {".to_owned(),
            end_of_arm: "}",
            closing: "}",
        }
    }

    /// With `?` and `:`. `cast` goes before each alternative, and `call` before the whole.
    pub(super) fn value(chosen: &str, call: &str, cast: &str) -> Self {
        Self {
            opening: format!("{call}({chosen} < $1 || {chosen} > $2 ? {cast}("),
            arm: format!(": {chosen} == $1 ? {cast}("),
            last_arm: format!(": {cast}("),
            end_of_arm: ")",
            closing: ")",
        }
    }
}
