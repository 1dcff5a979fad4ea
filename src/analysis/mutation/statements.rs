//! Edits of whole statements: one too many, a missing `else`, a stray semicolon.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::syntax::{Construct, Printers, SourceFile, field};

pub(super) fn edits(file: &SourceFile, node: Node, printers: &Printers) -> Vec<Mutant> {
    let edit = match file.construct(node) {
        Construct::ExpressionStatement if file.text(node) == ";" => stray_semicolon(file, node),
        Construct::ExpressionStatement if printers.is_used_in(node) => {
            removal(file, node, MutantKind::Text)
        }
        Construct::ExpressionStatement => removal(file, node, MutantKind::Statement),
        Construct::Break => keyword(node, "continue"),
        Construct::Continue => keyword(node, "break"),
        Construct::If => missing_else(file, node),
        _ => None,
    };
    Vec::from_iter(edit)
}

fn keyword(statement: Node, other: &str) -> Option<Mutant> {
    Some(MutantKind::Jump.at(statement.child(0)?, other))
}

fn removal(file: &SourceFile, statement: Node, kind: MutantKind) -> Option<Mutant> {
    Some(kind.at(statement, file.language.empty_statement(statement.parent()?)))
}

/// As in `if (a > b);`.
fn stray_semicolon(file: &SourceFile, statement: Node) -> Option<Mutant> {
    let is_body = file.construct(statement.parent()?) != Construct::Block;
    is_body.then(|| MutantKind::Operator.at(statement, ""))
}

fn missing_else(file: &SourceFile, statement: Node) -> Option<Mutant> {
    let previous =
        statement.prev_named_sibling().filter(|it| file.construct(*it) == Construct::If)?;
    let edit = MutantKind::Statement.at(statement.child(0)?, file.facts().else_if);
    field(previous, "alternative").is_none().then_some(edit)
}
