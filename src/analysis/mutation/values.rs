//! Edits of values: another literal, variable or function, a type, an initial value.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use super::operators::shifted;
use crate::analysis::syntax::{Shape, SourceFile, Variable, Variables, children, field};

/// A name is exchanged only for this many others, those declared last before it.
const NEAREST_VARIABLES: usize = 6;
/// Stands for infinity in the search for a least or a greatest value.
const HUGE: &str = "2000000000";

pub(super) fn edits<'a>(
    file: &SourceFile,
    node: Node<'a>,
    variables: &Variables<'a>,
) -> Vec<Mutant> {
    let text = || file.text(node);
    match node.kind() {
        "number_literal" | "integer" | "float" => {
            let mut edits = of_number(file, node);
            // A number from the example, where a variable should stand.
            if text().parse::<u64>().is_ok_and(|value| value > 2) {
                let fits = |other: &Variable| {
                    other.shape == Shape::Integer || (!file.facts().is_typed && other.is_local)
                };
                edits.extend(nearest(node, variables, fits));
            }
            edits
        }
        "true" | "false" | "identifier"
            if opposite(&text()).is_some() && variables.used_by(node).is_none() =>
        {
            Vec::from_iter(opposite(&text()).map(|other| MutantKind::Literal.at(node, other)))
        }
        "identifier" => of_variable(file, node, variables),
        "subscript_expression" | "subscript" => {
            let index = field(node, "index").or(field(node, "subscript"));
            let index = index.or_else(|| field(node, "indices")?.named_child(0));
            index.map_or(Vec::new(), |index| shifted(file, index))
        }
        "slice" => children(node).into_iter().flat_map(|bound| shifted(file, bound)).collect(),
        "call" if file.field_text(node, "function") == "range" => of_range(file, node),
        _ => Vec::new(),
    }
}

fn opposite(word: &str) -> Option<&'static str> {
    const PAIRS: [(&str, &str); 8] = [
        ("true", "false"),
        ("True", "False"),
        ("min", "max"),
        ("any", "all"),
        ("floor", "ceil"),
        ("INT_MIN", "INT_MAX"),
        ("lower_bound", "upper_bound"),
        ("append", "extend"),
    ];
    let both_ways = PAIRS.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    both_ways.into_iter().find(|(it, _)| *it == word).map(|(_, other)| other)
}

fn of_number(file: &SourceFile, node: Node) -> Vec<Mutant> {
    let text = file.text(node);
    let digits = text.strip_suffix(".0").unwrap_or(text.trim_end_matches(['l', 'L', 'u', 'U']));
    let (Ok(value), Some(parent)) = (digits.parse::<i64>().map(i128::from), node.parent()) else {
        return Vec::new();
    };
    let mut others = vec![value + 1, value - 1, 0, 1];
    if value.abs() >= 6 {
        others.extend([value * 10, value / 10, value * 2]);
    }
    // Another edit drops the term.
    if value == 1
        && field(parent, "right") == Some(node)
        && matches!(&*file.field_text(parent, "operator"), "+" | "-")
    {
        others.retain(|other| *other != 0);
    }
    let mut texts: Vec<_> =
        others.iter().map(|other| format!("{other}{}", &text[digits.len()..])).collect();
    match parent.kind() {
        "init_declarator" | "assignment" | "assignment_expression" => {
            texts.extend([HUGE.to_owned(), format!("-{HUGE}")]);
        }
        "binary_expression" if file.field_text(parent, "operator") == "/" => {
            texts.push(format!("{digits}.0"))
        }
        _ => {}
    }
    // `a--1` would be read as `a-- 1`.
    let follows_minus = file.bytes[..node.start_byte()].ends_with(b"-");
    texts.retain(|other| !(follows_minus && other.starts_with('-')));
    texts.into_iter().map(|other| MutantKind::Literal.at(node, other)).collect()
}

fn of_variable<'a>(file: &SourceFile, node: Node<'a>, variables: &Variables<'a>) -> Vec<Mutant> {
    let Some(own) = variables.used_by(node) else { return Vec::new() };
    let type_of = |variable: &Variable| file.field_text(variable.declaration, "type").into_owned();
    let is_alike = |other: &Variable| {
        other.name != own.name
            && other.shape == own.shape
            && (own.is_number() || type_of(other) == type_of(own))
            && (own.is_local == other.is_local || file.facts().is_typed)
    };
    nearest(node, variables, is_alike)
}

fn nearest<'a>(
    node: Node<'a>,
    variables: &Variables<'a>,
    fits: impl Fn(&Variable) -> bool,
) -> Vec<Mutant> {
    let mut others: Vec<_> = variables.visible_at(node).filter(|other| fits(other)).collect();
    others.sort_by_key(|other| std::cmp::Reverse(other.node.start_byte()));
    others.truncate(NEAREST_VARIABLES);
    others.iter().map(|other| MutantKind::Variable.at(node, &other.name)).collect()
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

/// Initial values for variables that have none, and other types.
pub(super) fn declaration_edits(file: &SourceFile, variables: &Variables) -> Vec<Mutant> {
    let mut edits = Vec::new();
    for variable in variables.all().filter(|variable| variable.shape != Shape::Other) {
        if variable.is_uninitialised {
            edits.extend(initialisers(file, variable));
        }
        let Some(type_name) = field(variable.declaration, "type") else { continue };
        let others: &[_] = match &*file.text(type_name) {
            "int" | "unsigned" | "unsigned int" => &["long long", "double", "float"],
            "short" | "char" | "bool" => &["int"],
            "float" | "long" | "long long" => &["double"],
            _ => &[],
        };
        edits.extend(others.iter().map(|other| MutantKind::Type.at(type_name, *other)));
    }
    edits
}

fn initialisers(file: &SourceFile, variable: &Variable) -> Vec<Mutant> {
    let mut declarator = variable.node;
    while let Some(array) = declarator.parent().filter(|outer| outer.kind() == "array_declarator") {
        declarator = array;
    }
    let values = match variable.shape {
        Shape::Array => vec!["{0}".to_owned()],
        _ => vec!["0".to_owned(), "1".to_owned(), HUGE.to_owned(), format!("-{HUGE}")],
    };
    let text = file.text(declarator);
    let edit = |value| MutantKind::Omission.at(declarator, format!("{text} = {value}"));
    values.into_iter().map(edit).collect()
}
