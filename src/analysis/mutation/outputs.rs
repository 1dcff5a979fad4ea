//! Mutants of the text that a statement prints.

use tree_sitter::Node;

use super::mutant::{Mutant, MutantKind};
use crate::analysis::language::has_word;
use crate::analysis::syntax::{
    Construct, Printers, SourceFile, ancestors, conversions, with_conversions,
};

/// The first word, number or sign of the answer that an output does not match, and the output's.
#[derive(Default)]
pub(crate) struct Mismatch {
    pub expected: String,
    pub actual: String,
    /// The first few words of the input, if students may see it.
    pub input_words: Vec<String>,
}

pub(super) fn edits(
    file: &SourceFile,
    node: Node,
    printers: &Printers,
    mismatch: &Mismatch,
) -> Vec<Mutant> {
    let call = node.parent().and_then(|arguments| arguments.parent());
    let is_read_by = |call| has_word(file.facts().scanners, &file.language.callee(file, call));
    if file.construct(node) != Construct::Text || call.is_some_and(is_read_by) {
        return Vec::new();
    }
    let Some(statement) = ancestors(node).find(|it| file.construct(*it).is_statement()) else {
        return Vec::new();
    };
    let literal = file.text(node);
    let Some(start) = literal.find(['"', '\'']).filter(|start| start + 2 <= literal.len()) else {
        return Vec::new();
    };
    let Some(text) = literal.get(start + 1..literal.len() - 1) else { return Vec::new() };
    let mut texts = if printers.is_used_in(statement) {
        printed_texts(text, mismatch, file.facts().is_c_family)
    } else {
        Vec::from_iter(reworded(text, mismatch))
    };
    // A text that the input is compared with may be mistyped.
    let is_close = |word: &&String| {
        text.len() > 2 && strsim::levenshtein(&word.to_lowercase(), &text.to_lowercase()) <= 1
    };
    texts.extend(mismatch.input_words.iter().filter(is_close).cloned());
    let (opening, closing) = (&literal[..=start], &literal[literal.len() - 1..]);
    let edit = |text| MutantKind::Text.at(node, format!("{opening}{text}{closing}"));
    texts.into_iter().map(edit).collect()
}

fn reworded(text: &str, Mismatch { expected, actual, .. }: &Mismatch) -> Option<String> {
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
        texts.push(with_conversions(text, "fge", |old| format!("%.{places}{}f", old.size)));
    } else if wanted.len() > 1 && wanted.starts_with('0') {
        texts.push(with_conversions(text, "diu", |old| {
            format!("%0{}{}{}", wanted.len(), old.size, old.letter)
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
    texts.push(with_conversions(text, "di", |_| "%lld".to_owned()));
    // A missing line break often comes with another mistake.
    let unended = texts.iter().filter(|text| !text.ends_with(r"\n"));
    let ended: Vec<_> = unended.map(|text| format!(r"{text}\n")).collect();
    [&ended[..ended.len().min(1)], &texts, &ended].concat()
}
