//! The pieces that all terminal reports are made of.

use std::fmt::Display;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::model::{Bytes, DiffLine, Side, Time, Verdict};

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

pub(super) fn indent(text: &str, spaces: usize) -> String {
    text.lines().map(|line| format!("{:spaces$}{line}\n", "")).collect()
}

/// Columns that line up, whatever the script or colour.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let width = |cell: &String| anstream::adapter::strip_str(cell).map(UnicodeWidthStr::width).sum::<usize>();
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
    cells.into_iter().map(|cell| paint(DIM, crate::text::escape(cell.as_ref()))).collect()
}

/// `-` marks what was expected, `+` what was printed.
pub(super) fn diff(lines: &[DiffLine]) -> String {
    let digits = lines.iter().map(|line| line.line.to_string().len()).max().unwrap_or(0);
    let row = |line: &DiffLine| {
        let (mark, style) = match line.side {
            Side::Both => (' ', DIM),
            Side::Expected => ('-', GOOD),
            Side::Actual => ('+', BAD),
        };
        paint(style, format_args!("{mark} {:>digits$}   {}", line.line, line.text)) + "\n"
    };
    lines.iter().map(row).collect()
}

/// A command line that can be pasted into a shell.
pub(crate) fn command_line(words: &[impl AsRef<str>]) -> String {
    let quoted = |word: &str| {
        let is_plain =
            !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=+,".contains(c));
        if is_plain { word.to_owned() } else { shlex::try_quote(word).unwrap_or_default().into_owned() }
    };
    crate::text::escape(words.iter().map(|word| quoted(word.as_ref())).collect::<Vec<_>>().join(" "))
}
