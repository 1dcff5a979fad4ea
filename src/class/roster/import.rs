//! `import.csv`: the roster's own text, with grades put into some of its cells.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::columns::Target;
use super::layout::{Kind, Layout};
use super::listed::Listed;
use super::sheet::{Row, Sheet};
use crate::class::entry::Entry;
use crate::class::participant::Participant;
use crate::class::student::{Notice, words};
use crate::error::{Result, bail};
use crate::text;

const ADDED_TITLE: &str = "Grade";
/// Canvas's word for a student who is excused.
const EXCUSED: &str = "EX";

/// Where each grade will go, which a shard can carry to its merge.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ImportPlan {
    text: String,
    separator: char,
    decimal_mark: char,
    /// The platform skips a grade above the maximum.
    is_capped: bool,
    /// The titles of the columns that get grades, each with its maximum.
    columns: Vec<String>,
    places: Vec<Place>,
    notices: Vec<Notice>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Place {
    /// Of the cell, or empty at the end of a row that is too short.
    span: Range<usize>,
    /// How many cells the row lacks up to this one.
    missing_cells: usize,
    content: Content,
}

#[derive(Debug, Serialize, Deserialize)]
enum Content {
    Text(String),
    Grade(Wanted),
}

#[derive(Debug, Serialize, Deserialize)]
struct Wanted {
    student: String,
    /// Unset: the total.
    problem: Option<String>,
    maximum: Option<f64>,
    /// Why the cell stays as it is, unless the teacher has decided on the points.
    kept_because: Option<String>,
}

pub(crate) struct Import {
    pub text: String,
    /// How many cells got a grade.
    pub grades: usize,
    pub columns: Vec<String>,
}

/// All of one student's.
pub(crate) struct Grade<'a> {
    pub entries: &'a [Entry],
    pub total: Option<f64>,
    pub is_total_adjusted: bool,
}

impl Place {
    fn new(row: &Row, column: usize, content: Content) -> Self {
        let end = row.cells.last().map_or(0, |cell| cell.span.end);
        let span = row.cells.get(column).map_or(end..end, |cell| cell.span.clone());
        Self { span, missing_cells: (column + 1).saturating_sub(row.cells.len()), content }
    }
}

impl ImportPlan {
    pub(super) fn new(
        sheet: &Sheet,
        layout: &Layout,
        students: &[Listed],
        targets: &[Target],
        class: &[Participant],
    ) -> Self {
        let usual_mark = if sheet.separator == ';' { ',' } else { '.' };
        let mut plan = Self {
            text: sheet.text.to_string(),
            separator: sheet.separator,
            decimal_mark: targets.iter().find_map(|own| own.decimal_mark).unwrap_or(usual_mark),
            is_capped: layout.kind == Kind::Moodle,
            columns: Vec::new(),
            places: Vec::new(),
            notices: Vec::new(),
        };
        let header = &sheet.rows[layout.header];
        if layout.header > 0 && layout.kind != Kind::Other {
            plan.notices.push(Notice::new(format!(
                "the roster's titles are on line {}; delete what is above them before you import \
                 it",
                header.line
            )));
        }
        for target in targets {
            let mut title = text::escape(header.get(target.column));
            if target.column == header.cells.len() {
                title = ADDED_TITLE.to_owned();
                plan.places.push(Place::new(header, target.column, Content::Text(title.clone())));
            }
            let most = target.maxima[0].map(|most| format!(" (out of {most})")).unwrap_or_default();
            plan.columns.push(format!("\"{title}\"{most}"));
            plan.add_grades(sheet, layout, students, target, class);
        }
        plan
    }

    fn add_grades(
        &mut self,
        sheet: &Sheet,
        layout: &Layout,
        students: &[Listed],
        target: &Target,
        class: &[Participant],
    ) {
        // Work under a name that the roster lacks may be that of someone who seems absent.
        let has_strays = class.iter().any(|own| {
            own.roster_place.is_none() && (own.student.id.is_none() || layout.kind == Kind::Other)
        });
        let has_ids = students.iter().any(|listed| listed.student.id.is_some());
        for own in class {
            let Some(place) = own.roster_place else { continue };
            let (row, name) = (&sheet.rows[students[place].row], &own.student.name);
            let is_absent = own.platform.is_none() && own.attempts.iter().all(|own| own.is_empty());
            let (old, status) =
                (row.get(target.column), layout.column(&["status"]).map(|own| words(row.get(own))));
            let kept_because = if old.eq_ignore_ascii_case(EXCUSED) {
                Some("is excused".to_owned())
            } else if !is_absent {
                None
            } else if !old.is_empty() {
                Some(format!("handed in nothing, and has `{old}` already"))
            } else if status
                .is_some_and(|status| status.first().is_some_and(|word| word == "submitted"))
            {
                Some("has submitted, says the roster, but is not in the download".to_owned())
            } else if has_ids && own.student.id.is_none() {
                Some("has no id, and may be no student".to_owned())
            } else {
                has_strays.then(|| "seems absent, but some work matches nobody".to_owned())
            };
            let (problem, maximum) = (target.problem.clone(), target.maxima[place]);
            let content =
                Content::Grade(Wanted { student: name.clone(), problem, maximum, kept_because });
            self.places.push(Place::new(row, target.column, content));
        }
    }

    pub fn carry_out<'a>(
        mut self,
        grades: impl Iterator<Item = Grade<'a>>,
    ) -> Result<(Import, Vec<Notice>)> {
        let grades: HashMap<_, _> =
            grades.map(|own| (own.entries[0].student.name.as_str(), own)).collect();
        let (mut places, mut notices) =
            (std::mem::take(&mut self.places), std::mem::take(&mut self.notices));
        places.sort_by_key(|place| (place.span.start, place.missing_cells));
        let (mut text, mut copied, mut added_cells, mut count) = (String::new(), 0, 0, 0);
        for Place { span, missing_cells, content } in &places {
            let cell = match content {
                Content::Text(cell) => cell.clone(),
                Content::Grade(wanted) => {
                    let Some(cell) = grades
                        .get(&*wanted.student)
                        .and_then(|own| self.cell(wanted, own, &mut notices))
                    else {
                        continue;
                    };
                    count += 1;
                    cell
                }
            };
            let (Some(before), true) =
                (self.text.get(copied..span.start), self.text.is_char_boundary(span.end))
            else {
                bail!("the shards' copy of the roster is damaged");
            };
            added_cells = if span.start == copied { added_cells } else { 0 };
            text += before;
            text.extend(std::iter::repeat_n(
                self.separator,
                missing_cells.saturating_sub(added_cells),
            ));
            text += &cell;
            (copied, added_cells) = (span.end, *missing_cells);
        }
        text += &self.text[copied..];
        notices.extend(Self::lacking_columns(&places, grades.values().next()));
        let mut seen = BTreeSet::new();
        notices.retain(|notice| seen.insert((notice.student.clone(), notice.text.clone())));
        Ok((Import { text, grades: count, columns: self.columns }, notices))
    }

    /// Unset if the cell is to stay as it is.
    fn cell(&self, wanted: &Wanted, grade: &Grade, notices: &mut Vec<Notice>) -> Option<String> {
        let mut tell = |text: String| notices.push(Notice::about(&wanted.student, text));
        let is_wanted =
            |entry: &&Entry| wanted.problem.as_ref().is_none_or(|id| *id == entry.report.problem);
        let entries: Vec<_> = grade.entries.iter().filter(is_wanted).collect();
        let is_for_total = wanted.problem.is_none();
        let is_decided =
            entries.iter().all(|entry| entry.settled) || (is_for_total && grade.is_total_adjusted);
        let open = entries.iter().find(|entry| entry.is_open());
        let open = open.map(|entry| format!("has no true grade for {} yet", entry.report.problem));
        if let Some(why) = wanted.kept_because.clone().or(open).filter(|_| !is_decided) {
            tell(format!("{why}, so import.csv has that cell as it was"));
            return None;
        }
        if grade.is_total_adjusted && !is_for_total {
            tell(
                "has an adjusted total, but import.csv has only a column for each problem"
                    .to_owned(),
            );
        }
        let mut points = if is_for_total { grade.total? } else { entries.first()?.grade()? };
        let most: Option<f64> = entries.iter().map(|entry| entry.report.max_score).sum();
        match (wanted.maximum, most.filter(|most| *most > 0.0)) {
            (Some(maximum), Some(most)) => points *= maximum / most,
            (Some(_), None) => {
                tell("has points with no maximum, so they are not scaled".to_owned())
            }
            (None, _) => {}
        }
        points = (points * 100.0).round() / 100.0;
        if let Some(maximum) = wanted.maximum.filter(|most| self.is_capped && points > *most) {
            tell(format!("gets {maximum} and not {points}, as Moodle takes no more"));
            points = maximum;
        }
        let written = (points + 0.0).to_string().replace('.', &self.decimal_mark.to_string());
        Some(if written.contains(self.separator) { format!("\"{written}\"") } else { written })
    }

    fn lacking_columns(places: &[Place], grade: Option<&Grade>) -> Option<Notice> {
        let mut lacking: Vec<_> =
            grade?.entries.iter().map(|entry| &entry.report.problem).collect();
        for place in places {
            if let Content::Grade(Wanted { problem, .. }) = &place.content {
                lacking.retain(|id| problem.as_ref().is_some_and(|own| own != *id));
            }
        }
        let text = format!("the roster has no column for {}", text::some_of(&lacking));
        (!lacking.is_empty()).then(|| Notice::new(text))
    }
}
