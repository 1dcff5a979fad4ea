//! Writes an input in the one layout that the validator accepts.

use super::model::{Field, Table};
use super::number::Number;

#[derive(Default)]
pub(super) struct Text {
    pub bytes: Vec<u8>,
}

impl Text {
    pub fn word(&mut self, word: &str) {
        self.separate();
        self.bytes.extend_from_slice(word.as_bytes());
    }

    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
    }

    pub fn single(&mut self, field: &Field, value: i64) {
        if field.is_written() {
            self.row(field, &[value]);
        }
    }

    pub fn table(&mut self, field: &Field, table: &Table) {
        for row in 0..table.rows {
            self.row(field, &table.cells[row * table.columns..][..table.columns]);
            if field.is_grid() {
                self.end_line();
            }
        }
    }

    fn row(&mut self, field: &Field, values: &[i64]) {
        for (index, &value) in values.iter().enumerate() {
            if field.is_text() {
                if index == 0 {
                    self.separate();
                }
                self.bytes.extend(field.letters.get(value as usize));
            } else if field.decimals == 0 {
                self.integer(value);
            } else {
                self.word(&Number::scaled(value, field.decimals).to_string());
            }
        }
    }

    /// Without `format!`, which would take most of the time spent on a large input.
    fn integer(&mut self, value: i64) {
        self.separate();
        if value < 0 {
            self.bytes.push(b'-');
        }
        let start = self.bytes.len();
        let mut rest = value.unsigned_abs();
        while rest > 0 || self.bytes.len() == start {
            self.bytes.push(b'0' + (rest % 10) as u8);
            rest /= 10;
        }
        self.bytes[start..].reverse();
    }

    fn separate(&mut self) {
        if self.bytes.last().is_some_and(|&last| last != b'\n') {
            self.bytes.push(b' ');
        }
    }
}
