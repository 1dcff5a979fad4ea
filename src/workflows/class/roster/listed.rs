//! The students that a roster lists.

use super::layout::{Kind, Layout, participant_id};
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::text;
use crate::workflows::class::student::Student;

pub(super) struct Listed {
    /// Its place in the sheet.
    pub row: usize,
    pub student: Student,
    /// Every id that the row has, e-mail addresses too.
    pub ids: Vec<String>,
}

pub(super) fn students(sheet: &Sheet, layout: &Layout) -> Result<Vec<Listed>> {
    let listed = |(place, row): (usize, &Row)| {
        let cells = |columns: &[usize]| -> Vec<_> {
            let texts = columns.iter().map(|column| text::escape(row.get(*column)));
            texts.filter(|text| !text.is_empty()).collect()
        };
        let (mut ids, name) = (cells(&layout.ids), cells(&layout.names).join(" "));
        let name = if name.is_empty() { ids.first()?.clone() } else { name };
        if let (Kind::Moodle, Some(id)) = (layout.kind, participant_id(row.get(0))) {
            ids.insert(0, id.to_owned());
        }
        let student = Student { name, id: ids.first().cloned() };
        // Canvas has rows for its settings.
        let is_student =
            Some(place) != layout.points_row && (layout.kind != Kind::Canvas || !ids.is_empty());
        is_student.then_some(Listed { row: place, student, ids })
    };
    let all: Vec<_> =
        sheet.rows.iter().enumerate().skip(layout.header + 1).filter_map(listed).collect();
    if all.is_empty() {
        return Err(sheet.mistake(
            &sheet.rows[layout.header],
            "the roster lists no student below its column titles",
        ));
    }
    Ok(all)
}
