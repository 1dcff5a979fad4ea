//! Edits of whole statements: one too many, a missing `else`, a stray semicolon.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::syntax::{Printers, SourceFile, field};

pub(super) fn edits(file: &SourceFile, node: Node, printers: &Printers) -> Vec<Mutant> {
    let edit = match node.kind() {
        "expression_statement" if file.text(node) == ";" => stray_semicolon(node),
        "expression_statement" if printers.is_used_in(node) => {
            removal(file, node, MutantKind::Text)
        }
        "expression_statement" => removal(file, node, MutantKind::Statement),
        "break_statement" => keyword(node, "continue"),
        "continue_statement" => keyword(node, "break"),
        "if_statement" => missing_else(file, node),
        _ => None,
    };
    Vec::from_iter(edit)
}

fn keyword(statement: Node, other: &str) -> Option<Mutant> {
    Some(MutantKind::Statement.at(statement.child(0)?, other))
}

fn removal(file: &SourceFile, statement: Node, kind: MutantKind) -> Option<Mutant> {
    Some(kind.at(statement, file.language.empty_statement(statement.parent()?)))
}

/// As in `if (a > b);`.
fn stray_semicolon(statement: Node) -> Option<Mutant> {
    let is_body = statement.parent()?.kind() != "compound_statement";
    is_body.then(|| MutantKind::Operator.at(statement, ""))
}

fn missing_else(file: &SourceFile, statement: Node) -> Option<Mutant> {
    let previous = statement.prev_named_sibling().filter(|node| node.kind() == "if_statement")?;
    let edit = MutantKind::Statement.at(statement.child(0)?, file.facts().else_if);
    field(previous, "alternative").is_none().then_some(edit)
}
