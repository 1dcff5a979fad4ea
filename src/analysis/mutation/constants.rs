//! Repairs that have to do with large numbers: a wider infinity, and a missing or wrong modulo.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use super::{Context, Mismatch};
use crate::analysis::syntax::{Construct, ancestors, constant_value, descendants, field};

/// Contests ask for answers modulo these primes.
const USUAL_MODULI: [u32; 2] = [998_244_353, 1_000_000_007];
/// From here on, a number is more likely a bound that its author chose than a part of the problem.
const LARGE: f64 = 1000.0;
const MAX_MODULI: usize = 3;

/// What a number may have to be reduced by, as it would be written in the source.
#[derive(Default)]
pub(super) struct Moduli {
    large: Vec<String>,
    small: Vec<String>,
}

/// What is left of the integer `digits`, however long it is.
fn remainder(digits: &str, modulus: u32) -> Option<i64> {
    let (sign, digits) = digits.strip_prefix('-').map_or((1, digits), |rest| (-1, rest));
    let mut digits = digits.chars().map(|digit| digit.to_digit(10));
    let step =
        |rest: i64, digit: Option<u32>| Some((rest * 10 + i64::from(digit?)) % i64::from(modulus));
    Some((sign * digits.try_fold(0, step)?).rem_euclid(modulus.into()))
}

impl Moduli {
    pub fn of(context: &Context, Mismatch { expected, actual, .. }: &Mismatch) -> Self {
        let (file, mut found) = (context.file, Self::default());
        let is_usual = |node| {
            constant_value(file, node).is_some_and(|it| USUAL_MODULI.map(f64::from).contains(&it))
        };
        for node in descendants(file.root()) {
            let name = field(node, "name").or(field(node, "declarator")).or(field(node, "left"));
            match (file.construct(node), file.language.operands(node)) {
                (_, Some((_, sign, Some(modulus)))) if file.text(sign).starts_with('%') => {
                    let text = context.expressions.as_factor(modulus);
                    let is_large = is_usual(modulus) || text.to_lowercase().contains("mod");
                    if is_large { &mut found.large } else { &mut found.small }.push(text);
                }
                (Construct::Initialisation | Construct::Assignment | Construct::Macro, _)
                    if is_usual(
                        field(node, "value")
                            .or(field(node, "right"))
                            .filter(|_| file.construct(node) != Construct::Macro)
                            .unwrap_or(node),
                    ) =>
                {
                    found.large.extend(name.map(|name| file.text(name).into_owned()));
                }
                _ => {}
            }
        }
        let explains = |modulus: &u32| {
            !expected.is_empty()
                && expected != actual
                && remainder(actual, *modulus)
                    .is_some_and(|it| Some(it) == remainder(expected, *modulus))
        };
        found.large.extend(USUAL_MODULI.into_iter().filter(explains).map(|it| it.to_string()));
        found.small.retain(|text| !found.large.contains(text));
        for list in [&mut found.large, &mut found.small] {
            let mut known = std::collections::HashSet::new();
            list.retain(|text| known.insert(text.clone()));
            list.truncate(MAX_MODULI);
        }
        found
    }
}

pub(super) fn edits<'a>(context: &Context<'a>, node: Node<'a>, moduli: &Moduli) -> Vec<Mutant> {
    let mut edits = of_large_number(context, node);
    edits.extend(kept_positive(context, node));
    for (list, kind) in [(&moduli.large, MutantKind::Modulo), (&moduli.small, MutantKind::Term)] {
        edits.extend(list.iter().flat_map(|modulus| reduced(context, node, modulus, kind)));
    }
    edits
}

fn of_large_number(context: &Context, node: Node) -> Vec<Mutant> {
    let file = context.file;
    let is_part = node.parent().is_some_and(|outer| {
        file.construct(outer) != Construct::Macro && constant_value(file, outer).is_some()
    });
    let Some(value) = constant_value(file, node).filter(|value| *value >= LARGE && !is_part) else {
        return Vec::new();
    };
    let node =
        field(node, "value").filter(|_| file.construct(node) == Construct::Macro).unwrap_or(node);
    let mut texts: Vec<_> =
        file.facts().spelling.infinities.iter().map(|it| (*it).to_owned()).collect();
    if (value / 1e9 - 1.0).abs() < 0.01 {
        texts.splice(0..0, USUAL_MODULI.map(|modulus| modulus.to_string()));
    }
    if value < 1e17 {
        texts.extend(
            [value * 2.0, value * 10.0, value + 100.0]
                .map(|it| file.facts().spelling.number(it as i128)),
        );
    }
    let stands_alone = context.expressions.in_place_of(node, String::new()).is_empty()
        && node.parent().is_none_or(|outer| file.construct(outer) != Construct::Macro);
    let edit = |text: String| match stands_alone {
        true => MutantKind::Constant.at(node, text.trim_matches(['(', ')'])),
        false => MutantKind::Constant.at(node, text),
    };
    texts.into_iter().map(edit).collect()
}

/// `(a - b + m) % m`, where the remainder of a negative number is negative.
fn kept_positive(Context { file, .. }: &Context, node: Node) -> Option<Mutant> {
    let (left, _, modulus) = file.language.operands(node).filter(|_| file.operator(node) == "%")?;
    let difference =
        left.filter(|it| file.construct(*it) == Construct::Parentheses)?.named_child(0)?;
    let text = format!("{} + {}", file.text(difference), file.text(modulus?));
    (file.facts().is_typed && file.text(difference).contains('-'))
        .then(|| MutantKind::Constant.at(difference, text))
}

/// With the remainder of a value that is printed, stored or returned, or of a part of a product.
fn reduced<'a>(
    context: &Context<'a>,
    node: Node<'a>,
    modulus: &str,
    kind: MutantKind,
) -> Vec<Mutant> {
    let Context { file, expressions, variables, printers, .. } = context;
    let Some(parent) = node.parent() else { return Vec::new() };
    if let Some((Some(left), sign, Some(right))) = file.language.operands(node)
        && let Some(sign @ ("+" | "-" | "*")) = file.text(sign).strip_suffix('=')
    {
        let (left, right) = (file.text(left), expressions.as_factor(right));
        let spare = if sign == "-" && file.facts().is_typed {
            format!(" + {modulus}")
        } else {
            String::new()
        };
        return vec![kind.at(node, format!("{left} = ({left} {sign} {right}{spare}) % {modulus}"))];
    }
    if !expressions.is_operand(variables, node)
        || constant_value(file, node).is_some()
        || file.text(node) == modulus
    {
        return Vec::new();
    }
    let is_printed = || {
        let statement = ancestors(node).find(|it| file.construct(*it).is_statement());
        statement.is_some_and(|it| {
            file.construct(it) == Construct::ExpressionStatement && printers.is_used_in(it)
        })
    };
    let is_product = file.facts().is_typed && file.operator(node) == "*";
    let is_whole = match file.construct(parent) {
        Construct::Assignment | Construct::Initialisation | Construct::Return => true,
        Construct::Binary if !expressions.is_stream(parent) => is_product,
        _ => {
            is_printed() || (kind == MutantKind::Term && file.construct(node) == Construct::Binary)
        }
    };
    let mut texts = Vec::new();
    if is_whole && file.operator(node) != "%" {
        texts.push(format!("{} % {modulus}", expressions.as_factor(node)));
    }
    // In these languages the remainder of a negative number is negative.
    if is_whole && file.facts().is_typed && !is_product {
        texts.push(format!("({} + {modulus}) % {modulus}", expressions.as_term(node)));
    }
    texts.into_iter().map(|text| kind.at(node, text)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_remainder_of_any_integer_is_found_from_its_digits() {
        assert_eq!(remainder(&format!("1{}", "0".repeat(60)), 7), Some(1));
        assert_eq!(["-1", "Yes", "1.5"].map(|it| remainder(it, 7)), [Some(6), None, None]);
    }
}
