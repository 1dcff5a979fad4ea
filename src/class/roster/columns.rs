//! Which of a roster's columns get the grades, and out of how many points.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::layout::{Kind, Layout, title_key};
use super::listed::Listed;
use super::sheet::{Row, Sheet};
use crate::error::{Error, Result};
use crate::remedy::Remedy;
use crate::text;

const GRADE_TITLES: [&str; 5] = ["grade", "score", "points", "mark", "total"];
const MAXIMUM_TITLES: [&str; 6] =
    ["maximumgrade", "maximum", "max", "maxpoints", "maxscore", "outof"];

/// What Canvas and Blackboard put after an assignment's title.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r" \(\d+\)$| \[Total Pts: (?:up to )?(?<most>[\d.,]+)[^\]]*\] ?\|\d+$";
    Regex::new(pattern).expect("the pattern is valid")
});

pub(super) struct Target {
    /// Past the last title, if the column is to be added.
    pub column: usize,
    /// Unset: the total.
    pub problem: Option<String>,
    /// One for each listed student.
    pub maxima: Vec<Option<f64>>,
    /// Unset if no maximum shows which is used.
    pub decimal_mark: Option<char>,
}

struct Search<'a> {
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
    let search = Search { sheet, layout, header: &sheet.rows[layout.header], rows };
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

/// `1,5` and `1.000,5` too. Unset for `1,000`, which could be either.
fn number(text: &str) -> Option<(f64, Option<char>)> {
    let Some(place) = text.rfind(['.', ',']) else { return Some((text.parse().ok()?, None)) };
    let (whole, fraction) = (&text[..place], &text[place + 1..]);
    if fraction.len() == 3 && !whole.contains(['.', ',']) && whole != "0" {
        return None;
    }
    let value = format!("{}.{fraction}", whole.replace(['.', ',', ' '], "")).parse().ok()?;
    Some((value, text[place..].chars().next()))
}

impl Search<'_> {
    /// Those that do not say who a student is.
    fn free_columns(&self) -> impl Iterator<Item = usize> {
        let Layout { ids, names, titles, .. } = self.layout;
        (0..titles.len()).filter(|column| !ids.contains(column) && !names.contains(column))
    }

    fn unclear(&self, why: &str) -> Error {
        let titles: Vec<_> =
            self.free_columns().map(|column| text::escape(self.header.get(column))).collect();
        let titles = text::shorten(&titles.join(", "), 400);
        self.sheet
            .mistake(self.header, format_args!("{why}; the columns are: {titles}"))
            .with(Remedy::NameColumn)
    }

    fn only(&self, columns: &[usize], what: &str) -> Result<Option<usize>> {
        match columns {
            [] | [_] => Ok(columns.first().copied()),
            _ => Err(self.unclear(&format!("several columns could be {what}"))),
        }
    }

    fn titled(&self, title: &str) -> Result<Option<usize>> {
        let own = |column: &usize| self.header.get(*column);
        let exact: Vec<_> = self.free_columns().filter(|column| own(column) == title).collect();
        let is_alike =
            |column: &usize| title_key(&SUFFIX.replace(own(column), "")) == title_key(title);
        let alike: Vec<_> = self.free_columns().filter(is_alike).collect();
        self.only(if exact.is_empty() { &alike } else { &exact }, &format!("`{title}`"))
    }

    fn for_total(&self) -> Result<usize> {
        let Layout { kind, titles, .. } = self.layout;
        let is_for_grades = |column: &usize| GRADE_TITLES.contains(&titles[*column].as_str());
        let is_assignment = |column: &usize| SUFFIX.is_match(self.header.get(*column));
        let usual: Vec<_> = self.free_columns().filter(is_for_grades).collect();
        let assignments: Vec<_> = self.free_columns().filter(is_assignment).collect();
        let is_empty = |column: usize| self.rows.iter().all(|row| row.get(column).is_empty());
        let found = match (kind, &assignments[..]) {
            (Kind::Moodle, _) if usual.is_empty() => {
                self.worksheet_maximum().map(|column| column - 1)
            }
            (Kind::Moodle, _) => usual.first().copied(),
            (_, [only]) if is_empty(*only) => Some(*only),
            (Kind::Other, []) => self.only(&usual, "for the grades")?.or(Some(titles.len())),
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
        let found: Vec<_> = self.free_columns().filter(is_maximum).collect();
        if found.len() == 1 { found.first().copied() } else { None }
    }

    fn target(&self, column: usize, problem: Option<&&str>) -> Result<Target> {
        let Layout { kind, points_row, .. } = self.layout;
        let in_title =
            SUFFIX.captures(self.header.get(column)).and_then(|parts| parts.name("most"));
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
