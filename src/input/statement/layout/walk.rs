//! Reads a sample along a layout, to see whether it fits and what its values are like.

use std::collections::BTreeSet;

use super::{Cell, INDEX, Layout, Row};
use crate::input::canonical_number;
use crate::input::statement::text::Term;

/// What the samples show of one variable.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seen {
    /// The least and the greatest, rounded outwards.
    pub range: Option<(i64, i64)>,
    pub lengths: Option<(usize, usize)>,
    pub letters: BTreeSet<char>,
    pub decimals: usize,
    /// An array of characters with no spaces between them.
    pub is_joined: bool,
    latest: Option<i64>,
}

struct Walker<'a> {
    layout: &'a mut Layout,
    lines: &'a [Vec<&'a str>],
    pass: i64,
}

impl Layout {
    /// `lines` holds the words of each line that is not blank.
    pub(super) fn walk(&mut self, lines: &[Vec<&str>]) -> Option<()> {
        let rows = self.rows.clone();
        let mut walker = Walker { layout: self, lines, pass: 0 };
        walker.rows(&rows)?;
        walker.lines.is_empty().then_some(())
    }
}

impl Row {
    /// Its first variable, or the one that follows it.
    pub(super) fn first_id(&self) -> Option<usize> {
        self.cells().into_iter().find_map(|cell| match cell {
            Cell::Values { id, .. } => Some(*id),
            Cell::Word(_) => None,
        })
    }
}

impl Walker<'_> {
    fn rows(&mut self, rows: &[Row]) -> Option<()> {
        rows.iter().try_for_each(|row| match row {
            Row::Cells(cells) => self.line(cells),
            Row::Repeat { span, body, .. } => {
                let count = self.value(&span.count, row.first_id().unwrap_or(0))?;
                // Only a few passes can be without a line.
                (count <= self.lines.len() as i64 + 8).then_some(())?;
                (1..=count).try_for_each(|pass| {
                    self.pass = pass;
                    self.rows(body)
                })
            }
            Row::Choice(kinds) => {
                let word = *self.lines.first()?.first()?;
                let is_next = |kind: &&Row| kind.first_word().is_some_and(|it| it == word);
                self.rows(std::slice::from_ref(kinds.iter().find(is_next)?))
            }
        })
    }

    fn line(&mut self, cells: &[Cell]) -> Option<()> {
        let whole = self.lines.first().map_or(&[][..], Vec::as_slice);
        let mut words = whole;
        for cell in cells {
            let (members, span, id) = match cell {
                Cell::Word(word) => {
                    (words.split_off_first()? == word).then_some(())?;
                    continue;
                }
                Cell::Values { members, span, id } => (members.len(), span, *id),
            };
            let count = span.as_ref().map_or(Some(1), |span| self.value(&span.count, id))?;
            let mut count = usize::try_from(count).ok()?.checked_mul(members)?;
            if members == 1 && count > words.len() && words.first()?.len() == count {
                let variable = &mut self.layout.variables[id];
                (variable.seen.is_joined, variable.is_text, count) = (true, true, 1);
            }
            for (index, word) in words.split_off(..count)?.iter().enumerate() {
                self.note(id + index % members, word);
            }
        }
        // An empty array has no line, as blank lines are passed over.
        if words.len() < whole.len() {
            words.is_empty().then_some(())?;
            self.lines = &self.lines[1..];
        }
        Some(())
    }

    fn note(&mut self, id: usize, word: &str) {
        let variable = &mut self.layout.variables[id];
        let seen = &mut variable.seen;
        let (shortest, longest) = seen.lengths.unwrap_or((word.len(), word.len()));
        seen.lengths = Some((shortest.min(word.len()), longest.max(word.len())));
        seen.letters.extend(word.chars());
        let decimals = word.split_once('.').map_or(0, |(_, digits)| digits.len()).min(18);
        let units = canonical_number(word.as_bytes(), decimals as u32)
            .and_then(|it| i64::try_from(it).ok());
        seen.latest = units.filter(|_| decimals == 0);
        let Some(units) = units else { return variable.is_text = true };
        let floor = units.div_euclid(10_i64.pow(decimals as u32));
        let ceiling = floor + i64::from(decimals > 0);
        let (least, greatest) = seen.range.unwrap_or((floor, ceiling));
        (seen.range, seen.decimals) =
            (Some((least.min(floor), greatest.max(ceiling))), seen.decimals.max(decimals));
    }

    fn value(&self, term: &Term, at: usize) -> Option<i64> {
        self.layout.factored(term).value(&|variable| match variable.name()? {
            INDEX => Some(self.pass),
            _ => self.layout.variables[self.layout.resolve(variable, at)?].seen.latest,
        })
    }
}
