//! Making random values of a shape, and small changes to a value.

use std::ops::RangeInclusive;

use super::shape::{Parts, Shape, class};
use super::value::Value;
use crate::base::random::Random;

/// It may give a value that the shape does not allow, so the caller checks each call.
pub(super) struct Generator<'a> {
    pub random: &'a mut Random,
    /// The usual limit for lengths, and for the distance of a number from zero.
    pub size: usize,
    /// The numbers in the source of the function.
    pub constants: &'a [i64],
    /// The numbers and texts in this call so far. Many bugs need two equal ones.
    pub used: Vec<Value>,
}

impl Generator<'_> {
    /// A new value of the same type as `like`, and spelled in the same way.
    pub fn value(&mut self, shape: &Shape, like: &Value) -> Value {
        if !self.used.is_empty() && self.random.chance(30) {
            let used = self.random.pick(&self.used);
            if is_spelled_alike(used, like) && shape.allows(used) {
                return used.clone();
            }
        }
        let value = match (like, &shape.integers, &shape.reals) {
            (Value::Integer(own, suffix), Some(range), _) => {
                Value::Integer(self.integer(shape, range, *own), suffix)
            }
            (Value::Real(_, suffix), _, Some(range)) => Value::Real(self.real(range), suffix),
            (Value::Text(own, quote), ..) if !shape.is_choice && self.random.chance(85) => {
                Value::Text(self.text(shape, own), *quote)
            }
            (Value::Boolean(word), ..) => {
                let words = if word.starts_with(['T', 'F']) {
                    ["True", "False"]
                } else {
                    ["true", "false"]
                };
                Value::Boolean(words[self.random.below(2)])
            }
            (Value::Items(form, own), ..) if !form.stays_empty => {
                return Value::Items(form.clone(), self.items(shape, own));
            }
            _ => {
                let sample = self.random.pick(&shape.samples);
                if is_spelled_alike(sample, like) { sample.clone() } else { like.clone() }
            }
        };
        self.used.push(value.clone());
        value
    }

    fn any(&mut self, shape: &Shape) -> Option<Value> {
        let like = shape.samples.get(self.random.below(shape.samples.len()))?;
        Some(self.value(shape, like))
    }

    fn length(&mut self, shape: &Shape) -> usize {
        let (least, most) = (*shape.lengths.start(), *shape.lengths.end());
        least + self.random.below((most - least).min(self.size) + 1)
    }

    fn items(&mut self, shape: &Shape, own: &[Value]) -> Vec<Value> {
        match &shape.parts {
            Some(Parts::Fields(fields)) => {
                fields.iter().zip(own).map(|(field, like)| self.value(field, like)).collect()
            }
            Some(Parts::Items(item, _)) => {
                (0..self.length(shape)).filter_map(|_| self.any(item)).collect()
            }
            None => Vec::new(),
        }
    }

    fn integer(&mut self, shape: &Shape, range: &RangeInclusive<i128>, own: i128) -> i128 {
        let (low, high, step) = (*range.start(), *range.end(), self.random.between(-1, 1));
        let number = match self.random.below(10) {
            0 => *self.random.pick(&[low, high]),
            1 | 2 => {
                let sample = self.random.pick(&shape.samples).integer();
                sample.unwrap_or(own).saturating_add(step.into())
            }
            3 if !self.constants.is_empty() => {
                i128::from(*self.random.pick(self.constants)) + i128::from(step)
            }
            4 => {
                let [low, high] =
                    [low, high].map(|end| end.clamp(i64::MIN.into(), i64::MAX.into()));
                self.random.between(low as i64, high as i64).into()
            }
            _ => {
                let reach = self.size as i128 + 1;
                let [low, high] = [low, high].map(|end| end.clamp(-reach, reach));
                self.random.between(low as i64, high as i64).into()
            }
        };
        // A compiled call that takes an `int` cannot take more.
        let is_narrow = i32::try_from(own).is_ok();
        let number =
            if is_narrow { number.clamp(i32::MIN.into(), i32::MAX.into()) } else { number };
        number.clamp(low, high)
    }

    fn real(&mut self, range: &RangeInclusive<f64>) -> f64 {
        let (low, high) = (*range.start(), *range.end());
        let number = low + (high - low) * self.random.below(1001) as f64 / 1000.0;
        let steps = *self.random.pick(&[1.0, 2.0, 100.0]);
        ((number * steps).round() / steps).clamp(low, high)
    }

    fn text(&mut self, shape: &Shape, own: &str) -> String {
        let Some(pattern) = &shape.pattern else {
            // With few different letters, repeats and palindromes are common.
            let letters: Vec<_> = (0..shape.letters.len().min(self.size + 1))
                .map(|_| *self.random.pick(&shape.letters))
                .collect();
            let length = if letters.is_empty() { 0 } else { self.length(shape) };
            return (0..length).map(|_| *self.random.pick(&letters)).collect();
        };
        let like = if pattern.len() == 1 { pattern.repeat(self.length(shape)) } else { own.into() };
        let other = |letter: char| {
            let alike = shape.letters.iter().filter(|it| class(**it) == class(letter));
            let alike = Vec::from_iter(alike.take(self.size + 2).copied());
            let is_kept = pattern.len() > 1 && self.random.chance(60);
            if is_kept || alike.is_empty() { letter } else { *self.random.pick(&alike) }
        };
        like.chars().map(other).collect()
    }

    /// Replaces, adds or removes one part of `value`.
    pub fn change(&mut self, shape: &Shape, value: &mut Value) {
        let Value::Items(_, items) = value else { return *value = self.value(shape, value) };
        let place = self.random.below(items.len());
        let (Some(part), choice) = (shape.part(place), self.random.below(4)) else { return };
        match shape.parts {
            Some(Parts::Items(..)) if choice == 0 || items.is_empty() => {
                let place = self.random.below(items.len() + 1);
                items.splice(place..place, self.any(part));
            }
            Some(Parts::Items(..)) if choice == 1 => drop(items.remove(place)),
            _ => self.change(part, &mut items[place]),
        }
    }
}

fn is_spelled_alike(one: &Value, other: &Value) -> bool {
    use Value::{Integer, Real, Text};
    match (one, other) {
        (Integer(_, suffix), Integer(_, other)) | (Real(_, suffix), Real(_, other)) => {
            suffix == other
        }
        (Text(_, quote), Text(_, other)) => quote == other,
        _ => false,
    }
}
