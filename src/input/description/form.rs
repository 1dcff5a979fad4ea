//! What the cells of a field must be like beyond their range, and how to make them so.
//!
//! The generator and the shrinker both draw or edit freely, and then call [`impose`]. Where that
//! cannot succeed, the reader finds the [`fault`].

use super::model::{Field, Form};
use super::primes;

pub(super) fn impose(field: &Field, bounds: (i64, i64), cells: &mut [i64], columns: usize) {
    match field.form {
        Form::Any => {}
        Form::Prime => make_primes(field, bounds, cells),
        Form::Balanced => balance(cells),
        Form::Integer => make_integer(field, cells),
    }
    if field.sorted {
        cells.sort_unstable();
    }
    if field.descending {
        cells.reverse();
    }
    if !field.is_grid() {
        space_words(field, cells);
    } else if cells.len() == columns * columns {
        for at in 0..cells.len() {
            cells[at] = mirrored(field, cells, at, columns);
        }
    }
}

/// A value of the field's form that stands alone. `None` if the range has none that will do.
pub(super) fn single(field: &Field, bounds: (i64, i64), value: i64) -> Option<i64> {
    if field.form == Form::Prime { primes::near(value, bounds) } else { Some(value) }
}

/// The first cell to blame, and what it must do.
pub(super) fn fault(field: &Field, cells: &[i64], columns: usize) -> Option<(usize, &'static str)> {
    let first = |is_wrong: &dyn Fn(usize) -> bool| (0..cells.len()).find(|&at| is_wrong(at));
    if field.symmetric || field.diagonal.is_some() {
        if cells.len() != columns * columns {
            return first(&|_| true).map(|at| (at, "be in a square grid"));
        } else if let Some(at) = first(&|at| cells[at] != mirrored(field, cells, at, columns)) {
            let is_diagonal = at / columns == at % columns;
            return Some((
                at,
                if is_diagonal { "be the diagonal's value" } else { "equal its mirror image" },
            ));
        }
    }
    let wanted = match field.form {
        Form::Any => return None,
        Form::Prime => return first(&|at| !primes::is_prime(cells[at])).map(|at| (at, "be prime")),
        Form::Balanced => "keep the brackets balanced",
        Form::Integer => "be part of a plain integer",
    };
    // These two forms ignore the bounds, and change only what breaks them.
    let mut formed = cells.to_vec();
    impose(field, (0, 0), &mut formed, 0);
    first(&|at| formed[at] != cells[at]).map(|at| (at, wanted))
}

/// What a cell of a square grid must hold, given those before it.
fn mirrored(field: &Field, cells: &[i64], at: usize, columns: usize) -> i64 {
    let (row, column) = (at / columns, at % columns);
    match field.diagonal {
        Some(value) if row == column => value,
        _ if field.symmetric && column < row => cells[column * columns + row],
        _ => cells[at],
    }
}

fn make_primes(field: &Field, (mut low, high): (i64, i64), cells: &mut [i64]) {
    let mut order: Vec<_> = (0..cells.len()).collect();
    order.sort_by_key(|&at| cells[at]);
    for at in order {
        let Some(prime) = primes::near(cells[at], (low, high)) else { return };
        cells[at] = prime;
        if field.distinct {
            low = prime + 1;
        }
    }
}

/// Opening brackets are even, and each one's partner is the next value.
fn balance(cells: &mut [i64]) {
    let (length, mut open) = (cells.len(), Vec::new());
    for (at, cell) in cells.iter_mut().enumerate() {
        let closes = *cell % 2 == 1 || open.len() == length - at;
        if let Some(opening) = open.pop_if(|_| closes) {
            *cell = opening + 1;
        } else {
            *cell -= *cell % 2;
            open.push(*cell);
        }
    }
}

fn make_integer(field: &Field, cells: &mut [i64]) {
    let minus = memchr::memchr(b'-', &field.letters).map(|index| index as i64);
    let has_sign = cells.len() > 1 && Some(cells[0]) == minus;
    let digits = &mut cells[usize::from(has_sign)..];
    for digit in digits.iter_mut().filter(|digit| Some(**digit) == minus) {
        *digit -= 1;
    }
    if has_sign || digits.len() > 1 {
        digits[0] = digits[0].max(1);
    }
}

/// Spaces only between words and one at a time, which is legal however a statement means "text".
fn space_words(field: &Field, cells: &mut [i64]) {
    let Some(space) = memchr::memchr(b' ', &field.letters).map(|index| index as i64) else {
        return;
    };
    let letter = i64::from(space == 0 && field.letters.len() > 1);
    for at in 0..cells.len() {
        if cells[at] == space && (at == 0 || at + 1 == cells.len() || cells[at - 1] == space) {
            cells[at] = letter;
        }
    }
}
