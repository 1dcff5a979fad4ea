//! Everything that an input breaks, and not only the first thing.
//!
//! The input is read again and again. Each time, the rule that stopped the last reading is lifted.

use super::{Reader, layout};
use crate::input::description::error::Violation;
use crate::input::description::expression::FieldId;
use crate::input::description::model::{Description, Field, Step};

/// A part of a description that has rules of its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Field(FieldId),
    /// By where its text starts.
    Guard(usize),
    /// The edges or corners that start with these two fields.
    Pairs([FieldId; 2]),
}

impl Description {
    /// The first violation of each range and each condition, in the order of the input.
    pub fn breaches(&self, input: &[u8]) -> Vec<Violation> {
        let mut lenient = self.clone();
        let (mut found, mut lifted) = (Vec::new(), Vec::new());
        loop {
            let mut reader = Reader::new(&lenient, input, true);
            let Err(violation) = reader.file(&lenient.steps) else { return found };
            let part = reader.part_in_hand;
            if !found.contains(&violation) {
                found.push(violation);
            }
            let times = lifted.iter().filter(|earlier| **earlier == part).count();
            match (part, times) {
                (Some(Part::Field(id)), 0) => widen(&mut lenient.fields[id]),
                (Some(Part::Field(id)), 1) => {
                    lenient.fields[id] = layout::unbounded(&lenient.fields[id]);
                }
                (Some(part), 0) => lift(&mut lenient.steps, part),
                _ => return found,
            }
            lifted.push(part);
        }
    }
}

/// Lifts the range of a number, but keeps rules such as `sorted`.
fn widen(field: &mut Field) {
    if !field.is_text() {
        let Field { low, high, .. } = layout::unbounded(field);
        (field.low, field.high) = (low, high);
    }
}

fn lift(steps: &mut Vec<Step>, part: Part) {
    steps.retain(|step| !matches!(step, Step::Guard(it) if Part::Guard(it.span.start) == part));
    for step in steps {
        match step {
            Step::Repeat(repeat) => {
                if repeat.pair().map(Part::Pairs) == Some(part) {
                    (repeat.graph, repeat.polygon) = (None, None);
                }
                lift(&mut repeat.body, part);
            }
            Step::Choice(alternatives) => alternatives.iter_mut().for_each(|it| lift(it, part)),
            _ => {}
        }
    }
}
