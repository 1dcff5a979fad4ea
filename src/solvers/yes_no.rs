//! The filters of a problem whose every answer says whether some route exists.

use std::io::{self, BufRead, Write};

use super::grid::Route;
use super::interface::{Family, Generator, SolveError, Solver};
use super::scanner::Scanner;
use super::sketch::Sketch;

pub trait YesNo: Sized {
    /// What one line of output answers.
    type Question<'a>;
    const YES: &'static str;
    const NO: &'static str;

    const SOLVERS: &'static [Solver] = &[
        Solver::new("fast", |input, output| {
            answer::<Self>(input, output, |question| Self::fast(question).is_some())
        }),
        Solver::new("dfs", |input, output| answer::<Self>(input, output, Self::dfs)),
        Solver::new("brute", |input, output| answer::<Self>(input, output, Self::brute)),
    ];

    /// Hands over each question as it is read, so that only one data set is ever in memory.
    fn read(
        scanner: &mut Scanner,
        visit: impl FnMut(&Self::Question<'_>) -> io::Result<()>,
    ) -> Result<(), SolveError>;

    fn fast(question: &Self::Question<'_>) -> Option<Route>;
    fn dfs(question: &Self::Question<'_>) -> bool;
    fn brute(question: &Self::Question<'_>) -> bool;
    fn sketch<'a>(question: &'a Self::Question<'_>) -> Sketch<'a>;

    fn word(yes: bool) -> &'static str {
        if yes { Self::YES } else { Self::NO }
    }
}

pub const fn family<P: YesNo>(id: &'static str, generators: &'static [Generator]) -> Family {
    Family {
        id,
        solvers: P::SOLVERS,
        generators,
        witness: Some(witness::<P>),
        draw: Some(draw::<P>),
    }
}

pub fn each_question<P: YesNo>(
    input: &mut dyn BufRead,
    visit: impl FnMut(&P::Question<'_>) -> io::Result<()>,
) -> Result<(), SolveError> {
    let mut scanner = Scanner::new(input)?;
    P::read(&mut scanner, visit)?;
    scanner.finish()
}

fn answer<P: YesNo>(
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    decide: fn(&P::Question<'_>) -> bool,
) -> Result<(), SolveError> {
    each_question::<P>(input, |question| writeln!(output, "{}", P::word(decide(question))))
}

fn witness<P: YesNo>(input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
    each_question::<P>(input, |question| {
        let route = P::fast(question);
        write!(output, "{}", P::word(route.is_some()))?;
        for cell in route.unwrap_or_default() {
            write!(output, " {cell}")?;
        }
        writeln!(output)
    })
}

fn draw<P: YesNo>(input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
    each_question::<P>(input, |question| {
        let route = P::fast(question);
        let word = P::word(route.is_some());
        P::sketch(question).draw(output, word, &route.unwrap_or_default())
    })
}
