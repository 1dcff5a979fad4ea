//! `grades.csv`.

use super::class::remarks;
use super::style::points;
use crate::base::error::{Context, Result};
use crate::base::model::Verdict;
use crate::base::text::{BYTE_ORDER_MARK, escape};
use crate::workflows::class::{Entry, Gradebook};

/// Text that no spreadsheet takes for a formula, even one that splits cells at semicolons.
fn inert(text: &str) -> String {
    let guard = |piece: &str| {
        let is_formula = piece
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{piece}") } else { piece.to_owned() }
    };
    escape(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}

pub(super) fn render(book: &Gradebook) -> Result<Vec<u8>> {
    // Without the mark, Excel reads the file in the system's legacy code page.
    let mut sheet = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(BYTE_ORDER_MARK.to_vec());
    let mut header = vec!["student".to_owned()];
    for id in &book.problems {
        header.extend([id.clone(), format!("{id} verdict"), format!("{id} cases passed")]);
    }
    header.extend(["total", "notes"].map(String::from));
    // They come last, so that the other columns have the same places in every class.
    let is_from_platform =
        book.results.iter().any(|entry| entry.student.id.is_some() || entry.late);
    if is_from_platform {
        header.extend(["student id", "late"].map(String::from));
    }
    sheet.write_record(header.iter().map(|name| inert(name))).context("grades.csv")?;
    for entries in book.by_student() {
        let (student, is_late) = (&entries[0].student, entries.iter().any(|entry| entry.late));
        let mut row = vec![inert(&student.name)];
        for id in &book.problems {
            let entry = entries.iter().find(|entry| entry.report.problem == *id);
            row.extend(entry.map(cells).unwrap_or_default());
        }
        let note = |(subject, remark)| format!("{subject}: {remark}");
        let notes: Vec<_> = remarks(book, entries).into_iter().map(note).collect();
        row.extend([
            book.total(entries).map(points).unwrap_or_default(),
            inert(&notes.join(" | ")),
        ]);
        if is_from_platform {
            row.push(inert(student.id.as_deref().unwrap_or_default()));
            row.push(if is_late { "yes" } else { "" }.to_owned());
        }
        sheet.write_record(row).context("grades.csv")?;
    }
    sheet.into_inner().context("grades.csv")
}

/// Points, verdict and cases passed.
fn cells(entry: &Entry) -> [String; 3] {
    let passed = entry.report.count(Verdict::Accepted).to_string();
    match entry.grade() {
        Some(score) => [points(score), entry.verdict().to_string(), passed],
        // An empty cell, as a zero would be a wrong grade.
        None => [String::new(), entry.verdict().to_string(), String::new()],
    }
}
