//! The parts of a C or C++ function that can be wrapped or exchanged without knowing any type.

use bstr::ByteSlice;
use tree_sitter::Node;

use super::macros;
use crate::analysis::syntax::{SourceFile, ancestors, descendants, field};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum HostKind {
    Statement,
    Condition,
    /// An expression whose value is not used.
    Effect,
    /// What a variable starts with, or an argument of a macro.
    Value,
}

/// A part of a function that can be exchanged while the program runs.
#[derive(Clone, Copy)]
pub(super) struct Host<'a> {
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
        (is_plain_code(file, host.node) && descendants(host.node).all(is_simple)).then_some(host)
    }
}

fn kind_of(file: &SourceFile, node: Node) -> Option<HostKind> {
    let parent = node.parent()?;
    let is = |role: &str| field(parent, role) == Some(node);
    let is_constructed = |list: Node| {
        list.kind() == "argument_list"
            && list.parent().is_some_and(|outer| outer.kind() == "init_declarator")
    };
    match (node.kind(), parent.kind()) {
        _ if macros::is_argument(file, node) => Some(HostKind::Value),
        (
            "expression_statement" | "return_statement" | "break_statement" | "continue_statement",
            _,
        ) => Some(HostKind::Statement),
        ("declaration" | "initializer_list" | "argument_list" | "string_literal", _) => None,
        _ if is_constructed(parent) => Some(HostKind::Value),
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

/// Whether `node` is code that runs in a function, and that was understood. After a macro from
/// another file, what looks like the next statement may be the body of a loop.
pub(super) fn is_plain_code(file: &SourceFile, node: Node) -> bool {
    let is_broken = |node: Node| {
        node.is_error()
            || (node.has_error()
                && field(node, "body").or(field(node, "consequence")).is_none()
                && node.kind() != "compound_statement")
    };
    let mut outward = std::iter::once(node).chain(ancestors(node));
    let statement = outward.find(|outer| {
        outer.kind().ends_with("_statement")
            || outer.kind() == "declaration"
            || outer.kind() == "for_range_loop"
    });
    let Some(statement) = statement else { return false };
    let follows_broken = statement
        .prev_named_sibling()
        .is_some_and(|previous| previous.has_error() && !file.text(previous).ends_with([';', '}']));
    let function = ancestors(node).filter(|outer| outer.kind() == "function_definition").last();
    let is_run_by_compiler = |function: Node| {
        let head = &file.bytes
            [function.start_byte()..field(function, "body").unwrap_or(function).start_byte()];
        head.contains_str("constexpr") || head.contains_str("consteval")
    };
    let is_in_function = function.map_or_else(
        || ancestors(node).any(|outer| outer.kind() == "lambda_expression"),
        |function| !is_run_by_compiler(function),
    );
    is_in_function && !is_broken(statement) && !follows_broken
}
