//! What is done once all results are together, whether from one run or from shards.

use super::entry::Entry;
use super::gradebook::Gradebook;
use super::mistakes;
use super::roster::Grade;
use super::student::Notice;
use crate::error::Result;
use crate::model::Status;
use crate::text;

pub(crate) fn finish(book: &mut Gradebook) -> Result<()> {
    if let Some(adjustments) = book.pending_adjustments.take() {
        book.adjusted_totals = adjustments.apply(&mut book.results)?;
    }
    book.notices.extend(beyond_feedback(book));
    book.mistakes = mistakes::commonest(&book.results);
    book.cross_checks.values_mut().for_each(|check| check.keep_fewest_cases());
    if let Some(plan) = book.import_plan.take() {
        let grades = book.by_student().map(|entries| Grade {
            entries,
            total: book.total(entries),
            is_total_adjusted: book.adjusted_totals.contains_key(&entries[0].student.name),
        });
        let (import, notices) = plan.carry_out(grades)?;
        book.import = Some(import);
        book.notices.extend(notices);
    }
    Ok(())
}

/// A platform hands a file back only to someone who uploaded one.
fn beyond_feedback(book: &Gradebook) -> Option<Notice> {
    book.results.iter().find(|entry| entry.feedback_name.is_some())?;
    let is_left_out = |entries: &&[Entry]| {
        entries[0].feedback_name.is_none()
            && entries.iter().any(|own| own.report.status != Status::Missing)
    };
    let names: Vec<_> =
        book.by_student().filter(is_left_out).map(|own| &own[0].student.name).collect();
    let text = format!(
        "feedback.zip has nothing for {}, as the platform gave no id for it",
        text::some_of(&names)
    );
    (!names.is_empty()).then(|| Notice::new(text))
}
