//! Whether a C or C++ expression surely reads a variable, and does not only name it.

use tree_sitter::Node;

use crate::analysis::language::has_word;
use crate::analysis::syntax::{SourceFile, ancestors, field};

/// Any other function may be a macro, or take a reference.
const READING_FUNCTIONS: &str =
    "printf fprintf sprintf putchar abs fabs sqrt pow min max to_string";

/// The smallest expression that reads the variable `name` and may be replaced by its value.
pub(super) fn reading_expression<'a>(file: &SourceFile, name: Node<'a>) -> Option<Node<'a>> {
    let is_unevaluated = |outer: Node| {
        matches!(
            outer.kind(),
            "sizeof_expression" | "decltype" | "ERROR" | "lambda_capture_specifier"
        )
    };
    if ancestors(name).any(is_unevaluated) {
        return None;
    }
    let mut operand = name;
    while operand.parent()?.kind() == "parenthesized_expression" {
        operand = operand.parent()?;
    }
    let parent = operand.parent()?;
    let is = |role: &str| field(parent, role) == Some(operand);
    let operator = file.field_text(parent, "operator");
    let is_read = match parent.kind() {
        "update_expression" => return Some(parent),
        "assignment_expression" if is("left") => return (operator != "=").then_some(parent),
        "binary_expression" => !(operator == ">>" && is("right") && file.facts().has_references),
        "subscript_expression" => is("index"),
        "conditional_expression" => is("condition") || !file.facts().has_references,
        "init_declarator" => is("value") && field(parent, "declarator")?.kind() == "identifier",
        "cast_expression" => file.field_text(parent, "type") != "void",
        "argument_list" => takes_values(file, parent.parent()?),
        "if_statement" | "while_statement" | "do_statement" | "for_statement"
        | "switch_statement" => is("condition"),
        "assignment_expression"
        | "unary_expression"
        | "return_statement"
        | "condition_clause"
        | "subscript_argument_list" => true,
        _ => false,
    };
    is_read.then_some(name)
}

fn takes_values(file: &SourceFile, call: Node) -> bool {
    let name = file.field_text(call, "function");
    let name = name.trim_start_matches("std::");
    let is_defined_as = |node: Node| {
        node.kind() == "function_definition"
            && field(node, "declarator")
                .is_some_and(|head| file.field_text(head, "declarator") == name)
    };
    let root = file.root();
    has_word(READING_FUNCTIONS, name)
        || (!file.facts().has_references
            && root.named_children(&mut root.walk()).any(is_defined_as))
}
