//! What the cells of a field must be like beyond their range, and how to make them so.
//!
//! The generator and the shrinker both draw or edit freely, and then call [`impose`].

use super::model::Field;

pub(super) fn impose(field: &Field, cells: &mut [i64]) {
    if !field.is_grid() {
        space_words(field, cells);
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
