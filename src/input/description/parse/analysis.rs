//! What can be known about fields before any input is seen.

use crate::input::description::expression::{Expression, Operator};
use crate::input::description::model::{Field, Role, Step, UNBOUNDED};

/// Bounds on an expression over all inputs. Only basic float operations are used, which round
/// the same way everywhere.
pub(super) fn extent(expression: &Expression, fields: &[Field]) -> (f64, f64) {
    let (operator, sides) = match expression {
        Expression::Constant(number) => return (number.approximate(), number.approximate()),
        Expression::Field(field) => return fields[*field].extent,
        Expression::Binary(operator, sides) => (operator, sides),
        _ => return UNBOUNDED,
    };
    let ((a, b), (c, d)) = (extent(&sides[0], fields), extent(&sides[1], fields));
    let corners = match operator {
        Operator::Add => [a + c, b + d].to_vec(),
        Operator::Subtract => [a - d, b - c].to_vec(),
        Operator::Multiply => [a * c, a * d, b * c, b * d].to_vec(),
        Operator::Divide if a >= 0.0 && c > 0.0 => [(a / d).floor(), b / c].to_vec(),
        Operator::Min => [a.min(c), b.min(d)].to_vec(),
        Operator::Max => [a.max(c), b.max(d)].to_vec(),
        _ => return UNBOUNDED,
    };
    if corners.iter().any(|corner| corner.is_nan()) {
        return UNBOUNDED;
    }
    let widen = |(low, high): (f64, f64), &corner: &f64| (low.min(corner), high.max(corner));
    corners.iter().fold((corners[0], corners[0]), widen)
}

/// Finds the fields that decide how large an input is.
pub(super) fn assign_roles(steps: &[Step], fields: &mut [Field]) {
    mark_sizes(steps, fields, Role::Length);
    // What bounds a size is a size too. Bounds name only earlier fields, so one pass is enough.
    for id in (0..fields.len()).rev() {
        let Field { low, high, .. } = fields[id].clone();
        let role = fields[id].role;
        raise(&low, fields, role);
        raise(&high, fields, role);
    }
}

/// Gives sizes used in `steps` at least `role`, and says whether there were any.
fn mark_sizes(steps: &[Step], fields: &mut [Field], role: Role) -> bool {
    let mut found = false;
    for step in steps {
        match step {
            Step::Field(id) => {
                let field = fields[*id].clone();
                let role = if field.is_grid() { Role::Side } else { role };
                for dimension in &field.dimensions {
                    found |= raise(dimension, fields, role);
                }
            }
            Step::Repeat(repeat) => {
                let inner = if repeat.is_sets { role } else { Role::Side };
                let has_sizes = mark_sizes(&repeat.body, fields, inner);
                let count_role = if repeat.is_sets {
                    Role::SetCount
                } else if has_sizes {
                    Role::Side
                } else {
                    role
                };
                found |= raise(&repeat.count, fields, count_role);
                if let Some(graph) = &repeat.graph {
                    found |= raise(&graph.vertices, fields, role);
                }
            }
            Step::Choice(alternatives) => {
                for alternative in alternatives {
                    found |= mark_sizes(alternative, fields, role);
                }
            }
            Step::Word(_) | Step::EndLine | Step::Guard(_) => {}
        }
    }
    found
}

fn raise(size: &Expression, fields: &mut [Field], role: Role) -> bool {
    let named = size.fields();
    for &id in &named {
        fields[id].role = fields[id].role.max(role);
    }
    !named.is_empty()
}
