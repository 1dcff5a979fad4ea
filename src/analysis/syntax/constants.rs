//! The numbers and the words that are written in a source.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::construct::Construct;
use super::file::{SourceFile, children, descendants};
use crate::input::Constants;

/// A longer text is a message or a table, and no part of an input.
const MAX_WORD_BYTES: usize = 30;

/// The value of `node`, if it is made of numbers alone, as `10**9 + 7` is.
pub(crate) fn constant_value(file: &SourceFile, node: Node) -> Option<f64> {
    match file.construct(node) {
        Construct::Number => number(&file.text(node)),
        Construct::Macro => number(file.field_text(node, "value").trim().trim_matches(['(', ')'])),
        Construct::Parentheses | Construct::Cast => {
            children(node).into_iter().find_map(|inner| constant_value(file, inner))
        }
        Construct::Binary => {
            let (left, sign, right) = file.language.operands(node)?;
            let (left, right) = (constant_value(file, left?)?, constant_value(file, right?)?);
            match &*file.text(sign) {
                "+" => Some(left + right),
                "-" => Some(left - right),
                "*" => Some(left * right),
                "**" => Some(left.powf(right)),
                "<<" => Some(left * right.exp2()),
                _ => None,
            }
        }
        _ => None,
    }
}

fn number(literal: &str) -> Option<f64> {
    let digits = literal.replace(['_', '\''], "").to_lowercase();
    let digits = digits.split(['l', 'u', 'i']).next()?;
    match digits.strip_prefix("0x") {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok().map(|value| value as f64),
        None if digits.starts_with(char::is_alphabetic) => None,
        None => digits.trim_end_matches(['f', 'd']).parse().ok(),
    }
}

/// A program that compares its input with a constant may go wrong just there.
pub(crate) fn constants(files: &[SourceFile]) -> Constants {
    let (mut numbers, mut words) = (BTreeSet::new(), BTreeSet::new());
    for file in files {
        for node in descendants(file.root()) {
            numbers.extend(constant_value(file, node).map(|value| value as i64));
            if matches!(file.construct(node), Construct::Text | Construct::Character) {
                let word = file.text(node).trim_matches(['"', '\'']).as_bytes().to_vec();
                words.extend((1..=MAX_WORD_BYTES).contains(&word.len()).then_some(word));
            }
        }
    }
    Constants { numbers: Vec::from_iter(numbers), words: Vec::from_iter(words) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::language::{CPP, Language, Python};

    fn found(language: &'static dyn Language, source: &str) -> Constants {
        constants(&[SourceFile::parse("source".into(), language, source.into()).unwrap()])
    }

    #[test]
    fn constants_are_read_however_they_are_written() {
        let in_python = found(&Python, "m = 10**9 + 7\nif s == 'ABC' and n > 1_000: pass\n");
        assert_eq!(in_python.numbers, [7, 9, 10, 1000, 1_000_000_000, 1_000_000_007]);
        assert_eq!(in_python.words, [b"ABC"]);
        let in_cpp = found(&CPP, "#define N 2e5\n#define M inf\nlong a = 0xffULL, b = 1LL << 4;");
        assert_eq!(in_cpp.numbers, [1, 4, 16, 255, 200_000]);
    }
}
