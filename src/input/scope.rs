//! Evaluates bounds and conditions at a point in an input.

use super::expression::{Expression, FieldId, Operator};
use super::model::{Field, MAX_SUMS, MAX_VALUES, Repeat, Rule, Table};
use super::number::Number;

/// The latest value of every field, and the running sums.
///
/// Results are `None` after an overflow, a division by zero or an index out of range.
pub(super) struct Scope<'a> {
    fields: &'a [Field],
    pub singles: Vec<i64>,
    pub tables: Vec<Table>,
    pub sums: [Number; MAX_SUMS],
}

impl<'a> Scope<'a> {
    pub fn new(fields: &'a [Field]) -> Self {
        Self {
            fields,
            singles: vec![0; fields.len()],
            tables: vec![Table::default(); fields.len()],
            sums: Default::default(),
        }
    }

    pub fn value(&self, expression: &Expression) -> Option<Number> {
        match expression {
            Expression::Constant(number) => Some(*number),
            Expression::Field(field) => self.decode(*field, self.singles[*field]),
            Expression::Element(field, indices) => {
                let table = &self.tables[*field];
                let mut offset = 0;
                for (index, (size, stride)) in
                    indices.iter().rev().zip([(table.columns, 1), (table.rows, table.columns)])
                {
                    let index = self.count(index).filter(|at| (1..=size).contains(at))?;
                    offset += (index - 1) * stride;
                }
                self.decode(*field, *table.cells.get(offset)?)
            }
            Expression::Absolute(inner) => {
                let Number { units, decimals } = self.value(inner)?;
                Some(Number::scaled(units.checked_abs()?, decimals))
            }
            Expression::Binary(operator, sides) => {
                let left = self.value(&sides[0])?;
                match (operator, left.units != 0) {
                    (Operator::Or, true) | (Operator::And, false) => Some(left),
                    _ => operator.apply(left, self.value(&sides[1])?),
                }
            }
        }
    }

    fn decode(&self, field: FieldId, value: i64) -> Option<Number> {
        let field = &self.fields[field];
        Some(if field.is_text() {
            Number::whole(*field.letters.get(value as usize)?)
        } else {
            Number::scaled(value, field.decimals)
        })
    }

    /// Begins a pass over `repeat`, after `done` others.
    pub fn begin_pass(&mut self, repeat: &Repeat, done: usize) {
        if let Some(index) = repeat.index {
            self.singles[index] = done as i64 + 1;
        }
    }

    /// The value as a length, which must be in `0..=MAX_VALUES`.
    pub fn count(&self, expression: &Expression) -> Option<usize> {
        let count = usize::try_from(self.value(expression)?.floor(0)?).ok()?;
        (count <= MAX_VALUES).then_some(count)
    }

    /// The field's bounds in its own units; the low one may exceed the high one.
    pub fn bounds(&self, field: &Field) -> Option<(i64, i64)> {
        let low = self.value(&field.low)?.ceiling(field.decimals)?;
        let high = self.value(&field.high)?.floor(field.decimals)?;
        Some((low.try_into().ok()?, high.try_into().ok()?))
    }

    /// The rows and columns of an array or grid.
    pub fn shape(&self, field: &Field) -> Option<(usize, usize)> {
        let (columns, rows) = field.dimensions.split_last()?;
        let rows = rows.first().map_or(Some(1), |rows| self.count(rows))?;
        let columns = self.count(columns)?;
        (rows.checked_mul(columns)? <= MAX_VALUES).then_some((rows, columns))
    }

    /// Whether the rule holds; the term of a sum is added to its total on the way.
    pub fn enforce(&mut self, rule: &Rule) -> Option<bool> {
        match rule {
            Rule::Holds(condition) => Some(self.value(condition)?.units != 0),
            Rule::Sum { index, term, limit } => {
                self.sums[*index] = self.sums[*index].plus(self.value(term)?)?;
                Some(self.sums[*index].at_most(self.value(limit)?))
            }
        }
    }
}
