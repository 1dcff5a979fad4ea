//! Dates and times, as teachers and course platforms write them.

use std::fmt;
use std::str::FromStr;

use jiff::civil::{DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};

/// Blackboard's names, and Moodle's worksheet in British and in American English.
const FORMS: [&str; 3] = ["%Y-%m-%d-%H-%M-%S", "%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p"];

/// To the minute, as nobody means 23:59 to end at its first second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    clock: DateTime,
    offset: Option<Offset>,
}

impl FromStr for Moment {
    type Err = String;

    /// A date alone lasts to its end.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let iso =
            text.replace(" UTC", "Z").replace(" Z", "Z").replace(" +", "+").replace(" -", "-");
        let (clock, offset) =
            match FORMS.iter().find_map(|form| DateTime::strptime(form, &text).ok()) {
                Some(clock) => (clock, None),
                None => {
                    let pieces = Pieces::parse(&iso).map_err(|_| {
                    format!(
                        "`{text}` is not a time such as 2026-03-01 23:59 or 2026-03-01 23:59+01:00"
                    )
                })?;
                    let time = pieces.time().unwrap_or(Time::MAX);
                    (pieces.date().to_datetime(time), pieces.to_numeric_offset())
                }
            };
        Ok(Self { clock: clock.date().at(clock.hour(), clock.minute(), 0, 0), offset })
    }
}

impl Moment {
    /// A time without a zone is in that of `due`, and a `due` without one in this machine's.
    pub(super) fn minutes_after(self, due: Self) -> i64 {
        let on_dues_clock = self.offset.and_then(|offset| {
            let zone = due.offset.map_or_else(TimeZone::system, TimeZone::fixed);
            Some(zone.to_datetime(offset.to_timestamp(self.clock).ok()?))
        });
        on_dues_clock.unwrap_or(self.clock).duration_since(due.clock).as_mins()
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.clock.strftime("%Y-%m-%d %H:%M"))?;
        self.offset.map_or(Ok(()), |offset| write!(formatter, "{offset}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_is_held_against_the_due_time() {
        for (time, due, minutes) in [
            ("2026-03-01-23-59-59", "2026-03-01", 0),
            ("2026-03-02 00:00", "2026-03-01T23:59:00", 1),
            ("Monday, 2 March 2026, 1:05 AM", "2026-03-01 23:59+09:00", 66),
            ("Sunday, March 1, 2026, 12:00\u{202f}PM", "2026-03-01 12:30", -30),
            ("2026-03-01 15:10:00.000000000 -08:00", "2026-03-01 23:59+01:00", 11),
            ("2026-03-01 23:00:00.123456000 Z", "2026-03-01 23:59+01:00", 1),
        ] {
            let [time, due] = [time, due].map(|text| text.parse::<Moment>().unwrap());
            assert_eq!(time.minutes_after(due), minutes, "{time} after {due}");
        }
        for unclear in ["01/03/2026", "2026-02-30", "soon", ""] {
            assert!(unclear.parse::<Moment>().is_err(), "{unclear}");
        }
    }
}
