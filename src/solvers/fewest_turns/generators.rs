//! Inputs for Fewest Turns. The first word of a name is the scoring group that it suits.

use super::problem::{LONGEST_SIDE, MOST_MAZES};
use crate::base::random::Random;
use crate::solvers::generate::{self, collect, size, within};
use crate::solvers::interface::Generator;
use crate::solvers::layouts;
use crate::solvers::maze::{Floor, Maze};

pub const ALL: &[Generator] = &[
    Generator::new("small-exhaustive", small_exhaustive),
    Generator::new("small-any", |seed| small(seed, generate::with_any_ends)),
    Generator::new("small-far", |seed| small(seed, with_farthest_goal)),
    Generator::new("corridors", corridors),
    Generator::new("large-thin", large_thin),
    Generator::new("large-braided", |seed| large(seed, layouts::braided)),
    Generator::new("large-scattered", |seed| large(seed, scattered)),
    Generator::new("large-open", large_open),
    Generator::new("large-winding", large_winding),
];

const LONGEST_SMALL_SIDE: usize = 10;
const LONGEST_CORRIDORS_SIDE: usize = 100;
/// This many of the largest mazes hold all the cells that a file may have.
const LARGEST_MAZES_A_FILE: usize = 4;

fn file(mazes: &[Maze]) -> String {
    let text: String = mazes.iter().map(Maze::standard_text).collect();
    format!("{}\n{text}", mazes.len())
}

fn scattered(random: &mut Random, rows: usize, columns: usize) -> Floor {
    let walls_per_mille = within(random, 50..=330);
    layouts::scattered(random, rows, columns, walls_per_mille)
}

fn with_farthest_goal(random: &mut Random, floor: Floor) -> Option<Maze> {
    generate::with_far_goal(random, floor, usize::MAX).map(|(maze, _)| maze)
}

/// Every maze of up to four cells but those four in a line.
fn small_exhaustive(_seed: u64) -> String {
    let mut mazes = Vec::new();
    for (rows, columns) in [(1, 2), (2, 1), (1, 3), (3, 1), (2, 2)] {
        mazes.extend(layouts::every(rows, columns).flat_map(generate::every_maze));
    }
    mazes.retain(|maze| maze.start != maze.goal);
    file(&mazes)
}

fn small(seed: u64, place_ends: fn(&mut Random, Floor) -> Option<Maze>) -> String {
    file(&collect(seed, MOST_MAZES, |random| {
        let (rows, columns) = size(random, 2..=LONGEST_SMALL_SIDE);
        let floor = scattered(random, rows, columns);
        place_ends(random, floor)
    }))
}

/// Mazes without loops, some with a corridor blocked.
fn corridors(seed: u64) -> String {
    file(&collect(seed, 30, |random| {
        let (rows, columns) = size(random, 20..=LONGEST_CORRIDORS_SIDE);
        let mut floor = layouts::corridors(random, rows, columns);
        let blocked = generate::any_cell(random, &floor);
        floor[blocked] = false;
        generate::with_any_ends(random, floor)
    }))
}

fn large_thin(seed: u64) -> String {
    file(&collect(seed, MOST_MAZES, |random| {
        let rows = within(random, 1..=8);
        let floor = layouts::scattered(random, rows, LONGEST_SIDE, 15 * (rows - 1));
        let floor = layouts::reoriented(random, &floor);
        generate::with_any_ends(random, floor)
    }))
}

fn large(seed: u64, layout: fn(&mut Random, usize, usize) -> Floor) -> String {
    file(&collect(seed, LARGEST_MAZES_A_FILE, |random| {
        let floor = layout(random, LONGEST_SIDE, LONGEST_SIDE);
        with_farthest_goal(random, floor)
    }))
}

/// Nearly open mazes; the exit of the first is walled in.
fn large_open(seed: u64) -> String {
    let mut mazes = collect(seed, LARGEST_MAZES_A_FILE, |random| {
        let floor = layouts::scattered(random, LONGEST_SIDE, LONGEST_SIDE, 5);
        Some(Maze::across(floor))
    });
    let Maze { floor, goal, .. } = &mut mazes[0];
    layouts::wall_in(floor, *goal);
    file(&mazes)
}

/// Routes of tens of thousands of turns.
fn large_winding(seed: u64) -> String {
    large(seed, |random, rows, columns| {
        layouts::reoriented(random, &layouts::zigzag(rows, columns))
    })
}
