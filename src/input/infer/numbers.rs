//! Ranges for numbers: those seen first, and then ever wider ones.

use super::column::Column;
use super::slot::{Level, Slot, Term};
use super::tree::Range;

const USUAL_LARGEST: i64 = 1_000_000_000;

/// How a number bears on the size of an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// A length that no number gives. If that could be 0, a blank line would be read as such.
    Unstated,
    Length,
    /// The number of things that the problem is about. Statements often rule out a single one.
    Main,
    /// It is multiplied by another size.
    Side,
    SetCount,
    Exponent,
}

/// An earlier number that no value exceeds.
#[derive(Clone)]
pub(super) struct Bound {
    pub name: String,
    /// The largest that it was.
    pub largest: i64,
    /// Whether some value equals it.
    pub is_reached: bool,
    /// What its values were seen to start from, if anything shows that.
    pub origin: Option<i64>,
    pub until: Level,
}

/// The least and greatest of some values, and how many there are.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub least: i64,
    pub most: i64,
    pub count: usize,
}

impl Spread {
    pub fn of(values: impl Iterator<Item = i64>) -> Self {
        let seen = values.map(|value| Self { least: value, most: value, count: 1 });
        let both = |a: Self, b: Self| Self {
            least: a.least.min(b.least),
            most: a.most.max(b.most),
            count: a.count + b.count,
        };
        seen.reduce(both).unwrap_or(Self { least: 1, most: 1, count: 0 })
    }

    pub fn of_lengths(lengths: impl Iterator<Item = usize>) -> Self {
        Self::of(lengths.map(|length| length as i64))
    }

    /// Whether so few values come so often that they are all there are, as with 0 and 1.
    pub fn is_closed(self) -> bool {
        match self.most.abs_diff(self.least) {
            0 => self.count >= 3,
            1 => self.count >= 5 && (-1..=1).contains(&self.least),
            kinds @ 2..=9 => {
                self.count as u64 >= 3 * (kinds + 1) * kinds.div_ceil(2) && self.least <= 1
            }
            _ => false,
        }
    }
}

fn written(units: i64, decimals: u32) -> Term {
    let (sign, unit) = (if units < 0 { "-" } else { "" }, 10_i64.pow(decimals));
    match ((units / unit).unsigned_abs(), (units % unit).abs()) {
        (_, 0) => Term::Integer(units / unit),
        (whole, part) => format!("{sign}{whole}.{part:0width$}", width = decimals as usize).into(),
    }
}

fn ladder(start: Slot, steps: impl IntoIterator<Item = (i64, Level)>, decimals: u32) -> Slot {
    steps.into_iter().fold(start, |slot, (units, until)| slot.then(written(units, decimals), until))
}

/// `bound` is another size that this one never exceeds.
pub(super) fn size(seen: Spread, role: Role, bound: Option<&Bound>) -> Range {
    let fewest = if matches!(role, Role::Main | Role::Side) { 2 } else { 1 };
    let lows = [
        (seen.least, Level::Seen),
        (seen.least.min(fewest), Level::Likely),
        (seen.least.min(1), Level::Huge),
        (seen.least.min(i64::from(role == Role::Unstated)), Level::Any),
    ];
    let largest = match role {
        Role::Unstated | Role::Length | Role::Main => [10, 20, 50, 100_000],
        Role::Side => [10, 12, 20, 300],
        Role::SetCount => [10; 4],
        Role::Exponent => [0, 5, 8, 16],
    };
    let wider = largest.into_iter().zip([Level::Likely, Level::Near, Level::Far, Level::Huge]);
    let highs = [(0, Level::Smaller)]
        .into_iter()
        .chain(wider)
        .map(|(most, until)| (seen.most.max(most), until));
    let mut high = Slot::default();
    for (most, until) in highs {
        let term = bound.filter(|it| until <= it.until).map_or(Term::Integer(most), |it| {
            capped(&it.name, most, it.largest.max(most * i64::from(until > Level::Smaller)))
        });
        high = high.then(term, until);
    }
    if let Some(bound) = bound.filter(|bound| bound.until >= Level::Huge) {
        high = high.then(written(bound.largest.max(largest[3]), 0), Level::Any);
    }
    Range { low: ladder(Slot::default(), lows, 0), high, decimals: 0 }
}

/// `name`, but at most `most`, where it can be as large as `largest`.
fn capped(name: &str, most: i64, largest: i64) -> Term {
    if most >= largest { name.into() } else { format!("min({name}, {})", written(most, 0)).into() }
}

pub(super) fn value(column: &Column, bound: Option<&Bound>) -> Range {
    let (seen, decimals) = (Spread::of(column.values()), column.decimals.unwrap_or(0));
    let unit = 10_i64.pow(decimals);
    let is_index = bound.is_some_and(|bound| bound.until >= Level::Far);
    let is_closed = seen.is_closed() && !is_index;
    let mut highs = widenings(seen, unit);
    let mut lows = lower_bounds(seen, unit, &highs);
    if is_closed {
        highs = vec![(seen.most, Level::Huge), highs[highs.len() - 1]];
        lows = vec![(seen.least, Level::Huge), lows[lows.len() - 1]];
    } else if let (true, Some(bound)) = (is_index, bound) {
        lows = vec![(seen.least.min(bound.origin.unwrap_or(1)), Level::Huge), (0, Level::Any)];
    }
    let high = bound.filter(|_| !is_closed).map(|bound| below(bound, seen)).unwrap_or_default();
    let low = ladder(Slot::default(), lows, decimals);
    Range { low, high: ladder(high, highs, decimals), decimals }
}

/// Upper bounds in terms of an earlier number.
fn below(bound: &Bound, seen: Spread) -> Slot {
    let Bound { name, largest, until, .. } = bound;
    let less = format!("{name}-1");
    let mut slot = Slot::default();
    let (narrow, largest) = if bound.is_reached { (name, *largest) } else { (&less, largest - 1) };
    if *until < Level::Far {
        slot = slot.then(capped(narrow, seen.most, largest), Level::Smaller);
    }
    let while_narrow = match bound.origin {
        Some(0) => *until,
        Some(_) => Level::Smaller,
        None => Level::Likely.min(*until),
    };
    slot.then(narrow, while_narrow).then(name, *until)
}

fn widenings(seen: Spread, unit: i64) -> Vec<(i64, Level)> {
    let magnitude = seen.most.max(seen.least.saturating_neg());
    let whole = (magnitude / unit).max(1);
    let round = 10_i64.checked_pow(whole.ilog10() + 1).unwrap_or(i64::MAX);
    // A sample that goes so far, or to a round number, most likely shows the limit itself.
    let is_round = whole >= 100 && whole == round / 10;
    let (likely, near, far) = match whole {
        100_000_000.. => (0, 0, 0),
        _ if is_round => (0, 0, if whole >= 10_000 { 0 } else { USUAL_LARGEST }),
        ..10 => (10, 100, USUAL_LARGEST),
        _ => (0, round, USUAL_LARGEST),
    };
    let wider = [
        (likely, Level::Likely),
        (near, Level::Near),
        (far, Level::Huge),
        (USUAL_LARGEST, Level::Any),
    ];
    let mut highs = vec![(seen.most, Level::Smaller)];
    let mut widest = magnitude;
    for (whole, until) in wider {
        widest = widest.max(whole.saturating_mul(unit));
        highs.push((widest, until));
    }
    highs
}

/// Nothing below 1, or below 0, unless the evidence goes there.
fn lower_bounds(seen: Spread, unit: i64, highs: &[(i64, Level)]) -> Vec<(i64, Level)> {
    let least = seen.least;
    if least < 0 {
        let mirrored =
            highs[1..].iter().map(|&(high, until)| (least.min(high.saturating_neg()), until));
        return [(least, Level::Smaller)].into_iter().chain(mirrored).collect();
    }
    // Many values that keep clear of 1, such as years or moduli, have a reason to.
    let is_clear = (least == 2 * unit && seen.count >= 8 && seen.most > 10 * unit)
        || (seen.count >= 3 && least >= 10 * unit && least >= seen.most / 2);
    let kept = match least / unit {
        _ if is_clear => Level::Near,
        2 if seen.count >= 3 => Level::Likely,
        _ => Level::Seen,
    };
    vec![(least, kept), (least.min(unit), Level::Huge), (0, Level::Any)]
}
