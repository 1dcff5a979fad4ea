//! Inputs for Tempter of the Bone.
//!
//! Plain backtracking takes about twice as long for each extra floor cell, so all but `slow` and
//! `worst` ration their roomy mazes: the intended method must pass with time to spare.

use std::ops::RangeInclusive;

use super::bitboard;
use super::problem::{LONGEST_SIDE, MOST_STEPS, SYMBOLS, TimedMaze};
use crate::base::random::Random;
use crate::solvers::generate::{self, FULL_FILE, collect, size, within};
use crate::solvers::grid::Cell;
use crate::solvers::interface::Generator;
use crate::solvers::layouts;
use crate::solvers::maze::Maze;

pub const ALL: &[Generator] = &[
    Generator::new("exhaustive", exhaustive),
    Generator::new("small", |seed| flips(seed, 2..=4, 0..=3)),
    Generator::new("mixed", |seed| flips(seed, 2..=6, 0..=8)),
    Generator::new("large", |seed| flips(seed, 6..=6, 9..=13)),
    Generator::new("roomy", |seed| roomy(seed, 12, 3..=5)),
    Generator::new("bare", |seed| roomy(seed, 8, 2..=2)),
    Generator::new("gaps", gaps),
    Generator::new("any-steps", any_steps),
    Generator::new("most-steps", most_steps),
    Generator::new("every-cell", every_cell),
    Generator::new("longest", longest),
    Generator::new("parity", parity),
    Generator::new("slow", slow),
    Generator::new("worst", worst),
];

/// With this much floor, trying every walk takes a millisecond or so.
const MOST_CHEAP_FLOOR: usize = 27;

fn file(sets: &[TimedMaze]) -> String {
    let sets = sets.iter().map(|TimedMaze { maze, steps }| {
        let (rows, columns) = (maze.floor.rows(), maze.floor.columns());
        format!("{rows} {columns} {steps}\n{}", maze.text(SYMBOLS))
    });
    sets.collect::<String>() + "0 0 0\n"
}

fn walled(random: &mut Random, (rows, columns): (usize, usize), walls: usize) -> Option<Maze> {
    let mut floor = layouts::open(rows, columns);
    let mut cells: Vec<_> = floor.cells().collect();
    random.shuffle(&mut cells);
    for cell in cells.into_iter().take(walls) {
        floor[cell] = false;
    }
    generate::with_any_ends(random, floor)
}

fn cheap_maze(random: &mut Random, side: RangeInclusive<usize>, walls: usize) -> Option<Maze> {
    let (rows, columns) = size(random, side);
    let walls = walls.max((rows * columns).saturating_sub(MOST_CHEAP_FLOOR));
    walled(random, (rows, columns), walls)
}

/// The step counts whose answer is yes, in order.
fn lengths(maze: &Maze) -> Vec<usize> {
    let possible = |&steps: &usize| bitboard::walk(maze, steps).is_some();
    (1..=MOST_STEPS).filter(possible).collect()
}

/// Every 2 by 2 maze with 1 to 4 steps, over two files.
fn exhaustive(seed: u64) -> String {
    let mut sets = Vec::new();
    for maze in layouts::every(2, 2).flat_map(generate::every_maze) {
        if maze.start == maze.goal {
            continue;
        }
        for steps in 1..=4 {
            let maze = maze.clone();
            sets.push(TimedMaze { maze, steps });
        }
    }
    file(generate::page(&sets, seed))
}

/// Asks for the shortest or the longest walk, or for two steps beyond either.
fn at_a_limit(random: &mut Random, maze: Maze) -> Option<TimedMaze> {
    let lengths = lengths(&maze);
    let (shortest, longest) = (*lengths.first()?, *lengths.last()?);
    let (too_few, too_many) = (shortest.saturating_sub(2), longest + 2);
    let steps = *random.pick(&[too_few, shortest, longest, longest, too_many, too_many]);
    (steps > 0).then_some(TimedMaze { maze, steps })
}

fn flips(seed: u64, side: RangeInclusive<usize>, walls: RangeInclusive<usize>) -> String {
    file(&collect(seed, FULL_FILE, |random| {
        let walls = within(random, walls.clone());
        let maze = cheap_maze(random, side.clone(), walls)?;
        at_a_limit(random, maze)
    }))
}

/// A few of the largest mazes with hardly any walls.
fn roomy(seed: u64, count: usize, walls: RangeInclusive<usize>) -> String {
    file(&collect(seed, count, |random| {
        let walls = within(random, walls.clone());
        let maze = walled(random, (LONGEST_SIDE, LONGEST_SIDE), walls)?;
        at_a_limit(random, maze)
    }))
}

/// Mazes in which a step count fails between two that work, asked in the gap or at its edge.
fn gaps(seed: u64) -> String {
    file(&collect(seed, FULL_FILE, |random| {
        let walls = within(random, 1..=10);
        let maze = cheap_maze(random, 3..=LONGEST_SIDE, walls)?;
        let lengths = lengths(&maze);
        let gap = lengths.windows(2).find(|pair| pair[1] - pair[0] > 2)?;
        let steps = *random.pick(&[gap[0], gap[0] + 2, gap[1] - 2, gap[1], gap[1]]);
        Some(TimedMaze { maze, steps })
    }))
}

/// Few steps of either parity, in mazes that may be all wall or have no way through.
fn any_steps(seed: u64) -> String {
    file(&collect(seed, FULL_FILE, |random| {
        let walls = *random.pick(&[0, 1, 2, 4, 8, 16, 34]);
        let maze = cheap_maze(random, 2..=LONGEST_SIDE, walls)?;
        let spare = *random.pick(&[0, 0, 0, 1, 2, 2, 3, 4, 6]);
        let steps = *random.pick(&[1, maze.start.distance(maze.goal) + spare]);
        Some(TimedMaze { maze, steps })
    }))
}

/// More steps than there are cells, between questions that have a walk.
fn most_steps(seed: u64) -> String {
    file(&collect(seed, FULL_FILE, |random| {
        let maze = cheap_maze(random, 2..=LONGEST_SIDE, 0)?;
        let possible = *lengths(&maze).first()?;
        let too_many = [36, possible + 32, MOST_STEPS - 1, MOST_STEPS];
        let too_many = MOST_STEPS.min(*random.pick(&too_many));
        let steps = *random.pick(&[possible, too_many, too_many]);
        Some(TimedMaze { maze, steps })
    }))
}

/// Mazes without walls, in which the walk must use every cell or all but one.
fn every_cell(seed: u64) -> String {
    file(&collect(seed, FULL_FILE, |random| {
        let (rows, columns) = size(random, 2..=LONGEST_SIDE);
        let maze = walled(random, (rows, columns), 0)?;
        let steps = rows * columns - within(random, 1..=2);
        (rows * columns <= MOST_CHEAP_FLOOR).then_some(TimedMaze { maze, steps })
    }))
}

/// The longest walk from a corner of the open maze; the seed picks one of three doors.
fn longest(seed: u64) -> String {
    let (row, column, steps) = [(1, 0, 35), (5, 0, 35), (5, 5, 34)][(seed % 3) as usize];
    let floor = layouts::open(LONGEST_SIDE, LONGEST_SIDE);
    let maze = Maze::new(floor, Cell::new(0, 0), Cell::new(row, column));
    file(&[TimedMaze { maze, steps }])
}

/// Open mazes that the parity cut settles at once, and short walks that exist.
fn parity(seed: u64) -> String {
    file(&collect(seed, FULL_FILE, |random| {
        let maze = walled(random, (LONGEST_SIDE, LONGEST_SIDE), 0)?;
        let distance = maze.start.distance(maze.goal);
        let wrong_parity = 2 * within(random, 16..=17) + 1 - distance % 2;
        let steps = if random.chance(85) { wrong_parity } else { distance + 2 };
        Some(TimedMaze { maze, steps })
    }))
}

/// Corner to corner in 48 steps, which makes plain backtracking try every walk.
fn slow(_seed: u64) -> String {
    let maze = Maze::across(layouts::open(LONGEST_SIDE, LONGEST_SIDE));
    file(&[TimedMaze { maze, steps: 48 }])
}

/// A full file of the maze that took `fast` longest in a hill-climbing search.
fn worst(_seed: u64) -> String {
    let mut floor = layouts::open(LONGEST_SIDE, LONGEST_SIDE);
    for (row, column) in [(0, 0), (3, 1), (5, 1), (5, 4)] {
        floor[Cell::new(row, column)] = false;
    }
    let maze = Maze::new(floor, Cell::new(1, 3), Cell::new(4, 2));
    file(&vec![TimedMaze { maze, steps: 26 }; FULL_FILE])
}
