//! Exact decimal arithmetic, so that a real bound means the same on every machine.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

/// `units / 10^decimals`. An operation that would overflow gives `None`.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(super) struct Number {
    pub units: i128,
    pub decimals: u32,
}

impl Number {
    pub fn whole(units: impl Into<i128>) -> Self {
        Self::scaled(units, 0)
    }

    pub fn scaled(units: impl Into<i128>, decimals: u32) -> Self {
        let units = units.into();
        Self { units, decimals }
    }

    /// Reads forms such as `12`, `200_000`, `0.5`, `2e5` and `1e-6`.
    pub fn from_literal(literal: &str) -> Option<Self> {
        let literal = literal.replace('_', "");
        let (digits, exponent) = literal.split_once('e').unwrap_or((&literal, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let units: i128 = format!("{whole}{fraction}").parse().ok()?;
        let shift = i64::from(exponent.parse::<i8>().ok()?) - fraction.len() as i64;
        let places = shift.unsigned_abs() as u32;
        let factor = 10_i128.checked_pow(places)?;
        Some(match shift {
            0.. => Self::whole(units.checked_mul(factor)?),
            _ => Self::scaled(units, places),
        })
    }

    /// The units at another precision, rounded down.
    pub fn floor(self, decimals: u32) -> Option<i128> {
        let factor = || 10_i128.checked_pow(decimals.abs_diff(self.decimals));
        match decimals.cmp(&self.decimals) {
            Ordering::Equal => Some(self.units),
            Ordering::Greater => self.units.checked_mul(factor()?),
            Ordering::Less => Some(self.units.div_euclid(factor()?)),
        }
    }

    pub fn ceiling(self, decimals: u32) -> Option<i128> {
        let negated = Self::scaled(self.units.checked_neg()?, self.decimals);
        negated.floor(decimals)?.checked_neg()
    }

    /// The units of both numbers at their common precision, and that precision.
    pub fn aligned(self, other: Self) -> Option<(i128, i128, u32)> {
        let decimals = self.decimals.max(other.decimals);
        Some((self.floor(decimals)?, other.floor(decimals)?, decimals))
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let (left, right, decimals) = self.aligned(other)?;
        Some(Self::scaled(left.checked_add(right)?, decimals))
    }

    pub fn times(self, other: Self) -> Option<Self> {
        let decimals = self.decimals.checked_add(other.decimals)?;
        10_i128.checked_pow(decimals)?;
        Some(Self::scaled(self.units.checked_mul(other.units)?, decimals))
    }

    pub fn power(self, exponent: Self) -> Option<Self> {
        let exponent = u32::try_from(exponent.floor(0)?).ok()?;
        let decimals = self.decimals.checked_mul(exponent)?;
        10_i128.checked_pow(decimals)?;
        Some(Self::scaled(self.units.checked_pow(exponent)?, decimals))
    }

    pub fn at_most(self, other: Self) -> bool {
        self.aligned(other).is_some_and(|(left, right, _)| left <= right)
    }

    pub fn approximate(self) -> f64 {
        (0..self.decimals).fold(self.units as f64, |value, _| value / 10.0)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let places = self.decimals as usize;
        let digits = format!("{:01$}", self.units.unsigned_abs(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if self.units < 0 { "-" } else { "" };
        let point = if places > 0 { "." } else { "" };
        write!(formatter, "{sign}{whole}{point}{fraction}")
    }
}
