//! The pieces that all terminal reports are made of.

use std::fmt::Display;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::base::model::{Bytes, CaseResult, DiffLine, Side, Time, Verdict};
use crate::base::suggestion::Note;
use crate::base::text::{escape, escape_lines};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const ODD: Style = AnsiColor::Yellow.on_default();

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(super) fn colour_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD.bold(),
        Verdict::Skipped => DIM,
        Verdict::Ran | Verdict::JudgeError => ODD.bold(),
        _ => BAD.bold(),
    }
}

pub(super) fn code(verdict: Verdict) -> String {
    paint(colour_of(verdict), verdict)
}

pub(super) fn time(ms: f64) -> Time {
    Time(Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default())
}

pub(super) fn memory(kib: u64) -> Bytes {
    Bytes(kib.saturating_mul(1024))
}

/// A score to two decimals, without trailing zeroes.
pub(super) fn points(score: f64) -> String {
    ((score * 100.0).round() / 100.0 + 0.0).to_string()
}

pub(super) fn out_of(score: f64, most: Option<f64>) -> String {
    most.map_or(points(score), |most| format!("{} / {}", points(score), points(most)))
}

/// Why a case came out as it did, with its points if it earned only a part.
pub(super) fn reason(case: &CaseResult) -> String {
    if !case.partial {
        return case.message.clone();
    }
    let mut text = "part credit".to_owned();
    if let Some(score) = case.score
        && case.max_score != Some(0.0)
    {
        text += &format!(", {} points", out_of(score, case.max_score));
    }
    if case.message.is_empty() { text } else { format!("{text}: {}", case.message) }
}

/// What goes under a failing case's line: its diff, its last words and its hint.
pub(super) fn details(case: &CaseResult) -> String {
    diff(&case.diff) + &indent(&case.detail, 0) + &hint(case)
}

pub(super) fn hint(case: &CaseResult) -> String {
    case.hint.iter().map(|hint| format!("{} {hint}\n", paint(ODD, "hint:"))).collect()
}

pub(super) fn indent(text: &str, spaces: usize) -> String {
    text.lines().map(|line| format!("{:spaces$}{line}\n", "")).collect()
}

/// Columns that line up, whatever the script or colour.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows = Vec::from_iter(rows);
    let width = |cell: &String| {
        anstream::adapter::strip_str(cell).map(UnicodeWidthStr::width).sum::<usize>()
    };
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    // A row's last cell may run on, and does not widen its column.
    let inner = |column: usize| {
        rows.iter().filter(move |row| column + 1 < row.len()).map(move |row| width(&row[column]))
    };
    let widths: Vec<_> = (0..columns).map(|column| inner(column).max().unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, room)| format!("{cell}{:1$}", "", room.saturating_sub(width(cell)) + 2));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub(super) fn heading(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    cells.into_iter().map(|cell| paint(DIM, escape(cell.as_ref()))).collect()
}

/// `-` marks what was expected, `+` what was printed.
pub(super) fn diff(lines: &[DiffLine]) -> String {
    let digits = lines.iter().map(|line| line.line.to_string().len()).max().unwrap_or(0);
    let mut text = String::new();
    for line in lines {
        let (sign, style) = match line.side {
            Side::Both => (' ', DIM),
            Side::Expected => ('-', GOOD),
            Side::Actual => ('+', BAD),
        };
        let margin = format!("{sign} {:>digits$}   ", line.line);
        let [start, part, rest] = split_at_mark(line);
        if part.is_empty() || part == line.text {
            text += &(paint(style, margin + &line.text) + "\n");
            continue;
        }
        let column = margin.len() + start.width();
        text += &paint(style, margin + &start);
        text += &(paint(style.bold(), &part) + &paint(style, rest) + "\n");
        let carets = paint(style, "^".repeat(part.width().max(1)));
        text += &format!("{:column$}{carets}\n", "");
    }
    for (side, sign, whose) in [(Side::Expected, '-', "answer"), (Side::Actual, '+', "output")] {
        if !lines.is_empty() && lines.iter().all(|line| line.side != side) {
            text += &paint(DIM, format_args!("{sign} {:digits$}   (the {whose} ends here)", ""));
            text += "\n";
        }
    }
    text
}

/// The text before the differing part, that part, and the text after it.
fn split_at_mark(line: &DiffLine) -> [String; 3] {
    let (from, to) = line.mark.unwrap_or_default();
    let mut characters = line.text.chars();
    let start = characters.by_ref().take(from).collect();
    let part = characters.by_ref().take(to.saturating_sub(from)).collect();
    [start, part, characters.collect()]
}

/// A title in bold, with `body` indented below it.
pub(super) fn section(title: &str, body: &str) -> String {
    format!("{}\n{}", paint(BOLD, title), indent(body, 4))
}

/// A line for each note.
pub(super) fn notes(notes: &[Note]) -> String {
    let line = |note: &Note| format!("{} {}\n", paint(ODD, "note:"), escape_lines(&note.text));
    notes.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_have_at_most_two_decimals_and_no_negative_zero() {
        assert_eq!([100.0, 2.0 / 3.0, -0.001, 0.1 + 0.2].map(points), ["100", "0.67", "0", "0.3"]);
    }

    #[test]
    fn columns_line_up_whatever_their_colour_and_script() {
        let rows = [vec![paint(BOLD, "ann"), "1".into()], vec!["李明浩".into(), "2".into()]];
        let shown = anstream::adapter::strip_str(&table(rows)).to_string();
        assert_eq!(shown, "ann     1\n李明浩  2\n");
    }
}
