//! Probes for Java. None adds a line, so that the line numbers of a stack trace stay true.

use tree_sitter::Node;

use super::RUNTIME;
use crate::analysis::language::has_word;
use crate::analysis::syntax::{
    Construct, Printers, Role, Sites, SourceFile, Variables, Wrap, ancestors, constant_value,
    deciding_variables, descendants, field, has_effect, line_of,
};

pub(super) fn loop_body<'a>(file: &SourceFile, node: Node<'a>) -> Option<Node<'a>> {
    field(node, "body")
        .filter(|_| matches!(file.construct(node), Construct::For | Construct::While))
}

/// Whether another statement can be put before `node`.
fn is_statement(file: &SourceFile, node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is_in_head = parent.kind() == "for_statement" && field(parent, "body") != Some(node);
    let construct = file.construct(node);
    construct.is_statement()
        && construct != Construct::Block
        && !is_in_head
        && !node.has_error()
        && !matches!(parent.kind(), "labeled_statement" | "switch_rule" | "ERROR" | "program")
}

pub(super) fn wraps(file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
    let (variables, printers) = (Variables::of(file), Printers::of(file));
    let mut wraps = Vec::new();
    for node in descendants(file.root()).filter(|node| is_statement(file, *node)) {
        let prints = node.kind() == "expression_statement" && printers.is_used_in(node);
        let entry = sites.add(file, node, Role::Statement { prints });
        let (mut before, mut after) = (format!("{RUNTIME}.step({entry}); "), String::new());
        if prints {
            let writer = variables.root_of(node).map_or("null", |variable| &variable.name);
            before += &format!("{RUNTIME}.printed(0, {writer}); ");
            after += &format!(" {RUNTIME}.printed({entry}, {writer});");
        }
        let is_listed = |outer: Node| {
            file.construct(outer) == Construct::Block
                || outer.kind() == "switch_block_statement_group"
        };
        if !node.parent().is_some_and(is_listed) {
            (before, after) = (format!("{{ {before}"), format!("{after} }}"));
        }
        wraps.push(Wrap::new(node.byte_range(), before, after));
        let whole =
            if node.kind() == "labeled_statement" { node.named_child(1) } else { Some(node) };
        if let Some((whole, body)) = whole.and_then(|it| Some((it, loop_body(file, it)?))) {
            let deciding = deciding_variables(file, &variables, whole).unwrap_or_default();
            let state: String = deciding.iter().map(|name| format!(", {name}")).collect();
            let site = sites.add(file, whole, Role::Round { entry, deciding });
            wraps.push(Wrap::new(
                body.byte_range(),
                format!("{{ {RUNTIME}.round({site}{state}); "),
                " }",
            ));
        }
    }
    wraps
}

/// Java's integers wrap round in silence, so each calculation goes through a method that checks it.
pub(super) fn overflow_wraps(file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
    let (variables, mut wraps) = (Variables::of(file), Vec::new());
    // A call is no constant, which these need.
    let needs_constant =
        |outer: Node| matches!(outer.kind(), "switch_label" | "annotation" | "ERROR");
    for node in descendants(file.root()) {
        let sign = file.operator(node);
        let is_cast = node.kind() == "cast_expression" && file.field_text(node, "type") == "int";
        let is_watched = is_cast || has_word("+ - * << += -= *=", &sign);
        let is_small = constant_value(file, node).is_some_and(|it| it.abs() <= f64::from(i32::MAX));
        let is_text =
            |it: Node| matches!(file.construct(it), Construct::Text | Construct::Character);
        if !is_watched
            || is_small
            || descendants(node).any(is_text)
            || ancestors(node).any(needs_constant)
        {
            continue;
        }
        let mut site = |total| sites.add(file, node, Role::Calculation { total });
        match (file.language.operands(node), field(node, "value")) {
            (Some((Some(left), _, Some(right))), _) if sign.ends_with('=') => {
                if !has_effect(file, left) && !file.text(left).contains('\n') {
                    let total =
                        variables.root_of(left).map(|it| (it.name.clone(), line_of(it.node)));
                    let (site, sign, left) = (site(total), &sign[..1], file.text(left));
                    let call = format!("{RUNTIME}.operand({site}, '{sign}', {left}, ");
                    wraps.push(Wrap::new(right.byte_range(), call, ")"));
                }
            }
            (Some((_, operator, _)), _) => {
                let (site, method) = (site(None), if sign == "<<" { "shift" } else { "calculate" });
                let call = format!("{RUNTIME}.{method}({site}, '{}', ", &sign[..1]);
                wraps.push(Wrap::new(node.byte_range(), call, ")"));
                wraps.push(Wrap::new(operator.byte_range(), ", /* ", " */"));
            }
            (None, Some(value)) => {
                let call = format!("{RUNTIME}.narrowed({}, ", site(None));
                wraps.push(Wrap::new(value.byte_range(), call, ")"));
            }
            (None, None) => {}
        }
    }
    wraps
}
