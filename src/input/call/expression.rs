//! A call, split into its literal arguments and the code around them.
//!
//! The code of a compiled language is built once, and gets the arguments as it runs. So a search
//! needs no new build, and the program's file holds no argument of a hidden case.

use std::fmt;

use super::literal::Scanner;
use super::value::{Kind, Value};

/// A parenthesis after one of these does not begin the arguments of a call.
const KEYWORDS: [&str; 11] =
    ["and", "else", "for", "if", "in", "not", "or", "return", "sizeof", "switch", "while"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Call {
    /// The code before, between and after the arguments.
    pub pieces: Vec<String>,
    pub arguments: Vec<Value>,
}

fn last_word(code: &str) -> &str {
    let start = code.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_').len();
    &code[start..]
}

/// Whether a parenthesis after `code` holds arguments.
fn is_callee(code: &str) -> bool {
    match last_word(code.trim_end()) {
        "" => code.ends_with([')', ']', '>']) && !code.ends_with("=>") && !code.ends_with("->"),
        word => !KEYWORDS.contains(&word),
    }
}

/// The literal that is the whole argument at `at`, with its start and its end.
fn argument(code: &str, at: usize) -> Option<(usize, Value, usize)> {
    let mut scanner = Scanner::new(code, at);
    scanner.skip_field_name();
    scanner.skip_spaces();
    let (start, value) = (scanner.at, scanner.value()?);
    let is_code = |part: &Value| match part {
        Value::Real(number, _) => !number.is_finite(),
        Value::Items(form, _) => form.kind == Kind::Object,
        other => matches!(other, Value::Word(_)),
    };
    let is_whole = scanner.rest().trim_start().starts_with([',', ')']);
    let is_plain = !matches!(value, Value::Nothing(_)) && !value.any(&is_code);
    (is_whole && is_plain).then_some((start, value, scanner.at))
}

impl Call {
    /// Any text is a call. What is not understood stays in the pieces.
    pub fn parse(code: &str) -> Self {
        let code = code.trim();
        let (mut pieces, mut arguments, mut piece_start) = (Vec::new(), Vec::new(), 0);
        // For each open bracket, whether it holds arguments.
        let (mut brackets, mut at) = (Vec::new(), 0);
        while let Some(sign) = code[at..].chars().next() {
            let mut text = Scanner::new(code, at);
            match sign {
                '"' | '\'' if text.text().is_some() => at = text.at - 1,
                '(' | '[' | '{' => brackets.push(sign == '(' && is_callee(&code[..at])),
                ')' | ']' | '}' => drop(brackets.pop()),
                _ => {}
            }
            at += sign.len_utf8();
            if matches!(sign, '(' | ',')
                && brackets.last() == Some(&true)
                && let Some((start, value, end)) = argument(code, at)
            {
                pieces.push(code[piece_start..start].to_owned());
                arguments.push(value);
                (piece_start, at) = (end, end);
            }
        }
        pieces.push(code[piece_start..].to_owned());
        Self { pieces, arguments }
    }

    /// The names of the functions and classes that it calls.
    pub fn callees(&self) -> impl Iterator<Item = &str> {
        let before_parentheses = self.pieces.iter().flat_map(|piece| {
            piece.match_indices('(').map(|(at, _)| last_word(piece[..at].trim_end()))
        });
        before_parentheses.filter(|name| !name.is_empty() && !KEYWORDS.contains(name))
    }

    /// Its code, with what `spell` gives for each argument and its index.
    pub fn spelled(&self, spell: impl Fn(usize, &Value) -> String) -> String {
        let mut code = self.pieces[0].clone();
        for (index, (value, piece)) in self.arguments.iter().zip(&self.pieces[1..]).enumerate() {
            code += &(spell(index, value) + piece);
        }
        code
    }

    /// Whether the code that was compiled for this call also serves `other`.
    pub fn serves(&self, other: &Self) -> bool {
        use Value::{Boolean, Integer, Items, Real, Text};
        let is_wide = |number: &i128| i32::try_from(*number).is_err();
        let fits = |pair| match pair {
            (&Integer(ref own, suffix), &Integer(ref number, other)) => {
                suffix == other && (is_wide(own) || !is_wide(number))
            }
            (Real(_, suffix), Real(_, other)) => suffix == other,
            (Text(_, quote), Text(_, other)) => quote == other,
            (Boolean(_), Boolean(_)) => true,
            (Items(form, _), Items(other, _)) => form.open == other.open,
            _ => false,
        };
        self.pieces == other.pieces && self.arguments.iter().zip(&other.arguments).all(fits)
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.spelled(|_, value| value.to_string()))
    }
}
