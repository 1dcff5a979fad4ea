//! A CSV file as cells that know their place in its text, so that all others can stay as they are.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::base::error::{Context, Error, Result, bail};
use crate::base::{files, text};

const SEPARATORS: [u8; 3] = *b",;\t";
/// How the files of Excel and LibreOffice begin, old and new.
const WORKBOOK_SIGNS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

pub(super) struct Sheet {
    pub path: String,
    /// In UTF-8, after a byte-order mark if the file had any.
    pub text: Arc<str>,
    pub separator: char,
    /// Without those that are blank.
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    /// From 1.
    pub line: usize,
    pub cells: Vec<Cell>,
}

pub(super) struct Cell {
    /// Without the blanks around it.
    pub text: String,
    pub span: Range<usize>,
}

impl Row {
    /// Empty past the row's end.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }
}

impl Sheet {
    /// The file as it reads with each separator.
    pub fn readings(path: &Path) -> Result<Vec<Self>> {
        let (saved, shown) = (files::read(path)?, files::shown(path));
        if WORKBOOK_SIGNS.iter().any(|sign| saved.starts_with(sign)) {
            bail!("{shown} is a workbook; save it as CSV in UTF-8");
        }
        let mut bytes = Vec::new();
        if encoding_rs::Encoding::for_bom(&saved).is_some() {
            bytes.extend(text::BYTE_ORDER_MARK);
        }
        text::decoded(&saved[..]).read_to_end(&mut bytes).at(path)?;
        let fault = bytes
            .utf8_chunks()
            .next()
            .map_or(0, |chunk| chunk.valid().find('\0').unwrap_or(chunk.valid().len()));
        if fault < bytes.len() {
            let line = bytes[..fault].iter().filter(|byte| **byte == b'\n').count() + 1;
            bail!("{shown}:{line}: not UTF-8; save it as CSV in UTF-8");
        }
        let text: Arc<str> = String::from_utf8_lossy(&bytes).into();
        let reading = |separator: u8| {
            let rows = rows(&text, separator);
            Self { path: shown.clone(), text: text.clone(), separator: separator.into(), rows }
        };
        Ok(SEPARATORS.map(reading).into())
    }

    pub fn mistake(&self, row: &Row, message: impl std::fmt::Display) -> Error {
        Error::new(format!("{}:{}: {message}", self.path, row.line))
    }

    /// Fails if a row's cells may not be in the columns of `header`.
    pub fn check_rows(&self, header: usize) -> Result<()> {
        let width = self.rows[header].cells.len();
        for row in &self.rows[header..] {
            for (column, cell) in row.cells.iter().enumerate() {
                let written = self.text[cell.span.clone()].trim_end();
                if written.starts_with('"')
                    && (written.len() == 1
                        || !written.ends_with('"')
                        || written.matches('"').count() % 2 == 1)
                {
                    return Err(self.mistake(row, "a quotation mark is not closed"));
                } else if column >= width && !cell.text.is_empty() {
                    let message = format!(
                        "this row has more cells than the {width} titles; put quotation marks \
                         around a cell that contains {:?}",
                        self.separator
                    );
                    return Err(self.mistake(row, message));
                }
            }
        }
        Ok(())
    }
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let mut read = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut start, mut field, mut length) = (read, vec![0; text.len() + 1], 0);
    let (mut rows, mut cells) = (Vec::new(), Vec::<Cell>::new());
    let (mut line, mut counted) = (1, 0);
    loop {
        let (result, taken, given) =
            reader.read_field(&text.as_bytes()[read..], &mut field[length..]);
        (read, length) = (read + taken, length + given);
        let ends_row = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            ReadFieldResult::End => return rows,
        };
        // All but the file's last field are read with the byte that ends them.
        let end = read - taken.min(1);
        if cells.is_empty() {
            start = end - text[start..end].trim_start_matches(['\r', '\n']).len();
        }
        cells.push(Cell {
            text: String::from_utf8_lossy(&field[..length]).trim().to_owned(),
            span: start..end,
        });
        (start, length) = (read, 0);
        if ends_row {
            let cells = std::mem::take(&mut cells);
            line += text[counted..cells[0].span.start].matches('\n').count();
            counted = cells[0].span.start;
            if cells.iter().any(|cell| !cell.text.is_empty()) {
                rows.push(Row { line, cells });
            }
        }
    }
}
