//! What is done once all results are together, whether from one run or from shards.

use super::entry::Entry;
use super::gradebook::Gradebook;
use super::mistakes;
use super::student::Notice;
use crate::base::error::Result;
use crate::base::model::Status;
use crate::base::text;

pub(crate) fn finish(book: &mut Gradebook) -> Result<()> {
    let aliases = std::mem::take(&mut book.aliases);
    if let Some(adjustments) = book.pending_adjustments.take() {
        book.adjusted_totals = adjustments.apply(&mut book.results, &aliases)?;
    }
    book.notices.extend(above_maximum(book).into_iter().chain(beyond_feedback(book)));
    book.notices.extend(unfinished_searches(book));
    book.mistakes = mistakes::commonest(&book.results);
    book.cross_checks.values_mut().for_each(|check| check.keep_fewest_cases());
    if let Some(plan) = book.import_plan.take() {
        let (import, notices) = plan.carry_out(book);
        book.import = Some(import);
        book.notices.extend(notices);
    }
    Ok(())
}

fn unfinished_searches(book: &Gradebook) -> Option<Notice> {
    let count = book.results.iter().filter(|entry| entry.explanation.search_unfinished).count();
    let text = format!(
        "the search for faulty lines ran out of time, or could not finish, for {}; \
         give `explain` a longer time and run again",
        text::plural(count, "program")
    );
    (count > 0).then(|| Notice::new(text))
}

/// It may be a bonus, or a mistake of the teacher's finger.
fn above_maximum(book: &Gradebook) -> Vec<Notice> {
    let of_student = |entries: &[Entry]| {
        let all =
            entries.iter().map(|entry| &entry.steps[..]).chain([book.steps_to_total(entries)]);
        let (score, most) = all.filter_map(<[_]>::last).find_map(|step| {
            Some((step.score, step.max_score.filter(|most| step.score > *most)?))
        })?;
        Some(Notice::about(
            &entries[0].student.name,
            format!("is adjusted to {score} out of {most}"),
        ))
    };
    book.by_student().filter_map(of_student).collect()
}

/// A platform hands a file back only to someone who uploaded one.
fn beyond_feedback(book: &Gradebook) -> Option<Notice> {
    book.results.iter().find(|entry| entry.feedback_name.is_some())?;
    let is_left_out = |entries: &&[Entry]| {
        entries[0].feedback_name.is_none()
            && entries.iter().any(|it| it.report.status != Status::Missing)
    };
    let names: Vec<_> =
        book.by_student().filter(is_left_out).map(|it| &it[0].student.name).collect();
    let text = format!(
        "feedback.zip has nothing for {}. The platform gave no id for them, or would not show a \
         text file. Send them their files from feedback/",
        text::some_of(&names)
    );
    (!names.is_empty()).then(|| Notice::new(text))
}
