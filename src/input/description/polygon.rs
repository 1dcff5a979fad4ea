//! Whether points are the corners of a convex polygon.

use super::model::Polygon;

pub(super) type Point = [i64; 2];

pub(crate) fn is_convex(corners: &[Point], clockwise: bool) -> bool {
    Polygon { clockwise }.fault(corners).is_none()
}

impl Polygon {
    /// What is wrong with these corners, if anything, and the index of the one to blame.
    pub fn fault(self, corners: &[Point]) -> Option<(usize, String)> {
        let count = corners.len();
        let side = |from: usize| {
            let (from, to) = (corners[from % count], corners[(from + 1) % count]);
            [0, 1].map(|axis| i128::from(to[axis]) - i128::from(from[axis]))
        };
        let (sign, way) = if self.clockwise { (-1, "right") } else { (1, "left") };
        // A star turns one way at every corner too, but its sides go to the right more than once.
        let mut rounds = 0;
        for corner in 0..count {
            let (before, after) = (side(corner + count - 1), side(corner));
            let turn = before[0].saturating_mul(after[1]).cmp(&before[1].saturating_mul(after[0]));
            rounds += usize::from(before[0] <= 0 && after[0] > 0);
            if turn as i8 != sign {
                return Some((corner, format!("the polygon does not turn {way} here")));
            } else if rounds > 1 {
                return Some((corner, "the polygon goes around its centre more than once".into()));
            }
        }
        None
    }
}
