//! The repairs that only Python has.

use tree_sitter::Node;

use super::mutants::indented_like;
use crate::analysis::language::spelled;
use crate::analysis::mutation::{Context, Mutant, MutantKind};
use crate::analysis::syntax::{SourceFile, ancestors, children, field, line_of};

pub(super) fn of_node(context: &Context, node: Node) -> Vec<Mutant> {
    let file = context.file;
    let mut edits = match node.kind() {
        "string" => Vec::from_iter(without_prompt(file, node)),
        "call" => of_call(context, node),
        "elif_clause" => Vec::from_iter(node.child(0).map(|it| MutantKind::Statement.at(it, "if"))),
        "for_statement" | "for_in_clause" => {
            let forms = ["sorted($1)", "set($1)", "reversed($1)"];
            let items = field(node, "right");
            items.map_or(Vec::new(), |items| rewritten(file, items, MutantKind::Term, &forms))
        }
        "subscript" if file.language.index(node).is_some_and(|it| it.kind() == "slice") => {
            let whole = node.named_child(0).map(|it| MutantKind::Term.at(node, file.text(it)));
            Vec::from_iter(whole)
        }
        _ => Vec::new(),
    };
    if node.parent().is_some_and(|outer| matches!(outer.kind(), "block" | "module")) {
        edits.extend(reindented(file, node));
    }
    edits
}

fn rewritten(file: &SourceFile, node: Node, kind: MutantKind, forms: &[&str]) -> Vec<Mutant> {
    forms.iter().map(|form| kind.at(node, spelled(form, &file.text(node), ""))).collect()
}

/// Without a text that is given to `input`, or that `print` shows before a value.
fn without_prompt(file: &SourceFile, text: Node) -> Option<Mutant> {
    match &*file.field_text(text.parent()?.parent()?, "function") {
        "input" => Some(MutantKind::Text.at(text, "")),
        "print" => {
            let next = text.next_named_sibling()?;
            Some(MutantKind::Text.between(text, next, file.text(next)))
        }
        _ => None,
    }
}

fn of_call(context: &Context, call: Node) -> Vec<Mutant> {
    let (file, callee) = (context.file, context.file.field_text(call, "function"));
    let Some(list) = field(call, "arguments") else { return Vec::new() };
    let function = |node, forms: &[&str]| rewritten(file, node, MutantKind::Function, forms);
    match (callee.rsplit('.').next().unwrap_or_default(), &children(list)[..]) {
        ("print", [only]) if only.kind() == "list_splat" => {
            rewritten(file, *only, MutantKind::Text, &["$1, sep=''", r"$1, sep='\n'"])
        }
        ("print", [only]) if only.kind() != "string" => {
            let forms = ["*$1", "''.join($1)", "int($1)", "round($1)"];
            [rewritten(file, *only, MutantKind::Text, &forms), function(*only, &["len($1)"])]
                .concat()
        }
        ("input" | "readline", []) => function(call, &["$1.split()", "$1.strip()", "int($1)"]),
        ("sort", []) => vec![MutantKind::Function.at(list, "(reverse=True)")],
        ("sort" | "sorted", [.., last]) => function(*last, &["$1, reverse=True"]),
        ("pop", []) => vec![MutantKind::Function.at(list, "(0)")],
        ("range", [first, end, ..]) => {
            let moved = |step: i64| {
                let [from, to] = [first, end].map(|bound| match file.text(*bound).parse::<i32>() {
                    Ok(number) => (i64::from(number) + step).to_string(),
                    Err(_) => format!(
                        "{} {} 1",
                        context.expressions.as_term(*bound),
                        if step > 0 { '+' } else { '-' }
                    ),
                });
                MutantKind::Term.between(*first, *end, format!("{from}, {to}"))
            };
            [1, -1].map(moved).into()
        }
        _ => Vec::new(),
    }
}

/// A statement of one line, moved out of the blocks that it ends or into those that it follows.
fn reindented(file: &SourceFile, statement: Node) -> Vec<Mutant> {
    if statement.end_position().row + 1 != line_of(statement) {
        return Vec::new();
    }
    let is_in_block =
        |node: &Node| node.parent().is_some_and(|outer| matches!(outer.kind(), "block" | "module"));
    let has_siblings = statement.parent().is_some_and(|block| children(block).len() > 1);
    let ends_here =
        |outer: &Node| has_siblings && outer.end_position().row == statement.end_position().row;
    let ended = ancestors(statement).take_while(ends_here).filter(is_in_block);
    let previous = std::iter::successors(statement.prev_named_sibling(), Node::prev_named_sibling)
        .find(|it| !it.is_extra());
    let followed = std::iter::successors(previous, |it| children(*it).pop()).skip(1);
    let models = ended.chain(followed.filter(is_in_block));
    models.filter_map(|model| indented_like(file, statement, model)).collect()
}
