//! Fewest Turns: print a route that changes heading as seldom as possible.
//!
//! `problem` reads the input and `generators` makes it. This file prints what a search of `turns`
//! finds.

mod generators;
pub mod problem;

use std::io::{BufRead, Write};

use super::grid::{Cell, Heading, Route, headings};
use super::interface::{Family, SolveError, Solver};
use super::maze::Symbols;
use super::sketch::Sketch;
use super::turns::{self, Trip, dijkstra, sweep};
use problem::each_maze;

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

const NO_ROUTE: &str = "impossible";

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
