//! A sheet's text with holes in place of some cells, so that all others stay byte for byte.

use serde::{Deserialize, Serialize};

use super::sheet::Sheet;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Template<T> {
    holes: Vec<Hole<T>>,
    rest: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct Hole<T> {
    /// The text since the last hole.
    before: String,
    /// The cell as it was written.
    original: String,
    purpose: T,
}

impl<T> Template<T> {
    /// Each hole has its row's place and its column. A row that is too short gets empty cells.
    pub fn new(sheet: &Sheet, mut wanted: Vec<((usize, usize), T)>) -> Self {
        wanted.sort_by_key(|(position, _)| *position);
        let (mut holes, mut copied, mut previous) = (Vec::new(), 0, None);
        for ((row, column), purpose) in wanted {
            let cells = &sheet.rows[row].cells;
            let end = cells.last().map_or(0, |cell| cell.span.end);
            let span = cells.get(column).map_or(end..end, |cell| cell.span.clone());
            let last_column = match previous.replace((row, column)) {
                Some((same_row, column)) if same_row == row => column.max(cells.len() - 1),
                _ => cells.len() - 1,
            };
            let padding = sheet.separator.to_string().repeat(column.saturating_sub(last_column));
            let before = sheet.text[copied..span.start].to_owned() + &padding;
            copied = span.end;
            holes.push(Hole { before, original: sheet.text[span].to_owned(), purpose });
        }
        Self { holes, rest: sheet.text[copied..].to_owned() }
    }

    /// A hole for which `cell` gives nothing gets back what it had.
    pub fn fill(&self, mut cell: impl FnMut(&T) -> Option<String>) -> String {
        let mut text = String::new();
        for Hole { before, original, purpose } in &self.holes {
            text += before;
            text += cell(purpose).as_ref().unwrap_or(original);
        }
        text + &self.rest
    }
}
