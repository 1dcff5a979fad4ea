//! The cheapest account of the words on lines that are read alike.
//!
//! A cost stands for the length of a description, weighted by how unusual it is: a single word on a
//! line that is read once costs 10.

use std::collections::BTreeMap;

use super::evidence::{Blanks, Evidence, integer, is_numeric};
use super::part::{Layout, List, Shape};
use super::size::{Size, Variable};

/// A line with more words than this, as many each time, is an array.
const MAX_TUPLE: usize = 8;
const MAX_HEAD: usize = 4;
const MAX_TAGS: usize = 12;
const MIXED_COLUMN: u32 = 25;
const PROSE: u32 = 48;

/// Lines that are to get one shape, and what is known when they are read.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub evidence: &'a Evidence<'a>,
    /// The parts before theirs.
    pub layout: &'a Layout,
    pub variables: &'a [Variable],
    /// The variables that count something already, these lines included.
    pub used: &'a [Variable],
    /// Each with its number in its run.
    pub lines: &'a [(usize, usize)],
    pub is_repeated: bool,
}

impl Sighting<'_> {
    pub fn cheapest(self) -> Option<(Shape, u32)> {
        let shapes = [self.tuple(), self.counted(), self.choice(), self.row(), self.open_ended()];
        shapes.into_iter().flatten().min_by_key(|(_, cost)| *cost)
    }

    fn widths(&self) -> impl Iterator<Item = usize> {
        self.lines.iter().map(|&(line, _)| self.evidence.width(line))
    }

    fn common_width(&self) -> Option<usize> {
        let first = self.widths().next()?;
        self.widths().all(|width| width == first).then_some(first)
    }

    fn is_numeric(&self) -> bool {
        self.lines.iter().all(|&(line, _)| self.evidence.lines[line].is_numeric)
    }

    fn cost_of_words(&self, count: usize) -> u32 {
        let is_mixed = |&word: &usize| {
            let mut words = self.lines.iter().map(|&(line, _)| self.evidence.words_of(line)[word]);
            words.clone().any(is_numeric) && !words.all(is_numeric)
        };
        let mixed = if self.is_numeric() { 0 } else { (0..count).filter(is_mixed).count() };
        // A repeated line of several numbers is the usual thing.
        let plain = if self.is_repeated && count > 0 { 6 + 4 * count } else { 10 * count };
        plain as u32 + MIXED_COLUMN * mixed as u32
    }

    fn tuple(self) -> Option<(Shape, u32)> {
        Some(match self.common_width()? {
            1 if self.has_counted_letters() => (Shape::tuple(1), 0),
            width @ ..=MAX_TUPLE => (Shape::tuple(width), self.cost_of_words(width)),
            width => {
                let list = Some(List::Counted(Size::Constant(width)));
                (Shape::Words { head: 0, list, tail: 0 }, 85)
            }
        })
    }

    /// Whether the lines vary in length, and a number before them says how long each is.
    fn has_counted_letters(&self) -> bool {
        let length = |&(line, _): &(usize, usize)| self.evidence.lines[line].text.len() as i64;
        let gives_length = |&variable: &Variable| {
            self.lines
                .iter()
                .all(|at| self.layout.value(self.evidence, variable, at.0) == Some(length(at)))
        };
        self.lines.iter().any(|at| length(at) > 2)
            && self.lines.iter().any(|at| length(at) != length(&self.lines[0]))
            && self.variables.iter().any(gives_length)
    }

    /// The cheapest shape with a list whose length follows from a number before it.
    fn counted(self) -> Option<(Shape, u32)> {
        let (part, used) = (self.layout.parts.len(), self.used);
        let (narrowest, is_constant) = (self.widths().min()?, self.common_width().is_some());
        let list = if self.is_numeric() { 10 } else { 24 };
        let mut best: Option<(Shape, u32)> = None;
        for head in 0..=narrowest.min(MAX_HEAD) {
            let own: Vec<_> = (0..head).map(|word| Variable { part, word }).collect();
            let variables = [self.variables, &own].concat();
            let mut sizes = Size::candidates(&variables, |variable| used.contains(&variable));
            if self.is_repeated && self.lines.len() > 2 {
                sizes.extend(Size::of_triangles(self.variables));
            }
            for tail in 0..=(narrowest - head).min(2) {
                // A length that never varies may match a number by chance.
                let chance = match (is_constant, head + tail) {
                    (false, _) => 0,
                    (true, 0) if self.is_repeated && narrowest <= 3 && variables.len() > 1 => 12,
                    (true, 0) if self.is_repeated => 4,
                    (true, 0) => 7,
                    (true, _) => 33,
                };
                let base = list + chance + self.cost_of_words(head) + 22 * tail as u32;
                for &(size, cost) in &sizes {
                    // A count from an earlier line is more likely that of the whole line.
                    let is_own = size.variables().iter().any(|variable| variable.part == part);
                    let cost = cost + if head > 0 && !is_own { 6 } else { 0 };
                    let is_cheaper = best.as_ref().is_none_or(|(_, best)| base + cost < *best);
                    if is_cheaper && self.has_length(size, head + tail) {
                        let list = Some(List::Counted(size));
                        best = Some((Shape::Words { head, list, tail }, base + cost));
                    }
                }
            }
        }
        best
    }

    fn has_length(&self, size: Size, others: usize) -> bool {
        self.lines.iter().all(|&(line, index)| {
            let value_of = |variable: Variable| {
                if variable.part < self.layout.parts.len() {
                    self.layout.value(self.evidence, variable, line)
                } else {
                    integer(self.evidence.words_of(line)[variable.word])
                }
            };
            size.value(value_of, index) == Some(self.evidence.width(line) - others)
        })
    }

    /// The rows of a grid in which a space is a cell, and does not just part words.
    fn row(self) -> Option<(Shape, u32)> {
        let mut rows = self.lines.iter().map(|&(line, _)| self.evidence.lines[line].whole);
        let is_printable =
            rows.clone().flatten().all(|&cell| cell == b' ' || cell.is_ascii_graphic());
        let has_floor = self.common_width().is_none()
            || rows.any(|row| row.starts_with(b" ") || row.windows(2).any(|pair| pair == b"  "));
        if !self.is_repeated || self.is_numeric() || !has_floor || !is_printable {
            return None;
        }
        let sizes = Size::candidates(self.variables, |variable| self.used.contains(&variable));
        let is_length = |size: Size| {
            self.lines.iter().all(|&(line, _)| {
                let length =
                    size.value(|variable| self.layout.value(self.evidence, variable, line), 0);
                length == Some(self.evidence.lines[line].whole.len())
            })
        };
        let plain =
            sizes.into_iter().filter(|(size, _)| size.at_offset(0).is_some() && is_length(*size));
        plain.min_by_key(|(_, cost)| *cost).map(|(size, cost)| (Shape::Row(size), 6 + cost))
    }

    /// Kinds of query, told apart by their first word.
    fn choice(self) -> Option<(Shape, u32)> {
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for &(line, index) in self.lines {
            let tag = *self.evidence.words_of(line).first()?;
            kinds.entry(tag).or_default().push((line, index));
            if kinds.len() > MAX_TAGS || tag.contains(&b'"') {
                return None;
            }
        }
        let is_small =
            |tag| integer(tag).is_some_and(|tag| (0..=kinds.len() as i64 + 1).contains(&tag));
        let are_numbers = kinds.keys().all(|tag| is_small(tag));
        if kinds.len() < 2 || (!are_numbers && kinds.keys().any(|tag| is_numeric(tag))) {
            return None;
        }
        let (mut shapes, mut cost) = (Vec::new(), if self.is_repeated { 20 } else { 60 });
        for (tag, lines) in &kinds {
            let kind = Sighting { lines, ..self };
            let counted = kind.counted().filter(|(shape, _)| shape.head() > 0);
            let tuple = kind.tuple().filter(|(shape, _)| shape.head() > 0);
            let (shape, own) = tuple.or(counted)?;
            // A word that comes once, with more words after it, is more likely prose than a tag.
            cost += own / 3
                + match lines[..] {
                    [(line, _)]
                        if self.evidence.words_of(line)[1..]
                            .iter()
                            .all(|word| is_numeric(word)) =>
                    {
                        8
                    }
                    [_] => 40,
                    _ => 0,
                };
            shapes.push((String::from_utf8_lossy(tag).into_owned(), shape));
        }
        match self.common_width() {
            None => Some((Shape::Choice(shapes), cost)),
            Some(width) if self.has_tags(kinds.len(), are_numbers, width) => {
                Some((Shape::Choice(shapes), self.tuple()?.1 - 1))
            }
            Some(_) => None,
        }
    }

    /// Whether the first words of lines of one width are tags, and not values such as vertices.
    fn has_tags(&self, kinds: usize, are_numbers: bool, width: usize) -> bool {
        if width < 2 || !are_numbers {
            return width > 1 && self.lines.len() >= kinds + kinds.div_ceil(2) && kinds <= 6;
        }
        let number = |line, word| integer(self.evidence.words_of(line)[word]);
        // With few vertices, or with no third number, tags would look just like an edge's start.
        let may_count_vertices = |&variable: &Variable| {
            self.lines.iter().all(|&(line, _)| {
                self.layout.value(self.evidence, variable, line).is_some_and(|vertices| {
                    (width == 2 || vertices < 2 * kinds as i64)
                        && number(line, 1).is_some_and(|end| (0..=vertices).contains(&end))
                })
            })
        };
        let goes_back =
            |pair: &[(usize, usize)]| pair[1].1 > 1 && number(pair[1].0, 0) < number(pair[0].0, 0);
        self.is_repeated
            && kinds <= 3
            && self.lines.len() >= 2 * kinds
            && self.lines.windows(2).any(goes_back)
            && !self.variables.first().is_some_and(may_count_vertices)
    }

    /// Lines whose length nothing explains, which costs for each of them.
    fn open_ended(self) -> Option<(Shape, u32)> {
        let lines = self.lines.len().min(20) as u32;
        let has_blanks = self.widths().min()? == 0;
        // A line that may be empty would take the blank lines that were to be passed over.
        if has_blanks && self.evidence.blanks == Blanks::Dropped {
            return None;
        }
        let cost = if self.is_repeated { 120 + 8 * lines } else { 70 + 2 * lines };
        let cost = cost + if has_blanks { 40 } else { 0 };
        if self.is_numeric() {
            return Some((Shape::Words { head: 0, list: Some(List::ToEndOfLine), tail: 0 }, cost));
        }
        let lines = || self.lines.iter().map(|&(line, _)| &self.evidence.lines[line]);
        let is_all_prose = lines().all(|line| {
            !self.evidence.words[line.words.clone()].iter().any(|word| is_numeric(word))
        });
        let has_tab = lines().any(|line| line.text.contains(&b'\t'));
        (!has_tab).then_some((Shape::Text, if is_all_prose && !has_blanks { PROSE } else { cost }))
    }
}
