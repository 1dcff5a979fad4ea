//! Deciding whether a function has returned the expected value.

use super::value::{Form, Kind, Value, last_name};

/// The relative and the absolute error that real numbers may have by default.
const USUAL_ERRORS: [f64; 2] = [1e-6, 1e-12];
/// A real number that stands for an expected integer may have only rounding errors.
const WHOLE_ERRORS: [f64; 2] = [1e-12, 1e-9];

/// Which values a language cannot tell apart.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Dialect {
    /// Lists, tuples and sets all differ.
    Python,
    /// A truth value is also a number, and so is a character.
    C,
    #[default]
    Other,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Equality {
    pub dialect: Dialect,
    /// The problem's own, for real numbers.
    pub tolerance: Option<f64>,
    pub ignores_case: bool,
}

impl Equality {
    pub fn holds(&self, expected: &Value, actual: &Value) -> bool {
        use Value::{Boolean, Integer, Items, Nothing, Real, Text, Word};
        match (expected, actual) {
            (Nothing(_), Nothing(_)) => true,
            (Boolean(one), Boolean(other)) => one.eq_ignore_ascii_case(other),
            (Integer(one, _), Integer(other, _)) => one == other,
            (Integer(one, _), Real(other, _)) => self.is_near(*one as f64, *other, WHOLE_ERRORS),
            (Real(one, _), Integer(other, _)) => self.is_near(*one, *other as f64, USUAL_ERRORS),
            (Real(one, _), Real(other, _)) => self.is_near(*one, *other, USUAL_ERRORS),
            (Word(one), Word(other)) => last_name(one) == last_name(other),
            // A teacher may well leave out the quotation marks of a single word.
            (Text(one, _) | Word(one), Text(other, _)) => {
                one == other || (self.ignores_case && one.eq_ignore_ascii_case(other))
            }
            (Items(form, items), Items(other, others)) => {
                items.len() == others.len() && self.holds_for_items((form, items), (other, others))
            }
            _ if self.dialect == Dialect::C => {
                as_c_number(expected).is_some_and(|number| Some(number) == as_c_number(actual))
            }
            _ => false,
        }
    }

    fn is_near(&self, expected: f64, actual: f64, usual: [f64; 2]) -> bool {
        let [relative, absolute] = self.tolerance.map_or(usual, |error| [error; 2]);
        let allowed = absolute.max(relative * expected.abs());
        expected == actual
            || (expected.is_nan() && actual.is_nan())
            || (expected.is_finite() && (expected - actual).abs() <= allowed)
    }

    fn holds_for_items(
        &self,
        (form, expected): (&Form, &[Value]),
        (other, actual): (&Form, &[Value]),
    ) -> bool {
        let fits = match (form.kind, other.kind) {
            (Kind::Object, Kind::Object) => last_name(&form.open) == last_name(&other.open),
            (Kind::Object, _) | (_, Kind::Object) => false,
            (one, other) if one == other => true,
            _ if self.dialect == Dialect::Python => false,
            // C++ writes a map as a list of pairs.
            (_, Kind::Map) => self.dialect == Dialect::C,
            (Kind::Map, _) => expected.is_empty() && form.open == "{",
            _ => true,
        };
        let [mut expected, mut actual] = [expected, actual].map(Vec::from_iter);
        if matches!(other.kind, Kind::Set | Kind::Map) {
            for items in [&mut expected, &mut actual] {
                items.sort_by_cached_key(|item| (item.rank(true), item.rank(false)));
            }
        }
        fits && expected.iter().zip(actual).all(|(one, other)| self.holds(one, other))
    }
}

fn as_c_number(value: &Value) -> Option<i128> {
    match value {
        Value::Boolean(word) => Some(word.eq_ignore_ascii_case("true").into()),
        Value::Text(text, '\'') if text.len() == 1 => Some(text.as_bytes()[0].into()),
        other => other.integer(),
    }
}
