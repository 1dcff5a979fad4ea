//! Which variables a source declares, and which of them a name means at some place.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tree_sitter::Node;

use super::file::{Dialect, SourceFile, ancestors, children, descendants, field};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Integer,
    Real,
    Array,
    /// Also every variable in Python.
    Other,
}

pub(crate) struct Variable<'a> {
    pub name: String,
    /// Its name, where it is declared or, in Python, first bound.
    pub node: Node<'a>,
    pub declaration: Node<'a>,
    pub shape: Shape,
    pub is_local: bool,
    /// It starts with whatever its memory held.
    pub starts_unset: bool,
    scope: Range<usize>,
}

pub(crate) struct Variables<'a> {
    file: &'a SourceFile,
    /// Namesakes are in the order of the text.
    by_name: BTreeMap<String, Vec<Variable<'a>>>,
}

impl Variable<'_> {
    pub fn is_number(&self) -> bool {
        matches!(self.shape, Shape::Integer | Shape::Real)
    }
}

impl<'a> Variables<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        let aliases = type_aliases(file);
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for node in descendants(file.root()) {
            let found = match file.dialect {
                Dialect::Python => bound_by(file, node),
                Dialect::C | Dialect::Cpp => declared_by(file, node, &aliases),
            };
            for variable in found {
                by_name.entry(variable.name.clone()).or_default().push(variable);
            }
        }
        Self { file, by_name }
    }

    pub fn all(&self) -> impl Iterator<Item = &Variable<'a>> {
        self.by_name.values().flatten()
    }

    /// What `node` means, if it is a use of a variable's name.
    pub fn used_by(&self, node: Node) -> Option<&Variable<'a>> {
        if node.kind() != "identifier" {
            return None;
        }
        let namesakes = self.by_name.get(&*self.file.text(node))?;
        visible(namesakes, node).filter(|variable| variable.node != node)
    }

    pub(super) fn visible_at(&self, node: Node<'a>) -> impl Iterator<Item = &Variable<'a>> {
        self.by_name.values().filter_map(move |namesakes| visible(namesakes, node))
    }
}

fn visible<'v, 'a>(namesakes: &'v [Variable<'a>], node: Node) -> Option<&'v Variable<'a>> {
    namesakes.iter().rev().find(|variable| variable.scope.contains(&node.start_byte()))
}

fn shape_of_type(name: &str) -> Shape {
    const INTEGERS: &str = "int long short signed unsigned char bool size_t int32_t int64_t \
        uint32_t uint64_t";
    let is_integer = |word: &str| INTEGERS.split(' ').any(|known| known == word);
    let words: Vec<_> = name.split_whitespace().collect();
    match words[..] {
        ["float" | "double"] | ["long", "double"] => Shape::Real,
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

fn declared_by<'a>(
    file: &SourceFile,
    node: Node<'a>,
    aliases: &BTreeMap<String, String>,
) -> Vec<Variable<'a>> {
    const SCOPES: &str = "compound_statement for_statement if_statement while_statement \
        function_definition lambda_expression catch_clause translation_unit";
    let is_scope = |node: &Node| SCOPES.split(' ').any(|kind| kind == node.kind());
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
                starts_unset: is_automatic && !has_value && shape != Shape::Other,
                scope: name.start_byte()..scope.end_byte(),
            }
        }));
    }
    variables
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
        starts_unset: false,
        scope: name.start_byte()..scope.end_byte(),
    };
    names.map(variable).collect()
}
