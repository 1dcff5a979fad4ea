//! Faults that show only when the two sides of a comparison are equal.
//!
//! Turning `>` into `>=` often changes nothing, as when the larger of two numbers is chosen. Yet
//! other programs go wrong on just such ties, so tests should have them.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use super::operators::parts;
use crate::analysis::syntax::{SourceFile, descendants};

pub(super) fn faults(file: &SourceFile, node: Node) -> Vec<Mutant> {
    let Some((Some(left), operator, Some(right))) = parts(node) else { return Vec::new() };
    let ends_loop = node.parent().is_some_and(|outer| outer.kind() == "for_statement");
    if !matches!(&*file.text(operator), "<" | "<=" | ">" | ">=")
        || ends_loop
        || node.child_count() != 3
        || !(is_variable(left) && is_variable(right))
    {
        return Vec::new();
    }
    let (whole, left, right) = (file.text(node), file.text(left), file.text(right));
    let mutant = |(text, effect)| Mutant {
        effect: Some(format!("{effect} when `{left}` equals `{right}`")),
        ..MutantKind::Bound.at(node, text)
    };
    file.language.spoiled_ties(&whole, &left, &right).into_iter().map(mutant).collect()
}

/// Whether it names a place that can be read twice, with no effect.
fn is_variable(node: Node) -> bool {
    let has_effect = |inner: Node| {
        matches!(
            inner.kind(),
            "call" | "call_expression" | "update_expression" | "assignment_expression"
        )
    };
    matches!(
        node.kind(),
        "identifier" | "subscript" | "subscript_expression" | "field_expression" | "attribute"
    ) && !descendants(node).any(has_effect)
}
