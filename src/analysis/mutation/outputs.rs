//! Mutants of the text that a statement prints or reads.

use regex_lite::Captures;
use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::syntax::{Printers, SourceFile, ancestors, field};
use crate::base::text::LazyRegex;

static CONVERSION: LazyRegex = LazyRegex::new(r"%[-+ 0#]*\d*(?:\.\d*)?(hh?|ll?|L|z)?([diufgesc])");

/// The first word, number or sign of the answer that an output does not match, and the output's.
#[derive(Default)]
pub(crate) struct Mismatch {
    pub expected: String,
    pub actual: String,
}

pub(super) fn edits(
    file: &SourceFile,
    node: Node,
    printers: &Printers,
    mismatch: &Mismatch,
) -> Vec<Mutant> {
    if node.kind() == "expression_statement" {
        return of_statement(file, node, printers);
    }
    if !matches!(node.kind(), "string_literal" | "string") {
        return Vec::new();
    }
    let Some(statement) = ancestors(node).find(|outer| outer.kind().ends_with("_statement")) else {
        return Vec::new();
    };
    let literal = file.text(node);
    let Some(start) = literal.find(['"', '\'']).filter(|start| start + 2 <= literal.len()) else {
        return Vec::new();
    };
    let Some(text) = literal.get(start + 1..literal.len() - 1) else { return Vec::new() };
    let call = node.parent().and_then(|arguments| arguments.parent());
    let function = call.map(|call| file.field_text(call, "function")).unwrap_or_default();
    let texts = if function == "scanf" {
        reading_formats(text)
    } else if printers.is_used_in(statement) {
        printed_texts(text, mismatch, file.facts().is_c_family)
    } else {
        Vec::from_iter(reworded(text, mismatch))
    };
    let (opening, closing) = (&literal[..=start], &literal[literal.len() - 1..]);
    let edit = |text| MutantKind::Text.at(node, format!("{opening}{text}{closing}"));
    let mut edits: Vec<_> = texts.into_iter().map(edit).collect();
    if function == "input" {
        edits.insert(0, MutantKind::Text.at(node, ""));
    } else if let (true, Some(next)) = (function == "print", node.next_named_sibling()) {
        edits.insert(0, MutantKind::Text.between(node, next, file.text(next)));
    }
    edits
}

fn of_statement(file: &SourceFile, statement: Node, printers: &Printers) -> Vec<Mutant> {
    let (text, mut edits) = (file.text(statement), Vec::new());
    if let Some(chain) = text.strip_suffix(';')
        && statement.named_child(0).is_some_and(|inner| field(inner, "operator").is_some())
        && printers.is_stream_used_in(statement)
    {
        for end in [r"'\n'", "' '"] {
            edits.push(MutantKind::Text.at(statement, format!("{chain} << {end};")));
        }
    }
    // One edit for the whole line, as reading and printing must change together.
    if text.contains("%I64") {
        let start = file.line_start(statement.start_byte());
        let line = file.bytes[start..].split(|byte| *byte == b'\n').next().unwrap_or_default();
        let text = String::from_utf8_lossy(line).replace("%I64", "%ll");
        edits.push(Mutant {
            span: start..start + line.len(),
            ..MutantKind::Text.at(statement, text)
        });
    }
    edits
}

fn with_conversions(text: &str, letters: &str, new: impl Fn(&str, &str) -> String) -> String {
    let convert = |found: &Captures| match &found[2] {
        letter if letters.contains(letter) => {
            new(found.get(1).map_or("", |size| size.as_str()), letter)
        }
        _ => found[0].to_owned(),
    };
    CONVERSION.replace_all(text, convert).into_owned()
}

fn conversions(text: &str) -> Vec<&str> {
    CONVERSION.find_iter(text).map(|found| found.as_str()).collect()
}

fn reading_formats(text: &str) -> Vec<String> {
    let mut texts = vec![conversions(text).join(" "), text.replace("%c", " %c")];
    for other in ["%d", "%lld", "%f", "%lf"] {
        texts.push(with_conversions(text, "dif", |_, _| other.to_owned()));
    }
    texts
}

fn reworded(text: &str, Mismatch { expected, actual }: &Mismatch) -> Option<String> {
    let is_text = |atom: &str| {
        !atom.is_empty() && !atom.contains(|c: char| c.is_ascii_digit() || "\"'\\%".contains(c))
    };
    (is_text(expected) && is_text(actual)).then(|| text.replace(actual, expected))
}

fn printed_texts(text: &str, mismatch: &Mismatch, has_printf: bool) -> Vec<String> {
    let mut texts = vec![text.to_owned()];
    texts.extend(reworded(text, mismatch));
    let wanted = &mismatch.expected;
    if let Some((_, decimals)) = wanted.split_once('.') {
        let places = decimals.len();
        texts.push(with_conversions(text, "fge", |size, _| format!("%.{places}{size}f")));
    } else if wanted.len() > 1 && wanted.starts_with('0') {
        texts.push(with_conversions(text, "diu", |size, letter| {
            format!("%0{}{size}{letter}", wanted.len())
        }));
    }
    for (old, new) in
        [(r"\t", " "), (r" \n", r"\n"), (",", ""), (" ", ""), (" ", r"\n"), (r"\n", " ")]
    {
        texts.push(text.replace(old, new));
    }
    texts.push(text.trim_end().to_owned());
    texts.extend(
        text.strip_prefix(r"\n").into_iter().chain(text.strip_suffix(r"\n")).map(str::to_owned),
    );
    let ending = if text.ends_with(r"\n") { r"\n" } else { "" };
    texts.extend([conversions(text).join(" ") + ending, format!("{text} ")]);
    if !has_printf {
        return texts;
    }
    texts.push(with_conversions(text, "di", |_, _| "%lld".to_owned()));
    // A missing line break often comes with another mistake.
    let unended = texts.iter().filter(|text| !text.ends_with(r"\n"));
    let ended: Vec<_> = unended.map(|text| format!(r"{text}\n")).collect();
    [&ended[..ended.len().min(1)], &texts, &ended].concat()
}
