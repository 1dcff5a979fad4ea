//! The edits that the shrinker tries, from large to small.

use std::ops::Range;

use super::cut::{self, Style};
use super::search::{Searched, ShrinkSearch};
use crate::input::description::model::{Kind, Role};
use crate::input::description::tree::{self, Selection, Site};

/// Misses in a row before a smaller stretch is tried: few at first, to take the large gains early.
const HASTY: usize = 3;
const THOROUGH: usize = 100;
/// Two values that must stay close could otherwise take turns to fall by one, for ever.
const MAX_CYCLES: usize = 10;
/// Edits to one value at a time are for inputs of up to this many values.
pub(super) const SMALL_INPUT: usize = 400;
const MAX_CALLS_FOR_PAIRED_EDITS: usize = 300;

impl ShrinkSearch<'_> {
    /// Edits the current input until no edit keeps it failing.
    pub fn descend(&mut self) -> Searched {
        for patience in [HASTY, THOROUGH] {
            for _ in 0..MAX_CYCLES {
                let gains = self.gains;
                self.cut_sizes(patience)?;
                self.clear_values(patience)?;
                if self.gains == gains && patience == THOROUGH && self.is_small() {
                    self.cut_and_adjust()?;
                }
                if self.gains == gains {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Brings each value as near to zero as it will go.
    pub fn polish(&mut self) -> Searched {
        for _ in 0..MAX_CYCLES {
            let gains = self.gains;
            if self.is_small() {
                self.lower_values()?;
            }
            if self.gains == gains {
                break;
            }
            self.descend()?;
        }
        Ok(())
    }

    fn is_small(&self) -> bool {
        self.current.values <= SMALL_INPUT
    }

    fn site(&mut self, number: usize) -> Option<Site> {
        let sites = tree::sites(self.description, &mut self.current.record, number + 1);
        sites.into_iter().nth(number)
    }

    fn values(&mut self, selection: Selection) -> Vec<i64> {
        let mut values = Vec::new();
        let record = &mut self.current.record;
        selection.edit(self.description, record, |_, value| values.push(*value));
        values
    }

    /// Offers `attempt` stretches of `0..length`, halving their width down to one. It answers
    /// with the length that is left if the stretch was of use.
    fn sweep(
        &mut self,
        mut length: usize,
        patience: usize,
        mut attempt: impl FnMut(&mut Self, Range<usize>) -> Searched<Option<usize>>,
    ) -> Searched {
        let mut width = length;
        while width > 0 {
            let (mut end, mut misses) = (length, 0);
            while end > 0 && misses < patience {
                let start = end.saturating_sub(width);
                match attempt(self, start..end)? {
                    Some(left) => (length, misses) = (left, 0),
                    None => misses += 1,
                }
                end = start.min(length);
            }
            width = if width == 1 { 0 } else { width.min(length).div_ceil(2) };
        }
        Ok(())
    }

    fn styles(&self) -> Vec<Style> {
        let fields = &self.description.fields;
        let has_graph = fields.iter().any(|field| field.kind == Kind::Endpoint);
        if has_graph {
            vec![Style::Contract, Style::Renumber, Style::KeepValues]
        } else {
            vec![Style::Renumber, Style::KeepValues]
        }
    }

    fn cut_sizes(&mut self, patience: usize) -> Searched {
        let styles = self.styles();
        let mut number = 0;
        while let Some(mut site) = self.site(number)
            && number < 10 * patience
        {
            let least = self.description.fields[site.field].extent.0.max(0.0) as usize;
            self.sweep(site.size, patience, |search, mut gone| {
                gone.end = gone.end.min(site.size);
                gone.start =
                    (gone.start).max(gone.end.saturating_sub(site.size.saturating_sub(least)));
                if gone.is_empty() {
                    return Ok(None);
                }
                for &style in &styles {
                    if search.attempt(|description, record| {
                        cut::apply(description, record, &site, gone.clone(), style);
                    })? {
                        match search.site(number) {
                            Some(next) => site = next,
                            None => site.size = 0,
                        }
                        return Ok(Some(site.size));
                    }
                }
                Ok(None)
            })?;
            number += 1;
        }
        Ok(())
    }

    /// Sets stretches of each field to the simplest value in its range.
    fn clear_values(&mut self, patience: usize) -> Searched {
        for id in 0..self.description.fields.len() {
            let selection = Selection::Field(id);
            let length = self.values(selection).len();
            self.sweep(length, patience, |search, stretch| {
                let cleared = search.map_values(selection, |number, value| {
                    if stretch.contains(&number) { 0 } else { value }
                })?;
                Ok(cleared.then_some(length))
            })?;
        }
        Ok(())
    }

    fn map_values(
        &mut self,
        selection: Selection,
        map: impl Fn(usize, i64) -> i64,
    ) -> Searched<bool> {
        self.attempt(|description, record| {
            selection.edit(description, record, |number, value| *value = map(number, *value));
        })
    }

    fn lower_values(&mut self) -> Searched {
        let fields = (0..self.description.fields.len()).map(Selection::Field);
        // Equal values move together first, since the bug may lie in their being equal.
        for selection in [Selection::Numbers].into_iter().chain(fields.clone()) {
            let mut ranked = self.values(selection);
            ranked.sort_unstable();
            ranked.dedup();
            let zero = ranked.partition_point(|&value| value < 0) as i64;
            let lift = i64::from(!ranked.contains(&0));
            let rank = |_, value: i64| {
                let rank = ranked.partition_point(|&other| other < value) as i64 - zero;
                rank + if value > 0 { lift } else { 0 }
            };
            if !self.map_values(selection, rank)? {
                while self.map_values(selection, |_, value| value / 2)? {}
            }
            for value in ranked {
                let values = self.values(selection);
                let places: Vec<_> = (0..values.len()).filter(|&at| values[at] == value).collect();
                if places.len() > 1 {
                    self.lower(selection, &places, value)?;
                }
            }
        }
        for selection in fields {
            for place in 0..self.values(selection).len() {
                if let Some(&value) = self.values(selection).get(place) {
                    self.lower(selection, &[place], value)?;
                }
            }
        }
        Ok(())
    }

    /// Moves the values at `places`, which all equal `value`, towards zero.
    fn lower(&mut self, selection: Selection, places: &[usize], value: i64) -> Searched {
        let mut set = |new: i64| {
            self.map_values(selection, |at, old| if places.contains(&at) { new } else { old })
        };
        let sign = value.signum();
        for simple in [0, 1, sign, 2 * sign, 3 * sign] {
            if simple.unsigned_abs() <= value.unsigned_abs() && simple != value && set(simple)? {
                return Ok(());
            }
        }
        // One call shows that a value is at its threshold already; two steps keep its parity.
        let mut failing = value;
        for nearer in [value / 2, value - sign, value - 2 * sign] {
            if failing == value && set(nearer)? {
                failing = nearer;
            }
        }
        let mut passing = 0_i64;
        while failing != value && failing.abs_diff(passing) > 1 {
            let middle = failing.midpoint(passing);
            *(if set(middle)? { &mut failing } else { &mut passing }) = middle;
        }
        Ok(())
    }

    /// Cuts one position and nudges one value at once: a maze may fail with a row less only if
    /// its number of steps or a coordinate changes too.
    fn cut_and_adjust(&mut self) -> Searched {
        let last_call = self.calls + MAX_CALLS_FOR_PAIRED_EDITS;
        let singles = self.values(Selection::Singles).len().min(12);
        let mut sites = tree::sites(self.description, &mut self.current.record, 12);
        sites.retain(|site| self.description.fields[site.field].role != Role::SetCount);
        let style = self.styles()[0];
        for change in [-1, -2, 1] {
            for site in &sites {
                for position in 0..site.size.min(SMALL_INPUT) {
                    for single in 0..singles {
                        let gained = self.attempt(|description, record| {
                            cut::apply(description, record, site, position..position + 1, style);
                            Selection::Singles.edit(description, record, |number, value| {
                                *value = value.saturating_add(change * i64::from(number == single));
                            });
                        })?;
                        if gained || self.calls >= last_call {
                            return Ok(());
                        }
                    }
                }
            }
        }
        Ok(())
    }
}
