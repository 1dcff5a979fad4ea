//! Probes for Rust. None adds a line, so that the line numbers of a panic stay true.

use tree_sitter::Node;

use super::RUNTIME;
use crate::analysis::language::has_word;
use crate::analysis::syntax::{
    Construct, Printers, Role, Sites, SourceFile, Wrap, ancestors, children, constant_value, field,
};

/// Whether `node` runs with the program, and not in the compiler.
pub(super) fn runs_later(file: &SourceFile, node: Node) -> bool {
    let is_constant = |outer: Node| match outer.kind() {
        "const_item" | "static_item" | "const_block" | "array_type" | "ERROR" => true,
        "array_expression" => {
            field(outer, "length").is_some_and(|it| it.start_byte() <= node.start_byte())
        }
        _ => children(outer)
            .iter()
            .take(2)
            .any(|it| it.kind() == "function_modifiers" && file.text(*it).contains("const")),
    };
    !node.has_error() && !ancestors(node).any(is_constant)
}

pub(super) fn wraps(file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
    let (printers, mut wraps) = (Printers::of(file), Vec::new());
    for node in file.all(Construct::Block).flat_map(children) {
        // An attribute would apply to the probe instead.
        let has_attribute =
            node.prev_named_sibling().is_some_and(|it| it.kind() == "attribute_item");
        let is_item = node.kind().ends_with("_item") || node.kind() == "label";
        if is_item || has_attribute || !runs_later(file, node) {
            continue;
        }
        let inner = node.named_child(0).filter(|_| node.kind() == "expression_statement");
        let whole = inner.unwrap_or(node);
        let prints =
            inner.is_some_and(|it| it.kind() == "call_expression") && printers.is_used_in(node);
        let entry = sites.add(file, node, Role::Statement { prints });
        let (mut before, mut after) = (format!("{RUNTIME}::step({entry}); "), String::new());
        if prints {
            before += &format!("{RUNTIME}::printed(0); ");
            after += &format!(" {RUNTIME}::printed({entry});");
        }
        wraps.push(Wrap::new(node.byte_range(), before, after));
        if matches!(file.construct(whole), Construct::For | Construct::While)
            && let Some(brace) = field(whole, "body").and_then(|body| body.child(0))
        {
            let site = sites.add(file, whole, Role::Round { entry, deciding: Vec::new() });
            wraps.push(Wrap::new(brace.byte_range(), "", format!(" {RUNTIME}::step({site});")));
        }
    }
    wraps
}

/// The run-time checks find overflows, but `as` cuts a number short in silence.
pub(super) fn cast_wraps(file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
    let wrap = |cast: Node| {
        let (value, name) = (field(cast, "value")?, file.field_text(cast, "type"));
        let is_watched = has_word("i32 u32 i16 u16 i8 u8", &name) && runs_later(file, cast);
        (is_watched && constant_value(file, value).is_none()).then(|| {
            let site = sites.add(file, cast, Role::Calculation { total: None });
            let before = format!("{RUNTIME}::narrowed::<{name}, _>({site}, ");
            Wrap::new(value.byte_range(), before, ")")
        })
    };
    file.all(Construct::Cast).filter_map(wrap).collect()
}
