//! How near some inputs come to the ends of each range.

use super::expression::{Expression, FieldId};
use super::model::{Description, Field, Form, Kind, Role};
use super::number::Number;

/// One end of one field's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RangeEnd {
    field: FieldId,
    is_upper: bool,
}

/// By field, its lower and its upper end. `None` for a field of which there was no value.
#[derive(Clone, Default)]
pub(crate) struct Reach(Vec<Option<[Approach; 2]>>);

#[derive(Clone, Copy)]
struct Approach {
    nearest: i64,
    is_reached: bool,
}

/// An end that no input reaches.
pub(crate) struct Unreached {
    pub end: RangeEnd,
    /// Such as `n = 1000`.
    pub name: String,
    /// Such as `the largest is 4`.
    pub nearest: String,
    /// Only a large input can reach it.
    pub is_largest_size: bool,
}

impl Reach {
    /// Notes values of the field `id`, whose range was `bounds` at the time.
    pub(super) fn note(&mut self, id: FieldId, values: &[i64], bounds: (i64, i64)) {
        // Marks and diagonals lie outside the range.
        let inside = values.iter().copied().filter(|value| (bounds.0..=bounds.1).contains(value));
        let (Some(least), Some(most)) = (inside.clone().min(), inside.max()) else { return };
        let approach = |nearest, end| Approach { nearest, is_reached: nearest == end };
        self.join(id, [approach(least, bounds.0), approach(most, bounds.1)]);
    }

    fn join(&mut self, id: FieldId, [low, high]: [Approach; 2]) {
        self.0.resize(self.0.len().max(id + 1), None);
        let [own_low, own_high] = self.0[id].get_or_insert([low, high]);
        own_low.nearest = own_low.nearest.min(low.nearest);
        own_high.nearest = own_high.nearest.max(high.nearest);
        own_low.is_reached |= low.is_reached;
        own_high.is_reached |= high.is_reached;
    }

    pub fn add(&mut self, other: &Self) {
        for (id, ends) in other.0.iter().enumerate() {
            ends.iter().for_each(|ends| self.join(id, *ends));
        }
    }

    fn approach(&self, end: RangeEnd) -> Option<Approach> {
        Some((*self.0.get(end.field)?)?[usize::from(end.is_upper)])
    }

    pub fn has(&self, end: RangeEnd) -> bool {
        self.approach(end).is_some_and(|approach| approach.is_reached)
    }

    fn describe(&self, end: RangeEnd, fields: &[Field]) -> Unreached {
        let field = &fields[end.field];
        let (bound, side, extreme) = match end.is_upper {
            true => (&field.high, "upper", "largest"),
            false => (&field.low, "lower", "smallest"),
        };
        let name = match bound {
            Expression::Constant(value) => format!("{} = {value}", field.name),
            _ => format!("the {side} bound of {}", field.name),
        };
        let nearest = match self.approach(end) {
            Some(Approach { nearest, .. }) => {
                format!("the {extreme} is {}", Number::scaled(nearest, field.decimals))
            }
            None => "no case contains it".to_owned(),
        };
        Unreached { end, name, nearest, is_largest_size: end.is_upper && field.role != Role::Value }
    }
}

impl Description {
    pub fn unreached(&self, reach: &Reach) -> Vec<Unreached> {
        let ranged = (0..self.fields.len()).filter(|&id| has_free_range(&self.fields[id]));
        let ends =
            ranged.flat_map(|field| [false, true].map(|is_upper| RangeEnd { field, is_upper }));
        ends.filter(|end| !reach.has(*end)).map(|end| reach.describe(end, &self.fields)).collect()
    }

    /// Whether `end` lies elsewhere than in `wider`, from which this was narrowed.
    pub fn has_moved(&self, end: RangeEnd, wider: &Self) -> bool {
        let [own, other] = [self, wider].map(|it| it.fields[end.field].extent);
        if end.is_upper { own.1 != other.1 } else { own.0 != other.0 }
    }
}

/// Whether any number in the range may stand there, as is not so in a permutation or among primes.
fn has_free_range(field: &Field) -> bool {
    let is_tied =
        matches!(field.kind, Kind::Permutation | Kind::Parents | Kind::Endpoint | Kind::Index);
    !is_tied && !field.is_text() && field.form != Form::Prime
}
