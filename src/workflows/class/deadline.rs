//! Who is late, and what that costs.

use super::hand_in::{HandIn, Lateness};
use super::moment::Moment;
use super::participant::{self, Participant};
use super::student::{self, Notice};
use crate::base::error::{Context, Result};
use crate::base::text;

const MINUTES_A_DAY: u64 = 24 * 60;

#[derive(Debug, Default)]
pub(crate) struct Deadline {
    pub due: Option<Moment>,
    pub penalty: Option<Penalty>,
    pub extensions: Vec<Extension>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Penalty {
    /// Of the points that were earned.
    pub share: f64,
    /// It counts for each day that has begun.
    pub is_daily: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Extension {
    /// A name or an id.
    pub student: String,
    /// `None` means they are never late.
    pub until: Option<Moment>,
}

impl Deadline {
    pub(super) fn needs_times(&self) -> bool {
        self.due.is_some() || self.extensions.iter().any(|extension| extension.until.is_some())
    }

    /// Settles each attempt's lateness.
    pub(super) fn apply(&self, class: &mut [Participant]) -> Result<Vec<Notice>> {
        let students: Vec<_> = class.iter().map(|it| &it.student).collect();
        let (aliases, mut extensions) = (participant::aliases(class), vec![None; class.len()]);
        for extension in &self.extensions {
            let place =
                student::find(&students, &aliases, &extension.student).context("an extension")?;
            extensions[place] = Some(extension);
        }
        let (mut notices, mut untimed) = (Vec::new(), Vec::new());
        for (participant, extension) in class.iter_mut().zip(extensions) {
            let name = &participant.student.name;
            for attempt in participant.attempts.iter_mut().filter(|it| !it.is_empty()) {
                match extension {
                    Some(extension) => notices.extend(extension.apply(attempt, name)),
                    None => match (self.due, attempt.time) {
                        (Some(due), Some(time)) => attempt.lateness = lateness(time, due),
                        _ if attempt.lateness == Lateness::Unknown => untimed.push(name.clone()),
                        _ => {}
                    },
                }
            }
        }
        untimed.dedup();
        if !untimed.is_empty() && (self.due.is_some() || self.penalty.is_some()) {
            notices.push(Notice::new(format!(
                "this work counts as on time, because nothing shows whether it was late: {}",
                text::some_of(&untimed)
            )));
        }
        notices.dedup();
        Ok(notices)
    }

    /// The share that it loses, and why.
    pub(super) fn cost(&self, lateness: Lateness) -> Option<(f64, String)> {
        let (Lateness::Late { days }, Some(penalty)) = (lateness, self.penalty) else {
            return None;
        };
        let (times, how_late) = match days {
            _ if !penalty.is_daily => (1, "late".to_owned()),
            Some(days) => (days, text::plural(days as usize, "day") + " late"),
            None => (1, "late, counted as one day".to_owned()),
        };
        let share = (penalty.share * times as f64).min(1.0);
        Some((share, format!("{how_late}: {}% off", (share * 1e4).round() / 1e2)))
    }
}

impl Extension {
    fn apply(&self, attempt: &mut HandIn, student: &str) -> Option<Notice> {
        let was_marked = matches!(attempt.lateness, Lateness::Late { .. });
        attempt.lateness = Lateness::OnTime;
        attempt.notes.push(match self.until {
            Some(until) => format!("has an extension until {until}"),
            None => "has an extension".to_owned(),
        });
        match (self.until, attempt.time) {
            (Some(until), Some(time)) => attempt.lateness = lateness(time, until),
            (Some(_), None) if was_marked => {
                let text = "counts as on time for their extension, because the time of the work \
                            is not known";
                return Some(Notice::about(student, text));
            }
            _ => {}
        }
        None
    }
}

fn lateness(time: Moment, due: Moment) -> Lateness {
    match u64::try_from(time.minutes_after(due)) {
        Ok(minutes @ 1..) => Lateness::Late { days: Some(minutes.div_ceil(MINUTES_A_DAY)) },
        _ => Lateness::OnTime,
    }
}
