//! Smaller arrays: faults that show only on long inputs.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::syntax::{Construct, SourceFile};

/// A shorter array is a table, such as that of the four directions, and holds no input.
const SHORTEST_ARRAY: u64 = 10;

/// The array or the repeated list `node`, with half its length.
pub(super) fn halved(file: &SourceFile, node: Node) -> Option<Mutant> {
    let size = file.language.array_length(file, node)?;
    let (text, divide) = (file.text(size), file.facts().integer_division);
    let half = match (text.parse::<u64>(), file.construct(size)) {
        (Ok(length), _) => (length >= SHORTEST_ARRAY).then(|| (length / 2).to_string())?,
        (_, Construct::Name | Construct::Parentheses) => format!("({text} {divide} 2)"),
        _ => format!("(({text}) {divide} 2)"),
    };
    Some(MutantKind::Bound.at(size, half))
}
