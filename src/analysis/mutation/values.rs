//! Edits of values: another literal, variable, function or index.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use super::operators::shifted;
use super::{Aim, Context};
use crate::analysis::syntax::{
    Construct, Shape, SourceFile, Variable, descendants, field, line_of,
};

/// A name is most often mistaken for one of this many others, which are used nearest to it.
const NEAREST_VARIABLES: usize = 6;
/// A repair may also try so many more.
const FURTHER_VARIABLES: usize = 10;
/// Stands for infinity in the search for a least or a greatest value.
pub(crate) const HUGE: &str = "2000000000";

pub(super) fn edits<'a>(context: &Context<'a>, node: Node<'a>) -> Vec<Mutant> {
    let Context { file, variables, expressions, aim, .. } = context;
    let text = || file.text(node);
    match file.construct(node) {
        Construct::Number => {
            let mut edits = of_number(file, node);
            let fits = |other: &Variable| {
                other.shape == Shape::Integer
                    || (other.shape == Shape::Unknown && expressions.depth(&other.name) == 0)
            };
            // A number from the example, where a variable should stand.
            if text().parse::<u64>().is_ok_and(|value| value > 2) {
                edits.extend(nearest(context, node, fits));
            } else if *aim == Aim::Repair {
                let others = nearest(context, node, fits).into_iter().take(NEAREST_VARIABLES);
                edits.extend(others.map(|it| Mutant { kind: MutantKind::Stranger, ..it }));
            }
            edits
        }
        // Without declarations, a mistyped name makes a new variable.
        Construct::Name
            if *aim == Aim::Repair
                && !file.facts().is_typed
                && variables.named_by(node).is_some() =>
        {
            of_variable(context, node)
        }
        Construct::Boolean | Construct::Name if variables.used_by(node).is_none() => {
            let other = opposite(file, &text());
            Vec::from_iter(other.map(|other| MutantKind::Literal.at(node, other)))
        }
        Construct::Name => of_variable(context, node),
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
    // No language has a literal that is wider.
    others.retain(|other| i64::try_from(*other).is_ok());
    let written = |other: i128| match &text[digits.len()..] {
        "" => file.facts().spelling.number(other),
        suffix => format!("{other}{suffix}"),
    };
    let mut texts: Vec<_> = others.into_iter().map(written).collect();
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

fn of_variable<'a>(context: &Context<'a>, node: Node<'a>) -> Vec<Mutant> {
    let Context { file, variables, expressions, .. } = context;
    let Some(own) = variables.named_by(node) else { return Vec::new() };
    // A mutant that leaves a variable without a value passes or fails by chance.
    if context.aim == Aim::Fault && own.is_uninitialised && is_first_use(context, own, node) {
        return Vec::new();
    }
    let type_of = |variable: &Variable| file.field_text(variable.declaration, "type").into_owned();
    let depth = |variable: &Variable| expressions.depth(&variable.name);
    let may_be_number = |it: &Variable| {
        it.shape == Shape::Integer || (it.shape == Shape::Unknown && depth(it) == 0)
    };
    let is_alike = |other: &Variable| match own.shape {
        Shape::Integer | Shape::Unknown if may_be_number(own) => may_be_number(other),
        Shape::Unknown => {
            other.shape == own.shape && depth(other).abs_diff(depth(own)) <= 1 && depth(other) > 0
        }
        _ => other.shape == own.shape && type_of(other) == type_of(own),
    };
    let mut edits = nearest(context, node, |other| other.name != own.name && is_alike(other));
    // A first value belongs to another variable only if this one is hardly used.
    if own.node == node {
        edits.iter_mut().for_each(|edit| edit.kind = MutantKind::Stranger);
        edits.truncate(NEAREST_VARIABLES / 2);
    }
    edits
}

fn is_first_use(context: &Context, variable: &Variable, node: Node) -> bool {
    let is_use =
        |it: &Node| context.variables.used_by(*it).is_some_and(|it| it.node == variable.node);
    variable.declaration.parent().and_then(|block| descendants(block).find(is_use)) == Some(node)
}

/// The variables that `node` could name, with those first that are used nearest or look like it.
pub(super) fn neighbours<'c, 'a>(
    context: &'c Context<'a>,
    node: Node<'a>,
) -> Vec<&'c Variable<'a>> {
    let (name, line) = (context.file.text(node), line_of(node));
    let is_declaring = |other: &Variable| {
        other.declaration.byte_range().contains(&node.start_byte())
            && context.file.construct(other.declaration) != Construct::For
            && line_of(other.node) == line
            && context.file.facts().is_typed
    };
    let mut others: Vec<_> =
        context.variables.visible_at(node).filter(|it| !is_declaring(it)).collect();
    others.sort_by_cached_key(|other| {
        let looks_alike = other.name.eq_ignore_ascii_case(&name)
            || (name.len() > 1 && strsim::levenshtein(&other.name, &name) == 1);
        let distance =
            if looks_alike { 0 } else { context.expressions.distance(&other.name, line) };
        (distance, std::cmp::Reverse(other.node.start_byte()))
    });
    others
}

fn nearest<'a>(
    context: &Context<'a>,
    node: Node<'a>,
    fits: impl Fn(&Variable) -> bool,
) -> Vec<Mutant> {
    let further = if context.aim == Aim::Repair { FURTHER_VARIABLES } else { 0 };
    let others = neighbours(context, node).into_iter().filter(|other| fits(other));
    let edit = |(place, other): (usize, &Variable)| {
        let kind =
            if place < NEAREST_VARIABLES { MutantKind::Variable } else { MutantKind::Stranger };
        kind.at(node, &other.name)
    };
    others.take(NEAREST_VARIABLES + further).enumerate().map(edit).collect()
}
