//! Probes for Python.

use bstr::ByteSlice;
use tree_sitter::Node;

use crate::analysis::syntax::{
    Printers, Role, Sites, SourceFile, Variables, Wrap, children, deciding_variables, descendants,
    field,
};

fn statements<'a>(file: &SourceFile, block: Node<'a>) -> Vec<Node<'a>> {
    // These must come first, or belong to a `match`.
    let is_fixed = |node: &Node| {
        matches!(node.kind(), "future_import_statement" | "case_clause")
            || (file.text(*node).ends_with(['"', '\''])
                && descendants(*node).nth(1).is_some_and(|inner| {
                    inner.kind() == "string" && inner.byte_range() == node.byte_range()
                }))
    };
    children(block).into_iter().filter(|node| !is_fixed(node)).collect()
}

/// `code` goes before `statement`: on a line of its own, unless the statement shares its line.
fn before(file: &SourceFile, statement: Node, code: &str, after: String) -> Wrap {
    let margin = &file.bytes[file.line_start(statement.start_byte())..statement.start_byte()];
    let separator = if margin.trim_ascii().is_empty() {
        format!("\n{}", margin.to_str_lossy())
    } else {
        "; ".to_owned()
    };
    Wrap::new(statement.byte_range(), format!("{code}{separator}"), after)
}

pub(super) fn import(file: &SourceFile) -> Option<Wrap> {
    let first = *statements(file, file.root()).first()?;
    Some(before(file, first, "import grader_runtime as _grader", String::new()))
}

pub(super) fn wraps(file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
    let (variables, printers) = (Variables::of(file), Printers::of(file));
    let blocks = descendants(file.root()).filter(|node| matches!(node.kind(), "module" | "block"));
    let mut wraps = Vec::new();
    for node in blocks.flat_map(|block| statements(file, block)) {
        let prints = node.kind() == "expression_statement" && printers.is_used_in(node);
        let entry = sites.add(file, node, Role::Statement { prints });
        let (mut code, mut after) = (format!("_grader.step({entry})"), String::new());
        if prints {
            code += "; _grader.printed(0)";
            after = format!("; _grader.printed({entry})");
        }
        wraps.push(before(file, node, &code, after));
        if matches!(node.kind(), "while_statement" | "for_statement")
            && let Some(first) =
                field(node, "body").and_then(|body| statements(file, body).first().copied())
        {
            let deciding = deciding_variables(file, &variables, node).unwrap_or_default();
            let state = deciding.join(", ");
            let site = sites.add(file, node, Role::Round { entry, deciding });
            wraps.push(before(
                file,
                first,
                &format!("_grader.turn({site}, {state})"),
                String::new(),
            ));
        }
    }
    wraps
}
