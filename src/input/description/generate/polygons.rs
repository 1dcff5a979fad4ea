//! Builds convex polygons.
//!
//! Sides in different directions, each also in reverse, close a convex polygon when laid end to end
//! by angle. Any of its corners make one too, which need not be symmetric.

use std::collections::HashSet;

use num_integer::gcd;

use super::values::Distribution;
use crate::base::random::Random;
use crate::input::description::model::Polygon;
use crate::input::description::polygon::Point;

/// `count` corners with both coordinates in the range, or `None` if that seems too narrow.
pub(super) fn corners(
    polygon: Polygon,
    count: usize,
    (low, high): (i64, i64),
    random: &mut Random,
) -> Option<Vec<Point>> {
    let width = high.saturating_sub(low).min(1 << 61);
    let mut sides = random_sides(count, width, random)
        .unwrap_or_else(|| shortest_sides(count.div_ceil(2), random));
    let cross = |a: &Point, b: &Point| i128::from(a[0]) * i128::from(b[1]);
    sides.sort_by(|a, b| cross(b, a).cmp(&cross(a, b)));
    let reversed = sides.iter().map(|side| side.map(|length| -length));
    let walk = sides.iter().copied().chain(reversed).scan([0, 0], |at, side| {
        *at = [at[0] + side[0], at[1] + side[1]];
        Some(*at)
    });
    let mut numbered: Vec<_> = walk.enumerate().collect();
    random.shuffle(&mut numbered);
    numbered.truncate(count);
    numbered.sort_unstable();
    let mut corners: Vec<_> = numbered.into_iter().map(|(_, corner)| corner).collect();
    for axis in 0..2 {
        let values = corners.iter().map(|corner| corner[axis]);
        let (least, most) = (values.clone().min()?, values.max()?);
        let last = high.checked_sub(most - least).filter(|last| *last >= low)?;
        let start = Distribution::Mixed.draw((low, last), random);
        for corner in &mut corners {
            corner[axis] = start + (corner[axis] - least);
        }
    }
    if polygon.clockwise {
        corners.reverse();
    }
    corners.rotate_left(random.below(count));
    Some(corners)
}

/// With no side longer than this, there are over twice as many directions as `count`.
fn least_reach(count: usize) -> i64 {
    (2 * count).isqrt() as i64 + 1
}

fn points_right(side: Point) -> bool {
    side > [0, 0]
}

/// Enough sides for `corners`, if the width leaves room to choose.
fn random_sides(corners: usize, width: i64, random: &mut Random) -> Option<Vec<Point>> {
    let count = corners.div_ceil(2) + random.below(corners / 2 + 1);
    let reaches = (least_reach(count), width / count.max(1) as i64);
    if reaches.0 > reaches.1 {
        return None;
    }
    let reach = Distribution::Mixed.draw(reaches, random);
    let (mut sides, mut directions) = (Vec::new(), HashSet::new());
    while sides.len() < count {
        let side = [random.between(0, reach), random.between(-reach, reach)];
        if points_right(side) && directions.insert(side.map(|part| part / gcd(side[0], side[1]))) {
            sides.push(side);
        }
    }
    Some(sides)
}

fn shortest_sides(count: usize, random: &mut Random) -> Vec<Point> {
    let reach = least_reach(count);
    let all = (0..=reach).flat_map(|x| (-reach..=reach).map(move |y| [x, y]));
    let mut sides: Vec<_> = all.filter(|&[x, y]| points_right([x, y]) && gcd(x, y) == 1).collect();
    random.shuffle(&mut sides);
    sides.sort_by_key(|[x, y]| x + y.abs());
    sides.truncate(count);
    sides
}
