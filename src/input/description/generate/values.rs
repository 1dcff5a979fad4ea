//! Draws numbers and arrays, favouring the ones that break programs.

use std::collections::HashSet;

use crate::base::random::Random;
use crate::input::description::graph::disconnected_marks;
use crate::input::description::model::{Field, Kind};

type Bounds = (i64, i64);

/// Which part of its range a value comes from.
#[derive(Debug, Clone, Copy)]
pub(super) enum Distribution {
    Uniform,
    NearZero,
    /// Every number of digits is equally likely.
    AnyMagnitude,
    NearPowerOfTwo,
    Lowest,
    Highest,
    Extreme,
    Mixed,
}

impl Distribution {
    pub fn any(random: &mut Random) -> Self {
        match random.below(20) {
            0..=4 => Self::Uniform,
            5..=7 => Self::NearZero,
            8..=9 => Self::AnyMagnitude,
            10 => Self::Lowest,
            11..=12 => Self::Highest,
            13 => Self::Extreme,
            14 => Self::NearPowerOfTwo,
            _ => Self::Mixed,
        }
    }

    pub fn draw(self, (low, high): Bounds, random: &mut Random) -> i64 {
        let near = |centre: i64, radius: i64, random: &mut Random| {
            let from = centre.saturating_sub(radius).max(low);
            random.between(from, centre.saturating_add(radius).min(high))
        };
        let power_of_two = |random: &mut Random| {
            let bits = high.abs_diff(low).max(1).ilog2().min(61) as usize;
            2_i64 << random.below(bits + 1)
        };
        let zero = 0.clamp(low, high);
        match self {
            Self::Uniform => random.between(low, high),
            Self::NearZero => near(zero, 4, random),
            Self::AnyMagnitude => near(zero, power_of_two(random), random),
            Self::NearPowerOfTwo => near(power_of_two(random).clamp(low, high), 1, random),
            Self::Lowest => near(low, i64::from(random.chance(30)), random),
            Self::Highest => near(high, i64::from(random.chance(30)), random),
            Self::Extreme => *random.pick(&[low, high, low, high, zero]),
            Self::Mixed => Self::any(random).draw((low, high), random),
        }
    }
}

/// The cells of an array or grid, or `None` if the range has too few values. `plain` leaves out
/// the special shapes.
pub(super) fn cells(
    field: &Field,
    bounds: Bounds,
    count: usize,
    plain: bool,
    random: &mut Random,
) -> Option<Vec<i64>> {
    let free = count.checked_sub(field.marks.len())?;
    let needed = if field.distinct { free } else { free.min(1) };
    if needed > 0 && i128::from(bounds.1) - i128::from(bounds.0) < needed as i128 - 1 {
        return None;
    }
    let mut cells = if free == 0 {
        Vec::new()
    } else if field.kind == Kind::Parents {
        let parents = super::graphs::parents(free + 1, plain, random);
        parents.iter().map(|&v| v as i64 + bounds.0).collect()
    } else if field.distinct {
        distinct(bounds, free, plain, random)
    } else if field.is_grid() && (plain && field.is_text() || !plain && random.chance(70)) {
        // Half walls would cut a maze into pieces too small to search.
        let percent = *random.pick(&[0, 5, 10, 15, 20, 25, 30, 40, 50, 70]);
        scattered(bounds, free, if plain { 10 } else { percent }, random)
    } else if plain {
        drawn(Distribution::Uniform, bounds, free, random)
    } else {
        shaped(bounds, free, random)
    };
    if !field.sorted && !plain && field.kind != Kind::Parents && !field.is_grid() {
        rearrange(&mut cells, random);
    }
    for &mark in &field.marks {
        let place = Distribution::Mixed.draw((0, cells.len() as i64), random) as usize;
        let anywhere = random.below(cells.len() + 1);
        cells.insert(if random.chance(40) { place } else { anywhere }, mark);
    }
    Some(cells)
}

/// Clears a path between any marks that must be joined and are not.
pub(super) fn join_marks(field: &Field, cells: &mut [i64], columns: usize, random: &mut Random) {
    while let Some([goal, mut at]) = disconnected_marks(field, cells, columns) {
        // The goal is the first mark in row order, so it is never below.
        while at != goal {
            let (column, goal_column) = (at % columns, goal % columns);
            if column == goal_column || (at / columns > goal / columns && random.chance(50)) {
                at -= columns;
            } else {
                at = if column < goal_column { at + 1 } else { at - 1 };
            }
            if !field.marks.contains(&cells[at]) {
                cells[at] = field.floor[0];
            }
        }
    }
}

/// A few values to draw from. Sometimes two differ only in a high bit, which a type that is too
/// narrow loses.
fn pool(bounds: Bounds, count: usize, random: &mut Random) -> Vec<i64> {
    let mut pool = drawn(Distribution::Mixed, bounds, count, random);
    let twin = pool[0] ^ (1 << random.pick(&[8, 16, 32]));
    if random.chance(25) && (bounds.0..=bounds.1).contains(&twin) {
        pool.push(twin);
    }
    pool
}

fn drawn(
    distribution: Distribution,
    bounds: Bounds,
    count: usize,
    random: &mut Random,
) -> Vec<i64> {
    (0..count).map(|_| distribution.draw(bounds, random)).collect()
}

/// The lowest value, with a few kinds of other values on `percent` of the cells.
fn scattered((low, high): Bounds, count: usize, percent: usize, random: &mut Random) -> Vec<i64> {
    let others = (low.saturating_add(1).min(high), high);
    let kinds = pool(others, 1 + random.below(3), random);
    let mut cell = || if random.chance(percent) { *random.pick(&kinds) } else { low };
    (0..count).map(|_| cell()).collect()
}

/// All equal, few values, periodic, a palindrome, one odd value out, or drawn in one distribution.
fn shaped(bounds: Bounds, count: usize, random: &mut Random) -> Vec<i64> {
    let few = pool(bounds, 2 + random.below(3), random);
    match random.below(20) {
        0..=1 => vec![few[0]; count],
        2..=5 => (0..count).map(|_| *random.pick(&few)).collect(),
        6 => few.iter().copied().cycle().take(count).collect(),
        7 => {
            let mut cells = drawn(Distribution::any(random), bounds, count, random);
            for index in 0..count / 2 {
                cells[count - 1 - index] = cells[index];
            }
            cells
        }
        8 => {
            let mut cells = vec![few[0]; count];
            cells[Distribution::Mixed.draw((0, count as i64 - 1), random) as usize] = few[1];
            cells
        }
        _ => drawn(Distribution::any(random), bounds, count, random),
    }
}

/// Floyd's sampling, from the whole range or from a crowded stretch of it.
fn distinct(
    (mut low, mut high): Bounds,
    count: usize,
    plain: bool,
    random: &mut Random,
) -> Vec<i64> {
    let last = count as i64 - 1;
    if !plain && random.chance(60) {
        low = Distribution::Mixed.draw((low, high - last), random);
        high = high.min(low.saturating_add(last + random.between(0, 2 * last + 2)));
    }
    let mut taken = HashSet::with_capacity(count);
    let mut cells = Vec::with_capacity(count);
    for top in high - last..=high {
        let value = random.between(low, top);
        let value = if taken.contains(&value) { top } else { value };
        taken.insert(value);
        cells.push(value);
    }
    random.shuffle(&mut cells);
    cells
}

/// Now and then makes the cells ascend, descend, nearly ascend, or rise and fall.
fn rearrange(cells: &mut [i64], random: &mut Random) {
    let shape = random.below(20);
    if shape > 4 || cells.is_empty() {
        return;
    }
    cells.sort_unstable();
    let count = cells.len();
    match shape {
        0 => cells.reverse(),
        1 => cells.swap(random.below(count), random.below(count)),
        2 => cells[count / 2..].reverse(),
        _ => {}
    }
}
