//! Exact scores: twelve cases worth 100/12 each make exactly 100.

use std::fmt;
use std::iter::Sum;
use std::str::FromStr;

use num_rational::BigRational;
use num_traits::{FromPrimitive, One, Signed, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Score(BigRational);

/// How much of its points an accepted case earned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Credit {
    #[default]
    Full,
    Fraction(Box<Score>),
    Points(Box<Score>),
}

impl Score {
    pub fn whole(points: usize) -> Self {
        Self(BigRational::from_usize(points).unwrap_or_default())
    }

    /// Reads a decimal such as `12.5` or `1e-3` without rounding.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let exponent = i32::from(exponent.parse::<i8>().ok()?);
        if digits.len() > 400 || text.parse::<f64>().is_err() {
            return None;
        }
        let mantissa: BigRational = format!("{whole}{fraction}").parse().ok()?;
        Some(Self(mantissa * Self::whole(10).0.pow(exponent - fraction.len() as i32)))
    }

    /// The decimal that a person wrote to get `number`.
    pub fn from_f64(number: f64) -> Option<Self> {
        Self::parse(&number.to_string())
    }

    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::MAX)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.0.is_negative()
    }

    pub fn exceeds_one(&self) -> bool {
        self.0 > BigRational::one()
    }

    pub fn times(&self, factor: &Self) -> Self {
        Self(&self.0 * &factor.0)
    }

    pub fn floor(&self) -> Self {
        Self(self.0.floor())
    }

    /// One of `parts` equal shares.
    pub fn share(&self, parts: usize) -> Self {
        Self(&self.0 / Self::whole(parts.max(1)).0)
    }
}

/// Points as a problem gives them, which are never negative.
impl FromStr for Score {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text)
            .filter(|score| !score.is_negative())
            .ok_or_else(|| format!("`{text}` is not a score"))
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        Self(scores.map(|score| score.0).sum())
    }
}

impl From<Score> for String {
    fn from(score: Score) -> Self {
        score.0.to_string()
    }
}

impl TryFrom<String> for Score {
    type Error = num_rational::ParseRatioError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", (self.to_f64() * 1e6).round() / 1e6)
    }
}
