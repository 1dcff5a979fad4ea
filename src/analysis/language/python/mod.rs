//! Python.

mod probes;

use std::collections::BTreeSet;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::{Facts, Language};
use crate::analysis::mutation::{Mutant, MutantKind, shifted};
use crate::analysis::syntax::{
    Shape, Sites, SourceFile, Variable, Wrap, children, descendants, field,
};

pub(crate) struct Python;

impl Language for Python {
    fn facts(&self) -> &Facts {
        &Facts {
            printers: "print stdout",
            missing_operators: "&& ||",
            integer_division: "//",
            else_if: "elif",
            is_typed: false,
            has_references: false,
            is_c_family: false,
            probe_runtime: ("grader_runtime.py", include_str!("runtime.py")),
        }
    }

    fn grammar(&self) -> tree_sitter::Language {
        tree_sitter_python::LANGUAGE.into()
    }

    fn variables<'a>(&self, file: &'a SourceFile) -> Vec<Variable<'a>> {
        descendants(file.root()).flat_map(|scope| bound_by(file, scope)).collect()
    }

    fn may_change_unseen(&self, file: &SourceFile, _whole: Node, _name: &str) -> bool {
        ["global ", "nonlocal "].iter().any(|word| file.bytes.contains_str(word))
    }

    fn empty_statement(&self, parent: Node) -> &'static str {
        if children(parent).len() == 1 { "pass" } else { "" }
    }

    fn mutants(&self, file: &SourceFile, node: Node, _may_repair: bool) -> Vec<Mutant> {
        if node.kind() != "return_statement" {
            return Vec::new();
        }
        let names = children(node).into_iter().filter(|value| value.kind() == "identifier");
        names.flat_map(|name| shifted(file, name)).chain(dedented(file, node)).collect()
    }

    fn spoiled_ties(&self, whole: &str, left: &str, right: &str) -> Vec<(String, &'static str)> {
        vec![(format!("(1 // 0 if {left} == {right} else {whole})"), "fails")]
    }

    fn trace_probes(&self, file: &SourceFile, sites: &mut Sites) -> Vec<Wrap> {
        probes::wraps(file, sites)
    }

    fn probe_header(&self, file: &SourceFile, _first_probe: usize) -> Option<Wrap> {
        probes::import(file)
    }
}

/// The names that a Python function, or the module, binds itself.
fn bound_by<'a>(file: &SourceFile, scope: Node<'a>) -> Vec<Variable<'a>> {
    if !matches!(scope.kind(), "function_definition" | "module") {
        return Vec::new();
    }
    let (mut targets, mut pending) = (Vec::new(), children(scope));
    pending.reverse();
    while let Some(node) = pending.pop() {
        match node.kind() {
            "function_definition" | "class_definition" => continue,
            "parameters" => targets.extend(children(node)),
            "assignment" | "for_statement" | "for_in_clause" => targets.extend(field(node, "left")),
            _ => {}
        }
        pending.extend(children(node).into_iter().rev());
    }
    let mut known = BTreeSet::new();
    let is_pattern = |node: &Node| node.kind().contains("pattern");
    let names = targets
        .into_iter()
        .flat_map(|target| if is_pattern(&target) { children(target) } else { vec![target] })
        .filter(|name| name.kind() == "identifier" && known.insert(file.text(*name)));
    let variable = |name: Node<'a>| Variable {
        name: file.text(name).into_owned(),
        node: name,
        declaration: name,
        shape: Shape::Other,
        is_local: scope.kind() != "module",
        is_uninitialised: false,
        scope: name.start_byte()..scope.end_byte(),
    };
    names.map(variable).collect()
}

/// A `return` at the end of a loop's body, moved behind the loop.
fn dedented(file: &SourceFile, statement: Node) -> Option<Mutant> {
    let block = statement.parent().filter(|block| children(*block).len() > 1)?;
    let outer = block.parent().filter(|_| statement.next_named_sibling().is_none())?;
    let margin = |node: Node| file.line_start(node.start_byte())..node.start_byte();
    let is_loop = matches!(outer.kind(), "for_statement" | "while_statement");
    let text = file.bytes[margin(outer)].to_str_lossy();
    let edit = Mutant { span: margin(statement), ..MutantKind::Statement.at(statement, text) };
    (is_loop && file.bytes[margin(statement)].trim_ascii().is_empty()).then_some(edit)
}
