//! Faults that show only when the two sides of a comparison are equal.
//!
//! Turning `>` into `>=` often changes nothing, as when the larger of two numbers is chosen. Yet
//! other programs go wrong on just such ties, so tests should have them.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::syntax::{Construct, SourceFile, has_effect};

pub(super) fn faults(file: &SourceFile, node: Node) -> Vec<Mutant> {
    let Some((Some(left), operator, Some(right))) = file.language.operands(node) else {
        return Vec::new();
    };
    let ends_loop = node.parent().is_some_and(|outer| file.construct(outer) == Construct::For);
    if !matches!(&*file.text(operator), "<" | "<=" | ">" | ">=")
        || ends_loop
        || node.child_count() != 3
        || !(is_variable(file, left) && is_variable(file, right))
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
fn is_variable(file: &SourceFile, node: Node) -> bool {
    use Construct::{Element, Member, Name};
    matches!(file.construct(node), Name | Element | Member) && !has_effect(file, node)
}
