//! A description without its bounds and conditions.
//!
//! One that is only narrower than its problem still reads the problem's cases this way. One that
//! has a count wrong does not.

use crate::input::description::expression::Expression;
use crate::input::description::model::{Description, Field, Kind, Step};

pub(super) fn of(description: &Description) -> Description {
    let mut steps = description.steps.clone();
    drop_conditions(&mut steps);
    Description { fields: description.fields.iter().map(unbounded).collect(), steps }
}

pub(super) fn unbounded(field: &Field) -> Field {
    let most = i64::MAX / 10_i64.pow(field.decimals);
    let least = if field.is_written() { -most } else { 0 };
    let (low, high) = (Expression::whole(least), Expression::whole(most));
    let mut letters = Vec::new();
    if field.is_text() {
        letters.extend((0..=u8::MAX).filter(|&letter| letter != b' ' || field.has_spaces()));
    }
    Field {
        dimensions: field.dimensions.clone(),
        decimals: field.decimals,
        letters,
        kind: if field.is_written() { Kind::Plain } else { field.kind },
        ..Field::new(field.name.clone(), field.span.clone(), low, high)
    }
}

fn drop_conditions(steps: &mut Vec<Step>) {
    steps.retain(|step| !matches!(step, Step::Guard(_)));
    for step in steps {
        match step {
            Step::Repeat(repeat) => {
                (repeat.graph, repeat.polygon) = (None, None);
                drop_conditions(&mut repeat.body);
            }
            Step::Choice(alternatives) => alternatives.iter_mut().for_each(drop_conditions),
            _ => {}
        }
    }
}
