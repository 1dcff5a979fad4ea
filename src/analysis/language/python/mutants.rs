//! The mutants that only Python has.

use bstr::ByteSlice;
use tree_sitter::Node;

use crate::analysis::mutation::{Mutant, MutantKind, shifted};
use crate::analysis::syntax::{SourceFile, children, field};

pub(super) fn of_node(file: &SourceFile, node: Node) -> Vec<Mutant> {
    match node.kind() {
        "return_statement" => {
            let names = children(node).into_iter().filter(|value| value.kind() == "identifier");
            names.flat_map(|name| shifted(file, name)).chain(dedented(file, node)).collect()
        }
        "slice" => children(node).into_iter().flat_map(|bound| shifted(file, bound)).collect(),
        "call" if file.field_text(node, "function") == "range" => of_range(file, node),
        _ => Vec::new(),
    }
}

fn of_range(file: &SourceFile, call: Node) -> Vec<Mutant> {
    let bounds = field(call, "arguments").map_or(Vec::new(), children);
    let mut edits: Vec<_> = bounds.iter().take(2).flat_map(|bound| shifted(file, *bound)).collect();
    if let [end] = bounds[..] {
        let end_text = file.text(end);
        for text in [format!("1, {end_text}"), format!("1, {end_text} + 1")] {
            edits.push(MutantKind::Bound.at(end, text));
        }
    }
    edits
}

/// A `return` at the end of a loop's body, moved behind the loop.
fn dedented(file: &SourceFile, statement: Node) -> Option<Mutant> {
    let block = statement.parent().filter(|block| children(*block).len() > 1)?;
    let outer = block.parent().filter(|_| statement.next_named_sibling().is_none())?;
    let is_loop = matches!(outer.kind(), "for_statement" | "while_statement");
    indented_like(file, statement, outer).filter(|_| is_loop)
}

/// `statement` with the indentation of `other`, if each starts its line.
pub(super) fn indented_like(file: &SourceFile, statement: Node, other: Node) -> Option<Mutant> {
    let margin = |node: Node| {
        let range = file.line_start(node.start_byte())..node.start_byte();
        file.bytes[range.clone()].trim_ascii().is_empty().then_some(range)
    };
    let text = file.bytes[margin(other)?].to_str_lossy();
    Some(Mutant { span: margin(statement)?, ..MutantKind::Statement.at(statement, text) })
}
