//! Edits of values: another literal, variable, function or index.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use super::operators::shifted;
use crate::analysis::syntax::{Construct, Shape, SourceFile, Variable, Variables, field};

/// A name is exchanged only for this many others, those declared last before it.
const NEAREST_VARIABLES: usize = 6;
/// Stands for infinity in the search for a least or a greatest value.
pub(crate) const HUGE: &str = "2000000000";

pub(super) fn edits<'a>(
    file: &SourceFile,
    node: Node<'a>,
    variables: &Variables<'a>,
) -> Vec<Mutant> {
    let text = || file.text(node);
    match file.construct(node) {
        Construct::Number => {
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
        Construct::Boolean | Construct::Name if variables.used_by(node).is_none() => {
            let other = opposite(file, &text());
            Vec::from_iter(other.map(|other| MutantKind::Literal.at(node, other)))
        }
        Construct::Name => of_variable(file, node, variables),
        Construct::Element => file.language.index(node).map_or(Vec::new(), |it| shifted(file, it)),
        _ => Vec::new(),
    }
}

fn opposite(file: &SourceFile, word: &str) -> Option<&'static str> {
    let pair = file.facts().opposites.iter().find(|pair| pair.contains(&word))?;
    pair.iter().copied().find(|other| *other != word)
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
    let operator = file.field_text(parent, "operator");
    match file.construct(parent) {
        Construct::Initialisation | Construct::Assignment
            if operator == "=" || file.facts().is_typed || operator.is_empty() =>
        {
            texts.extend([HUGE.to_owned(), format!("-{HUGE}")]);
        }
        Construct::Binary if operator == "/" && file.facts().integer_division == "/" => {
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
