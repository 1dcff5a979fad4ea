//! Counts and lengths, as formulas over the numbers that come before them.

/// A number that stands alone: a word of the line that a part of the layout reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Variable {
    pub part: usize,
    pub word: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Size {
    Constant(usize),
    /// `times * variable + plus`.
    Linear {
        variable: Variable,
        times: i64,
        plus: i64,
    },
    PowerOfTwo(Variable),
    Product(Variable, Variable),
    Sum(Variable, Variable),
    /// The number of the line in its repeat, from 1.
    Index,
    /// `variable - index + plus`.
    Remaining {
        variable: Variable,
        plus: i64,
    },
}

/// Factors and offsets, with what each costs: the rarer in statements, the more.
const LINEAR: [(i64, i64, u32); 8] = [
    (1, 0, 0),
    (1, -1, 8),
    (1, 1, 11),
    (2, 0, 14),
    (3, 0, 24),
    (2, -1, 28),
    (1, -2, 30),
    (2, 1, 32),
];

impl Size {
    /// Every formula over `variables`, with its cost. `is_used` tells which count already.
    pub fn candidates(
        variables: &[Variable],
        is_used: impl Fn(Variable) -> bool,
    ) -> Vec<(Self, u32)> {
        // Where two variables are equal, the first that counts nothing yet is meant.
        let first_unused = variables.iter().find(|&&variable| !is_used(variable));
        let rank = |variable| match (is_used(variable), first_unused == Some(&variable)) {
            (true, _) => 3,
            (false, is_first) => u32::from(!is_first),
        };
        let mut sizes = Vec::new();
        for (at, &variable) in variables.iter().enumerate() {
            let own = rank(variable);
            sizes.extend(
                LINEAR.map(|(times, plus, cost)| {
                    (Self::Linear { variable, times, plus }, own + cost)
                }),
            );
            sizes.push((Self::PowerOfTwo(variable), own + 15));
            sizes.push((Self::Product(variable, variable), own + 24));
            for &earlier in variables[..at].iter().filter(|earlier| earlier.part == variable.part) {
                sizes.push((Self::Product(earlier, variable), own + 22));
                sizes.push((Self::Sum(earlier, variable), own + 26));
            }
        }
        sizes
    }

    /// The further formulas for the rows of a triangle.
    pub fn of_triangles(variables: &[Variable]) -> Vec<(Self, u32)> {
        let remaining = |&variable| [0, 1].map(|plus| (Self::Remaining { variable, plus }, 16));
        variables.iter().flat_map(remaining).chain([(Self::Index, 12)]).collect()
    }

    pub fn value(self, value_of: impl Fn(Variable) -> Option<i64>, index: usize) -> Option<usize> {
        let value = match self {
            Self::Constant(value) => return Some(value),
            Self::Index => return Some(index),
            Self::Linear { variable, times, plus } => {
                value_of(variable)?.checked_mul(times)?.checked_add(plus)?
            }
            Self::PowerOfTwo(variable) => {
                2_i64.checked_pow(value_of(variable)?.try_into().ok()?)?
            }
            Self::Product(left, right) => value_of(left)?.checked_mul(value_of(right)?)?,
            Self::Sum(left, right) => value_of(left)?.checked_add(value_of(right)?)?,
            Self::Remaining { variable, plus } => {
                value_of(variable)?.checked_add(plus - index as i64)?
            }
        };
        value.try_into().ok()
    }

    pub fn variables(self) -> Vec<Variable> {
        match self {
            Self::Constant(_) | Self::Index => Vec::new(),
            Self::Linear { variable, .. }
            | Self::PowerOfTwo(variable)
            | Self::Remaining { variable, .. } => vec![variable],
            Self::Product(left, right) | Self::Sum(left, right) => vec![left, right],
        }
    }

    pub fn uses_index(self) -> bool {
        matches!(self, Self::Index | Self::Remaining { .. })
    }

    /// The variable, if this is it plus `offset`.
    pub fn at_offset(self, offset: i64) -> Option<Variable> {
        match self {
            Self::Linear { variable, times: 1, plus } if plus == offset => Some(variable),
            _ => None,
        }
    }

    pub fn written(self, name: impl Fn(Variable) -> String) -> String {
        let offset = |plus: i64| if plus == 0 { String::new() } else { format!("{plus:+}") };
        match self {
            Self::Constant(value) => value.to_string(),
            Self::Index => "i".into(),
            Self::Linear { variable, times: 1, plus } => name(variable) + &offset(plus),
            Self::Linear { variable, times, plus } => {
                format!("{times}*{}{}", name(variable), offset(plus))
            }
            Self::PowerOfTwo(variable) => format!("2^{}", name(variable)),
            Self::Product(left, right) => format!("{}*{}", name(left), name(right)),
            Self::Sum(left, right) => format!("{}+{}", name(left), name(right)),
            Self::Remaining { variable, plus } => format!("{}-i{}", name(variable), offset(plus)),
        }
    }
}
