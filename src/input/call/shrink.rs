//! The smaller values that may stand in for a value.

use super::shape::Shape;
use super::value::Value;

/// Orders calls by how hard they are to read. Each step of shrinking must lower it.
pub(super) fn weight(arguments: &[Value]) -> (usize, u128, String) {
    let leaves = || arguments.iter().flat_map(Value::leaves);
    let magnitude = |leaf: &Value| match leaf {
        Value::Integer(number, _) => number.unsigned_abs(),
        Value::Real(number, _) => number.abs().ceil() as u128,
        _ => 0,
    };
    let text = arguments.iter().map(Value::to_string).collect::<String>();
    (text.len(), leaves().map(magnitude).fold(0, u128::saturating_add), text)
}

/// `items` without a half, without a quarter and so on, down to a single item.
fn shorter<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let sizes = std::iter::successors(Some(items.len()), |size| Some(size / 2));
    sizes.take_while(|size| *size > 0).flat_map(move |size| {
        let without =
            move |start| [&items[..start], &items[items.len().min(start + size)..]].concat();
        (0..items.len()).step_by(size).map(without)
    })
}

/// The boldest come first. Not all of them need be allowed.
pub(super) fn smaller<'a>(
    shape: &'a Shape,
    value: &'a Value,
) -> Box<dyn Iterator<Item = Value> + 'a> {
    match value {
        Value::Integer(number, suffix) => {
            let steps = std::iter::successors(Some(number / 2), |step| Some(step / 2));
            let nearer = steps.take_while(|step| *step != 0).map(move |step| number - step);
            Box::new([0, 1, -1, 2].into_iter().chain(nearer).map(|it| Value::Integer(it, suffix)))
        }
        Value::Real(number, suffix) => {
            let rounder = [0.0, 1.0, 0.5, (number / 2.0).trunc(), number.trunc()];
            Box::new(rounder.into_iter().map(|it| Value::Real(it, suffix)))
        }
        Value::Text(..) if shape.is_choice => Box::new(shape.samples.iter().take(50).cloned()),
        Value::Text(text, quote) => {
            let letters: Vec<_> = text.chars().collect();
            // A long text gets its finer cuts once it has become shorter.
            let texts = Vec::from_iter(shorter(&letters).take(256).map(String::from_iter));
            Box::new(texts.into_iter().map(|it| Value::Text(it, *quote)))
        }
        Value::Items(form, items) => {
            let of_item = move |(place, item)| {
                let with = move |other| [&items[..place], &[other], &items[place + 1..]].concat();
                shape.part(place).into_iter().flat_map(move |part| smaller(part, item)).map(with)
            };
            let all = shorter(items).chain(items.iter().enumerate().flat_map(of_item));
            Box::new(all.map(|items| Value::Items(form.clone(), items)))
        }
        _ => Box::new(std::iter::empty()),
    }
}

/// Equal numbers often must stay equal, so these calls lower all of them at once.
pub(super) fn with_equal_numbers_lowered(arguments: &[Value]) -> impl Iterator<Item = Vec<Value>> {
    fn replaced(value: &Value, from: i128, to: i128) -> Value {
        match value {
            Value::Integer(number, suffix) if *number == from => Value::Integer(to, suffix),
            Value::Items(form, items) => {
                Value::Items(form.clone(), items.iter().map(|it| replaced(it, from, to)).collect())
            }
            other => other.clone(),
        }
    }
    let mut numbers: Vec<_> =
        arguments.iter().flat_map(Value::leaves).filter_map(Value::integer).collect();
    numbers.sort_unstable();
    let repeated = numbers.chunk_by(i128::eq).filter(|run| run.len() > 1).map(|run| run[0]);
    Vec::from_iter(repeated).into_iter().flat_map(move |from| {
        let call = move |to| arguments.iter().map(|it| replaced(it, from, to)).collect();
        [0, 1, 2, from / 2, from - from.signum()].into_iter().map(call)
    })
}
