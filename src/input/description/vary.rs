//! Makes an input that is a little different from a given one, and still valid.
//!
//! Random inputs hardly ever hit a bound, a constant of the program, or two values that must be
//! equal. A small change to an input that came close often does.

use super::expression::FieldId;
use super::model::{Description, Field, Kind, Node, Record, Role, Table};
use super::{repair, tree};
use crate::base::random::Random;

/// Most changes are valid, but a condition may rule out nearly all of them.
const MAX_ATTEMPTS: usize = 12;
const MAX_CHANGES: usize = 3;

/// The numbers and the words that a program's source holds.
#[derive(Clone, Default)]
pub(crate) struct Constants {
    pub numbers: Vec<i64>,
    pub words: Vec<Vec<u8>>,
}

struct Varier<'a> {
    description: &'a Description,
    constants: &'a Constants,
    random: &'a mut Random,
}

impl Description {
    /// `None` if `input` does not fit, or if no change was valid.
    pub fn vary(
        &self,
        input: &[u8],
        constants: &Constants,
        random: &mut Random,
    ) -> Option<Vec<u8>> {
        let original = self.record(input, true).ok()?;
        let mut varier = Varier { description: self, constants, random };
        (0..MAX_ATTEMPTS).find_map(|_| {
            let mut record = original.clone();
            for _ in 0..=varier.random.below(MAX_CHANGES) {
                varier.change(&mut record);
            }
            repair::write(self, record).filter(|text| text != input && self.validate(text).is_ok())
        })
    }
}

impl Varier<'_> {
    /// Changes one field, in one place or in all of its places.
    fn change(&mut self, record: &mut Record) {
        let Description { fields, steps } = self.description;
        let mut values = vec![Vec::new(); fields.len()];
        tree::for_each_field(steps, record, &mut Vec::new(), &mut |_, id, cells| {
            values[id].extend_from_slice(cells)
        });
        let present: Vec<FieldId> =
            (0..fields.len()).filter(|id| !values[*id].is_empty()).collect();
        if present.is_empty() {
            return;
        }
        let id = *self.random.pick(&present);
        let (field, mut changed) = (&fields[id], values[id].clone());
        let is_alike = |other: &&FieldId| fields[**other].letters == field.letters;
        let alike: Vec<_> =
            present.iter().filter(is_alike).map(|other| &values[*other][..]).collect();
        let is_size = field.is_single() && field.role != Role::Value;
        if is_size {
            let size = self.any_of(&mut changed);
            *size = size.saturating_add(*self.random.pick(&[-1, 1, 1]));
        } else {
            self.change_values(field, &mut changed, &alike);
        }
        let mut changed = changed.into_iter();
        tree::for_each_field(steps, record, &mut Vec::new(), &mut |_, own, cells| {
            cells
                .iter_mut()
                .filter(|_| own == id)
                .zip(&mut changed)
                .for_each(|(cell, new)| *cell = new)
        });
        if is_size {
            self.lengthen(record);
        }
    }

    fn any_of<'v>(&mut self, values: &'v mut [i64]) -> &'v mut i64 {
        let last = values.len() - 1;
        let anywhere = self.random.below(values.len());
        &mut values[*self.random.pick(&[0, last, anywhere, anywhere])]
    }

    /// `alike` holds the values of each field that has the same letters, or none.
    fn change_values(&mut self, field: &Field, values: &mut [i64], alike: &[&[i64]]) {
        let (count, start) = (values.len(), self.random.below(values.len()));
        match self.random.below(if count == 1 { 1 } else { 10 }) {
            5 => values.swap(start, self.random.below(count)),
            _ if field.kind == Kind::Permutation
                || !field.marks.is_empty() && self.random.chance(30) =>
            {
                values[start..].reverse()
            }
            6 => values[start..].rotate_right(1),
            7 => {
                let (value, end) =
                    (self.value(field, values[start], alike), self.random.between(0, count as i64));
                values[start.min(end as usize)..=start.max(end as usize).min(count - 1)]
                    .fill(value);
            }
            8 | 9 => {
                let run = self.run(field, alike);
                let start = *self.random.pick(&[0, start, count.saturating_sub(run.len())]);
                values[start..].iter_mut().zip(run).for_each(|(cell, new)| *cell = new);
            }
            _ => {
                let cell = self.any_of(values);
                *cell = self.value(field, *cell, alike);
            }
        }
    }

    /// A word of the source, or values that follow each other somewhere in the input.
    fn run(&mut self, field: &Field, alike: &[&[i64]]) -> Vec<i64> {
        let spelled = |word: &Vec<u8>| {
            let place =
                |letter| field.letters.iter().position(|it| it == letter).map(|it| it as i64);
            word.iter().map(place).collect::<Option<Vec<_>>>()
        };
        let words: Vec<_> = self.constants.words.iter().filter_map(spelled).collect();
        if !words.is_empty() && self.random.chance(60) {
            return self.random.pick(&words).clone();
        }
        let other = *self.random.pick(alike);
        let anywhere = self.random.below(other.len());
        other[*self.random.pick(&[0, anywhere])..].to_vec()
    }

    /// A value in place of `old`. One outside the field's range is later moved to its bound.
    fn value(&mut self, field: &Field, old: i64, alike: &[&[i64]]) -> i64 {
        let random = &mut *self.random;
        let [first, second] = [(); 2].map(|()| {
            let values = *random.pick(alike);
            *random.pick(values)
        });
        if field.is_text() {
            return [first, random.below(field.letters.len()) as i64][random.below(2)];
        }
        let unit = 10_i64.saturating_pow(field.decimals);
        let top = field.extent.1.clamp(2.0, i64::MAX as f64) as i64;
        let small = random.between(0, 9);
        let is_useful = |it: &&i64| {
            it.abs() > 3 && (field.extent.0 - 1.0..=field.extent.1 + 1.0).contains(&(**it as f64))
        };
        let named: Vec<_> = self.constants.numbers.iter().filter(is_useful).collect();
        let near = match random.below(15) {
            0 => return i64::MIN,
            1 | 2 => return i64::MAX,
            3 => return old.saturating_neg(),
            4 => return old.saturating_add(random.between(-3, 3)),
            5 | 6 | 14 if !named.is_empty() => random.pick(&named).saturating_mul(unit),
            7 => *random.pick(&[first.saturating_add(second), first.saturating_sub(second)]),
            8 => {
                *random.pick(&[first.saturating_mul(second), first.saturating_mul(small), old / 2])
            }
            9 => old - old.checked_rem(first).unwrap_or_default(),
            10 => {
                let base = *random.pick(&[2_i64, 10]);
                base.pow(random.below(top.ilog(base) as usize + 1) as u32)
            }
            11 => old.saturating_abs().isqrt().pow(2),
            12 => small.saturating_mul(unit),
            // Ways of rounding differ at a half.
            13 if unit > 1 => {
                random.pick(&[old / unit, small]).saturating_mul(unit).saturating_add(unit / 2)
            }
            _ => first,
        };
        near.saturating_add(*random.pick(&[0, 0, -1, 1]))
    }

    /// Gives every list one more element, so that any size can grow by 1. Writing the record drops
    /// what is not needed.
    fn lengthen(&mut self, record: &mut Record) {
        for node in record {
            match node {
                Node::Table(table) if !table.cells.is_empty() => {
                    let (rows, columns) = (table.rows + 1, table.columns + 1);
                    let cell = |place: usize| match (place / columns, place % columns) {
                        (row, column) if row < table.rows && column < table.columns => {
                            table.cells[row * table.columns + column]
                        }
                        _ => *self.random.pick(&table.cells),
                    };
                    **table =
                        Table { rows, columns, cells: (0..rows * columns).map(cell).collect() };
                }
                Node::Repeat(passes) if !passes.is_empty() => {
                    passes.iter_mut().for_each(|pass| self.lengthen(pass));
                    passes.push(self.random.pick(passes).clone());
                }
                Node::Choice(_, chosen) => self.lengthen(chosen),
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variations(description: &str, input: &str, constants: &Constants) -> Vec<String> {
        let (description, mut random) = (Description::parse(description).unwrap(), Random::new(1));
        let varied =
            (0..2000).filter_map(|_| description.vary(input.as_bytes(), constants, &mut random));
        varied.map(|it| String::from_utf8(it).unwrap()).collect()
    }

    #[test]
    fn variations_reach_bounds_constants_and_other_sizes() {
        let constants = Constants { numbers: vec![77_777], words: Vec::new() };
        let all = variations("n: 1..9; a[n]: 5..1e9", "2\n10 20\n", &constants);
        for wanted in ["2\n77777 20\n", "2\n10 1000000000\n", "2\n5 20\n", "2\n20 20\n", "1\n10\n"]
        {
            assert!(all.iter().any(|it| it == wanted), "{wanted}");
        }
        assert!(all.iter().any(|it| it.starts_with("3\n10 20 ")));
    }
}
