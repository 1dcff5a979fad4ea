//! The variables that a Rust source declares.

use tree_sitter::Node;

use crate::analysis::syntax::{Shape, SourceFile, Variable, ancestors, descendants, field};

pub(super) fn declared_by<'a>(file: &SourceFile, node: Node<'a>) -> Vec<Variable<'a>> {
    let Some((pattern, scope)) = pattern_and_scope(file, node) else { return Vec::new() };
    let is_name = |it: &Node| {
        let is_variant = it.parent().is_some_and(|outer| field(outer, "type") == Some(*it));
        // In `input! { n: usize }`, a name is followed by a colon.
        let is_bound =
            pattern.kind() != "token_tree" || it.next_sibling().is_some_and(|it| it.kind() == ":");
        it.kind() == "identifier" && !is_variant && is_bound
    };
    let type_name = file.field_text(node, "type");
    let shape = match type_name.split_at_checked(1) {
        None => Shape::Unknown,
        Some(("i" | "u", size)) if size == "size" || size.parse::<u8>().is_ok() => Shape::Integer,
        Some(("f", "32" | "64")) => Shape::Real,
        Some(_) => Shape::Other,
    };
    let variable = |name: Node<'a>| Variable {
        name: file.text(name).into_owned(),
        node: name,
        declaration: node,
        shape,
        is_local: !node.kind().ends_with("_item"),
        is_uninitialised: false,
        scope: scope.clone(),
    };
    descendants(pattern).filter(is_name).map(variable).collect()
}

fn pattern_and_scope<'a>(
    file: &SourceFile,
    node: Node<'a>,
) -> Option<(Node<'a>, std::ops::Range<usize>)> {
    let body = || ancestors(node).find_map(|it| field(it, "body").or(field(it, "consequence")));
    let rest_of_block =
        || Some(node.end_byte()..ancestors(node).find(|it| it.kind() == "block")?.end_byte());
    match node.kind() {
        "let_declaration" => field(node, "pattern").zip(rest_of_block()),
        "macro_invocation" if file.field_text(node, "macro") == "input" => {
            node.named_child(1).zip(rest_of_block())
        }
        "const_item" | "static_item" => Some((field(node, "name")?, node.parent()?.byte_range())),
        "for_expression" => Some((field(node, "pattern")?, field(node, "body")?.byte_range())),
        "parameter" | "let_condition" => Some((field(node, "pattern")?, body()?.byte_range())),
        "closure_parameters" => Some((node, body()?.byte_range())),
        _ => None,
    }
}
