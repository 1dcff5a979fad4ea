//! An argument or a result, together with the way that it is written.

use std::fmt::{self, Write};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// Such as `None` or `null`.
    Nothing(&'static str),
    /// Such as `True` or `false`.
    Boolean(&'static str),
    /// With its suffix, such as `L`.
    Integer(i128, &'static str),
    Real(f64, &'static str),
    /// With its quotation mark.
    Text(String, char),
    /// The name of a constant, or an integer of more than 128 bits.
    Word(String),
    Items(Arc<Form>, Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    List,
    Tuple,
    /// In Java, C and C++, bare braces may also hold a list.
    Set,
    /// Its items are pairs.
    Map,
    Pair,
    /// An instance of a class. Its items are its fields.
    Object,
}

/// How a collection is written.
#[derive(Debug, PartialEq)]
pub(crate) struct Form {
    pub kind: Kind,
    /// Such as `[` or `new int[]{`.
    pub open: String,
    pub separator: &'static str,
    pub close: String,
    /// This spelling is right only without items, as `set()` is.
    pub stays_empty: bool,
}

/// Sorts values, so that equal ones get the same place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank<'a> {
    Nothing,
    /// The whole part, and the first digits of the rest.
    Number(i128, i64),
    Text(&'a str),
    Items(Vec<Rank<'a>>),
}

/// `ValueError` for `builtins.ValueError`, and `vector` for `new std::vector<int>(`.
pub(crate) fn last_name(written: &str) -> &str {
    let name = written.split(['<', '(', '{', '[']).next().unwrap_or_default().trim();
    name.rsplit([' ', '.', ':']).next().unwrap_or_default()
}

impl Form {
    pub(super) fn new(kind: Kind, open: &str, close: &str) -> Self {
        let (open, close) = (open.to_owned(), close.to_owned());
        Self { kind, open, separator: ", ", close, stays_empty: false }
    }

    pub(super) fn around(self, items: Vec<Value>) -> Value {
        Value::Items(Arc::new(self), items)
    }
}

impl Value {
    pub(super) fn items(&self) -> &[Value] {
        if let Self::Items(_, items) = self { items } else { &[] }
    }

    pub fn integer(&self) -> Option<i128> {
        if let Self::Integer(number, _) = self { Some(*number) } else { None }
    }

    /// The number of its items or characters.
    pub(super) fn len(&self) -> Option<usize> {
        match self {
            Self::Text(text, _) => Some(text.chars().count()),
            Self::Items(_, items) => Some(items.len()),
            _ => None,
        }
    }

    pub(super) fn truncate(&mut self, length: usize) {
        match self {
            Self::Text(text, _) => *text = text.chars().take(length).collect(),
            Self::Items(_, items) => items.truncate(length),
            _ => {}
        }
    }

    /// Whether it, or some value inside it, passes `test`.
    pub(super) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.items().iter().any(|item| item.any(test))
    }

    /// The values inside it that are no collections.
    pub(super) fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Items(_, items) => items.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// With `ignores_order`, the items of every collection are sorted first.
    pub(super) fn rank(&self, ignores_order: bool) -> Rank<'_> {
        match self {
            Self::Nothing(_) => Rank::Nothing,
            Self::Boolean(word) => Rank::Number(word.eq_ignore_ascii_case("true").into(), 0),
            Self::Integer(number, _) => Rank::Number(*number, 0),
            Self::Real(number, _) => {
                Rank::Number(number.floor() as i128, ((number - number.floor()) * 1e15) as i64)
            }
            Self::Text(text, _) => Rank::Text(text),
            Self::Word(word) => Rank::Text(last_name(word)),
            Self::Items(_, items) => {
                let mut ranks: Vec<_> = items.iter().map(|it| it.rank(ignores_order)).collect();
                if ignores_order {
                    ranks.sort();
                }
                Rank::Items(ranks)
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nothing(word) | Self::Boolean(word) => out.write_str(word),
            Self::Word(word) => out.write_str(word),
            Self::Integer(number, suffix) => write!(out, "{number}{suffix}"),
            Self::Real(number, suffix) => write!(out, "{number:?}{suffix}"),
            Self::Text(text, quote) => {
                out.write_char(*quote)?;
                for letter in text.chars() {
                    match letter {
                        '\\' | '\n' | '\t' | '\r' => write!(out, "{}", letter.escape_default())?,
                        _ if letter == *quote => write!(out, "\\{letter}")?,
                        _ if letter.is_control() => write!(out, "\\u{:04x}", letter as u32)?,
                        _ => out.write_char(letter)?,
                    }
                }
                out.write_char(*quote)
            }
            Self::Items(form, items) => {
                out.write_str(&form.open)?;
                for (place, item) in items.iter().enumerate() {
                    write!(out, "{}{item}", if place == 0 { "" } else { form.separator })?;
                }
                let needs_comma = items.len() == 1 && form.close.starts_with(')');
                if needs_comma && form.open.strip_suffix('(').is_some_and(ends_without_name) {
                    out.write_char(',')?;
                }
                out.write_str(&form.close)
            }
        }
    }
}

fn ends_without_name(text: &str) -> bool {
    text.is_empty() || text.ends_with('(')
}
