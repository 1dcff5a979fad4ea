//! What the values of one argument have in common, as far as the known calls show it.
//!
//! A property that every sample has is kept, even if that may be chance. An illegal argument would
//! blame a right function, while a missing one only hides a bug.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::value::{Kind, Value};

/// With fewer samples than this, numbers and lengths may grow to [`ROOM`].
const MANY_SAMPLES: usize = 8;
const ROOM: i128 = 10;
/// Examples often have no repeats by chance, so it takes this many items to rule them out.
const ITEMS_TO_RULE_OUT_REPEATS: usize = 20;

#[derive(Debug)]
pub(super) struct Shape {
    /// It is empty for the items of collections that are always empty.
    pub samples: Vec<Value>,
    pub integers: Option<RangeInclusive<i128>>,
    pub reals: Option<RangeInclusive<f64>>,
    /// Of its texts and collections.
    pub lengths: RangeInclusive<usize>,
    pub letters: Vec<char>,
    /// Its texts are from a fixed set, as the names of months are.
    pub is_choice: bool,
    /// The [`pattern`] that all its texts have, if they have the same.
    pub pattern: Option<String>,
    pub parts: Option<Parts>,
}

#[derive(Debug)]
pub(super) enum Parts {
    /// Each place has its own meaning, as in a pair of a name and an age.
    Fields(Vec<Shape>),
    Items(Box<Shape>, Order),
}

#[derive(Debug)]
pub(super) struct Order {
    pub is_sorted: bool,
    pub is_distinct: bool,
    /// All items have one length.
    pub is_rectangle: bool,
    pub is_square: bool,
}

/// The kind of a character: `a`, `A`, `0`, or else the character itself.
pub(super) fn class(letter: char) -> char {
    match letter {
        _ if letter.is_uppercase() => 'A',
        _ if letter.is_alphabetic() => 'a',
        '0'..='9' => '0',
        other => other,
    }
}

/// Such as `0:0` for `12:30`.
fn pattern(text: &str) -> String {
    let mut classes: Vec<_> = text.chars().map(class).collect();
    classes.dedup();
    classes.into_iter().collect()
}

/// What must differ between two items of a collection without repeats.
fn identity(item: &Value) -> String {
    match item {
        Value::Items(form, both) if form.kind == Kind::Pair => both[0].to_string(),
        other => other.to_string(),
    }
}

fn is_distinct(items: &[Value]) -> bool {
    BTreeSet::from_iter(items.iter().map(identity)).len() == items.len()
}

fn is_sorted(items: &[Value]) -> bool {
    items.is_sorted_by_key(|item| item.rank(false))
}

fn is_rectangle(rows: &[Value]) -> bool {
    rows.iter().all(|row| row.len().is_some() && row.len() == rows[0].len())
}

fn is_square(rows: &[Value]) -> bool {
    rows.iter().all(|row| row.len() == Some(rows.len()))
}

/// From 1, from 0 or from a negative number, as the samples are.
fn widened(least: i128, most: i128, samples: usize) -> RangeInclusive<i128> {
    let room = if samples < MANY_SAMPLES { ROOM } else { 0 };
    let low = if least < 0 { least.min(-room) } else { least.min(1) };
    low..=if most > 0 { most.max(room) } else { most.max(-1) }
}

impl Shape {
    pub fn of(samples: Vec<Value>) -> Self {
        let integers = Vec::from_iter(samples.iter().filter_map(Value::integer));
        let integers = (integers.iter().min().zip(integers.iter().max()))
            .map(|(least, most)| widened(*least, *most, integers.len()));
        let real = |it: &Value| if let Value::Real(number, _) = it { Some(*number) } else { None };
        let reals = Vec::from_iter(samples.iter().filter_map(real));
        let (least, most) = (reals.iter().copied().reduce(f64::min), reals.into_iter());
        let reals = least.map(|least| least.min(1.0)..=most.fold(least, f64::max));
        let texts: Vec<_> = samples
            .iter()
            .filter_map(|it| if let Value::Text(text, _) = it { Some(&**text) } else { None })
            .collect();
        let different = BTreeSet::from_iter(texts.iter().copied());
        let mut patterns = BTreeSet::from_iter(different.iter().map(|text| pattern(text)));
        Self {
            integers,
            reals,
            lengths: lengths(&samples),
            letters: BTreeSet::from_iter(texts.concat().chars()).into_iter().collect(),
            is_choice: texts.len() >= 6 && different.len() * 3 <= texts.len() * 2,
            pattern: patterns.pop_first().filter(|_| patterns.is_empty()),
            parts: Parts::of(&samples),
            samples,
        }
    }

    pub fn allows(&self, value: &Value) -> bool {
        let has_length = value.len().is_none_or(|length| self.lengths.contains(&length));
        match (value, &self.parts) {
            (Value::Integer(number, _), _) => self.integers.iter().any(|it| it.contains(number)),
            (Value::Real(number, _), _) => self.reals.iter().any(|it| it.contains(number)),
            (Value::Text(..), _) if self.is_choice => self.samples.contains(value),
            (Value::Text(text, _), _) => {
                has_length
                    && text.chars().all(|letter| self.letters.contains(&letter))
                    && self.pattern.as_ref().is_none_or(|known| *known == pattern(text))
            }
            (Value::Items(_, items), Some(Parts::Fields(fields))) => {
                items.len() == fields.len()
                    && fields.iter().zip(items).all(|(it, own)| it.allows(own))
            }
            (Value::Items(form, items), Some(Parts::Items(shape, order))) => {
                // Python reads `{}` as a dictionary.
                let is_bare_set = form.kind == Kind::Set && form.open == "{";
                has_length
                    && if items.is_empty() { !is_bare_set } else { !form.stays_empty }
                    && items.iter().all(|item| shape.allows(item))
                    && order.holds_for(items)
            }
            (Value::Boolean(_), _) => self.samples.iter().any(|it| matches!(it, Value::Boolean(_))),
            _ => self.samples.contains(value),
        }
    }

    /// Gives the collections in `value` the order and the form that the samples have.
    pub fn tidy(&self, value: &mut Value) {
        match (value, &self.parts) {
            (Value::Items(_, items), Some(Parts::Fields(fields))) => {
                fields.iter().zip(items).for_each(|(shape, item)| shape.tidy(item));
            }
            (Value::Items(_, items), Some(Parts::Items(shape, order))) => {
                items.iter_mut().for_each(|item| shape.tidy(item));
                order.impose_on(items);
            }
            _ => {}
        }
    }

    /// The shape of the item at `place` of one of its collections.
    pub fn part(&self, place: usize) -> Option<&Self> {
        match self.parts.as_ref()? {
            Parts::Fields(fields) => fields.get(place),
            Parts::Items(shape, _) => Some(shape),
        }
    }

    pub fn in_words(&self) -> String {
        let range = |low: &dyn ToString, high: &dyn ToString| {
            format!("{}..{}", low.to_string(), high.to_string())
        };
        let lengths = range(self.lengths.start(), self.lengths.end());
        let mut kinds = Vec::from_iter(self.integers.iter().map(|it| range(it.start(), it.end())));
        kinds.extend(self.reals.iter().map(|it| format!("{:?}..{:?}", it.start(), it.end())));
        if self.samples.iter().any(|it| matches!(it, Value::Text(..))) {
            let any = format!("a text of {lengths} characters");
            kinds.push(if self.is_choice { "one of the known texts".to_owned() } else { any });
        }
        kinds.extend(self.parts.iter().map(|parts| match parts {
            Parts::Fields(fields) => {
                format!("({})", Vec::from_iter(fields.iter().map(Self::in_words)).join(", "))
            }
            Parts::Items(shape, order) => {
                let sorted = if order.is_sorted { "sorted " } else { "" };
                let distinct = if order.is_distinct { "different " } else { "" };
                format!("{lengths} {sorted}{distinct}items, each {}", shape.in_words())
            }
        }));
        if kinds.is_empty() { "one of the known values".to_owned() } else { kinds.join(" or ") }
    }
}

fn lengths(samples: &[Value]) -> RangeInclusive<usize> {
    let lengths = Vec::from_iter(samples.iter().filter_map(Value::len));
    let (least, most) = (lengths.iter().min().unwrap_or(&0), lengths.iter().max().unwrap_or(&0));
    let is_character = |it: &Value| matches!(it, Value::Text(_, '\''));
    if least == most && (lengths.len() >= 3 || (*most == 1 && samples.iter().any(is_character))) {
        return *least..=*most;
    }
    *least.min(&1)..=*most.max(&(ROOM as usize))
}

impl Parts {
    fn of(samples: &[Value]) -> Option<Self> {
        let collections = samples.iter().filter_map(|it| match it {
            Value::Items(form, items) => Some((form.kind, &items[..])),
            _ => None,
        });
        let (kinds, all): (Vec<_>, Vec<_>) = collections.unzip();
        let first = all.first()?;
        let type_of = std::mem::discriminant::<Value>;
        let is_mixed = first.iter().any(|item| type_of(item) != type_of(&first[0]));
        let is_record = kinds[0] == Kind::Pair || (kinds[0] == Kind::Tuple && all.len() > 1);
        if (is_record || is_mixed) && all.iter().all(|items| items.len() == first.len()) {
            let field = |place: usize| Shape::of(all.iter().map(|it| it[place].clone()).collect());
            return Some(Self::Fields((0..first.len()).map(field).collect()));
        }
        let items = all.concat();
        let neighbours: usize = all.iter().map(|it| it.len().saturating_sub(1)).sum();
        let always = |test: fn(&[Value]) -> bool| neighbours > 0 && all.iter().all(|it| test(it));
        let order = Order {
            is_sorted: neighbours >= 2 && always(is_sorted),
            is_distinct: (kinds.contains(&Kind::Map) || items.len() >= ITEMS_TO_RULE_OUT_REPEATS)
                && all.iter().all(|items| is_distinct(items)),
            is_rectangle: always(is_rectangle),
            is_square: always(is_square),
        };
        Some(Self::Items(Box::new(Shape::of(items)), order))
    }
}

impl Order {
    fn holds_for(&self, items: &[Value]) -> bool {
        (!self.is_sorted || is_sorted(items))
            && (!self.is_distinct || is_distinct(items))
            && (!self.is_rectangle || is_rectangle(items))
            && (!self.is_square || is_square(items))
    }

    fn impose_on(&self, items: &mut Vec<Value>) {
        if self.is_distinct {
            let mut seen = BTreeSet::new();
            items.retain(|item| seen.insert(identity(item)));
        }
        if let Some(mut width) = items.iter().filter_map(Value::len).min()
            && self.is_rectangle
        {
            if self.is_square {
                width = width.min(items.len());
                items.truncate(width);
            }
            items.iter_mut().for_each(|row| row.truncate(width));
        }
        if self.is_sorted {
            items.sort_by(|one, other| one.rank(false).cmp(&other.rank(false)));
        }
    }
}
