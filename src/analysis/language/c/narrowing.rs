//! Probes for the places where a wide number is converted to `int`.
//!
//! GCC has no run-time check for that, but its warnings say where to look.

use tree_sitter::{Node, Point};

use super::host::is_plain_code;
use crate::analysis::syntax::{
    Narrowing, Role, Sites, SourceFile, Variables, Wrap, field, has_effect, line_of,
};

pub(super) fn wraps(file: &SourceFile, sites: &mut Sites, places: &[&Narrowing]) -> Vec<Wrap> {
    let variables = Variables::of(file);
    let mut nodes: Vec<_> = places.iter().filter_map(|place| converted(file, place)).collect();
    nodes.dedup();
    let wrap = |node: Node| {
        let Some((Some(left), sign, Some(right))) =
            file.language.operands(node).filter(|_| node.kind() == "assignment_expression")
        else {
            let site = sites.add(file, node, Role::Calculation { total: None });
            return Some(Wrap::new(node.byte_range(), format!("grader_narrowed({site}, "), ")"));
        };
        if has_effect(file, left) || has_effect(file, right) || line_of(right) != line_of(left) {
            return None;
        }
        let total = variables.root_of(left).map(|it| (it.name.clone(), line_of(it.node)));
        let site = sites.add(file, node, Role::Calculation { total });
        let (left, right, sign) = (file.text(left), file.text(right), file.text(sign));
        let result = format!("{left} {} ({right})", sign.trim_end_matches('='));
        Some(Wrap::new(node.byte_range(), format!("(grader_narrowed({site}, {result}), "), ")"))
    };
    nodes.into_iter().filter_map(wrap).collect()
}

/// The expression that the compiler points into: at its operator, if it has one.
fn converted<'a>(
    file: &'a SourceFile,
    Narrowing { place, column }: &Narrowing,
) -> Option<Node<'a>> {
    let point = |column| Point { row: place.line.saturating_sub(1), column };
    let node = file
        .root()
        .named_descendant_for_point_range(point(column.checked_sub(1)?), point(*column))?;
    let node = match node.kind() {
        "argument_list" | "subscript_argument_list" | "field_identifier" => node.parent()?,
        _ => node,
    };
    let is_callee = node.parent().is_some_and(|outer| field(outer, "function") == Some(node));
    let is_value = match node.kind() {
        "assignment_expression" => file.operator(node) != "=",
        kind => kind == "identifier" || kind.ends_with("_expression"),
    };
    (is_value && !is_callee && is_plain_code(file, node)).then_some(node)
}
