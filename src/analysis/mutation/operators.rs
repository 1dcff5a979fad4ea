//! Edits of operators: another one, its operands exchanged, or a bound moved by one.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::language::has_word;
use crate::analysis::syntax::{Construct, SourceFile, Variables, children};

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
    ("^", "** | &"),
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
    ("^=", "&= |="),
    ("&=", "|= ^="),
    ("|=", "&= ^="),
    ("++", "--"),
    ("--", "++"),
];

pub(super) fn edits(file: &SourceFile, node: Node, variables: &Variables) -> Vec<Mutant> {
    let is_not = || node.child(0).is_some_and(|sign| matches!(&*file.text(sign), "!" | "not"));
    if file.construct(node) == Construct::Unary && is_not() {
        return Vec::from_iter(
            children(node).pop().map(|it| MutantKind::Operator.at(node, file.text(it))),
        );
    }
    let Some((left, operator, right)) = file.language.operands(node) else { return Vec::new() };
    let symbol = file.text(operator);
    let fits = |other: &&str| match *other {
        _ if has_word(file.facts().missing_operators, other) => false,
        "%" | "%=" => !variables.has_real(node),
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
    edits
}

/// `node`, one more and one less. A number has edits of its own.
pub(crate) fn shifted(file: &SourceFile, node: Node) -> Vec<Mutant> {
    let text = file.text(node);
    let is_no_number = matches!(file.construct(node), Construct::Slice | Construct::Text);
    if text.parse::<f64>().is_ok() || is_no_number {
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
    if node.parent().is_some_and(|outer| file.construct(outer) == Construct::Parentheses) {
        edits.push(MutantKind::Operator.at(operator, "=="));
    }
    edits
}
