//! The format's names for languages and verdicts, for loading and for exporting.

/// Each of the format's codes with our id, where they differ. The first that fits is taken.
const LANGUAGES: [(&str, &str); 5] = [
    ("python3", "python"),
    ("python3", "pypy"),
    ("python3numpy", "python"),
    ("bash", "shell"),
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

/// A code that only adds a library to one of our ids is not used.
pub(crate) fn language_code(id: &str) -> &str {
    let found = LANGUAGES.iter().find(|(code, it)| *it == id && *code != "cppgmp");
    found.map_or(id, |(code, _)| code)
}
