//! `import.csv`: which of the roster's cells get which grade, and which must stay as they are.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::Roster;
use super::columns::{Target, holds_no_grade, number};
use super::layout::Kind;
use super::listed::Listed;
use super::template::Template;
use crate::base::text;
use crate::workflows::class::entry::Entry;
use crate::workflows::class::gradebook::Gradebook;
use crate::workflows::class::participant::Participant;
use crate::workflows::class::student::Notice;

const ADDED_TITLE: &str = "Grade";
/// Canvas's word for a student who is excused.
const EXCUSED: &str = "EX";

/// Where each grade will go, which a shard can carry to its merge.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ImportPlan {
    template: Template<Purpose>,
    separator: char,
    decimal_mark: char,
    /// The platform skips a grade above the maximum.
    is_capped: bool,
    /// The titles of the columns that get grades, each with its maximum.
    columns: Vec<String>,
    /// The problems that have columns. Empty if the total has one.
    problems: Vec<String>,
    notices: Vec<Notice>,
}

#[derive(Debug, Serialize, Deserialize)]
enum Purpose {
    AddedTitle,
    Unmatched,
    Grade(GradeCell),
}

#[derive(Debug, Serialize, Deserialize)]
struct GradeCell {
    student: String,
    /// `None` means the total.
    problem: Option<String>,
    maximum: Option<f64>,
    /// What the roster has there.
    old: String,
    /// Why it stays as it is, unless the teacher has set the points.
    kept_because: Option<String>,
}

pub(crate) struct Import {
    pub text: String,
    /// How many cells got a grade.
    pub grades: usize,
    pub columns: Vec<String>,
    pub is_for_moodle: bool,
}

impl GradeCell {
    fn new(participant: &Participant, old: &str, target: &Target, maximum: Option<f64>) -> Self {
        let kept_because = if old.eq_ignore_ascii_case(EXCUSED) {
            Some("is excused".to_owned())
        } else if maximum.is_none() && target.maxima.iter().any(Option::is_some) {
            Some(
                "has no maximum grade in the roster, although the other students have one"
                    .to_owned(),
            )
        } else if participant.is_absent() && !holds_no_grade(old) {
            Some(format!("handed in nothing, but already has the grade `{old}`"))
        } else {
            participant.doubt.clone()
        };
        let (student, problem) = (participant.student.name.clone(), target.problem.clone());
        Self { student, problem, maximum, old: old.to_owned(), kept_because }
    }
}

impl ImportPlan {
    pub fn new(roster: &Roster, class: &[Participant]) -> Self {
        let Roster { sheet, layout, students, targets } = roster;
        let header = &sheet.rows[layout.header];
        let by_place: HashMap<_, _> = class.iter().map(|it| (it.roster_place, it)).collect();
        let (mut holes, mut columns) = (Vec::new(), Vec::new());
        for target @ Target { column, maxima, .. } in targets {
            let mut title = header.get(*column);
            if *column == header.cells.len() {
                title = ADDED_TITLE;
                holes.push(((layout.header, *column), Purpose::AddedTitle));
            }
            columns.push(match maxima.iter().flatten().next() {
                Some(most) => format!("\"{title}\" (out of {most})"),
                None => format!("\"{title}\" (not scaled, as the roster has no maximum)"),
            });
            for (place, Listed { row, .. }) in students.iter().enumerate() {
                let old = sheet.rows[*row].get(*column);
                let cell = by_place
                    .get(&Some(place))
                    .map(|it| GradeCell::new(it, old, target, maxima[place]));
                holes.push(((*row, *column), cell.map_or(Purpose::Unmatched, Purpose::Grade)));
            }
        }
        let usual_mark = if sheet.separator == ';' { ',' } else { '.' };
        let has_title_rows = layout.header > 0 && layout.kind != Kind::Other;
        let advice = format!(
            "the roster's column titles are on line {}; delete the lines above them in \
             import.csv before you upload it",
            header.line
        );
        Self {
            template: Template::new(sheet, holes),
            separator: sheet.separator,
            decimal_mark: targets.iter().find_map(|it| it.decimal_mark).unwrap_or(usual_mark),
            is_capped: layout.kind == Kind::Moodle,
            columns,
            problems: targets.iter().filter_map(|it| it.problem.clone()).collect(),
            notices: Vec::from_iter(has_title_rows.then(|| Notice::new(advice))),
        }
    }

    pub fn carry_out(self, book: &Gradebook) -> (Import, Vec<Notice>) {
        let class: HashMap<_, _> = book.by_student().map(|it| (&it[0].student.name, it)).collect();
        let (mut notices, mut replaced, mut grades) = (self.notices.clone(), Vec::new(), 0);
        let text = self.template.fill(|purpose| match purpose {
            Purpose::AddedTitle => Some(ADDED_TITLE.to_owned()),
            Purpose::Unmatched => None,
            Purpose::Grade(cell) => {
                let mut tell = |text: String| notices.push(Notice::about(&cell.student, text));
                let points = self.points(cell, book, class.get(&cell.student)?, &mut tell)?;
                if !holds_no_grade(&cell.old)
                    && number(&cell.old).is_none_or(|(old, _)| old != points)
                {
                    replaced.push(format!("{} ({} to {points})", cell.student, cell.old));
                }
                grades += 1;
                Some(self.written(points))
            }
        });
        let has_column = |id: &&String| self.problems.is_empty() || self.problems.contains(id);
        let lacking: Vec<_> = book.problems.iter().filter(|id| !has_column(id)).cloned().collect();
        for (fact, names) in [
            ("import.csv changes grades that the roster has:", replaced),
            ("the roster has no column for", lacking),
        ] {
            notices.extend(
                (!names.is_empty())
                    .then(|| Notice::new(format!("{fact} {}", text::some_of(&names)))),
            );
        }
        let mut seen = BTreeSet::new();
        notices.retain(|notice| seen.insert((notice.student.clone(), notice.text.clone())));
        (Import { text, grades, columns: self.columns, is_for_moodle: self.is_capped }, notices)
    }

    /// `own` are the student's entries. `None` if the cell is to stay as it is.
    fn points(
        &self,
        cell: &GradeCell,
        book: &Gradebook,
        own: &[Entry],
        tell: &mut dyn FnMut(String),
    ) -> Option<f64> {
        let (is_for_total, steps) = (cell.problem.is_none(), book.steps_to_total(own));
        let is_wanted =
            |entry: &&Entry| cell.problem.as_ref().is_none_or(|id| *id == entry.report.problem);
        let entries: Vec<_> = own.iter().filter(is_wanted).collect();
        let is_settled = entries.iter().all(|entry| entry.is_settled())
            || (is_for_total && steps.iter().any(|step| step.settles));
        // Every report lists the grades that are held back.
        if !is_settled && entries.iter().any(|entry| entry.is_open()) {
            return None;
        }
        if !is_settled && let Some(why) = &cell.kept_because {
            tell(format!("{why}, so their cell in import.csv is unchanged"));
            return None;
        }
        if !steps.is_empty() && !is_for_total {
            tell("has an adjusted total, but import.csv has only a column for each problem".into());
        }
        let mut points = if is_for_total { book.total(own)? } else { entries.first()?.grade()? };
        let most: Option<f64> = entries.iter().map(|entry| entry.report.max_score).sum();
        match (cell.maximum, most.filter(|most| *most > 0.0)) {
            (Some(maximum), Some(most)) => points *= maximum / most,
            (Some(_), None) => tell(
                "has points, but the problem has no maximum, so the points are not scaled".into(),
            ),
            (None, _) => {}
        }
        points = (points * 100.0).round() / 100.0 + 0.0;
        if let Some(maximum) = cell.maximum.filter(|most| self.is_capped && points > *most) {
            tell(format!(
                "gets {maximum} and not {points}, because Moodle accepts no higher grade"
            ));
            points = maximum;
        }
        Some(points)
    }

    fn written(&self, points: f64) -> String {
        let written = points.to_string().replace('.', &self.decimal_mark.to_string());
        if written.contains(self.separator) { format!("\"{written}\"") } else { written }
    }
}
