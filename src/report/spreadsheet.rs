//! `grades.csv`.

use super::class::remark;
use super::style::points;
use crate::class::{Gradebook, total};
use crate::error::{Context, Result};
use crate::model::Verdict;
use crate::text::{BYTE_ORDER_MARK, escape};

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
    let mut sheet =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(BYTE_ORDER_MARK.to_vec());
    let per_problem = book
        .problems
        .iter()
        .flat_map(|id| [id.clone(), format!("{id} verdict"), format!("{id} cases passed")]);
    let header =
        ["student".to_owned()].into_iter().chain(per_problem).chain(["total".to_owned(), "notes".to_owned()]);
    sheet.write_record(header.map(|name| inert(&name))).context("grades.csv")?;
    for entries in book.by_student() {
        let mut row = vec![inert(&entries[0].student)];
        for id in &book.problems {
            row.extend(
                match entries.iter().map(|entry| &entry.report).find(|report| report.problem == *id) {
                    // An empty cell, as a zero would be a wrong grade.
                    Some(report) if report.has_judge_error() => {
                        [String::new(), Verdict::JudgeError.to_string(), String::new()]
                    }
                    Some(report) => [
                        points(report.score),
                        report.verdict.to_string(),
                        report.count(Verdict::Accepted).to_string(),
                    ],
                    None => Default::default(),
                },
            );
        }
        let notes: Vec<_> = entries
            .iter()
            .filter_map(|entry| Some(format!("{}: {}", entry.report.problem, remark(entry)?)))
            .collect();
        row.extend([total(entries).map(points).unwrap_or_default(), inert(&notes.join(" | "))]);
        sheet.write_record(row).context("grades.csv")?;
    }
    sheet.into_inner().context("grades.csv")
}
