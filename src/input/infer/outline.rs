//! Writes a layout down as a description: its blocks here, a line in `items`, and a line that
//! stands for many in `tables`.

use super::evidence::Evidence;
use super::items::Writer;
use super::numbers::{self, Role, Spread};
use super::part::{Count, Layout, Shape};
use super::slot::{Piece, Row};
use super::tables;
use super::variables::Kind;

pub(super) fn of(evidence: &Evidence, layout: &Layout) -> Vec<Row> {
    let mut outline = Outline { writer: Writer::new(evidence, layout), rows: Vec::new(), depth: 0 };
    let Some(sets) = &layout.sets else {
        (0..layout.parts.len()).for_each(|part| outline.part(part));
        return outline.rows;
    };
    (0..sets.parts.start).for_each(|part| outline.part(part));
    // Only what fills the whole file is a list of independent data sets.
    let is_whole = sets.parts.start <= 1 && sets.parts.end == layout.parts.len();
    let passes = Spread::of_lengths(sets.passes.iter().copied());
    let opening = outline.opening(
        if is_whole { "sets" } else { "repeat" },
        &sets.count,
        passes,
        Role::SetCount,
    );
    outline.block(opening, |outline| sets.parts.clone().for_each(|part| outline.part(part)));
    (sets.parts.end..layout.parts.len()).for_each(|part| outline.part(part));
    outline.rows
}

struct Outline<'a> {
    writer: Writer<'a>,
    rows: Vec<Row>,
    depth: usize,
}

impl Outline<'_> {
    fn row(&mut self, pieces: Vec<Piece>) {
        self.rows.push(Row { depth: self.depth, pieces });
    }

    fn block(&mut self, mut opening: Vec<Piece>, body: impl FnOnce(&mut Self)) {
        opening.push(" {".into());
        self.row(opening);
        self.depth += 1;
        self.scoped(body);
        self.depth -= 1;
        self.row(vec!["}".into()]);
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self)) {
        let names = self.writer.names.count();
        body(self);
        self.writer.names.truncate(names);
    }

    fn opening(&self, keyword: &str, count: &Count, passes: Spread, role: Role) -> Vec<Piece> {
        let end = match count {
            Count::Given(size) => {
                return vec![format!("{keyword} {}", self.writer.size(*size)).into()];
            }
            Count::Sentinel(line) => format!(" until \"{line}\""),
            Count::Eof => " until eof".into(),
        };
        [vec![format!("{keyword} ").into()], numbers::size(passes, role, None), vec![end.into()]]
            .concat()
    }

    fn part(&mut self, number: usize) {
        let (evidence, layout) = (self.writer.evidence, self.writer.layout);
        let part = &layout.parts[number];
        let kinds = Kind::all_of(part, evidence);
        let Some(count) = &part.count else { return self.lines(number, &kinds) };
        if let (Some(size), [kind]) = (count.size(), &kinds[..])
            && let Some(pieces) = tables::of(&mut self.writer, number, size, kind)
        {
            return self.row(pieces);
        }
        let passes = Spread::of_lengths(part.runs.iter().map(ExactSizeIterator::len));
        let mut opening = self.opening("repeat", count, passes, Role::Length);
        if part.shape.sizes().iter().any(|size| size.uses_index()) {
            opening.push(" as i".into());
        }
        self.block(opening, |outline| outline.lines(number, &kinds));
    }

    fn lines(&mut self, number: usize, kinds: &[Kind]) {
        let line = |outline: &mut Self, kind| {
            let pieces = outline.writer.line(number, kind);
            outline.row(pieces);
        };
        if matches!(self.writer.layout.parts[number].shape, Shape::Choice(_)) {
            self.block(vec!["one of".into()], |outline| {
                kinds.iter().for_each(|kind| outline.scoped(|outline| line(outline, kind)));
            });
        } else {
            kinds.iter().for_each(|kind| line(self, kind));
        }
    }
}
