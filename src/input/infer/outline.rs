//! Turns a layout into the statements of a draft. This file makes the blocks, `items` makes a
//! line, and `tables` makes a line that stands for many.

use std::ops::Range;

use super::evidence::Evidence;
use super::items::Writer;
use super::numbers::{self, Role, Spread};
use super::part::{Count, Layout, Shape};
use super::tables;
use super::tree::{Length, Opening, Statement};
use super::variables::Kind;

pub(super) fn of(evidence: &Evidence, layout: &Layout) -> Vec<Statement> {
    let mut writer = Writer::new(evidence, layout);
    let Some(sets) = &layout.sets else { return writer.parts(0..layout.parts.len()) };
    let mut statements = writer.parts(0..sets.parts.start);
    // Only what fills the whole file is a list of independent data sets.
    let is_whole = sets.parts.start <= 1 && sets.parts.end == layout.parts.len();
    let passes = Spread::of_lengths(sets.passes.iter().copied());
    let (count, ending) = writer.count(&sets.count, passes, Role::SetCount);
    let opening =
        Opening::Loop { keyword: if is_whole { "sets" } else { "repeat" }, count, ending };
    let body = writer.scoped(|writer| writer.parts(sets.parts.clone()));
    statements.push(Statement::Block { opening, body });
    statements.extend(writer.parts(sets.parts.end..layout.parts.len()));
    statements
}

impl Writer<'_> {
    /// How often a loop runs, and the words that say how it ends.
    fn count(&self, count: &Count, passes: Spread, role: Role) -> (Length, String) {
        let ending = match count {
            Count::Given(size) => return (Length::Given(self.size(*size)), String::new()),
            Count::Sentinel(line) => format!(" until \"{line}\""),
            Count::Eof => " until eof".into(),
        };
        (Length::Free(numbers::size(passes, role, None)), ending)
    }

    fn parts(&mut self, numbers: Range<usize>) -> Vec<Statement> {
        numbers.flat_map(|number| self.part(number)).collect()
    }

    fn part(&mut self, number: usize) -> Vec<Statement> {
        let part = &self.layout.parts[number];
        let kinds = Kind::all_of(part, self.evidence);
        let Some(count) = &part.count else { return self.lines(number, &kinds) };
        if let (Some(size), [kind]) = (count.size(), &kinds[..])
            && let Some(table) = tables::of(self, number, size, kind)
        {
            return vec![table];
        }
        let passes = Spread::of_lengths(part.runs.iter().map(ExactSizeIterator::len));
        let (count, mut ending) = self.count(count, passes, Role::Length);
        if part.shape.sizes().iter().any(|size| size.uses_index()) {
            ending += " as i";
        }
        let body = self.scoped(|writer| writer.lines(number, &kinds));
        vec![Statement::Block { opening: Opening::Loop { keyword: "repeat", count, ending }, body }]
    }

    fn lines(&mut self, number: usize, kinds: &[Kind]) -> Vec<Statement> {
        if !matches!(self.layout.parts[number].shape, Shape::Choice(_)) {
            return kinds.iter().map(|kind| self.line(number, kind)).collect();
        }
        let body = kinds.iter().map(|kind| self.scoped(|it| it.line(number, kind))).collect();
        vec![Statement::Block { opening: Opening::OneOf, body }]
    }
}
