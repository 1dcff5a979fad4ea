//! Choices that the generators of several problems make.
//!
//! Their results are pinned as test data, so a change to what is drawn, or in what order, shows up
//! as changed hashes.

use std::ops::RangeInclusive;

use super::grid::{Cell, Grid};
use super::maze::{Floor, Maze};
use super::turns::sweep::Sweep;
use crate::base::random::Random;

/// The most data sets that any of the problems allows in one file.
pub const FULL_FILE: usize = 100;

/// The first `count` things that `attempt` manages to make.
pub fn collect<T>(
    seed: u64,
    count: usize,
    mut attempt: impl FnMut(&mut Random) -> Option<T>,
) -> Vec<T> {
    let mut random = Random::new(seed);
    let attempts = std::iter::repeat_with(|| attempt(&mut random));
    attempts.flatten().take(count).collect()
}

/// One file's share of a long list: seed 1 is the first, and later seeds go round.
pub fn page<T>(items: &[T], seed: u64) -> &[T] {
    let pages: Vec<_> = items.chunks(FULL_FILE).collect();
    pages[(seed.wrapping_sub(1) % pages.len() as u64) as usize]
}

pub fn within(random: &mut Random, range: RangeInclusive<usize>) -> usize {
    range.start() + random.below(range.end() - range.start() + 1)
}

/// Numbers of rows and columns.
pub fn size(random: &mut Random, side: RangeInclusive<usize>) -> (usize, usize) {
    (within(random, side.clone()), within(random, side))
}

pub fn any_cell<T: Copy>(random: &mut Random, grid: &Grid<T>) -> Cell {
    Cell::new(random.below(grid.rows()), random.below(grid.columns()))
}

/// A cell on the border, which is a corner about half of the time.
pub fn border_cell<T: Copy>(random: &mut Random, grid: &Grid<T>) -> Cell {
    let (inner, last) = (any_cell(random, grid), grid.last_cell());
    let (row, column) = (*random.pick(&[0, last.row]), *random.pick(&[0, last.column]));
    match random.below(4) {
        0 => Cell::new(row, inner.column),
        1 => Cell::new(inner.row, column),
        _ => Cell::new(row, column),
    }
}

/// Any cell, with the border favoured because mistakes gather there.
pub fn border_biased_cell<T: Copy>(random: &mut Random, grid: &Grid<T>) -> Cell {
    if random.chance(30) { border_cell(random, grid) } else { any_cell(random, grid) }
}

/// A maze with its ends on two different cells of `floor`, unless the draw is unlucky.
pub fn with_any_ends(random: &mut Random, floor: Floor) -> Option<Maze> {
    let (start, goal) = (border_biased_cell(random, &floor), border_biased_cell(random, &floor));
    (start != goal && floor[start] && floor[goal]).then_some(Maze { floor, start, goal })
}

/// A maze whose goal needs as many turns as any cell does, up to `most_turns`; and that number.
pub fn with_far_goal(
    random: &mut Random,
    floor: Floor,
    most_turns: usize,
) -> Option<(Maze, usize)> {
    let start = border_biased_cell(random, &floor);
    if !floor[start] {
        return None;
    }
    let sweep = Sweep::new(&floor, start, most_turns);
    let turns = floor.cells().filter_map(|cell| sweep.turns_to(cell)).max()?;
    let is_far = |&cell: &Cell| sweep.turns_to(cell) == Some(turns);
    let goal = *random.pick(&floor.cells().filter(is_far).collect::<Vec<_>>());
    Some((Maze { floor, start, goal }, turns))
}

/// Every ordered pair of cells, a cell with itself included.
pub fn cell_pairs<T: Copy>(grid: &Grid<T>) -> impl Iterator<Item = (Cell, Cell)> {
    let pairs_from = |first| grid.cells().map(move |second| (first, second));
    grid.cells().flat_map(pairs_from)
}

/// `floor` with every choice of start and goal.
pub fn every_maze(floor: Floor) -> Vec<Maze> {
    cell_pairs(&floor)
        .filter(|&(start, goal)| floor[start] && floor[goal])
        .map(|(start, goal)| Maze::new(floor.clone(), start, goal))
        .collect()
}
