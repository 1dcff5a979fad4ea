//! The teacher's list of students, as a course platform or a spreadsheet gives it, and the same
//! file with the grades filled in.

mod columns;
mod enrolling;
mod import;
mod layout;
mod listed;
mod lookup;
mod sheet;
mod status;
mod template;
#[cfg(test)]
mod tests;

pub(crate) use import::Import;
pub(super) use import::ImportPlan;

use std::path::Path;

use self::columns::Target;
use self::layout::Layout;
use self::listed::Listed;
use self::sheet::Sheet;
use super::participant::Participant;
use crate::base::error::Result;

pub(crate) struct Roster {
    sheet: Sheet,
    layout: Layout,
    students: Vec<Listed>,
    targets: Vec<Target>,
}

impl Roster {
    /// `column` is the title of the one for the total. Without it, the problems' ids decide.
    pub fn read(path: &Path, column: Option<&str>, problems: &[&str]) -> Result<Self> {
        let (sheet, layout) = Layout::find(Sheet::readings(path)?)?;
        let students = listed::students(&sheet, &layout)?;
        let targets = columns::targets(&sheet, &layout, &students, column, problems)?;
        Ok(Self { sheet, layout, students, targets })
    }

    /// Takes from `works` the work that could not be by anyone on the roster.
    pub(super) fn take_strangers(&self, works: &mut Vec<Participant>) -> Vec<Participant> {
        let lookup = lookup::Lookup::new(self);
        let is_stranger = |work: &mut Participant| match lookup.find(work, false) {
            lookup::Match::Unclear(rows) => rows.is_empty(),
            _ => false,
        };
        works.extract_if(.., is_stranger).collect()
    }
}
