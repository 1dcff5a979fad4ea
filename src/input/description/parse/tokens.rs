//! Splits a description into tokens, and steps through them.

use std::ops::Range;

use crate::input::description::error::DescriptionError;

pub(super) type Parsed<T> = Result<T, DescriptionError>;

/// Longer symbols come first, so that `<=` is not read as `<`.
const SYMBOLS: [&str; 21] = [
    "..", "<=", ">=", "==", "!=", "<", ">", "+", "-", "*", "/", "%", "^", "(", ")", "[", "]", "{",
    "}", ",", ":",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Name,
    Number,
    Quoted,
    Symbol,
    /// A line break or `;`.
    Break,
    End,
}

#[derive(Debug, Clone)]
pub(super) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub span: Range<usize>,
}

impl<'a> Token<'a> {
    /// The text of a `Quoted` token without its quotes.
    pub fn content(&self) -> &'a str {
        &self.text[1..self.text.len() - 1]
    }
}

#[derive(Default)]
pub(super) struct Tokens<'a> {
    pub source: &'a str,
    /// Always ends with an `End` token, which is never stepped over.
    tokens: Vec<Token<'a>>,
    pub position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Parsed<Self> {
        let mut tokens = Vec::new();
        let mut start = 0;
        while let Some(first) = source[start..].chars().next() {
            let rest = &source[start..];
            let (class, length) = classify(first, rest).map_err(|message| {
                DescriptionError::new(&(start..start + first.len_utf8()), message)
            })?;
            tokens.extend(class.map(|class| Token {
                class,
                text: &rest[..length],
                span: start..start + length,
            }));
            start += length;
        }
        let end = source.trim_end().len();
        tokens.push(Token { class: Class::End, text: "", span: end..end });
        Ok(Self { source, tokens, position: 0 })
    }

    pub fn peek(&self) -> &Token<'a> {
        &self.tokens[self.position]
    }

    pub fn is_at(&self, class: Class) -> bool {
        self.peek().class == class
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek().clone();
        self.position += usize::from(token.class != Class::End);
        token
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.position += usize::from(found);
        found
    }

    /// Takes a function's name and its opening bracket. Without that, the word may be a variable.
    pub fn accept_call(&mut self, name: &str) -> bool {
        let found = self.peek().text == name && self.tokens[self.position + 1].text == "(";
        self.position += 2 * usize::from(found);
        found
    }

    /// Takes the name that comes next, unless an index follows it.
    pub fn accept_without_index(&mut self) -> bool {
        let is_bare = self.tokens[self.position + 1].text != "[";
        self.position += usize::from(is_bare);
        is_bare
    }

    /// Like `accept`, but also looks at the start of the next line.
    pub fn accept_after_breaks(&mut self, text: &str) -> bool {
        let before = self.position;
        self.skip_breaks();
        let found = self.accept(text);
        if !found {
            self.position = before;
        }
        found
    }

    pub fn skip_breaks(&mut self) {
        while self.is_at(Class::Break) {
            self.position += 1;
        }
    }

    /// Whether the brackets just opened hold a comma of their own.
    pub fn has_second_argument(&self) -> bool {
        let mut depth = 0;
        for token in &self.tokens[self.position..] {
            match token.text {
                "," if depth == 0 => return true,
                ")" if depth == 0 => break,
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
        }
        false
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> DescriptionError {
        let token = self.peek();
        let found = match token.class {
            Class::Break => "the end of the line".into(),
            Class::End => "the end of the description".into(),
            _ => format!("`{}`", token.text),
        };
        DescriptionError::new(&token.span, format!("expected {wanted}, found {found}"))
    }

    /// From the token at `position` to the last one taken.
    pub fn span_from(&self, position: usize) -> Range<usize> {
        let first = &self.tokens[position].span;
        let last = self.tokens[position..self.position].last();
        first.start..last.map_or(first.end, |last| last.span.end)
    }

    pub fn error_from(&self, position: usize, message: impl Into<String>) -> DescriptionError {
        DescriptionError::new(&self.span_from(position), message)
    }
}

/// The class and length of the token that starts `rest`; blanks and comments have no class.
fn classify(first: char, rest: &str) -> Result<(Option<Class>, usize), String> {
    let line = rest.split('\n').next().unwrap_or(rest);
    let (class, length) = match first {
        '\n' | ';' => (Class::Break, 1),
        '#' => return Ok((None, line.len())),
        _ if first.is_whitespace() || first == '\u{feff}' => return Ok((None, first.len_utf8())),
        '"' | '\'' => {
            let length = line[1..].find(first).ok_or("this quote is never closed")?;
            (Class::Quoted, length + 2)
        }
        '0'..='9' => (Class::Number, number_length(rest.as_bytes())),
        _ if first.is_alphabetic() || first == '_' => {
            let end = rest.find(|next: char| !next.is_alphanumeric() && next != '_');
            (Class::Name, end.unwrap_or(rest.len()))
        }
        _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => (Class::Symbol, symbol.len()),
            None => {
                let hint = match first {
                    '=' => "; compare with `==`",
                    '&' => "; write `and`",
                    '|' => "; write `or`, `abs(x)` or `len(s)`",
                    _ => "",
                };
                return Err(format!("unexpected character {first:?}{hint}"));
            }
        },
    };
    Ok((Some(class), length))
}

fn number_length(bytes: &[u8]) -> usize {
    let mut length = 0;
    loop {
        length += match bytes[length..] {
            [b'0'..=b'9' | b'_', ..] => 1,
            [b'.' | b'e', b'0'..=b'9', ..] => 2,
            [b'e', b'-', b'0'..=b'9', ..] => 3,
            _ => return length,
        };
    }
}
