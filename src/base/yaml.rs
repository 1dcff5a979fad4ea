//! YAML as a tree in which every scalar is the text that was typed, and knows its line.
//!
//! Judges pass such values on as arguments and constants, where `007` is not `7`, nor `n` false.

use std::fmt::{self, Display};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{NonFiniteFloatPolicy, Spanned};

use crate::base::error::{Context, Error, Result};
use crate::base::{files, text};

#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    file: Arc<str>,
    line: u64,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Value {
    #[default]
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// An absent file reads as an empty one.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(path, &if path.is_file() { files::read_text(path)? } else { String::new() })
    }

    /// The text of a file that must be a map, if it is not empty.
    pub fn parse(path: &Path, source: &str) -> Result<Self> {
        let file: Arc<str> = files::shown(path).into();
        let options = serde_saphyr::options! {
            non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
            with_snippet: false,
        };
        let parsed = serde_saphyr::from_str_with_options::<Option<Spanned<Shape>>>(source, options);
        let top = match parsed.context(&file)? {
            Some(shape) => Self::of(shape, &file, source),
            None => Self { file, line: 1, value: Value::Null },
        };
        match top.value {
            Value::Null | Value::Map(_) => Ok(top),
            _ => Err(top.mistake("expected keys with values")),
        }
    }

    fn of(shape: Spanned<Shape>, file: &Arc<str>, source: &str) -> Self {
        let node = |shape| Self::of(shape, file, source);
        let value = match shape.value {
            Shape::Null => Value::Null,
            Shape::Text(text) => Value::Text(text),
            Shape::Typed(understood) => {
                let span = shape.defined.span();
                let range = span.byte_offset().zip(span.byte_len());
                let typed = range.and_then(|(start, length)| {
                    source.get(start as usize..(start + length) as usize)
                });
                Value::Text(typed.map_or(understood, str::to_owned))
            }
            Shape::List(items) => Value::List(items.into_iter().map(node).collect()),
            Shape::Map(entries) => {
                Value::Map(entries.into_iter().map(|(key, value)| (key, node(value))).collect())
            }
        };
        Self { file: file.clone(), line: shape.referenced.line(), value }
    }

    /// A value that was not typed, but follows from this one.
    pub fn derived(&self, value: Value) -> Self {
        Self { file: self.file.clone(), line: self.line, value }
    }

    /// A copy with each scalar changed.
    pub fn with_texts(&self, change: &dyn Fn(&str) -> String) -> Self {
        let changed = |node: &Self| node.with_texts(change);
        self.derived(match &self.value {
            Value::Null => Value::Null,
            Value::Text(text) => Value::Text(change(text)),
            Value::List(items) => Value::List(items.iter().map(changed).collect()),
            Value::Map(entries) => {
                Value::Map(entries.iter().map(|(key, node)| (key.clone(), changed(node))).collect())
            }
        })
    }

    pub fn mistake(&self, message: impl Display) -> Error {
        Error::new(format!("{}:{}: {message}", self.file, self.line))
    }

    /// Nothing unless it is a map.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// A list's items. Any other value is its only item.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::Null => &[],
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// A key with nothing after it counts as absent.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let (_, node) = self.entries().iter().find(|(it, _)| it == key)?;
        if let Value::Null = node.value { None } else { Some(node) }
    }

    /// The first of these keys that it has.
    pub fn any(&self, keys: &[&str]) -> Option<&Self> {
        keys.iter().find_map(|key| self.get(key))
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    pub fn text(&self) -> Result<&str> {
        self.as_text().ok_or_else(|| self.mistake("expected a single value"))
    }

    pub fn text_of(&self, key: &str) -> Result<Option<&str>> {
        self.get(key).map(Self::text).transpose()
    }

    pub fn to<T: FromStr<Err: Display>>(&self) -> Result<T> {
        self.text()?.parse().map_err(|why| self.mistake(why))
    }

    pub fn parsed<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>> {
        self.get(key).map(Self::to).transpose()
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>> {
        let Some(node) = self.get(key) else { return Ok(None) };
        match node.text()?.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(Some(true)),
            "false" | "no" | "off" => Ok(Some(false)),
            _ => Err(node.mistake("expected true or false")),
        }
    }

    /// A list's items, or one text split at blanks.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::Text(text) => Ok(text.split_whitespace().map(str::to_owned).collect()),
            _ => self.items().iter().map(|item| item.text().map(str::to_owned)).collect(),
        }
    }

    pub fn words_of(&self, key: &str) -> Result<Option<Vec<String>>> {
        self.get(key).map(Self::words).transpose()
    }

    pub fn items_of(&self, key: &str) -> &[Self] {
        self.get(key).map_or(&[], Self::items)
    }

    /// The meaning of its text, which must be one of these words.
    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let (word, names) = (self.text()?, Vec::from_iter(choices.iter().map(|it| it.0)));
        let found = choices.iter().find(|it| it.0 == word).map(|it| it.1);
        found.ok_or_else(|| self.mistake(format!("`{word}` is not one of {}", names.join(", "))))
    }

    /// The error for a text that names a `what` which the grader lacks.
    pub fn unsupported(&self, what: &str) -> Error {
        self.mistake(format!(
            "the {what} `{}` is not supported",
            self.as_text().unwrap_or_default()
        ))
    }

    /// A warning for each of its keys that is not `known`.
    pub fn unknown_keys(&self, file: &str, known: &[&str]) -> Vec<String> {
        let keys = self.entries().iter().map(|(key, _)| key);
        keys.filter(|key| !known.contains(&key.as_str()))
            .map(|key| {
                format!(
                    "{file}: unknown key `{key}`{}",
                    text::did_you_mean(key, known.iter().copied())
                )
            })
            .collect()
    }
}

/// A value as the parser hands it over.
enum Shape {
    Null,
    Text(String),
    /// A number or a boolean, whose spelling is lost.
    Typed(String),
    List(Vec<Spanned<Shape>>),
    Map(Vec<(String, Spanned<Shape>)>),
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_any(ShapeVisitor)
    }
}

struct ShapeVisitor;

macro_rules! visit_typed {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E: de::Error>(self, value: $type) -> Result<Shape, E> {
            Ok(Shape::Typed(value.to_string()))
        })*
    };
}

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Shape;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    visit_typed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);
    visit_typed!(visit_i128: i128, visit_u128: u128);

    fn visit_unit<E: de::Error>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Shape, E> {
        Ok(Shape::Null)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Shape, E> {
        Ok(Shape::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Shape, A::Error> {
        let items = std::iter::from_fn(|| source.next_element().transpose());
        items.collect::<Result<_, _>>().map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Shape, A::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = source.next_entry::<Option<String>, _>()? {
            entries.push((key.unwrap_or_default(), value));
        }
        Ok(Shape::Map(entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_stay_as_they_were_typed() {
        let typed = ["007", "1e9", "1_000", "0.10", "n", "yes", "0x1F", "+5", "1e999", ".inf"];
        let long = "9".repeat(50);
        let source = format!("é: &a [{}, {long}]\nb: *a\nc:\n007: x\n", typed.join(", "));
        let top = Node::parse(Path::new("f"), &source).unwrap();
        for key in ["é", "b"] {
            assert_eq!(top.words_of(key).unwrap().unwrap(), [&typed[..], &[&long]].concat());
        }
        assert!(top.get("c").is_none());
        let error = top.parsed::<u8>("007").unwrap_err().to_string();
        assert!(error.starts_with("f:4: "), "{error}");
    }
}
