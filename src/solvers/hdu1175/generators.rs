//! Inputs for Lianliankan.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::ops::RangeInclusive;

use super::problem::{Board, EMPTY, LARGEST_KIND, MOST_COLUMNS, MOST_QUERIES, MOST_ROWS};
use crate::base::random::Random;
use crate::solvers::generate::{
    self, FULL_FILE, border_biased_cell, border_cell, collect, size, within,
};
use crate::solvers::grid::{Cell, Grid, Heading};
use crate::solvers::interface::Generator;
use crate::solvers::layouts;
use crate::solvers::maze::Floor;

pub const ALL: &[Generator] = &[
    Generator::new("exhaustive", exhaustive),
    Generator::new("small", |seed| squarish(seed, FULL_FILE, 2..=6, FEW_KINDS)),
    Generator::new("medium", |seed| squarish(seed, 40, 7..=25, FEW_KINDS)),
    Generator::new("kinds", |seed| squarish(seed, 40, 3..=8, LOOKALIKE_KINDS)),
    Generator::new("single-query", single_query),
    Generator::new("thin", thin),
    Generator::new("many", many),
    Generator::new("dense", dense),
    Generator::new("sparse", sparse),
    Generator::new("far", far),
    Generator::new("open", open),
    Generator::new("slow", slow),
    Generator::new("worst", worst),
];

/// A board draws its tiles from one of these lists.
type Palettes = &'static [&'static [u32]];

const FEW_KINDS: Palettes = &[&[1], &[1, 2], &[1, 2], &[3, 9, 10]];

/// Kinds that look equal, or empty, when kept in too few bits, in a float, as one digit or hashed.
const LOOKALIKE_KINDS: Palettes = &[
    &[1, 1 + (1 << 8)],
    &[7, 7 + (1 << 16)],
    &[5, 5 + (1 << 30)],
    &[1 << 8, 1 << 16, 1 << 30],
    &[LARGEST_KIND, LARGEST_KIND - 1],
    &[255, 65_535, LARGEST_KIND],
    &[1, 10, 11],
    &[1, 1_000_000_008],
];

#[derive(Clone)]
struct DataSet {
    board: Board,
    queries: Vec<(Cell, Cell)>,
}

fn file(sets: &[DataSet]) -> String {
    let mut text = String::new();
    for DataSet { board, queries } in sets {
        text += &format!("{} {}\n", board.rows(), board.columns());
        for row in board.each_row() {
            for kind in row {
                write!(text, "{kind} ").expect("a string accepts any text");
            }
            text.pop();
            text.push('\n');
        }
        text += &format!("{}\n", queries.len());
        for (first, second) in queries {
            text += &format!("{first} {second}\n").replace(',', " ");
        }
    }
    text + "0 0\n"
}

/// Puts tiles on the walls of `floor` and asks `count` questions of all sorts about them.
fn with_queries(random: &mut Random, floor: &Floor, kinds: &[u32], count: usize) -> DataSet {
    let mut board = floor.map(|free| if free { EMPTY } else { *random.pick(kinds) });
    let tiles: Vec<_> = floor.cells().filter(|&cell| !floor[cell]).collect();
    let mut queries: Vec<(Cell, Cell)> = Vec::new();
    let mut asked = HashSet::new();
    while queries.len() < count {
        let (first, second) = match random.below(40) {
            0 => (border_cell(random, floor), border_cell(random, floor)),
            1 if !queries.is_empty() => *random.pick(&queries),
            2..=4 if !tiles.is_empty() => (*random.pick(&tiles), *random.pick(&tiles)),
            5 => (border_biased_cell(random, floor), border_biased_cell(random, floor)),
            choice => {
                let from_tile = choice > 6 && !tiles.is_empty();
                let start = if from_tile {
                    *random.pick(&tiles)
                } else {
                    border_biased_cell(random, floor)
                };
                (start, wander(random, floor, start))
            }
        };
        if first == second {
            continue;
        }
        // Matching most pairs leaves the answer to the line, which is the hard part.
        if asked.insert(second) && !floor[first] && !floor[second] && random.chance(70) {
            board[second] = board[first];
        }
        asked.insert(first);
        queries.push(*random.pick(&[(first, second), (second, first)]));
    }
    DataSet { board, queries }
}

/// Where a line from `start` with up to three turns ends: on a tile, if a few tries find one.
fn wander(random: &mut Random, floor: &Floor, start: Cell) -> Cell {
    let turns = *random.pick(&[0, 1, 2, 2, 2, 3, 3, 3]);
    let mut attempt = || {
        let (mut cell, mut heading) = (start, *random.pick(&Heading::ALL));
        for _ in 0..turns {
            let clear: Vec<_> = floor.ray(cell, heading).take_while(|&next| floor[next]).collect();
            cell = *clear.get(random.below(clear.len()))?;
            heading = Heading::ALL[2 * usize::from(heading.is_vertical()) + random.below(2)];
        }
        floor.ray(cell, heading).find(|&next| !floor[next])
    };
    let end = (0..10).find_map(|_| attempt());
    end.unwrap_or_else(|| border_biased_cell(random, floor))
}

fn scattered(
    random: &mut Random,
    (rows, columns): (usize, usize),
    palettes: Palettes,
    queries: usize,
) -> DataSet {
    let tiles_per_mille = within(random, 150..=600);
    let floor = layouts::scattered(random, rows, columns, tiles_per_mille);
    let kinds = *random.pick(palettes);
    with_queries(random, &floor, kinds, queries)
}

/// Every board of one kind and up to six cells, with every query, over two files.
fn exhaustive(seed: u64) -> String {
    let sizes = [(1, 2), (2, 1), (1, 3), (3, 1), (2, 2), (1, 4), (4, 1), (2, 3), (3, 2)];
    let floors = sizes.into_iter().flat_map(|(rows, columns)| layouts::every(rows, columns));
    let sets = floors.map(|floor| DataSet {
        board: floor.map(|free| u32::from(!free)),
        queries: generate::cell_pairs(&floor).filter(|(first, second)| first != second).collect(),
    });
    file(generate::page(&sets.collect::<Vec<_>>(), seed))
}

fn squarish(seed: u64, count: usize, side: RangeInclusive<usize>, palettes: Palettes) -> String {
    file(&collect(seed, count, |random| {
        let size = size(random, side.clone());
        let queries = MOST_QUERIES.min(size.0 * size.1);
        Some(scattered(random, size, palettes, queries))
    }))
}

fn single_query(seed: u64) -> String {
    file(&collect(seed, FULL_FILE, |random| {
        let size = size(random, 2..=9);
        Some(scattered(random, size, FEW_KINDS, 1))
    }))
}

/// Boards of the greatest height or width, and one to three cells the other way.
fn thin(seed: u64) -> String {
    file(&collect(seed, 20, |random| {
        let short = within(random, 1..=3);
        let (rows, columns) = *random.pick(&[(short, MOST_COLUMNS), (MOST_ROWS, short)]);
        let tiles_per_mille = *random.pick(&[4, 30, 300]);
        let floor = layouts::scattered(random, rows, columns, tiles_per_mille);
        Some(with_queries(random, &floor, &[1, 2], MOST_QUERIES))
    }))
}

/// The most data sets, queries and cells that a file may hold.
fn many(seed: u64) -> String {
    file(&collect(seed, FULL_FILE, |random| {
        let size = *random.pick(&[(100, 200), (200, 100), (125, 160), (MOST_ROWS, 20)]);
        Some(scattered(random, size, FEW_KINDS, MOST_QUERIES))
    }))
}

fn largest_floor(random: &mut Random, tiles_per_mille: usize) -> Floor {
    layouts::scattered(random, MOST_ROWS, MOST_COLUMNS, tiles_per_mille)
}

/// The largest board, crowded with tiles of very many kinds.
fn dense(seed: u64) -> String {
    let random = &mut Random::new(seed);
    let floor = largest_floor(random, 350);
    let any_kind = |_| within(random, 1..=LARGEST_KIND as usize) as u32;
    let kinds: Vec<_> = (0..100_000).map(any_kind).collect();
    file(&[with_queries(random, &floor, &kinds, MOST_QUERIES)])
}

/// Two of the largest boards, where lines run a long way.
fn sparse(seed: u64) -> String {
    file(&collect(seed, 2, |random| {
        let floor = largest_floor(random, 15);
        Some(with_queries(random, &floor, &[1, 2], MOST_QUERIES))
    }))
}

/// The longest lines: round three sides of the largest board, and blocked when a tile is added.
/// The seed picks the side that is left out.
fn far(seed: u64) -> String {
    let last = Cell::new(MOST_ROWS - 1, MOST_COLUMNS - 1);
    let mut corners = [Cell::new(0, 0), Cell::new(0, last.column), last, Cell::new(last.row, 0)];
    corners.rotate_left((seed % 4) as usize);
    let mut board = Grid::filled(MOST_ROWS, MOST_COLUMNS, 1);
    for pair in corners.windows(2) {
        for cell in pair[0].line_to(pair[1]).filter(|&cell| cell != corners[3]) {
            board[cell] = EMPTY;
        }
    }
    let random = &mut Random::new(seed);
    let mut queries = vec![(corners[0], corners[3]), (corners[3], corners[0])];
    // A tile beside the lane is one turn further than the stretch of lane that it touches.
    for (from, to) in [(1, 2), (2, 3)] {
        let lane: Vec<_> = corners[from].line_to(corners[to]).collect();
        for _ in 0..5 {
            let beside = board.neighbours(*random.pick(&lane));
            let tiles = beside.filter(|&(_, cell)| board[cell] != EMPTY);
            queries.extend(tiles.map(|(_, tile)| (corners[0], tile)));
        }
    }
    let clear = DataSet { board, queries };
    let mut blocked = clear.clone();
    blocked.board[corners[2]] = 1;
    blocked.queries.push((corners[0], corners[2]));
    file(&[clear, blocked])
}

/// The largest board, empty but for `starts` and a walled-in tile of their kind in the last corner.
fn walled_in(starts: &[Cell]) -> DataSet {
    let mut floor = layouts::open(MOST_ROWS, MOST_COLUMNS);
    let goal = floor.last_cell();
    layouts::wall_in(&mut floor, goal);
    let mut board = floor.map(|free| if free { EMPTY } else { 2 });
    for &cell in starts.iter().chain([&goal]) {
        board[cell] = 1;
    }
    let queries = starts.iter().map(|&start| (start, goal)).collect();
    DataSet { board, queries }
}

/// A nearly empty board, on which a search must be cut short to finish.
fn open(seed: u64) -> String {
    let starts = collect(seed, 12, |random| {
        let (row, column) = size(random, 100..=900);
        Some(Cell::new(row, column))
    });
    let mut set = walled_in(&starts);
    let pairs = starts.chunks(2).map(|pair| (pair[0], pair[1]));
    set.queries.extend(pairs.filter(|(first, second)| first != second).take(4));
    file(&[set])
}

/// Every query leads from the middle of an empty board to a walled-in tile.
fn slow(_seed: u64) -> String {
    let middle = Cell::new(MOST_ROWS / 2 - 1, MOST_COLUMNS / 2);
    file(&[walled_in(&[middle; MOST_QUERIES])])
}

/// Two of the largest boards, on which `fast` follows every bridge almost to its far end.
fn worst(_seed: u64) -> String {
    let last = Cell::new(MOST_ROWS - 1, MOST_COLUMNS - 1);
    let mut board = Grid::from_fn(MOST_ROWS, MOST_COLUMNS, |cell| {
        let in_fence = cell.row == last.row - 1 || cell.column == last.column - 1;
        let in_lane = cell.row == last.row || cell.column == last.column;
        let on_ray = cell.row == 0 || cell.column == 0;
        if in_fence && !in_lane && !on_ray { LARGEST_KIND } else { EMPTY }
    });
    for corner in [Cell::new(0, last.column), Cell::new(last.row, 0)] {
        board[corner] = LARGEST_KIND;
    }
    board[Cell::new(0, 0)] = 1;
    board[last] = 1;
    let queries = vec![(Cell::new(0, 0), last); MOST_QUERIES];
    file(&vec![DataSet { board, queries }; 2])
}
