//! Edits of whole statements: one too many, a missing `else`, a stray semicolon.

use bstr::ByteSlice;
use tree_sitter::Node;

use super::edit::{Edit, EditKind};
use super::file::{Dialect, SourceFile, children, field};
use super::outputs::Printers;

pub(super) fn edits(file: &SourceFile, node: Node, printers: &Printers) -> Vec<Edit> {
    let edit = match node.kind() {
        "expression_statement" if file.text(node) == ";" => stray_semicolon(node),
        "expression_statement" if printers.is_used_in(node) => removal(file, node, EditKind::Text),
        "expression_statement" => removal(file, node, EditKind::Statement),
        "break_statement" => keyword(node, "continue"),
        "continue_statement" => keyword(node, "break"),
        "if_statement" => missing_else(file, node),
        "function_definition" => int_main(file, node),
        "return_statement" if file.dialect == Dialect::Python => dedented(file, node),
        "return_statement" => final_line_break(file, node),
        "call_expression" if file.field_text(node, "function") == "scanf" => {
            return missing_addresses(file, node);
        }
        _ => None,
    };
    Vec::from_iter(edit)
}

/// Those of its edits that change what a right program does, and not only its form.
pub(super) fn faults(file: &SourceFile, node: Node, printers: &Printers) -> Vec<Edit> {
    match node.kind() {
        "function_definition" | "call_expression" => Vec::new(),
        "return_statement" if file.dialect != Dialect::Python => Vec::new(),
        _ => edits(file, node, printers),
    }
}

fn keyword(statement: Node, other: &str) -> Option<Edit> {
    Some(Edit::replace(EditKind::Statement, statement.child(0)?, other))
}

fn removal(file: &SourceFile, statement: Node, kind: EditKind) -> Option<Edit> {
    let parent = statement.parent()?;
    let rest = match file.dialect {
        Dialect::Python if children(parent).len() == 1 => "pass",
        Dialect::C | Dialect::Cpp if parent.kind() != "compound_statement" => "{}",
        _ => "",
    };
    Some(Edit::replace(kind, statement, rest))
}

/// As in `if (a > b);`.
fn stray_semicolon(statement: Node) -> Option<Edit> {
    let is_body = statement.parent()?.kind() != "compound_statement";
    is_body.then(|| Edit::replace(EditKind::Operator, statement, ""))
}

fn missing_else(file: &SourceFile, statement: Node) -> Option<Edit> {
    let previous = statement.prev_named_sibling().filter(|node| node.kind() == "if_statement")?;
    let text = if file.dialect == Dialect::Python { "elif" } else { "else if" };
    let edit = Edit::replace(EditKind::Statement, statement.child(0)?, text);
    field(previous, "alternative").is_none().then_some(edit)
}

/// The edit that mends a `void main`, if there is one.
pub(crate) fn void_main(file: &SourceFile) -> Option<Edit> {
    children(file.root()).into_iter().find_map(|function| int_main(file, function))
}

fn int_main(file: &SourceFile, function: Node) -> Option<Edit> {
    let is_main = file.field_text(field(function, "declarator")?, "declarator") == "main";
    let result = field(function, "type").filter(|result| file.text(*result) == "void")?;
    is_main.then(|| Edit::replace(EditKind::Omission, result, "int"))
}

/// One line break at the end of `main`, for all the statements that leave theirs out.
fn final_line_break(file: &SourceFile, statement: Node) -> Option<Edit> {
    let function = statement.parent()?.parent()?;
    let is_main = file.field_text(field(function, "declarator")?, "declarator") == "main";
    let uses_stream = file.bytes.contains_str("cout");
    let print = if uses_stream { r"std::cout << '\n';" } else { r#"printf("\n");"# };
    is_main.then(|| {
        Edit::replace(EditKind::Statement, statement, format!("{print} {}", file.text(statement)))
    })
}

/// A `return` at the end of a loop's body, moved behind the loop.
fn dedented(file: &SourceFile, statement: Node) -> Option<Edit> {
    let block = statement.parent().filter(|block| children(*block).len() > 1)?;
    let outer = block.parent().filter(|_| statement.next_named_sibling().is_none())?;
    let margin = |node: Node| file.line_start(node.start_byte())..node.start_byte();
    let is_loop = matches!(outer.kind(), "for_statement" | "while_statement");
    let text = file.bytes[margin(outer)].to_str_lossy();
    let edit =
        Edit { range: margin(statement), ..Edit::replace(EditKind::Statement, statement, text) };
    (is_loop && file.bytes[margin(statement)].trim_ascii().is_empty()).then_some(edit)
}

fn missing_addresses(file: &SourceFile, call: Node) -> Vec<Edit> {
    let targets = field(call, "arguments").map_or(Vec::new(), children).into_iter().skip(1);
    let bare: Vec<_> = targets
        .filter(|target| matches!(target.kind(), "identifier" | "subscript_expression"))
        .collect();
    let address = |target: &Node| format!("&{}", file.text(*target));
    let mut edits: Vec<_> = bare
        .iter()
        .map(|target| Edit::replace(EditKind::Operator, *target, address(target)))
        .collect();
    if let [first, .., last] = bare[..] {
        let all: Vec<_> = bare.iter().map(address).collect();
        edits.push(Edit::span(EditKind::Operator, first, last, all.join(", ")));
    }
    edits
}
