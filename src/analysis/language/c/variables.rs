//! The variables and the names of types that a C or C++ source declares.

use std::collections::BTreeMap;

use tree_sitter::Node;

use crate::analysis::language::has_word;
use crate::analysis::syntax::{
    Shape, SourceFile, Variable, ancestors, children, descendants, field,
};

fn shape_of_type(name: &str) -> Shape {
    const INTEGERS: &str =
        "int long short signed unsigned char bool size_t int32_t int64_t uint32_t uint64_t";
    let is_integer = |word: &str| has_word(INTEGERS, word);
    let words: Vec<_> = name.split_whitespace().collect();
    match words[..] {
        ["float" | "double"] | ["long", "double"] => Shape::Real,
        ["auto"] => Shape::Unknown,
        [_, ..] if words.iter().all(|word| is_integer(word)) => Shape::Integer,
        _ => Shape::Other,
    }
}

/// Names such as `ll`, by `typedef`, `using` or `#define`, each with what it stands for.
pub(super) fn type_aliases(file: &SourceFile) -> BTreeMap<String, String> {
    let alias = |node: Node| {
        let (name, meaning) = match node.kind() {
            "type_definition" => ("declarator", "type"),
            "alias_declaration" => ("name", "type"),
            "preproc_def" => ("name", "value"),
            _ => return None,
        };
        Some((
            file.field_text(node, name).into_owned(),
            file.field_text(node, meaning).trim().to_owned(),
        ))
    };
    children(file.root()).into_iter().filter_map(alias).collect()
}

pub(super) fn declared_by<'a>(
    file: &SourceFile,
    node: Node<'a>,
    aliases: &BTreeMap<String, String>,
) -> Vec<Variable<'a>> {
    const SCOPES: &str = "compound_statement for_statement if_statement while_statement \
        function_definition lambda_expression catch_clause translation_unit";
    let is_scope = |node: &Node| has_word(SCOPES, node.kind());
    if matches!(node.kind(), "for_statement" | "if_statement") {
        return Vec::from_iter(super::macros::counter(file, node));
    }
    let scope = match node.kind() {
        "for_range_loop" => Some(node),
        "declaration" => ancestors(node).find(is_scope),
        // The parameters of a prototype are no variables.
        "parameter_declaration" | "optional_parameter_declaration" => ancestors(node)
            .find(|outer| is_scope(outer) || outer.kind().ends_with("declaration"))
            .filter(|outer| field(*outer, "body").is_some()),
        _ => None,
    };
    let Some(scope) = scope else { return Vec::new() };
    let type_name = file.field_text(node, "type");
    let base = shape_of_type(aliases.get(&*type_name).map_or(&type_name, |meant| meant));
    let is_local = scope.kind() != "translation_unit";
    let is_automatic = is_local
        && node.kind() == "declaration"
        && children(node).iter().all(|child| child.kind() != "storage_class_specifier");
    let mut variables = Vec::new();
    for whole in node.children_by_field_name("declarator", &mut node.walk()) {
        let has_value = whole.kind() == "init_declarator" || field(node, "value").is_some();
        let declarator = field(whole, "declarator").filter(|_| has_value).unwrap_or(whole);
        let shape = match declarator.kind() {
            "identifier" => base,
            "reference_declarator" if base == Shape::Unknown => base,
            "array_declarator" if base != Shape::Other => Shape::Array,
            _ => Shape::Other,
        };
        let names = descendants(declarator).filter(|inner| inner.kind() == "identifier");
        let is_binding = file.text(declarator).trim_start_matches(['&', ' ']).starts_with('[');
        variables.extend(names.take(if is_binding { usize::MAX } else { 1 }).map(|name| {
            Variable {
                name: file.text(name).into_owned(),
                node: name,
                declaration: node,
                shape,
                is_local,
                is_uninitialised: is_automatic && !has_value && shape != Shape::Other,
                scope: name.start_byte()..scope.end_byte(),
            }
        }));
    }
    variables
}
