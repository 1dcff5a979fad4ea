//! Mazes for the interactor of Blind Maze. The exit can always be reached.

use super::problem::LONGEST_SIDE;
use crate::base::random::Random;
use crate::solvers::generate::{self, collect, size};
use crate::solvers::grid::Cell;
use crate::solvers::interface::Generator;
use crate::solvers::layouts;
use crate::solvers::maze::{Floor, Maze};

pub const ALL: &[Generator] = &[
    Generator::new("small", small),
    Generator::new("line", line),
    Generator::new("island", island),
    Generator::new("corridors", |seed| largest(seed, layouts::corridors)),
    Generator::new("braided", |seed| largest(seed, layouts::braided)),
    Generator::new("scattered", scattered),
    Generator::new("open", open),
];

/// A maze whose exit is as many turns from the start as any cell.
fn file(seed: u64, layout: impl Fn(&mut Random) -> Floor) -> String {
    let mazes = collect(seed, 1, |random| {
        let floor = layout(random);
        generate::with_far_goal(random, floor, usize::MAX)
    });
    mazes[0].0.standard_text()
}

fn largest(seed: u64, layout: fn(&mut Random, usize, usize) -> Floor) -> String {
    file(seed, |random| {
        let floor = layout(random, LONGEST_SIDE, LONGEST_SIDE);
        layouts::reoriented(random, &floor)
    })
}

fn small(seed: u64) -> String {
    file(seed, |random| {
        let (rows, columns) = size(random, 2..=6);
        layouts::scattered(random, rows, columns, 250)
    })
}

fn scattered(seed: u64) -> String {
    largest(seed, |random, rows, columns| layouts::scattered(random, rows, columns, 200))
}

/// From one end of a single row or column to the other; four seeds give the four headings.
fn line(seed: u64) -> String {
    let (rows, columns) = [(1, LONGEST_SIDE), (LONGEST_SIDE, 1)][(seed % 2) as usize];
    let mut maze = Maze::across(layouts::open(rows, columns));
    if seed % 4 >= 2 {
        std::mem::swap(&mut maze.start, &mut maze.goal);
    }
    maze.standard_text()
}

/// An exit in the middle of a hall, which a hand on the wall never finds.
fn island(_seed: u64) -> String {
    Maze::new(layouts::open(7, 7), Cell::new(0, 0), Cell::new(3, 3)).standard_text()
}

/// The most floor, with the exit in a nook that is open on one side only.
fn open(seed: u64) -> String {
    let mazes = collect(seed, 1, |random| {
        let mut maze = generate::with_any_ends(random, layouts::open(LONGEST_SIDE, LONGEST_SIDE))?;
        let mut sides: Vec<_> = maze.floor.neighbours(maze.goal).collect();
        // Nearer the border, the nook's walls could cut off a corner.
        let is_inland = |index| (2..LONGEST_SIDE - 2).contains(&index);
        random.shuffle(&mut sides);
        for &(_, side) in &sides[1..] {
            maze.floor[side] = false;
        }
        (is_inland(maze.goal.row) && is_inland(maze.goal.column) && maze.floor[maze.start])
            .then_some(maze)
    });
    mazes[0].standard_text()
}
