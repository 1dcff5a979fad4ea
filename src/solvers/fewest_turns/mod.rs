//! Fewest Turns: print a route that changes heading as seldom as possible.

mod generators;

use std::io::{self, BufRead, Write};

use super::grid::{Cell, Heading, Route, headings};
use super::maze::{Maze, Symbols};
use super::scanner::Scanner;
use super::sketch::Sketch;
use super::turns::{self, Trip, dijkstra, sweep};
use super::{Family, SolveError, Solver};

pub const FAMILY: Family = Family {
    id: "fewest-turns",
    solvers: &[
        Solver::new("fast", |input, output| solve(input, output, sweep::route)),
        Solver::new("brute", |input, output| solve(input, output, dijkstra::route)),
    ],
    generators: generators::ALL,
    // The answer is its own witness.
    witness: None,
    draw: Some(draw),
};

const MOST_MAZES: usize = 100;
const LONGEST_SIDE: usize = 500;
const NO_ROUTE: &str = "impossible";

pub fn each_maze(
    input: &mut dyn BufRead,
    mut visit: impl FnMut(&Maze) -> io::Result<()>,
) -> Result<(), SolveError> {
    let mut scanner = Scanner::new(input)?;
    for _ in 0..scanner.number("the number of mazes", 1..=MOST_MAZES)? {
        let rows = scanner.number("the number of rows", 1..=LONGEST_SIDE)?;
        let columns = scanner.number("the number of columns", 1..=LONGEST_SIDE)?;
        visit(&Maze::read(&mut scanner, rows, columns, Symbols::STANDARD)?)?;
    }
    scanner.finish()
}

fn solve(
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    search: fn(Trip) -> Option<Route>,
) -> Result<(), SolveError> {
    each_maze(input, |maze| {
        let route = search(Trip::through(maze, usize::MAX));
        writeln!(output, "{}", route.as_deref().map_or(NO_ROUTE.into(), moves))
    })
}

fn moves(route: &[Cell]) -> String {
    headings(route).map(Heading::letter).collect()
}

fn draw(input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
    each_maze(input, |maze| {
        let route = sweep::route(Trip::through(maze, usize::MAX));
        let answer = match route.as_deref().map(turns::count) {
            None => NO_ROUTE.into(),
            Some(1) => "1 turn".into(),
            Some(turns) => format!("{turns} turns"),
        };
        let sketch = Sketch::of_maze(maze, Symbols::STANDARD, "(row,column)");
        sketch.draw(output, &answer, &route.unwrap_or_default())
    })
}
