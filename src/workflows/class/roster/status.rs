//! What the status in an English Moodle worksheet says, as in `Submitted for grading - 1 day 2
//! hours late`.

use crate::workflows::class::hand_in::Lateness;
use crate::workflows::class::student::words;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Standing {
    pub is_submitted: bool,
    pub is_draft: bool,
    /// The platform has then judged the lateness by that student's own due time.
    pub has_extension: bool,
    pub lateness: Lateness,
}

impl Standing {
    pub fn of(status: &str) -> Self {
        let words = words(status);
        let has = |word: &str| words.iter().any(|it| it == word);
        let is_submitted = words.first().is_some_and(|word| word == "submitted");
        let lateness = match words.iter().position(|word| word == "late") {
            Some(end) => Lateness::Late { days: days_begun(&words[..end]) },
            None if is_submitted => Lateness::OnTime,
            None => Lateness::Unknown,
        };
        Self { is_submitted, is_draft: has("draft"), has_extension: has("extension"), lateness }
    }
}

/// By the numbers and units with which `words` end.
fn days_begun(words: &[String]) -> Option<u64> {
    let seconds = |pair: &[String]| {
        let unit = match pair[1].trim_end_matches('s') {
            "year" => 365 * 86_400,
            "day" => 86_400,
            "hour" => 3_600,
            "min" | "minute" => 60,
            "sec" | "second" => 1,
            _ => return None,
        };
        Some(u64::from(pair[0].parse::<u16>().ok()?) * unit)
    };
    let total: u64 = words.rchunks_exact(2).map_while(seconds).sum();
    (total > 0).then(|| total.div_ceil(86_400))
}
