//! Inputs for Escape the Maze.
//!
//! A search that keeps ties is slow in open space, so all but `slow` and `worst` keep large mazes
//! cluttered or their turn limit low: the intended method must pass with time to spare.

use std::ops::RangeInclusive;

use super::problem::{Escape, LONGEST_SIDE, MOST_MAZES, MOST_TURNS, WALL};
use crate::base::random::Random;
use crate::solvers::generate::{self, collect, size, within};
use crate::solvers::grid::Cell;
use crate::solvers::interface::Generator;
use crate::solvers::layouts;
use crate::solvers::maze::{Floor, Maze, rows_text};
use crate::solvers::turns::sweep::Sweep;

pub const ALL: &[Generator] = &[
    Generator::new("exhaustive", exhaustive),
    Generator::new("small", |seed| cluttered(seed, 3..=8, 100..=350)),
    Generator::new("medium", |seed| cluttered(seed, 9..=30, 150..=350)),
    Generator::new("large", |seed| cluttered(seed, 100..=100, 280..=380)),
    Generator::new("any-ends", any_ends),
    Generator::new("ties", ties),
    Generator::new("thin", thin),
    Generator::new("corridors", corridors),
    Generator::new("winding", winding),
    Generator::new("longest", longest),
    Generator::new("sparse", sparse),
    Generator::new("open", open),
    Generator::new("slow", slow),
    Generator::new("worst", worst),
];

fn file(sets: &[Escape]) -> String {
    let mut text = format!("{}\n", sets.len());
    for Escape { maze, most_turns } in sets {
        let floor = &maze.floor;
        text += &format!("{} {}\n", floor.rows(), floor.columns());
        text += &rows_text(floor, |cell| if floor[cell] { '.' } else { WALL });
        let [start, goal] =
            [maze.start, maze.goal].map(|cell| format!("{} {}", cell.column + 1, cell.row + 1));
        text += &format!("{most_turns} {start} {goal}\n");
    }
    text
}

/// A question whose answer flips if its limit, at most `highest_limit`, moves by one.
fn tight(random: &mut Random, floor: Floor, highest_limit: usize) -> Option<Escape> {
    // The highest limit is favoured, since it is the one that tables are sized for.
    let wanted = highest_limit.min(within(random, 1..=highest_limit + 2));
    let shortfall = random.below(2);
    let (maze, turns) = generate::with_far_goal(random, floor, wanted + shortfall)?;
    let most_turns = turns.checked_sub(shortfall).filter(|&limit| limit > 0)?;
    Some(Escape { maze, most_turns })
}

/// Every maze of up to 2 by 2, and every 3 by 3 from corner to corner, over three files.
fn exhaustive(seed: u64) -> String {
    let tiny = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2)]
        .into_iter()
        .flat_map(|(rows, columns)| layouts::every(rows, columns))
        .flat_map(generate::every_maze)
        .map(|maze| (maze, 1));
    let across = layouts::every(3, 3)
        .filter(|floor| floor[Cell::new(0, 0)] && floor[floor.last_cell()])
        .map(|floor| (Maze::across(floor), 2));
    let sets = tiny.chain(across).map(|(maze, most_turns)| Escape { maze, most_turns });
    file(generate::page(&sets.collect::<Vec<_>>(), seed))
}

fn scattered(
    random: &mut Random,
    (rows, columns): (usize, usize),
    walls_per_mille: RangeInclusive<usize>,
) -> Floor {
    let walls_per_mille = within(random, walls_per_mille);
    layouts::scattered(random, rows, columns, walls_per_mille)
}

fn cluttered(
    seed: u64,
    side: RangeInclusive<usize>,
    walls_per_mille: RangeInclusive<usize>,
) -> String {
    file(&collect(seed, MOST_MAZES, |random| {
        let size = size(random, side.clone());
        let floor = scattered(random, size, walls_per_mille.clone());
        tight(random, floor, MOST_TURNS)
    }))
}

/// Limits with turns to spare, goals that are cut off, and goals that are the start.
fn any_ends(seed: u64) -> String {
    file(&collect(seed, MOST_MAZES, |random| {
        let size = size(random, 1..=12);
        let floor = scattered(random, size, 0..=700);
        let mut maze = generate::with_any_ends(random, floor)?;
        if random.chance(15) {
            maze.goal = maze.start;
            if random.chance(50) {
                layouts::wall_in(&mut maze.floor, maze.start);
            }
        }
        let most_turns = within(random, 1..=MOST_TURNS);
        Some(Escape { maze, most_turns })
    }))
}

/// Every best route must go straight through a cell that another heading reaches just as well.
fn ties(seed: u64) -> String {
    file(&collect(seed, MOST_MAZES, |random| {
        let size = size(random, 4..=12);
        let floor = scattered(random, size, 200..=400);
        let escape = tight(random, floor, MOST_TURNS)?;
        hinges_on_a_tie(&escape.maze).then_some(escape)
    }))
}

/// Whether the goal's only neighbour is as few turns away as the goal, by two different ways in.
fn hinges_on_a_tie(Maze { floor, start, goal }: &Maze) -> bool {
    let mut doors = floor.neighbours(*goal).filter(|&(_, cell)| floor[cell]);
    let (Some((heading, door)), None) = (doors.next(), doors.next()) else {
        return false;
    };
    let turns = |floor: &Floor, cell| Sweep::new(floor, *start, usize::MAX).turns_to(cell);
    let (behind, best) = (door.step(heading), turns(floor, *goal));
    if !floor.contains(behind) || behind == *start || turns(floor, door) != best {
        return false;
    }
    let mut from_the_side = floor.clone();
    from_the_side[behind] = false;
    turns(&from_the_side, door) == best
}

/// Mazes of the greatest height or width, and one to four cells the other way.
fn thin(seed: u64) -> String {
    file(&collect(seed, MOST_MAZES, |random| {
        let rows = within(random, 1..=4);
        let floor = scattered(random, (rows, LONGEST_SIDE), 0..=30 * rows);
        let floor = layouts::reoriented(random, &floor);
        if rows > 1 {
            return tight(random, floor, MOST_TURNS);
        }
        let maze = generate::with_any_ends(random, floor)?;
        let most_turns = *random.pick(&[1, MOST_TURNS]);
        Some(Escape { maze, most_turns })
    }))
}

fn corridors(seed: u64) -> String {
    file(&collect(seed, MOST_MAZES, |random| {
        let (rows, columns) = size(random, 10..=LONGEST_SIDE);
        let floor = layouts::braided(random, rows, columns);
        tight(random, floor, MOST_TURNS)
    }))
}

/// Routes of so many turns that a count kept in a byte wraps round to within the limit.
fn winding(seed: u64) -> String {
    file(&collect(seed, 20, |random| {
        let floor = layouts::reoriented(random, &layouts::zigzag(LONGEST_SIDE, LONGEST_SIDE));
        let turns = *random.pick(&[MOST_TURNS, MOST_TURNS, 130, 260, usize::MAX]);
        let (maze, _) = generate::with_far_goal(random, floor, turns)?;
        Some(Escape { maze, most_turns: MOST_TURNS })
    }))
}

/// Spirals, whose routes are as long as ten turns allow.
fn longest(seed: u64) -> String {
    let spiral = layouts::spiral(LONGEST_SIDE, LONGEST_SIDE);
    let mut sets = collect(seed, 40, |random| {
        let floor = layouts::reoriented(random, &spiral);
        tight(random, floor, MOST_TURNS)
    });
    // From the outer end to the eleventh corner, and one step past it.
    for goal in [Cell::new(95, 4), Cell::new(94, 4)] {
        let maze = Maze::new(spiral.clone(), Cell::new(0, 0), goal);
        sets.push(Escape { maze, most_turns: MOST_TURNS });
    }
    file(&sets)
}

/// The largest mazes with few walls, where one line crosses many others.
fn sparse(seed: u64) -> String {
    file(&collect(seed, 20, |random| {
        let floor = scattered(random, (LONGEST_SIDE, LONGEST_SIDE), 10..=80);
        tight(random, floor, 3)
    }))
}

fn walled_in() -> Escape {
    let mut maze = Maze::across(layouts::open(LONGEST_SIDE, LONGEST_SIDE));
    layouts::wall_in(&mut maze.floor, maze.goal);
    Escape { maze, most_turns: MOST_TURNS }
}

/// An open maze from corner to corner. With the goal walled in, only a search with a table ends.
fn open(_seed: u64) -> String {
    let maze = Maze::across(layouts::open(LONGEST_SIDE, LONGEST_SIDE));
    file(&[walled_in(), Escape { maze, most_turns: 1 }])
}

fn slow(_seed: u64) -> String {
    file(&vec![walled_in(); MOST_MAZES])
}

/// Just enough walls to make lines short and unpredictable, yet leave all the floor within reach.
fn worst(seed: u64) -> String {
    file(&collect(seed, MOST_MAZES, |random| {
        let mut floor = layouts::scattered(random, LONGEST_SIDE, LONGEST_SIDE, 130);
        let (middle, goal) = (Cell::new(LONGEST_SIDE / 2, LONGEST_SIDE / 2), floor.last_cell());
        layouts::wall_in(&mut floor, goal);
        Some(Escape { maze: Maze::new(floor, middle, goal), most_turns: MOST_TURNS })
    }))
}
