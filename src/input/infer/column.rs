//! All the words that one name of a description stands for.

use std::ops::Range;

use super::evidence::{Evidence, MAX_DECIMALS};
use crate::input::canonical_number;

/// Words next to each other on a line.
#[derive(Clone)]
pub(super) struct Span {
    pub line: usize,
    pub words: Range<usize>,
}

pub(super) struct Column<'a> {
    pub evidence: &'a Evidence<'a>,
    /// The spans of each array, grid or list of lines.
    pub runs: Vec<Vec<Span>>,
    /// Set if all words are numbers that fit in 64 bits.
    pub decimals: Option<u32>,
}

impl<'a> Column<'a> {
    /// `places` chooses among the words of a line, given how many it has.
    pub fn new(
        evidence: &'a Evidence,
        runs: &[Vec<usize>],
        places: impl Fn(usize) -> Range<usize>,
    ) -> Self {
        let span = |&line: &usize| {
            let (start, places) = (evidence.lines[line].words.start, places(evidence.width(line)));
            Span { line, words: start + places.start..start + places.end }
        };
        let runs = runs.iter().map(|run| run.iter().map(span).collect()).collect();
        let mut column = Self { evidence, runs, decimals: None };
        let places = |word: &[u8]| {
            word.iter().position(|&byte| byte == b'.').map_or(0, |at| word.len() - at - 1)
        };
        let decimals = u32::try_from(column.words().map(places).max().unwrap_or(0)).ok();
        column.decimals = decimals.filter(|&decimals| {
            decimals <= MAX_DECIMALS && column.words().all(|word| units(word, decimals).is_some())
        });
        column
    }

    pub fn is_integer(&self) -> bool {
        self.decimals == Some(0)
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> + Clone {
        self.runs.iter().flatten()
    }

    pub fn words_in(&self, span: &Span) -> &'a [&'a [u8]] {
        &self.evidence.words[span.words.clone()]
    }

    pub fn words(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.spans().flat_map(|span| self.words_in(span).iter().copied())
    }

    /// In units of the last decimal.
    pub fn values_in(&self, span: &Span) -> impl Iterator<Item = i64> + Clone + use<'a> {
        let decimals = self.decimals.unwrap_or(0);
        self.words_in(span).iter().filter_map(move |word| units(word, decimals))
    }

    pub fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.spans().flat_map(|span| self.values_in(span))
    }

    pub fn values_by_run(&self) -> impl Iterator<Item = Vec<i64>> {
        self.runs.iter().map(|run| run.iter().flat_map(|span| self.values_in(span)).collect())
    }

    pub fn count(&self) -> usize {
        self.spans().map(|span| span.words.len()).sum()
    }
}

fn units(word: &[u8], decimals: u32) -> Option<i64> {
    canonical_number(word, decimals)?.try_into().ok()
}
