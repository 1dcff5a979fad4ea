//! Limits, and the units in which people write them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer};

pub(crate) const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    pub time: Duration,
    pub memory: u64,
    /// `None` means 64 MiB or twice the answer, whichever is more.
    pub output: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 * MIB, output: None }
    }
}

impl Limits {
    /// For checkers, interactors, validators and generators, unless the problem says otherwise.
    pub const JURY: Self =
        Self { time: Duration::from_secs(10), memory: 2048 * MIB, output: Some(1024 * MIB) };

    /// With room for run-time checks, which make a program slower and much larger.
    pub fn for_checks(self, slowdown: u32) -> Self {
        const LONGEST: Duration = Duration::from_secs(20);
        let time = (self.time * slowdown).min(LONGEST).max(self.time);
        Self { time, memory: self.memory * 4 + 512 * MIB, ..self }
    }

    pub fn output_for(&self, answer_bytes: u64) -> u64 {
        self.output.unwrap_or((64 * MIB).max(2 * answer_bytes))
    }
}

/// A time such as `1.5s` or `500ms`; a bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq, schemars::JsonSchema)]
#[schemars(with = "Quantity")]
pub(crate) struct Time(pub Duration);

/// A size such as `256MiB`; a bare number is MiB.
#[derive(Clone, Copy, Debug, PartialEq, schemars::JsonSchema)]
#[schemars(with = "Quantity")]
pub(crate) struct Bytes(pub u64);

/// A number with a unit, such as "1.5s" or "256MiB"; bare numbers are seconds and MiB.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a text such as \"1.5s\" or \"256MiB\"")]
enum Quantity {
    Bare(f64),
    WithUnit(String),
}

fn deserialize_quantity<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    source: D,
) -> Result<T, D::Error> {
    match Quantity::deserialize(source)? {
        Quantity::Bare(number) => number.to_string().parse(),
        Quantity::WithUnit(text) => text.parse(),
    }
    .map_err(serde::de::Error::custom)
}

fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    Some((number.trim().parse().ok()?, text[number.len()..].to_lowercase()))
}

impl Time {
    pub fn from_seconds(seconds: f64) -> Result<Self, String> {
        match seconds {
            0.001..=86_400.0 => Ok(Self(Duration::from_secs_f64(seconds))),
            _ => Err("a time must be between 1 ms and 24 hours".to_owned()),
        }
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = split_unit(text).and_then(|(number, unit)| match unit.as_str() {
            "" | "s" | "sec" => Some(number),
            "ms" => Some(number / 1000.0),
            "m" | "min" => Some(number * 60.0),
            _ => None,
        });
        Self::from_seconds(
            seconds.ok_or(format!("`{text}` is not a time; write it like 1.5s or 500ms"))?,
        )
    }
}

impl Bytes {
    pub fn from_mib(mib: f64) -> Result<Self, String> {
        match mib * MIB as f64 {
            bytes @ 1.0..=1.1e12 => Ok(Self(bytes as u64)),
            _ => Err("a size must be between 1 byte and 1024 GiB".to_owned()),
        }
    }
}

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // Statements say MB for MiB, so both mean the same here.
        let mib = split_unit(text).and_then(|(number, unit)| match unit.as_str() {
            "b" => Some(number / MIB as f64),
            "k" | "kb" | "kib" => Some(number / 1024.0),
            "" | "m" | "mb" | "mib" => Some(number),
            "g" | "gb" | "gib" => Some(number * 1024.0),
            _ => None,
        });
        Self::from_mib(mib.ok_or(format!("`{text}` is not a size; write it like 256MiB or 64KiB"))?)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        deserialize_quantity(source)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        deserialize_quantity(source)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.0.as_secs_f64();
        formatter.pad(&if seconds < 0.9995 {
            format!("{} ms", (seconds * 1000.0).round().max(1.0))
        } else {
            format!("{} s", (seconds * 100.0).round() / 100.0)
        })
    }
}

impl fmt::Display for Bytes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let tenths = |unit: u64| (self.0 as f64 / unit as f64 * 10.0).round() / 10.0;
        formatter.pad(&match self.0 {
            0..1024 => format!("{} B", self.0),
            1024..MIB => format!("{} KiB", tenths(1024)),
            _ => format!("{} MiB", tenths(MIB)),
        })
    }
}
