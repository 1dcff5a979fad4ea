//! Narrows the range of a value to what the guards after it allow, so that `n * m <= 10^6` or
//! `a + b == c` is met by construction and its boundary is reached.

use crate::input::description::expression::{Expression, FieldId, Operator};
use crate::input::description::model::{Rule, Step, guards};
use crate::input::description::number::Number;
use crate::input::description::scope::Scope;

/// `passes_left` is the number of data sets, this one included, that have yet to fit in each sum.
pub(super) fn bounds(
    scope: &mut Scope,
    id: FieldId,
    mut bounds: (i64, i64),
    following: &[Step],
    passes_left: usize,
) -> (i64, i64) {
    for guard in guards(following) {
        let mut narrow = |bounds, test: &dyn Fn(&Scope) -> Option<bool>| {
            passing(bounds, |value| {
                scope.singles[id] = value;
                test(scope) == Some(true)
            })
        };
        match &guard.rule {
            Rule::Sum { index, term, limit } => {
                let fits = |scope: &Scope| {
                    let claim = scope.value(term)?.times(Number::whole(passes_left as u64))?;
                    Some(claim.plus(scope.sums[*index])?.at_most(scope.value(limit)?))
                };
                bounds = narrow(bounds, &fits).unwrap_or((bounds.0, bounds.0));
            }
            Rule::Holds(Expression::Binary(operator, sides))
                if sides.iter().all(|side| is_smooth(side, id)) =>
            {
                let comparisons: &[Operator] = match operator {
                    Operator::Equal => &[Operator::AtMost, Operator::AtLeast],
                    Operator::Unequal => &[],
                    other if other.is_comparison() => &[*other],
                    _ => &[],
                };
                for comparison in comparisons {
                    let holds = |scope: &Scope| {
                        let (left, right) = (scope.value(&sides[0])?, scope.value(&sides[1])?);
                        Some(comparison.apply(left, right)?.units != 0)
                    };
                    bounds = narrow(bounds, &holds).unwrap_or(bounds);
                }
            }
            Rule::Holds(_) | Rule::New { .. } | Rule::Rising { .. } | Rule::Change { .. } => {}
        }
    }
    bounds
}

/// Whether the expression is likely to move one way as the field `id` grows.
fn is_smooth(expression: &Expression, id: FieldId) -> bool {
    !expression.any(&mut |part| match part {
        Expression::Element(..) | Expression::Absolute(_) => true,
        Expression::Binary(operator, _) => matches!(operator, Operator::Remainder | Operator::Gcd),
        Expression::Fold(fold) => fold.fields.contains(&id),
        Expression::Held(..) => part.mentions(id),
        _ => false,
    })
}

/// The part of the range next to an end that passes `test`, or `None` if neither end does.
pub(super) fn passing(
    (low, high): (i64, i64),
    mut test: impl FnMut(i64) -> bool,
) -> Option<(i64, i64)> {
    let (anchor, mut failing) = match (test(low), test(high)) {
        (true, true) => return Some((low, high)),
        (false, false) => return None,
        (true, false) => (low, high),
        (false, true) => (high, low),
    };
    let mut last = anchor;
    while last.abs_diff(failing) > 1 {
        let middle = last.midpoint(failing);
        *(if test(middle) { &mut last } else { &mut failing }) = middle;
    }
    Some((anchor.min(last), anchor.max(last)))
}

/// If the field must rise from pass to pass, the part of `bounds` that leaves room for the passes
/// that are still to come. The values then spread over the whole range.
pub(super) fn rising(
    scope: &Scope,
    field: FieldId,
    (low, high): (i64, i64),
    following: &[Step],
    passes_left: usize,
) -> (i64, i64) {
    let rule = guards(following).find_map(|guard| match guard.rule {
        Rule::Rising { id, field: own, step } if own == field => Some((id, step)),
        _ => None,
    });
    let Some((id, step)) = rule else { return (low, high) };
    let least = scope.used.least_after(id, step).unwrap_or(low.into()).max(low.into());
    let room = i128::from(high) - i128::from(step) * (passes_left as i128 - 1) - least;
    let share = (2 * room / passes_left as i128 + 1).min(room).max(0);
    let within = |value: i128| value.clamp(low.into(), high.into()) as i64;
    (within(least), within(least + share))
}
