//! Smaller arrays: faults that show only on long inputs.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::syntax::{SourceFile, field};

/// A shorter array is a table, such as that of the four directions, and holds no input.
const SHORTEST_ARRAY: u64 = 10;

/// The array or the repeated list `node`, with half its length.
pub(super) fn halved(file: &SourceFile, node: Node) -> Option<Mutant> {
    let size = match node.kind() {
        "array_declarator" => field(node, "size")?,
        "binary_operator"
            if file.field_text(node, "operator") == "*"
                && field(node, "left")?.kind() == "list" =>
        {
            field(node, "right")?
        }
        _ => return None,
    };
    let (text, divide) = (file.text(size), file.facts().integer_division);
    let half = match (text.parse::<u64>(), size.kind()) {
        (Ok(length), _) => (length >= SHORTEST_ARRAY).then(|| (length / 2).to_string())?,
        (_, "identifier" | "parenthesized_expression") => format!("({text} {divide} 2)"),
        _ => format!("(({text}) {divide} 2)"),
    };
    Some(MutantKind::Bound.at(size, half))
}
