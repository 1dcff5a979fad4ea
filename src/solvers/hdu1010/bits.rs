//! Sets of cells as the bits of one word.

use crate::solvers::grid::Cell;

pub type Cells = u64;
/// Rows are wider than any maze, so no shift joins two of them.
const ROW_BITS: usize = 8;
pub const DARK_SQUARES: Cells = 0xAA55_AA55_AA55_AA55;

/// The cells with at least one, two and three neighbours among `cells`.
pub fn neighbours_at_least(cells: Cells) -> [Cells; 3] {
    in_at_least(sides(cells))
}

/// The cells in at least one, two and three of `sets`.
pub fn in_at_least(sets: [Cells; 4]) -> [Cells; 3] {
    sets.into_iter()
        .fold([0; 3], |[one, two, three], set| [one | set, two | (one & set), three | (two & set)])
}

/// The `free` cells within `steps` of `source`.
pub fn flood(source: Cells, free: Cells, steps: usize) -> Cells {
    let mut reached = 0;
    for _ in 0..steps {
        let grown = beside(reached | source) & free;
        if grown == reached {
            break;
        }
        reached = grown;
    }
    reached
}

pub fn sides(cells: Cells) -> [Cells; 4] {
    [cells >> ROW_BITS, cells << ROW_BITS, cells >> 1, cells << 1]
}

pub fn beside(cells: Cells) -> Cells {
    let [up, down, left, right] = sides(cells);
    up | down | left | right
}

pub fn bit(cell: Cell) -> Cells {
    1 << (cell.row * ROW_BITS + cell.column)
}

pub fn cell(bit: Cells) -> Cell {
    let index = bit.trailing_zeros() as usize;
    Cell::new(index / ROW_BITS, index % ROW_BITS)
}
