//! How a compiled harness gets the arguments of a call.
//!
//! A value is a letter for its type, a count and a colon. Then follow so many bytes, or so many
//! further values.

use crate::input::call::{Call, Kind, Value};

pub(super) fn letter(value: &Value) -> char {
    match value {
        Value::Nothing(_) => 'n',
        Value::Boolean(_) => 'b',
        Value::Integer(number, "") if i32::try_from(*number).is_ok() => 'i',
        Value::Integer(..) => 'j',
        Value::Real(_, "f" | "F") => 'f',
        Value::Real(..) => 'd',
        Value::Text(text, '\'') if text.chars().count() == 1 => 'c',
        Value::Text(..) | Value::Word(_) => 's',
        Value::Items(form, _) if form.open.starts_with("new ") && form.open.ends_with("]{") => 'a',
        // Bare braces hold a list in these languages.
        Value::Items(form, _) if form.open == "{" && form.stays_empty => 'l',
        Value::Items(form, _) if form.kind == Kind::Map => 'm',
        Value::Items(form, _) if form.kind == Kind::Set && form.open != "{" => 'e',
        Value::Items(..) => 'l',
    }
}

fn write(value: &Value, out: &mut String) {
    let (letter, text) = match value {
        Value::Items(form, items) => {
            let (letter, mut count) = (letter(value), items.len());
            // An array of Java starts with its type.
            let name = form.open.trim_start_matches("new ").replace([' ', '{'], "");
            let first = (letter == 'a').then_some(Value::Word(name));
            count += usize::from(first.is_some());
            *out += &format!("{letter}{count}:");
            return first.iter().chain(items).for_each(|item| write(item, out));
        }
        Value::Boolean(word) => ('b', u8::from(word.eq_ignore_ascii_case("true")).to_string()),
        Value::Integer(number, _) => (letter(value), number.to_string()),
        Value::Real(number, _) => (letter(value), format!("{number:?}")),
        Value::Text(text, _) | Value::Word(text) => (letter(value), text.clone()),
        Value::Nothing(_) => ('n', String::new()),
    };
    *out += &format!("{letter}{}:{text}", text.len());
}

/// The number of the compiled call that serves `call`, and then the arguments.
pub(super) fn request(compiled: &[Call], call: &Call) -> Option<String> {
    let number = compiled.iter().position(|known| known.serves(call))?;
    let mut out = format!("l{}:", call.arguments.len() + 1);
    write(&Value::Integer(number as i128, ""), &mut out);
    for (value, model) in call.arguments.iter().zip(&compiled[number].arguments) {
        match (value, letter(model)) {
            (Value::Integer(small, _), 'j') => write(&Value::Integer(*small, "L"), &mut out),
            _ => write(value, &mut out),
        }
    }
    Some(out)
}
