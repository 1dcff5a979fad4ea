//! Bounds and conditions, and their values at a point in an input.

use super::model::{Field, FieldId, MAX_SUMS, MAX_VALUES, Rule, Table};
use super::number::Number;

#[derive(Debug, Clone)]
pub(super) enum Expression {
    Constant(Number),
    Field(FieldId),
    /// An element, by indices from 1.
    Element(FieldId, Vec<Expression>),
    Absolute(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

impl Expression {
    pub fn whole(value: i64) -> Self {
        Self::Constant(Number::whole(value))
    }

    pub fn join(self, operator: Operator, right: Self) -> Self {
        Self::Binary(operator, Box::new([self, right]))
    }

    pub fn offset(self, amount: i64) -> Self {
        match amount {
            0 => self,
            _ => self.join(Operator::Add, Self::whole(amount)),
        }
    }

    /// Whether `test` holds for this expression or any inside it.
    pub fn any(&self, test: &mut impl FnMut(&Self) -> bool) -> bool {
        let parts: &[Self] = match self {
            Self::Constant(_) | Self::Field(_) => &[],
            Self::Element(_, indices) => indices,
            Self::Absolute(inner) => std::slice::from_ref(inner),
            Self::Binary(_, sides) => &sides[..],
        };
        test(self) || parts.iter().any(|part| part.any(test))
    }

    pub fn mentions(&self, field: FieldId) -> bool {
        self.any(&mut |part| part.named_field() == Some(field))
    }

    /// The fields named, in order of declaration.
    pub fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.any(&mut |part| {
            fields.extend(part.named_field());
            false
        });
        fields.sort_unstable();
        fields.dedup();
        fields
    }

    fn named_field(&self) -> Option<FieldId> {
        match self {
            Self::Field(field) | Self::Element(field, _) => Some(*field),
            _ => None,
        }
    }
}

impl Operator {
    pub fn is_comparison(self) -> bool {
        use Operator::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        matches!(self, Equal | Unequal | Less | AtMost | Greater | AtLeast)
    }

    pub fn apply(self, left: Number, right: Number) -> Option<Number> {
        let (a, b, decimals) = left.aligned(right)?;
        let scaled = |units: i128| Number::scaled(units, decimals);
        Some(match self {
            Self::Or => Number::whole(a != 0 || b != 0),
            Self::And => Number::whole(a != 0 && b != 0),
            Self::Equal => Number::whole(a == b),
            Self::Unequal => Number::whole(a != b),
            Self::Less => Number::whole(a < b),
            Self::AtMost => Number::whole(a <= b),
            Self::Greater => Number::whole(a > b),
            Self::AtLeast => Number::whole(a >= b),
            Self::Add => left.plus(right)?,
            Self::Subtract => scaled(a.checked_sub(b)?),
            Self::Multiply => left.times(right)?,
            Self::Divide => {
                let dividend = left.floor(decimals * 2)?;
                scaled(dividend.checked_div_euclid(b)?)
            }
            Self::Remainder => scaled(a.checked_rem_euclid(b)?),
            Self::Power => left.power(right)?,
            Self::Min => scaled(a.min(b)),
            Self::Max => scaled(a.max(b)),
        })
    }
}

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
