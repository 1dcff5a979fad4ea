//! Repairs of a formula: a term that is missing, one too many, or in the wrong place.

use tree_sitter::Node;

use super::Context;
use super::mutant::{Mutant, MutantKind};
use super::values::neighbours;
use crate::analysis::language::{has_word, spelled};
use crate::analysis::syntax::{Construct, Shape, children, constant_value, field, has_effect};

/// So many variables are tried as a term that is missing.
const ADDED_VARIABLES: usize = 3;
/// A longer list is a table.
const MAX_EXCHANGED: usize = 6;

pub(super) fn edits<'a>(context: &Context<'a>, node: Node<'a>) -> Vec<Mutant> {
    let mut edits = match context.file.construct(node) {
        Construct::Binary if !context.expressions.is_stream(node) => of_operation(context, node),
        Construct::Assignment => of_assignment(context, node),
        Construct::Arguments | Construct::List | Construct::Conditional => exchanged(context, node),
        Construct::Element => Vec::from_iter(transposed(context, node)),
        _ => Vec::new(),
    };
    if context.expressions.is_operand(&context.variables, node) {
        edits.extend(of_operand(context, node));
    }
    edits
}

/// The names of the numbers that are nearest to `node`.
pub(super) fn numbers_near<'a>(context: &Context<'a>, node: Node<'a>, count: usize) -> Vec<String> {
    let numbers = neighbours(context, node).into_iter().filter(|it| {
        it.is_number() || (it.shape == Shape::Unknown && context.expressions.depth(&it.name) == 0)
    });
    numbers.take(count).map(|it| it.name.clone()).collect()
}

fn of_operand<'a>(context: &Context<'a>, node: Node<'a>) -> Vec<Mutant> {
    let Context { file, expressions, .. } = context;
    let Some(parent) = node.parent() else { return Vec::new() };
    let (text, spelling) = (file.text(node), &file.facts().spelling);
    let mut edits = Vec::new();
    if let (Construct::Call, Some(list)) = (file.construct(node), field(node, "arguments")) {
        let inner = children(list)
            .into_iter()
            .filter(|it| expressions.may_be_number(&context.variables, *it));
        let unwrapped =
            |it| MutantKind::Term.at(node, expressions.in_place_of(node, file.text(it).into()));
        edits.extend(inner.take(2).map(unwrapped));
    } else if file.construct(node) == Construct::Unary && text.starts_with('-') {
        edits.push(MutantKind::Operator.at(node, &text[1..]));
    }
    if constant_value(file, node).is_some() || file.construct(node) == Construct::Character {
        return edits;
    }
    edits.extend(looked_up(context, node));
    let (term, factor) = (expressions.as_term(node), expressions.as_factor(node));
    let mut add = |kind: MutantKind, text: String| {
        edits.push(kind.at(node, expressions.in_place_of(node, text)))
    };
    // A term of a sum needs no edits of this kind, because the whole sum gets them.
    if has_word("+ -", &file.operator(parent)) {
        return edits;
    }
    let is_inner = file.construct(parent) == Construct::Binary
        && !has_word("< <= > >= == != <<", &file.operator(parent));
    let ends_in_number = has_word("+ -", &file.operator(node))
        && field(node, "right").is_some_and(|it| file.construct(it) == Construct::Number);
    for sign in ["+", "-"] {
        if !ends_in_number {
            add(
                if is_inner { MutantKind::Term } else { MutantKind::Bound },
                format!("{term} {sign} 1"),
            );
        }
        for name in numbers_near(context, node, ADDED_VARIABLES).iter().filter(|_| !is_inner) {
            add(MutantKind::Stranger, format!("{term} {sign} {name}"));
        }
    }
    if !is_inner && file.construct(parent) != Construct::Element {
        add(MutantKind::Term, format!("{factor} * 2"));
        add(MutantKind::Term, format!("{factor} {} 2", file.facts().integer_division));
        add(MutantKind::Term, format!("-{factor}"));
    }
    if file.construct(parent) != Construct::Element && !has_effect(file, node) || !is_inner {
        edits.push(MutantKind::Term.at(node, spelled(spelling.absolute, &text, "")));
        edits.push(MutantKind::Term.at(node, spelled(spelling.larger, "0", &text)));
    }
    edits
}

/// `a[i]` for `i`, and a variable for what is looked up.
fn looked_up<'a>(context: &Context<'a>, node: Node<'a>) -> Vec<Mutant> {
    let Context { file, expressions, .. } = context;
    let texts = match file.construct(node) {
        Construct::Name => {
            let lists = neighbours(context, node).into_iter().filter(|it| {
                it.shape == Shape::Array
                    || (!file.facts().is_typed || file.facts().has_references)
                        && expressions.depth(&it.name) == 1
            });
            lists
                .take(ADDED_VARIABLES)
                .map(|list| format!("{}[{}]", list.name, file.text(node)))
                .collect()
        }
        Construct::Element | Construct::Member | Construct::Call => {
            numbers_near(context, node, ADDED_VARIABLES + 1)
        }
        _ => Vec::new(),
    };
    texts.into_iter().map(|text| MutantKind::Stranger.at(node, text)).collect()
}

fn of_operation(context: &Context, node: Node) -> Vec<Mutant> {
    let Context { file, expressions, .. } = context;
    let Some((Some(left), sign, Some(right))) = file.language.operands(node) else {
        return Vec::new();
    };
    let (sign, first, second) = (file.text(sign), file.text(left), file.text(right));
    let mut edits = Vec::new();
    if has_word("+ - * / // % && || and or", &sign) {
        let kind =
            if sign.len() > 1 && sign != "//" { MutantKind::Operands } else { MutantKind::Term };
        edits.extend([&first, &second].map(|only| kind.at(node, &**only)));
    }
    if sign == file.facts().integer_division {
        let rounded_up = format!("({} + {second} - 1)", expressions.as_term(left));
        edits.push(MutantKind::Bound.at(left, rounded_up));
    }
    // Brackets that are missing, as in `a + b % m` or `a * b / c`.
    for (inner, is_left) in [(left, true), (right, false)] {
        let Some((Some(one), other_sign, Some(two))) = file.language.operands(inner) else {
            continue;
        };
        let [one, other_sign, two] = [one, other_sign, two].map(|it| file.text(it));
        let is_arithmetic = |sign: &str| has_word("+ - * / // % << >> & |", sign);
        if is_arithmetic(&sign) && is_arithmetic(&other_sign) && (sign != other_sign || sign == "-")
        {
            edits.push(MutantKind::Term.at(
                node,
                match is_left {
                    true => format!("{one} {other_sign} ({two} {sign} {second})"),
                    false => format!("({first} {sign} {one}) {other_sign} {two}"),
                },
            ));
        }
    }
    edits
}

/// A value that should only replace a worse one.
fn of_assignment<'a>(context: &Context<'a>, node: Node<'a>) -> Vec<Mutant> {
    let Context { file, expressions, variables, .. } = context;
    let Some((Some(left), sign, Some(right))) = file.language.operands(node) else {
        return Vec::new();
    };
    let is_number = |side| expressions.may_be_number(variables, side);
    if !is_number(left) || !is_number(right) || has_effect(file, left) {
        return Vec::new();
    }
    let (spelling, old, new) = (&file.facts().spelling, file.text(left), file.text(right));
    let best = |form| match &*file.text(sign) {
        "=" => Some(MutantKind::Function.at(right, spelled(form, &old, &new))),
        "+=" => {
            Some(MutantKind::Term.between(sign, right, format!("= {}", spelled(form, &old, &new))))
        }
        _ => None,
    };
    [spelling.larger, spelling.smaller].into_iter().filter_map(best).collect()
}

/// With two neighbours in a list exchanged, or the two results of a choice.
fn exchanged(context: &Context, list: Node) -> Vec<Mutant> {
    let (file, mut items) = (context.file, children(list));
    items.retain(|item| file.language.condition(list) != Some(*item));
    let callee = list.parent().map(|call| file.language.callee(file, call)).unwrap_or_default();
    let is_symmetric = ["min", "max", "gcd", "swap", "range"].iter().any(|it| callee.ends_with(it));
    let is_alike = |pair: &&[Node]| {
        let is_number = |item| context.expressions.may_be_number(&context.variables, item);
        is_number(pair[0]) == is_number(pair[1])
            && (is_number(pair[0]) || pair[0].kind() == pair[1].kind())
    };
    let exchange = |pair: &[Node]| {
        let between =
            String::from_utf8_lossy(&file.bytes[pair[0].end_byte()..pair[1].start_byte()]);
        let text = format!("{}{between}{}", file.text(pair[1]), file.text(pair[0]));
        MutantKind::Operands.between(pair[0], pair[1], text)
    };
    let pairs = items.windows(2).filter(|_| !is_symmetric && items.len() <= MAX_EXCHANGED);
    pairs.filter(is_alike).map(exchange).collect()
}

/// `a[j][i]` for `a[i][j]`.
fn transposed(context: &Context, element: Node) -> Option<Mutant> {
    let file = context.file;
    let row = element.named_child(0).filter(|row| file.construct(*row) == Construct::Element)?;
    let (first, second) = (file.language.index(row)?, file.language.index(element)?);
    let text = format!("{}][{}", file.text(second), file.text(first));
    Some(MutantKind::Operands.between(first, second, text))
}
