//! Narrower types for C and C++: faults that show only on large values.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::variables::type_aliases;
use crate::analysis::mutation::{Mutant, MutantKind};
use crate::analysis::syntax::{Conversion, SourceFile, Variables, children, descendants, field};

/// A type, and the size that `scanf` wants for it.
#[derive(Clone, Copy)]
struct Narrower {
    name: &'static str,
    size: &'static str,
}

struct Capacities<'a> {
    file: &'a SourceFile,
    variables: &'a Variables<'a>,
    aliases: BTreeMap<String, String>,
}

pub(super) fn faults(file: &SourceFile, variables: &Variables) -> Vec<Mutant> {
    let capacities = Capacities { file, variables, aliases: type_aliases(file) };
    let faults_at = |node: Node| match node.kind() {
        "declaration" => capacities.narrower_types(node),
        "cast_expression" | "number_literal" => Vec::from_iter(capacities.unwidened(node)),
        _ => Vec::new(),
    };
    descendants(file.root()).flat_map(faults_at).collect()
}

impl Capacities<'_> {
    /// Without the cast or the suffix that makes a calculation wide.
    fn unwidened(&self, node: Node) -> Option<Mutant> {
        let text = self.file.text(node);
        let plain = match field(node, "type") {
            Some(cast) if self.narrower(cast)?.size != "h" => self.file.field_text(node, "value"),
            Some(_) => return None,
            None => text.strip_suffix("LL").or(text.strip_suffix("ll"))?.into(),
        };
        Some(MutantKind::Type.at(node, plain))
    }

    fn narrower(&self, type_name: Node) -> Option<Narrower> {
        let written = self.file.text(type_name);
        let meant = self.aliases.get(&*written).map_or(&*written, String::as_str);
        let words: Vec<_> = meant.trim_start_matches("std::").split_whitespace().collect();
        // Some sources define `int` to be wider.
        let int = if self.aliases.contains_key("int") { "signed" } else { "int" };
        let (name, size) = match words[..] {
            ["long", "double"] => ("double", "l"),
            ["double"] => ("float", ""),
            ["long", ..] | ["int64_t"] => (int, ""),
            ["unsigned", "long", ..] | ["uint64_t"] => ("unsigned", ""),
            ["int" | "int32_t"] => ("short", "h"),
            ["unsigned"] | ["unsigned", "int"] | ["uint32_t"] => ("unsigned short", "h"),
            _ => return None,
        };
        Some(Narrower { name, size })
    }

    /// For the type of a declaration, or for those that its container holds.
    fn narrower_types(&self, declaration: Node) -> Vec<Mutant> {
        let parts = children(declaration);
        let is_fixed =
            |part: &Node| matches!(part.kind(), "type_qualifier" | "function_declarator");
        let is_counter = declaration.parent().is_some_and(|outer| outer.kind() == "for_statement");
        let Some(whole) = field(declaration, "type") else { return Vec::new() };
        if is_counter || parts.iter().any(is_fixed) {
            return Vec::new();
        }
        let held = descendants(whole).filter(|inner| inner.kind() == "type_descriptor");
        let fault = |type_name: Node| {
            let narrower = self.narrower(type_name)?;
            let edit = MutantKind::Type.at(type_name, narrower.name);
            Some(Mutant { companions: self.formats(declaration, narrower), ..edit })
        };
        [whole].into_iter().chain(held).filter_map(fault).collect()
    }

    /// What keeps each `scanf` and `printf` in step with the variables of `declaration`.
    fn formats(&self, declaration: Node, narrower: Narrower) -> Vec<Mutant> {
        let is_declared = |name: Node| {
            self.variables.used_by(name).is_some_and(|used| used.declaration == declaration)
        };
        let mut edits = Vec::new();
        for call in descendants(self.file.root()).filter(|node| node.kind() == "call_expression") {
            let function = self.file.field_text(call, "function");
            let arguments = field(call, "arguments").map_or(Vec::new(), children);
            let Some(at) = arguments.iter().position(|it| it.kind() == "string_literal") else {
                continue;
            };
            let (format, start) = (self.file.text(arguments[at]), arguments[at].start_byte());
            for (found, argument) in Conversion::all_in(&format).zip(&arguments[at + 1..]) {
                let mut names = descendants(*argument).filter(|it| it.kind() == "identifier");
                if function.ends_with("scanf") && names.next().is_some_and(is_declared) {
                    let letter = start + found.range.end - 1;
                    let range = letter - found.size.len()..letter;
                    edits.push(Mutant { span: range, ..MutantKind::Text.at(call, narrower.size) });
                } else if function.ends_with("printf")
                    && let Some(wide) = printed_type(found.size, found.letter)
                    && names.any(is_declared)
                {
                    let cast = format!("({wide})({})", self.file.text(*argument));
                    edits.push(MutantKind::Type.at(*argument, cast));
                }
            }
        }
        edits
    }
}

/// `None` if a narrower argument is promoted to it anyway.
fn printed_type(size: &str, letter: &str) -> Option<&'static str> {
    match (size, letter) {
        ("L", _) => Some("long double"),
        ("l", "d" | "i" | "u") => Some("long"),
        ("ll" | "I64", _) => Some("long long"),
        _ => None,
    }
}
