//! The syntax tree of bounds and conditions, and what each operator does.

use serde::Serialize;

use super::number::Number;

/// An index into the description's fields.
pub(super) type FieldId = usize;

#[derive(Debug, Clone, Serialize)]
pub(super) enum Expression {
    Constant(Number),
    Field(FieldId),
    /// An element, by indices from 1.
    Element(FieldId, Vec<Expression>),
    Absolute(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    Fold(Box<Fold>),
    /// Within a fold: this array's element at the place in hand. As a term of `new`: all of them.
    Each(FieldId),
    /// Within a fold: the place in hand, from 1.
    Place(Axis),
    /// How often a bag holds these values. With none, it is the size of the bag.
    Held(usize, Vec<Expression>),
}

/// A term's values at every place of some arrays, combined: `sum(a*b)` or `all(p != index)`.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Fold {
    /// Differs from that of every other fold in the description.
    pub id: usize,
    /// `Add`, `And`, `Min`, `Max` or `Gcd`.
    pub operator: Operator,
    pub term: Expression,
    /// The arrays that it runs over, which must be of one size.
    pub arrays: Vec<FieldId>,
    /// Every field that its value depends on.
    pub fields: Vec<FieldId>,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(super) enum Axis {
    Index,
    Row,
    Column,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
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
    Gcd,
}

impl Default for Expression {
    fn default() -> Self {
        Self::whole(0)
    }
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
            Self::Constant(_) | Self::Field(_) | Self::Each(_) | Self::Place(_) => &[],
            Self::Fold(fold) => std::slice::from_ref(&fold.term),
            Self::Element(_, parts) | Self::Held(_, parts) => parts,
            Self::Absolute(inner) => std::slice::from_ref(inner),
            Self::Binary(_, sides) => &sides[..],
        };
        test(self) || parts.iter().any(|part| part.any(test))
    }

    pub fn reads_a_bag(&self) -> bool {
        self.any(&mut |part| matches!(part, Self::Held(..)))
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
            Self::Field(field) | Self::Element(field, _) | Self::Each(field) => Some(*field),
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
            Self::Gcd => scaled(num_integer::gcd(a.checked_abs()?, b.checked_abs()?)),
        })
    }
}
