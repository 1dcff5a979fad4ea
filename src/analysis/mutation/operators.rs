//! Edits of operators: another one, its operands exchanged, a bound moved by one, a wider result.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::language::Facts;
use crate::analysis::syntax::{Shape, SourceFile, Variables, descendants, field};

/// What each operator is most often mistaken for.
const MISTAKEN: &[(&str, &str)] = &[
    ("<", "<= > >= !="),
    ("<=", "< >= > =="),
    (">", ">= < <= !="),
    (">=", "> <= < =="),
    ("==", "!= <= >="),
    ("!=", "== < >"),
    ("+", "- *"),
    ("-", "+"),
    ("*", "+ /"),
    ("/", "% * //"),
    ("//", "/ %"),
    ("%", "/ //"),
    ("&", "&& % |"),
    ("|", "|| &"),
    ("^", "**"),
    ("&&", "||"),
    ("||", "&&"),
    ("and", "or"),
    ("or", "and"),
    ("is", "=="),
    ("is not", "!="),
    ("in", "not_in"),
    ("not in", "in"),
    ("=", "+="),
    ("+=", "= -= *="),
    ("-=", "+="),
    ("*=", "+= ="),
    ("/=", "%= //="),
    ("%=", "/= //="),
    ("++", "--"),
    ("--", "++"),
];

pub(super) fn edits(file: &SourceFile, node: Node, variables: &Variables) -> Vec<Mutant> {
    if node.kind() == "not_operator"
        || (node.kind() == "unary_expression" && file.text(node).starts_with('!'))
    {
        return vec![MutantKind::Operator.at(node, file.field_text(node, "argument"))];
    }
    let Some((left, operator, right)) = parts(node) else { return Vec::new() };
    let symbol = file.text(operator);
    let Facts { is_typed, missing_operators, .. } = *file.facts();
    let has_real = || {
        let real = |inner| variables.used_by(inner).is_some_and(|used| used.shape == Shape::Real);
        descendants(node).any(real)
    };
    let fits = |other: &&str| match *other {
        _ if missing_operators.split(' ').any(|missing| missing == *other) => false,
        "%" | "%=" => !has_real(),
        "*" => right.is_none_or(|right| file.text(right) != "1"),
        _ => true,
    };
    let others = MISTAKEN.iter().filter(|(it, _)| *it == symbol);
    let others = others.flat_map(|(_, others)| others.split(' ')).filter(fits);
    let mut edits: Vec<_> =
        others.map(|other| MutantKind::Operator.at(operator, other.replace('_', " "))).collect();
    let (Some(left), Some(right)) = (left, right) else { return edits };
    let (first, second) = (file.text(left), file.text(right));
    match &*symbol {
        "<" | "<=" | ">" | ">=" => edits.extend(shifted(file, right)),
        "=" => edits.extend(mistyped_assignment(file, node, operator, right)),
        "+" | "-" if second == "1" => edits.push(MutantKind::Operator.at(node, &*first)),
        _ => {}
    }
    if matches!(&*symbol, "-" | "/" | "//" | "%") && left.kind() != node.kind() {
        edits.push(MutantKind::Operands.at(node, format!("{second} {symbol} {first}")));
    }
    let wider = match &*symbol {
        "*" | "+" | "<<" if is_typed && !has_real() && !first.contains("cout") => "long long",
        "/" if is_typed && !has_real() => "double",
        _ => return edits,
    };
    if left.kind() != node.kind() {
        edits.push(MutantKind::Type.at(left, format!("({wider}){first}")));
    }
    edits
}

pub(super) fn parts(node: Node<'_>) -> Option<(Option<Node<'_>>, Node<'_>, Option<Node<'_>>)> {
    match node.kind() {
        "comparison_operator" => Some((node.child(0), field(node, "operators")?, node.child(2))),
        "assignment" => Some((field(node, "left"), node.child(1)?, field(node, "right"))),
        "binary_expression"
        | "assignment_expression"
        | "update_expression"
        | "binary_operator"
        | "boolean_operator"
        | "augmented_assignment" => {
            Some((field(node, "left"), field(node, "operator")?, field(node, "right")))
        }
        _ => None,
    }
}

/// `node`, one more and one less. A number has edits of its own.
pub(crate) fn shifted(file: &SourceFile, node: Node) -> Vec<Mutant> {
    let text = file.text(node);
    if text.parse::<f64>().is_ok() || matches!(node.kind(), "slice" | "string" | "string_literal") {
        return Vec::new();
    }
    ["+", "-"].map(|sign| MutantKind::Bound.at(node, format!("{text} {sign} 1"))).into()
}

/// `=+` for `+=`, and `=` for `==`.
fn mistyped_assignment(file: &SourceFile, node: Node, operator: Node, right: Node) -> Vec<Mutant> {
    let mut edits = Vec::new();
    if let Some((sign @ ("+" | "-"), rest)) = file.text(right).split_at_checked(1) {
        let text = format!("{sign}= {}", rest.trim_start());
        edits.push(MutantKind::Operator.between(operator, right, text));
    }
    let is_condition =
        |parent: Node| matches!(parent.kind(), "parenthesized_expression" | "condition_clause");
    if node.parent().is_some_and(is_condition) {
        edits.push(MutantKind::Operator.at(operator, "=="));
    }
    edits
}
