//! Finding a roster's row of titles, and the columns that say who is who.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::sheet::{Row, Sheet};
use crate::base::error::{Result, bail};
use crate::workflows::class::student::plain_words;

/// So many rows may stand above the titles.
const MAX_TITLE_ROWS: usize = 20;
/// Moodle's identifier, name, status, grade, maximum and two dates.
const LEAST_WORKSHEET_COLUMNS: usize = 5;

#[rustfmt::skip]
const ID_TITLES: [&str; 22] = [
    "identifier", "id", "studentid", "userid", "idnumber", "studentnumber", "studentno", "sid",
    "sisuserid", "sisloginid", "username", "user", "login", "netid", "github", "githubusername",
    "matriculationnumber", "matrikelnummer", "email", "emailaddress", "emailadresse", "mail",
];
#[rustfmt::skip]
const FULL_NAME_TITLES: [&str; 7] = [
    "fullname", "student", "studentname", "vollstandigername", "nomcomplet", "nombrecompleto",
    "nomecompleto",
];
/// In the order in which a name is put together.
#[rustfmt::skip]
const NAME_PART_TITLES: [&str; 16] = [
    "firstname", "givenname", "first", "vorname", "prenom", "nombre", "nome", "name", "naam", "nom",
    "lastname", "familyname", "surname", "last", "nachname", "apellidos",
];
#[rustfmt::skip]
const TIME_TITLES: [&str; 5] = [
    "lastmodifiedsubmission", "submitted", "submittedat", "submissiontime", "timestamp",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// The first column holds a word and the participant's id.
    Moodle,
    Canvas,
    Other,
}

pub(super) struct Layout {
    pub kind: Kind,
    /// The place of the row of titles.
    pub header: usize,
    /// Each title in lower case, with only its letters and digits.
    pub titles: Vec<String>,
    /// The first is the platform's own.
    pub ids: Vec<usize>,
    /// Together they give a name.
    pub names: Vec<usize>,
    /// The place of the row with each column's maximum.
    pub points_row: Option<usize>,
}

pub(super) fn title_key(title: &str) -> String {
    plain_words(title).concat()
}

/// `123` for `Participant 123`, in any language.
pub(super) fn participant_id(identifier: &str) -> Option<&str> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_word = word.trim().chars().count() > 1
        && !word.starts_with(char::is_lowercase)
        && !word.contains(|c: char| c.is_ascii_digit())
        && word.contains(|c: char| c.is_alphabetic() && !c.is_ascii_uppercase());
    (is_word && word.len() < identifier.len()).then(|| &identifier[word.len()..])
}

impl Layout {
    /// The reading and the row in which the most titles are known.
    pub fn find(mut readings: Vec<Sheet>) -> Result<(Sheet, Self)> {
        let mut found = Vec::new();
        for (place, sheet) in readings.iter().enumerate() {
            let layouts = (0..sheet.rows.len().min(MAX_TITLE_ROWS)).map(|row| Self::at(sheet, row));
            found.extend(layouts.filter(|it| it.known_columns() > 0).map(|it| (place, it)));
        }
        // A file of one column reads alike with every separator, unless a cell holds one.
        found.sort_by_cached_key(|(place, layout)| {
            let is_broken = readings[*place].check_rows(layout.header).is_err();
            (
                Reverse(layout.known_columns()),
                layout.header,
                Reverse(layout.titles.len()),
                is_broken,
            )
        });
        let Some((place, layout)) = found.into_iter().next() else {
            bail!(
                "{}: no row of titles was found; the roster needs a column such as Name, ID or \
                 Username, with commas, semicolons or tabs between cells",
                readings[0].path
            );
        };
        readings[place].check_rows(layout.header)?;
        Ok((readings.swap_remove(place), layout))
    }

    fn known_columns(&self) -> usize {
        self.ids.len() + self.names.len()
    }

    fn at(sheet: &Sheet, header: usize) -> Self {
        let (row, below) = (&sheet.rows[header], &sheet.rows[header + 1..]);
        let titles: Vec<_> = row.cells.iter().map(|cell| title_key(&cell.text)).collect();
        let columns = |known: &[&str]| -> Vec<_> {
            known.iter().filter_map(|title| titles.iter().position(|it| it == title)).collect()
        };
        let (mut ids, mut names) = (columns(&ID_TITLES), columns(&FULL_NAME_TITLES));
        names.truncate(1);
        if names.is_empty() {
            names = columns(&NAME_PART_TITLES);
        }
        let is_worksheet = is_worksheet(&titles, row, below);
        let starts_like_canvas = ids.first().is_some_and(|id| titles[*id] == "id" && *id <= 2);
        let kind = if is_worksheet {
            ids.retain(|column| *column != 0);
            ids.insert(0, 0);
            // With blind marking there are no names, and the status comes next.
            if names.is_empty() && titles[0] != "identifier" && mostly_differ(below, 1) {
                names.push(1);
            }
            Kind::Moodle
        } else if starts_like_canvas && titles.iter().any(|title| title == "section") {
            Kind::Canvas
        } else {
            Kind::Other
        };
        let has_points = |row: &Row| {
            row.cells.iter().any(|cell| title_key(&cell.text).contains("pointspossible"))
        };
        let points_row =
            below.iter().take(MAX_TITLE_ROWS).position(has_points).map(|it| header + 1 + it);
        Self { kind, header, titles, ids, names, points_row }
    }

    /// The first with one of these titles.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        self.titles.iter().position(|it| titles.contains(&it.as_str()))
    }

    /// The columns that do not say who a student is.
    pub fn free_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.titles.len())
            .filter(|column| !self.ids.contains(column) && !self.names.contains(column))
    }

    pub fn time_column(&self) -> Option<usize> {
        self.column(&TIME_TITLES)
    }
}

/// In another language, only its rows show what it is.
fn is_worksheet(titles: &[String], header: &Row, rows: &[Row]) -> bool {
    let has_identifier = |row: &Row| participant_id(row.get(0)).is_some();
    let identifiers = || rows.iter().map(|row| row.get(0)).collect::<BTreeSet<_>>();
    let is_english =
        || titles.iter().any(|title| ["name", "firstname", "grade"].contains(&&**title));
    rows.first().is_some_and(has_identifier)
        && !has_identifier(header)
        && (titles[0] == "identifier"
            || (titles.len() >= LEAST_WORKSHEET_COLUMNS
                && !is_english()
                && rows.iter().all(has_identifier)
                && identifiers().len() == rows.len()))
}

fn mostly_differ(rows: &[Row], column: usize) -> bool {
    let distinct: BTreeSet<_> = rows.iter().map(|row| row.get(column)).collect();
    distinct.len() * 2 > rows.len()
}
