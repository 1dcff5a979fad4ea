//! The solvers of a problem give the same answers, and their routes can be walked.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{generated, run, solver};
use crate::base::random::Random;
use crate::solvers::grid::{Cell, Heading, Route};
use crate::solvers::hdu1010::TimedMaze;
use crate::solvers::hdu1175::Lianliankan;
use crate::solvers::hdu1728::Escape;
use crate::solvers::maze::Maze;
use crate::solvers::turns::{self, Trip, dijkstra, rays, sweep, table};
use crate::solvers::yes_no::{YesNo, each_question};
use crate::solvers::{family, fewest_turns, generate, layouts};

fn assert_walkable(trip: Trip, route: &[Cell]) {
    assert_eq!((route[0], route[route.len() - 1]), (trip.start, trip.goal));
    assert!(route.windows(2).all(|pair| pair[0].distance(pair[1]) == 1));
    let mut between = route[..route.len() - 1].iter().skip(1);
    assert!(between.all(|&cell| trip.floor.contains(cell) && trip.floor[cell]));
    assert_eq!(route.iter().collect::<HashSet<_>>().len(), route.len());
    assert!(turns::count(route) <= trip.most_turns);
}

fn parse_cell(word: &str) -> Cell {
    let (row, column) = word.split_once(',').unwrap();
    let index = |number: &str| number.parse::<usize>().unwrap() - 1;
    Cell::new(index(row), index(column))
}

/// Compares `fast` with each of `others`, and hands the witness of each yes to `replay`.
fn cross_check<P: YesNo>(
    id: &str,
    input: &str,
    others: &[&str],
    replay: impl Fn(&P::Question<'_>, &[Cell]),
) {
    let answers = run(solver(id, "fast"), input).unwrap();
    for name in others {
        assert_eq!(run(solver(id, name), input).unwrap(), answers, "{name}");
    }
    let witnesses = run(family(id).unwrap().witness.unwrap(), input).unwrap();
    let mut lines = answers.lines().zip(witnesses.lines());
    each_question::<P>(&mut input.as_bytes(), |question| {
        let (answer, witness) = lines.next().unwrap();
        let mut words = witness.split(' ');
        assert_eq!(words.next(), Some(answer));
        let route: Route = words.map(parse_cell).collect();
        assert_eq!(route.is_empty(), answer == P::NO);
        if answer == P::YES {
            replay(question, &route);
        }
        Ok(())
    })
    .unwrap();
}

fn check_hdu1010(generator: &str, seed: u64, others: &[&str]) {
    let input = generated("hdu1010", generator, seed);
    cross_check::<TimedMaze>("hdu1010", &input, others, |question, route| {
        assert_walkable(Trip::through(&question.maze, usize::MAX), route);
        assert_eq!(route.len(), question.steps + 1);
    });
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The ends may be the same cell.
fn maze(longest_side: usize) -> impl Strategy<Value = Maze> {
    let recipe = (1..=longest_side, 1..=longest_side, 0..500_usize, any::<u64>());
    recipe.prop_map(|(rows, columns, walls_per_mille, seed)| {
        let random = &mut Random::new(seed);
        let floor = layouts::scattered(random, rows, columns, walls_per_mille);
        let [start, goal] = [(); 2].map(|()| generate::any_cell(random, &floor));
        Maze::new(floor, start, goal)
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn turn_searches_match_the_oracle(maze in maze(10), most_turns in 0..8_usize) {
        let trip = Trip::through(&maze, most_turns);
        let fewest = dijkstra::route(trip).as_deref().map(turns::count);
        let route = sweep::route(trip);
        prop_assert_eq!(route.as_deref().map(turns::count), fewest);
        prop_assert_eq!(table::exists(trip), fewest.is_some());
        route.inspect(|route| assert_walkable(trip, route));
    }

    #[test]
    fn rays_match_the_oracle(mut maze in maze(7)) {
        prop_assume!(maze.start != maze.goal);
        maze.floor[maze.start] = false;
        maze.floor[maze.goal] = false;
        let trip = Trip::through(&maze, 2);
        let route = rays::route(trip);
        prop_assert_eq!(route.is_some(), dijkstra::route(trip).is_some());
        route.inspect(|route| assert_walkable(trip, route));
    }

    #[test]
    fn exact_walks_match_the_oracle(maze in maze(5), steps in 1..20_usize) {
        prop_assume!(maze.start != maze.goal);
        let question = TimedMaze { maze, steps };
        let expected = TimedMaze::brute(&question);
        prop_assert_eq!(TimedMaze::fast(&question).is_some(), expected);
        prop_assert_eq!(TimedMaze::dfs(&question), expected);
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn hdu1010_solvers_agree(seed: u64) {
        for generator in ["exhaustive", "small", "gaps"] {
            check_hdu1010(generator, seed, &["dfs", "brute"]);
        }
        for generator in ["large", "every-cell", "roomy", "longest"] {
            check_hdu1010(generator, seed, &["dfs"]);
        }
    }

    #[test]
    fn hdu1175_solvers_agree(seed: u64) {
        for generator in ["exhaustive", "small", "kinds", "medium"] {
            let input = generated("hdu1175", generator, seed);
            cross_check::<Lianliankan>("hdu1175", &input, &["dfs", "brute"], |query, route| {
                assert_walkable(query.link().unwrap(), route);
            });
        }
    }

    #[test]
    fn hdu1728_solvers_agree(seed: u64) {
        for generator in ["exhaustive", "small", "any-ends", "medium", "longest"] {
            let input = generated("hdu1728", generator, seed);
            cross_check::<Escape>("hdu1728", &input, &["dfs", "brute"], |escape, route| {
                assert_walkable(escape.trip(), route);
            });
        }
    }

    #[test]
    fn fewest_turns_solvers_print_equally_good_routes(seed: u64) {
        let input = generated("fewest-turns", "small-any", seed);
        let [fast, brute] = ["fast", "brute"].map(|name| turns_made(name, &input));
        prop_assert_eq!(fast, brute);
    }
}

/// Walks each route that a solver of Fewest Turns prints.
fn turns_made(name: &str, input: &str) -> Vec<Option<usize>> {
    let output = run(solver("fewest-turns", name), input).unwrap();
    let mut lines = output.lines();
    let mut counts = Vec::new();
    fewest_turns::problem::each_maze(&mut input.as_bytes(), |maze| {
        let moves = lines.next().unwrap();
        counts.push((moves != "impossible").then(|| {
            let mut route = vec![maze.start];
            for letter in moves.chars() {
                route.push(route[route.len() - 1].step(Heading::from_letter(letter).unwrap()));
            }
            assert_walkable(Trip::through(maze, usize::MAX), &route);
            turns::count(&route)
        }));
        Ok(())
    })
    .unwrap();
    counts
}

#[test]
fn a_tile_does_not_match_itself() {
    for solver in family("hdu1175").unwrap().solvers {
        assert_eq!(run(solver.run, "1 1\n5\n1\n1 1 1 1\n0 0\n").unwrap(), "NO\n");
    }
}
