//! How each course platform names what it hands out for download.
//!
//! A new platform is one more function here, and a line in [`Platforms::read`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::gradescope;
use super::student::Student;
use crate::error::Result;
use crate::{files, text};

/// As in `Ann Lee_123_assignsubmission_file_main.c`. The default team has no id.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(?<name>.+?)(?:_(?<id>\d*))?_assignsubmission_[a-z]+_?(?<file>.*)$"));
/// As in `LATE_anon_x7Kp2_456_main.c` or `leeann_LATE_123_456_main.c`; the first that fits decides.
/// Long numbers go before short ones, as a group's name may hold a number too.
static CANVAS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let rest = |number: &str| format!(r"_(?:{number}_(?<file>.+)|(?:text|link)\.html)$");
    let named = |number: &str| {
        regex(&format!(r"(?i)^(?<name>.+?)_(?<late>late_)?(?<id>{number}){}", rest(number)))
    };
    [
        regex(&format!(r"^(?<late>LATE_)?(?<name>anon)_(?<id>[[:alnum:]]+){}", rest(r"\d+"))),
        named(r"\d{4,}"),
        named(r"\d+"),
    ]
});
/// As in `Homework 1_ann1_attempt_2026-03-01-10-11-12_main.c`. With `.txt` alone it is a receipt.
static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"^(?<head>.+_.+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))$")
});

/// A Canvas id this long is no year or course number.
const LONG_ID_DIGITS: usize = 5;
const CLASSROOM_ENDING: &str = "-submissions";

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns in this file are valid")
}

/// What an entry's name says.
#[derive(Default)]
pub(super) struct Label {
    /// Several for a team's work; none for the platform's own file.
    pub students: Vec<Student>,
    pub is_late: bool,
    pub role: Role,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Work,
    /// A file that its student gave this name, before the platform put theirs in front.
    Renamed(String),
    Receipt,
    /// It belongs to an attempt at this time, and there is a later one.
    Superseded(String),
}

/// What is known of a download as a whole.
pub(super) struct Platforms {
    is_canvas: bool,
    /// The title that begins each of Blackboard's names.
    title: String,
    /// By what stands before `_attempt_`.
    latest_attempts: BTreeMap<String, String>,
    submitters: Option<BTreeMap<String, Vec<Student>>>,
    /// What GitHub Classroom puts before each login.
    slug: Option<String>,
}

/// Escaped, so that two names in a legacy encoding do not become one.
pub(super) fn name_of(entry: &Path) -> String {
    text::escape(entry.file_name().unwrap_or_default().as_encoded_bytes())
}

pub(super) fn is_one_students(entry: &Path) -> bool {
    MOODLE.is_match(&name_of(entry))
}

/// Whether `folder`, which holds `entries`, is beyond doubt a platform's download.
pub(super) fn is_download(folder: &Path, entries: &[PathBuf]) -> bool {
    let is_from_platform = |entry: &PathBuf| {
        let name = name_of(entry);
        let has_long_id = |label: Label| {
            label.students[0].id.as_ref().is_some_and(|id| id.len() >= LONG_ID_DIGITS)
        };
        MOODLE.is_match(&name)
            || BLACKBOARD.is_match(&name)
            || name == gradescope::METADATA
            || canvas(entry).is_some_and(has_long_id)
    };
    entries.iter().any(is_from_platform) || classroom_slug(folder, entries).is_some()
}

impl Platforms {
    /// `is_program` says whether a program could start in a file.
    pub fn of(
        folder: &Path,
        entries: &[PathBuf],
        is_program: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let mut latest_attempts = BTreeMap::<String, String>::new();
        for name in entries.iter().map(|entry| name_of(entry)) {
            if let Some(parts) = BLACKBOARD.captures(&name) {
                let latest = latest_attempts.entry(parts["head"].to_owned()).or_default();
                *latest = parts["time"].to_owned().max(latest.clone());
            }
        }
        Ok(Self {
            is_canvas: !has_common_prefix_only(entries, is_program),
            title: common_title(&latest_attempts.keys().collect::<Vec<_>>()).to_owned(),
            latest_attempts,
            submitters: gradescope::submitters(folder)?,
            slug: classroom_slug(folder, entries),
        })
    }

    /// Unset if no platform named the entry.
    pub fn read(&self, entry: &Path) -> Option<Label> {
        moodle(entry)
            .or_else(|| self.blackboard(entry))
            .or_else(|| self.gradescope(entry))
            .or_else(|| self.classroom(entry))
            .or_else(|| if self.is_canvas { canvas(entry) } else { None })
    }

    fn blackboard(&self, entry: &Path) -> Option<Label> {
        let name = name_of(entry);
        let parts = BLACKBOARD.captures(&name)?;
        let (head, time) = (&parts["head"], &parts["time"]);
        let user = match head.strip_prefix(&self.title) {
            Some(user) if !self.title.is_empty() => user,
            _ => head.rsplit('_').next()?,
        };
        let role = match parts.name("file") {
            _ if self.latest_attempts[head] != time => Role::Superseded(time.to_owned()),
            Some(file) => Role::Renamed(file.as_str().to_owned()),
            None => Role::Receipt,
        };
        let student = Student { name: user.to_owned(), id: Some(user.to_owned()) };
        Some(Label { students: vec![student], is_late: false, role })
    }

    fn gradescope(&self, entry: &Path) -> Option<Label> {
        let (submitters, name) = (self.submitters.as_ref()?, name_of(entry));
        let students =
            if name == gradescope::METADATA { Vec::new() } else { submitters.get(&name)?.clone() };
        Some(Label { students, ..Label::default() })
    }

    fn classroom(&self, entry: &Path) -> Option<Label> {
        let name = name_of(entry).strip_prefix(self.slug.as_ref()?)?.to_owned();
        Some(Label { students: vec![Student { name, id: None }], ..Label::default() })
    }
}

fn label_from(parts: &regex_lite::Captures, entry: &Path) -> Label {
    let part = |name| {
        parts.name(name).map(|part| part.as_str().to_owned()).filter(|part| !part.is_empty())
    };
    Label {
        students: vec![Student { name: parts["name"].to_owned(), id: part("id") }],
        is_late: part("late").is_some(),
        role: if entry.is_dir() {
            Role::Work
        } else {
            part("file").map_or(Role::Work, Role::Renamed)
        },
    }
}

fn moodle(entry: &Path) -> Option<Label> {
    MOODLE.captures(&name_of(entry)).map(|parts| label_from(&parts, entry))
}

fn canvas(entry: &Path) -> Option<Label> {
    let name = name_of(entry);
    let parts = CANVAS.iter().find_map(|pattern| pattern.captures(&name))?;
    (!entry.is_dir()).then(|| label_from(&parts, entry))
}

/// Whether Canvas's pattern would make one student of the whole class, as it would with
/// `cs101_2024_7_ann.c`. A class of one has only one program.
fn has_common_prefix_only(entries: &[PathBuf], is_program: impl Fn(&Path) -> bool) -> bool {
    let students: Vec<_> =
        entries.iter().filter_map(|entry| canvas(entry)?.students.pop()).collect();
    let [first @ Student { id: Some(id), .. }, _, ..] = &students[..] else { return false };
    id.len() < LONG_ID_DIGITS
        && students.iter().all(|other| other == first)
        && entries.iter().filter(|entry| is_program(entry)).count() > 1
}

/// Titles and user names may both hold underscores, but only the title is the same for all.
fn common_title<'a>(heads: &[&'a String]) -> &'a str {
    let Some(first) = heads.first() else { return "" };
    let mut titles = first.rmatch_indices('_').map(|(end, _)| &first[..=end]);
    titles.find(|title| heads.iter().all(|head| head.starts_with(title))).unwrap_or_default()
}

/// `hw1-` for `hw1-submissions/hw1-ann`.
fn classroom_slug(folder: &Path, entries: &[PathBuf]) -> Option<String> {
    let slug = format!("{}-", files::name(folder).strip_suffix(CLASSROOM_ENDING)?);
    entries
        .iter()
        .any(|entry| entry.is_dir() && files::name(entry).starts_with(&slug))
        .then_some(slug)
}
