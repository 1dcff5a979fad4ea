//! Reads and checks the values of one field.

use std::cmp::Ordering;

use super::Reader;
use super::scanner::{Scanner, canonical_number, quoted};
use crate::input::description::error::Violation;
use crate::input::description::form;
use crate::input::description::graph::disconnected_marks;
use crate::input::description::model::{Field, Kind, MAX_VALUES, Table};
use crate::input::description::number::Number;

impl Reader<'_> {
    fn bounds(&self, field: &Field) -> Result<(i64, i64), Violation> {
        let message = || format!("the range of {} overflows or is undefined", field.name);
        self.scope.bounds(field).ok_or_else(|| self.scanner.at_last_word(message()))
    }

    /// Checks a length or count that the input shows without stating it.
    pub fn check_size(&self, field: &Field, size: usize) -> Result<i64, Violation> {
        let (low, high) = self.bounds(field)?;
        if (low..=high).contains(&(size as i64)) {
            return Ok(size as i64);
        }
        let message = format!("{} is {size}, but must be in {low}..{high}", field.name);
        Err(self.scanner.at_last_word(message))
    }

    /// The length of what comes next, for the field that stands for it.
    pub fn length(&mut self, field: &Field) -> Result<i64, Violation> {
        if self.bounds(field)?.0 > 0 {
            self.scanner.skip_loose_space();
        }
        let mut ahead = self.scanner.clone();
        let length = match field.kind {
            Kind::ListLength => {
                let words = ahead.rest_of_line(false).split(u8::is_ascii_whitespace);
                words.filter(|word| !word.is_empty()).count()
            }
            Kind::LineLength => ahead.rest_of_line(false).len(),
            _ => ahead.word().len(),
        };
        self.scanner.word_start = ahead.word_start;
        self.check_size(field, length)
    }

    pub fn single(&mut self, field: &Field) -> Result<i64, Violation> {
        let mut values = Values::new(field, self.bounds(field)?, 1);
        if field.is_text() {
            values.letters(&mut self.scanner)?;
            return Ok(values.cells[0]);
        }
        let value = values.number(&mut self.scanner)?;
        match form::fault(field, &[value], 1) {
            Some((_, wanted)) => {
                let message = format!("{} is {value}, but must {wanted}", field.name);
                Err(self.scanner.at_last_word(message))
            }
            None => Ok(value),
        }
    }

    pub fn table(&mut self, field: &Field) -> Result<Table, Violation> {
        let (rows, columns) = self.scope.shape(field).ok_or_else(|| {
            let message = format!("the size of {} must be in 0..{MAX_VALUES}", field.name);
            self.scanner.at_last_word(message)
        })?;
        let start = self.scanner.clone();
        let mut values = Values::new(field, self.bounds(field)?, columns);
        values.rows(&mut self.scanner, rows)?;
        if let Some((index, message)) = values.joint_fault() {
            return Err(locate(start, field, index, columns, message));
        }
        Ok(Table { rows, columns, cells: values.cells })
    }
}

/// Finds element `index` again, which spares remembering where every element was.
fn locate(
    mut scanner: Scanner,
    field: &Field,
    index: usize,
    columns: usize,
    message: String,
) -> Violation {
    if field.has_spaces() {
        for _ in 0..index / columns.max(1) {
            scanner.rest_of_line(true);
            scanner.position += 1;
        }
        scanner.rest_of_line(true);
        return scanner.violation(scanner.word_start + index % columns.max(1), message);
    }
    let per_word = if field.is_text() { columns.max(1) } else { 1 };
    scanner.loose = true;
    for _ in 0..=index / per_word {
        scanner.word();
    }
    scanner.violation(scanner.word_start + index % per_word, message)
}

/// The values of a field so far.
struct Values<'a> {
    field: &'a Field,
    bounds: (i64, i64),
    columns: usize,
    cells: Vec<i64>,
}

impl<'a> Values<'a> {
    fn new(field: &'a Field, bounds: (i64, i64), columns: usize) -> Self {
        Self { field, bounds, columns, cells: Vec::new() }
    }

    fn rows(&mut self, scanner: &mut Scanner, rows: usize) -> Result<(), Violation> {
        for _ in 0..rows {
            let start = scanner.position;
            if !self.field.is_text() {
                for _ in 0..self.columns {
                    let value = self.number(scanner)?;
                    self.cells.push(value);
                }
            } else if self.columns > 0 {
                self.letters(scanner)?;
            }
            if self.field.is_grid() {
                scanner.end_line()?;
            }
            // Loosely, empty rows may be left out.
            if scanner.position == start {
                break;
            }
        }
        Ok(())
    }

    fn number(&self, scanner: &mut Scanner) -> Result<i64, Violation> {
        let (field, index) = (self.field, self.cells.len());
        let word = scanner.word();
        let Some(units) = canonical_number(word, field.decimals) else {
            let form = match field.decimals {
                0 => "a plain integer".into(),
                places => format!("a number with at most {places} decimals"),
            };
            let wanted = format!("{}, {form}", self.label(index));
            return Err(scanner.unexpected(scanner.word_start, &wanted));
        };
        let (low, high) = (self.bounds.0, field.high_at(index, self.bounds));
        let value = i64::try_from(units).ok();
        let diagonal = field.diagonal.filter(|_| index % (self.columns + 1) == 0);
        let allowed = |value: &i64| {
            (low..=high).contains(value) || field.marks.contains(value) || diagonal == Some(*value)
        };
        value.filter(allowed).ok_or_else(|| {
            let (label, word) = (self.label(index), quoted(word).replace('`', ""));
            let (low, high) = (self.show(low), self.show(high));
            let message = format!("{label} is {word}, but must be in {low}..{high}");
            scanner.violation(scanner.word_start, message)
        })
    }

    fn letters(&mut self, scanner: &mut Scanner) -> Result<(), Violation> {
        let field = self.field;
        let word =
            if field.has_spaces() { scanner.rest_of_line(field.is_grid()) } else { scanner.word() };
        if word.len() != self.columns {
            let name = if field.is_grid() {
                format!("{}[{}]", field.name, self.cells.len() / self.columns + 1)
            } else {
                field.name.clone()
            };
            let (found, wanted) = (word.len(), self.columns);
            let message = format!("{name} has length {found}, but must have length {wanted}");
            return Err(match word {
                [] => scanner.unexpected(scanner.word_start, &name),
                _ => scanner.violation(scanner.word_start, message),
            });
        }
        for (offset, &letter) in word.iter().enumerate() {
            let Some(index) = memchr::memchr(letter, &field.letters) else {
                let (label, letter) = (self.label(self.cells.len()), quoted(&[letter]));
                let letters = String::from_utf8_lossy(&field.letters);
                let message = format!("{label} is {letter}, but must be one of \"{letters}\"");
                return Err(scanner.violation(scanner.word_start + offset, message));
            };
            self.cells.push(index as i64);
        }
        Ok(())
    }

    /// The first fault that takes more than one element to see, with the index to blame.
    fn joint_fault(&self) -> Option<(usize, String)> {
        let (field, cells) = (self.field, &self.cells);
        let clash = |index: usize, relation: &str, earlier: usize| {
            let (label, value) = (self.label(index), self.show(cells[index]));
            let earlier = self.label(earlier);
            let message = format!("{label} is {value}, but must {relation} {earlier}");
            Some((index, message))
        };
        let (wrong_order, relation) = if field.descending {
            (Ordering::Less, "not exceed")
        } else {
            (Ordering::Greater, "not be less than")
        };
        if field.sorted
            && let Some(index) =
                cells.windows(2).position(|pair| pair[0].cmp(&pair[1]) == wrong_order)
        {
            return clash(index + 1, relation, index);
        }
        if let Some((index, wanted)) = form::fault(field, cells, self.columns) {
            let (label, value) = (self.label(index), self.show(cells[index]));
            return Some((index, format!("{label} is {value}, but must {wanted}")));
        }
        if field.distinct {
            let mut ordered: Vec<_> = cells.iter().copied().zip(0_usize..).collect();
            ordered.sort_unstable();
            let twins = ordered.windows(2).filter(|pair| pair[0].0 == pair[1].0);
            if let Some((index, earlier)) = twins.map(|pair| (pair[1].1, pair[0].1)).min() {
                return clash(index, "differ from", earlier);
            }
        }
        if let Some([first, apart]) = disconnected_marks(field, cells, self.columns) {
            return clash(apart, "be reachable from", first);
        }
        field.marks.iter().find_map(|&mark| {
            let mut places = (0..cells.len()).filter(|&index| cells[index] == mark);
            match places.next() {
                Some(first) => clash(places.next()?, "differ from the mark at", first),
                None => Some((0, format!("{} has no {}", field.name, self.show(mark)))),
            }
        })
    }

    fn label(&self, index: usize) -> String {
        let (name, columns) = (&self.field.name, self.columns.max(1));
        match self.field.dimensions.len() {
            0 => name.clone(),
            1 => format!("{name}[{}]", index + 1),
            _ => format!("{name}[{}][{}]", index / columns + 1, index % columns + 1),
        }
    }

    fn show(&self, value: i64) -> String {
        show(self.field, value)
    }
}

pub(super) fn show(field: &Field, value: i64) -> String {
    match field.letters.get(value as usize) {
        Some(&letter) => quoted(&[letter]),
        None => Number::scaled(value, field.decimals).to_string(),
    }
}
