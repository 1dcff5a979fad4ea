//! The parts of a C or C++ function that can be wrapped or exchanged without knowing any type.

use tree_sitter::Node;

use super::file::{SourceFile, ancestors, descendants, field};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HostKind {
    Statement,
    Condition,
    /// An expression whose value is not used.
    Effect,
    /// What a variable starts with.
    Value,
}

/// A part of a function that can be exchanged while the program runs.
#[derive(Clone, Copy)]
pub(crate) struct Host<'a> {
    pub node: Node<'a>,
    pub kind: HostKind,
}

impl<'a> Host<'a> {
    /// The smallest one that is, or holds, `node`.
    pub fn of(file: &SourceFile, node: Node<'a>) -> Option<Self> {
        let mut outward = std::iter::once(node).chain(ancestors(node));
        let host = outward.find_map(|node| Some(Self { node, kind: kind_of(file, node)? }))?;
        let is_simple =
            |inner: Node| !matches!(inner.kind(), "compound_statement" | "lambda_expression");
        (file.is_plain_code(host.node) && descendants(host.node).all(is_simple)).then_some(host)
    }
}

fn kind_of(file: &SourceFile, node: Node) -> Option<HostKind> {
    let parent = node.parent()?;
    let is = |role: &str| field(parent, role) == Some(node);
    match (node.kind(), parent.kind()) {
        (
            "expression_statement" | "return_statement" | "break_statement" | "continue_statement",
            _,
        ) => Some(HostKind::Statement),
        ("declaration" | "initializer_list" | "argument_list" | "string_literal", _) => None,
        (_, "parenthesized_expression" | "condition_clause") => {
            let kind = parent.parent()?.kind();
            matches!(kind, "if_statement" | "while_statement" | "do_statement")
                .then_some(HostKind::Condition)
        }
        (_, "for_statement") if is("condition") => Some(HostKind::Condition),
        (_, "for_statement") if is("initializer") || is("update") => Some(HostKind::Effect),
        (_, "init_declarator")
            if is("value") && field(parent, "declarator")?.kind() == "identifier" =>
        {
            let declaration = file.text(parent.parent()?);
            let is_fixed = declaration.starts_with("const") || declaration.starts_with("static");
            (!is_fixed).then_some(HostKind::Value)
        }
        _ => None,
    }
}
