//! Many mutants in one Rust source.

use tree_sitter::Node;

use super::RUNTIME;
use super::probes::runs_later;
use crate::analysis::language::{Form, Schema};
use crate::analysis::mutation::{Mutant, MutantKind};
use crate::analysis::syntax::{SourceFile, ancestors, descendants, field};

pub(super) struct Copies;

impl Schema for Copies {
    fn capacity(&self) -> usize {
        800
    }

    fn infers_types(&self) -> bool {
        true
    }

    fn host<'a>(
        &self,
        file: &'a SourceFile,
        node: Node<'a>,
        mutant: &Mutant,
    ) -> Option<(Node<'a>, Form)> {
        // A number has no type until it is used, and a variable in its place would give it one.
        let is_name =
            mutant.replacement.contains(char::is_alphabetic) && mutant.kind != MutantKind::Constant;
        if is_name
            && (node.kind() == "integer_literal"
                || node.kind() == "arguments" && file.text(node).contains(';'))
        {
            return None;
        }
        let host = std::iter::once(node).chain(ancestors(node)).find(|it| is_host(*it))?;
        // The value of a `let` may hold blocks, but those then have hosts of their own.
        let is_simple = descendants(host).all(|it| !matches!(it.kind(), "block" | "let_condition"));
        // Every closure has a type of its own, and so has an iterator that holds one.
        let last = field(host, "arguments").and_then(|list| list.named_child(0)).unwrap_or(host);
        let is_simple = is_simple && last.kind() != "closure_expression";
        // What `parse` returns is inferred from its use, which a copy hides.
        let is_simple = is_simple && !file.text(host).contains(".parse()");
        let form = Form {
            opening: format!(
                "(match {RUNTIME}::edit() {{ grader if grader < $1 || grader > $2 => {{"
            ),
            arm: "$1 => {".to_owned(),
            last_arm: "_ => {".to_owned(),
            end_of_arm: "}",
            closing: if host.kind() == "expression_statement" { "});" } else { "})" },
        };
        (is_simple && runs_later(file, host)).then_some((host, form))
    }
}

fn is_host(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is = |role: &str| field(parent, role) == Some(node);
    match parent.kind() {
        "block" => {
            !matches!(node.kind(), "let_declaration" | "label") && !node.kind().ends_with("_item")
        }
        "if_expression" | "while_expression" => is("condition"),
        "closure_expression" => is("body"),
        "let_declaration" | "for_expression" | "match_arm" | "let_condition" => is("value"),
        _ => false,
    }
}
