//! Faults that show only when the two sides of a comparison are equal.
//!
//! Turning `>` into `>=` often changes nothing, as when the larger of two numbers is chosen. Yet
//! other programs go wrong on just such ties, so tests should have them.

use tree_sitter::Node;

use super::edit::{Edit, EditKind};
use super::fault::Fault;
use super::file::{Dialect, SourceFile, descendants};
use super::operators::parts;

pub(super) fn faults(file: &SourceFile, node: Node) -> Vec<Fault> {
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
    let fault = |text: String, effect: &str| Fault {
        effect: Some(format!("{effect} when `{left}` equals `{right}`")),
        ..Edit::replace(EditKind::Bound, node, text).into()
    };
    if file.dialect == Dialect::Python {
        return vec![fault(format!("(1 // 0 if {left} == {right} else {whole})"), "fails")];
    }
    // The tie must go on to decide the output, and not merely occur.
    let spoil = |(step, effect): (&str, &str)| {
        let change = format!("(void)({step}{left}, {step}{right})");
        fault(format!("({left} == {right} ? {change} : (void)0, {whole})"), effect)
    };
    [("--", "both lose 1"), ("++", "both gain 1")].map(spoil).into()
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
