//! Floor plans for the generators.

use super::grid::{Cell, Grid, route_through};
use super::maze::Floor;
use crate::base::random::Random;

pub fn open(rows: usize, columns: usize) -> Floor {
    Grid::filled(rows, columns, true)
}

/// Each cell is a wall with a chance of `walls_per_mille` in a thousand.
pub fn scattered(
    random: &mut Random,
    rows: usize,
    columns: usize,
    walls_per_mille: usize,
) -> Floor {
    Grid::from_fn(rows, columns, |_| random.below(1000) >= walls_per_mille)
}

/// All floors of one size, which must be tiny.
pub fn every(rows: usize, columns: usize) -> impl Iterator<Item = Floor> {
    (0..1_u32 << (rows * columns)).map(move |walls| {
        Grid::from_fn(rows, columns, |cell| walls >> (cell.row * columns + cell.column) & 1 == 0)
    })
}

/// Corridors with exactly one way between any two cells. Cells at even coordinates are floor.
pub fn corridors(random: &mut Random, rows: usize, columns: usize) -> Floor {
    let mut floor = Grid::filled(rows, columns, false);
    let mut trail = vec![Cell::new(0, 0)];
    while let Some(&room) = trail.last() {
        floor[room] = true;
        let doors: Vec<_> = floor
            .neighbours(room)
            .map(|(heading, door)| (door, door.step(heading)))
            .filter(|&(_, beyond)| floor.contains(beyond) && !floor[beyond])
            .collect();
        if doors.is_empty() {
            trail.pop();
        } else {
            let &(door, beyond) = random.pick(&doors);
            floor[door] = true;
            trail.push(beyond);
        }
    }
    floor
}

/// Corridors with a fifth of the walls between them knocked through, which makes loops.
pub fn braided(random: &mut Random, rows: usize, columns: usize) -> Floor {
    let mut floor = corridors(random, rows, columns);
    for cell in floor.cells() {
        floor[cell] |= (cell.row + cell.column) % 2 == 1 && random.chance(20);
    }
    floor
}

/// One corridor that winds from the top left corner to the middle.
pub fn spiral(rows: usize, columns: usize) -> Floor {
    Grid::from_fn(rows, columns, |Cell { row, column }| {
        let ring = (row.min(rows - 1 - row)).min(column.min(columns - 1 - column));
        // Each ring is cut below its top left corner, where the next wall in is opened.
        let at_seam = row == column + 1 && column == ring;
        (ring % 2 == 0) != at_seam
    })
}

/// One corridor from the top left corner that turns at every other step, in bands of four rows.
pub fn zigzag(rows: usize, columns: usize) -> Floor {
    let mut corners = Vec::new();
    // An even number of teeth brings each band back to its top row.
    let last_column = (columns - 1) / 4 * 4;
    for (band, top) in (0..rows.saturating_sub(2)).step_by(4).enumerate() {
        for (tooth, offset) in (0..=last_column).step_by(2).enumerate() {
            let column = [offset, last_column - offset][band % 2];
            let ends = [Cell::new(top, column), Cell::new(top + 2, column)];
            corners.extend([ends[tooth % 2], ends[1 - tooth % 2]]);
        }
    }
    let mut floor = Grid::filled(rows, columns, false);
    for cell in route_through(&corners) {
        floor[cell] = true;
    }
    floor
}

/// One of the eight rotations and reflections, so that no order of trying headings is favoured.
pub fn reoriented(random: &mut Random, floor: &Floor) -> Floor {
    let [transpose, flip_rows, flip_columns] = [(); 3].map(|()| random.chance(50));
    let last = floor.last_cell();
    let flip = |index, last, flipped| if flipped { last - index } else { index };
    let source = |row, column| {
        floor[Cell::new(flip(row, last.row, flip_rows), flip(column, last.column, flip_columns))]
    };
    if transpose {
        Grid::from_fn(floor.columns(), floor.rows(), |cell| source(cell.column, cell.row))
    } else {
        Grid::from_fn(floor.rows(), floor.columns(), |cell| source(cell.row, cell.column))
    }
}

/// Turns the neighbours of `cell` into walls.
pub fn wall_in(floor: &mut Floor, cell: Cell) {
    let neighbours: Vec<_> = floor.neighbours(cell).collect();
    for (_, next) in neighbours {
        floor[next] = false;
    }
}
