//! Repairs of conditions: one that is reversed, needless, incomplete or missing.

use tree_sitter::Node;

use super::Context;
use super::mutant::{Mutant, MutantKind};
use super::terms::numbers_near;
use crate::analysis::language::{has_word, spelled};
use crate::analysis::syntax::{Construct, descendants};

/// So many variables are compared with each other and with small numbers.
const VARIABLES: usize = 4;

pub(super) fn edits<'a>(context: &Context<'a>, node: Node<'a>) -> Vec<Mutant> {
    let file = context.file;
    if let Some(condition) = file.language.condition(node) {
        let is_bracketed = file.construct(condition) == Construct::Parentheses;
        let inner = if is_bracketed { condition.named_child(0) } else { Some(condition) };
        let is_loop = matches!(file.construct(node), Construct::For | Construct::While);
        return inner.map_or(Vec::new(), |inner| of_condition(context, inner, is_loop));
    }
    let changes_something = |it: Node| {
        matches!(file.construct(it), Construct::Assignment | Construct::Increment | Construct::Call)
    };
    let declares = descendants(node)
        .any(|it| context.variables.named_by(it).is_some_and(|own| own.node == it));
    if file.construct(node) != Construct::ExpressionStatement
        || declares
        || !node.named_child(0).is_some_and(changes_something)
    {
        return Vec::new();
    }
    let guard = |test: String| {
        MutantKind::Condition
            .at(node, spelled(file.facts().spelling.guarded, &test, &file.text(node)))
    };
    tests(context, node, &["> 0", ">= 0", "> 1"], &["!=", "<", "<="])
        .into_iter()
        .map(guard)
        .collect()
}

fn of_condition<'a>(context: &Context<'a>, node: Node<'a>, is_loop: bool) -> Vec<Mutant> {
    let (file, spelling) = (context.file, &context.file.facts().spelling);
    let text = file.text(node);
    let mut edits = Vec::new();
    if !is_loop {
        let [always, never] =
            if file.facts().is_c_family { ["1", "0"] } else { file.facts().opposites[0] };
        edits.extend([always, never].map(|fixed| MutantKind::Statement.at(node, fixed)));
        edits.push(MutantKind::Operands.at(node, spelled(spelling.negation, &text, "")));
    }
    let first = if has_word("|| or", &file.operator(node)) {
        format!("({text})")
    } else {
        text.to_string()
    };
    let narrower = tests(context, node, &["> 0", ">= 0", "> 1"], &["!=", "<", "<="]);
    let narrower = narrower.into_iter().map(|test| spelled(spelling.both, &first, &test));
    let wider = tests(context, node, &["== 0", "== 1", "< 0"], &["==", "<"]);
    let wider =
        wider.into_iter().filter(|_| !is_loop).map(|test| spelled(spelling.either, &text, &test));
    edits.extend(narrower.chain(wider).map(|text| MutantKind::Condition.at(node, text)));
    edits
}

/// Comparisons of the numbers near `node`: each with the `bounds`, and with each other by `signs`.
fn tests<'a>(
    context: &Context<'a>,
    node: Node<'a>,
    bounds: &[&str],
    signs: &[&str],
) -> Vec<String> {
    let (names, mut tests) = (numbers_near(context, node, VARIABLES), Vec::new());
    for name in &names {
        tests.extend(bounds.iter().map(|bound| format!("{name} {bound}")));
        for other in names.iter().filter(|other| *other != name) {
            let is_new = |sign: &&&str| name < other || sign.starts_with('<');
            tests.extend(signs.iter().filter(is_new).map(|sign| format!("{name} {sign} {other}")));
        }
    }
    tests
}
