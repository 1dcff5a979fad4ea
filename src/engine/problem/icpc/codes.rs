//! The format's names for languages and verdicts, for loading and for exporting.

/// The format's codes with our ids. The first row that fits is taken. A language that has no row
/// has the same name in both.
const LANGUAGES: [(&str, &str); 6] = [
    ("python3", "python"),
    ("python3", "pypy"),
    ("python3numpy", "python"),
    ("bash", "shell"),
    ("cpp", "cpp"),
    ("cppgmp", "cpp"),
];

/// The format's verdicts, each with the folder of the submissions that get it.
pub(crate) const VERDICT_FOLDERS: [(&str, &str); 4] = [
    ("AC", "accepted"),
    ("WA", "wrong_answer"),
    ("TLE", "time_limit_exceeded"),
    ("RTE", "run_time_error"),
];
pub(crate) const PARTIAL_FOLDER: &str = "partially_accepted";

pub(super) fn language_id(code: &str) -> String {
    LANGUAGES.iter().find(|(it, _)| *it == code).map_or(code, |(_, id)| id).to_owned()
}

pub(crate) fn language_code(id: &str) -> &str {
    LANGUAGES.iter().find(|(_, it)| *it == id).map_or(id, |(code, _)| code)
}
