//! Which of a roster's columns get the grades, and out of how many points.

use super::layout::{Kind, Layout, title_key};
use super::listed::Listed;
use super::sheet::{Row, Sheet};
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::text::{self, LazyRegex};

/// Such a column is taken for the total only if it is empty, as it may be the whole course's.
const SCORE_TITLES: [&str; 4] = ["score", "points", "mark", "total"];
#[rustfmt::skip]
const MAXIMUM_TITLES: [&str; 10] = [
    "maximumgrade", "maximumpoints", "maximumscore", "maximum", "maxgrade", "maxpoints", "maxscore",
    "max", "outof", "pointspossible",
];

/// What Canvas and Blackboard put after an assignment's title.
static PLATFORM_SUFFIX: LazyRegex = LazyRegex::new(r" \(\d+\)$| \[Total Pts: .*$");
/// As in `Lab [Total Pts: 10 Score] |123`, `Grade (out of 10)` and `Grade /10`.
static MAXIMUM_SUFFIX: LazyRegex = LazyRegex::new(concat!(
    r"(?i)(?: \[Total Pts: (?:up to )?| ?\((?:out of|max\.?) | \(?/ ?)",
    r"([\d.,]+)(?:\)?$| .*\|\d+$)"
));

pub(super) struct Target {
    /// Past the last title, if the column is to be added.
    pub column: usize,
    /// `None` means the total.
    pub problem: Option<String>,
    /// One for each listed student.
    pub maxima: Vec<Option<f64>>,
    /// `None` if no maximum shows which is used.
    pub decimal_mark: Option<char>,
}

struct ColumnSearch<'a> {
    sheet: &'a Sheet,
    layout: &'a Layout,
    header: &'a Row,
    rows: Vec<&'a Row>,
}

pub(super) fn targets(
    sheet: &Sheet,
    layout: &Layout,
    students: &[Listed],
    named: Option<&str>,
    problems: &[&str],
) -> Result<Vec<Target>> {
    let rows = students.iter().map(|listed| &sheet.rows[listed.row]).collect();
    let search = ColumnSearch { sheet, layout, header: &sheet.rows[layout.header], rows };
    if let Some(title) = named {
        let column = search
            .titled(title)?
            .ok_or_else(|| search.unclear(&format!("no column has the title `{title}`")))?;
        return Ok(vec![search.target(column, None)?]);
    }
    let mut targets = Vec::new();
    for id in problems {
        if let Some(column) = search.titled(id)? {
            targets.push(search.target(column, (problems.len() > 1).then_some(id))?);
        }
    }
    if targets.is_empty() {
        targets.push(search.target(search.for_total()?, None)?);
    }
    Ok(targets)
}

/// Blackboard has words for it.
pub(super) fn holds_no_grade(cell: &str) -> bool {
    ["", "-", "Needs Grading"].contains(&cell)
}

/// `1,5` and `1.000,5` too. `None` for `1,000`, which could be either.
pub(super) fn number(text: &str) -> Option<(f64, Option<char>)> {
    let Some(place) = text.rfind(['.', ',']) else { return Some((text.parse().ok()?, None)) };
    let (whole, fraction) = (&text[..place], &text[place + 1..]);
    if fraction.len() == 3 && !whole.contains(['.', ',']) && whole != "0" {
        return None;
    }
    let value = format!("{}.{fraction}", whole.replace(['.', ',', ' '], "")).parse().ok()?;
    Some((value, text[place..].chars().next()))
}

impl ColumnSearch<'_> {
    /// A column's title as a key, without what follows the assignment's name.
    fn bare_title(&self, column: usize) -> String {
        let title = MAXIMUM_SUFFIX.replace(self.header.get(column), "");
        title_key(&PLATFORM_SUFFIX.replace(&title, ""))
    }

    fn unclear(&self, why: &str) -> Error {
        let titles: Vec<_> = self
            .layout
            .free_columns()
            .map(|column| text::escape(self.header.get(column)))
            .collect();
        let titles = text::shorten(&titles.join(", "), 400);
        self.sheet
            .mistake(self.header, format_args!("{why}; the columns are: {titles}"))
            .with(Suggestion::NameColumn)
    }

    fn only(&self, columns: &[usize], what: &str) -> Result<Option<usize>> {
        match columns {
            [] | [_] => Ok(columns.first().copied()),
            _ => Err(self.unclear(&format!("several columns could be {what}"))),
        }
    }

    fn columns_that(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        self.layout.free_columns().filter(|column| is_wanted(*column)).collect()
    }

    fn titled(&self, title: &str) -> Result<Option<usize>> {
        let exact = self.columns_that(|column| self.header.get(column) == title);
        let alike = self.columns_that(|column| self.bare_title(column) == title_key(title));
        self.only(if exact.is_empty() { &alike } else { &exact }, &format!("`{title}`"))
    }

    fn for_total(&self) -> Result<usize> {
        let is_empty = |column: usize| self.rows.iter().all(|row| holds_no_grade(row.get(column)));
        let usual = self.columns_that(|column| match &*self.bare_title(column) {
            "grade" => true,
            title => SCORE_TITLES.contains(&title) && is_empty(column),
        });
        let assignments =
            self.columns_that(|column| PLATFORM_SUFFIX.is_match(self.header.get(column)));
        let found = match (self.layout.kind, &assignments[..]) {
            (Kind::Moodle, _) if usual.is_empty() => {
                self.worksheet_maximum().map(|column| column - 1)
            }
            (Kind::Moodle, _) => usual.first().copied(),
            (_, [only]) if is_empty(*only) => Some(*only),
            (Kind::Other, []) => {
                self.only(&usual, "for the grades")?.or(Some(self.layout.titles.len()))
            }
            _ => None,
        };
        found.ok_or_else(|| self.unclear("it is not clear which column is for these grades"))
    }

    /// In any language, it is the one column with the same number in every row.
    fn worksheet_maximum(&self) -> Option<usize> {
        let is_maximum = |column: &usize| {
            let first = self.rows[0].get(*column);
            number(first).is_some() && self.rows.iter().all(|row| row.get(*column) == first)
        };
        let found: Vec<_> = self.layout.free_columns().filter(is_maximum).collect();
        if found.len() == 1 { found.first().copied() } else { None }
    }

    fn target(&self, column: usize, problem: Option<&&str>) -> Result<Target> {
        let Layout { kind, points_row, .. } = self.layout;
        let in_title =
            MAXIMUM_SUFFIX.captures(self.header.get(column)).and_then(|parts| parts.get(1));
        let maximum_column = match kind {
            _ if problem.is_some() => None,
            Kind::Moodle => self.layout.column(&MAXIMUM_TITLES).or(Some(column + 1)),
            _ => self.layout.column(&MAXIMUM_TITLES),
        };
        let (mut maxima, mut decimal_mark) = (Vec::new(), None);
        for own in &self.rows {
            let (row, written) = match (maximum_column, points_row, in_title) {
                (Some(column), ..) => (*own, own.get(column)),
                (_, Some(row), _) => (&self.sheet.rows[*row], self.sheet.rows[*row].get(column)),
                (.., title) => (self.header, title.map_or("", |most| most.as_str())),
            };
            let maximum = number(written).filter(|(most, _)| most.is_finite() && *most > 0.0);
            if maximum.is_none() && (!written.is_empty() || *kind == Kind::Moodle) {
                let (title, written) =
                    (text::escape(self.header.get(column)), text::escape(written));
                let message = format!(
                    "the maximum for `{title}` is `{written}`, and not a plain number above 0"
                );
                return Err(self.sheet.mistake(row, message));
            }
            decimal_mark = decimal_mark.or(maximum.and_then(|(_, mark)| mark));
            maxima.push(maximum.map(|(most, _)| most));
        }
        Ok(Target { column, problem: problem.map(ToString::to_string), maxima, decimal_mark })
    }
}
