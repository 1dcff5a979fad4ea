//! How each course platform names what it hands out for download.
//!
//! A new platform is one more function here, and a line in [`Platforms::read`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::gradescope;
use super::moment::Moment;
use super::student::Student;
use crate::base::error::Result;
use crate::base::text::{LazyRegex, regex};
use crate::base::{archive, files, text};

/// As in `Ann Lee_123_assignsubmission_file_main.c`. The default team has no id.
static MOODLE: LazyRegex =
    LazyRegex::new(r"^(?<name>.+?)(?:_(?<id>\d*))?_assignsubmission_[a-z]+_?(?<file>.*)$");
/// As in `LATE_anon_x7Kp2_456_main.c` or `leeann_LATE_123_456_main.c`; the first that fits decides.
/// Long numbers go before short ones, as a group's name may hold a number too.
static CANVAS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let rest =
        |number: &str| format!(r"_(?:(?<attachment>{number})_(?<file>.+)|(?:text|link)\.html)$");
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
static BLACKBOARD: LazyRegex =
    LazyRegex::new(r"^(?<head>.+_.+?)_attempt_(?<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))$");

/// A Canvas id this long is no year or course number.
const LONG_ID_DIGITS: usize = 5;
const FEEDBACK_FILE: &str = "feedback.txt";
const CLASSROOM_ENDING: &str = "-submissions";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Platform {
    Moodle,
    Canvas,
    Blackboard,
    Gradescope,
    Classroom,
}

/// What an entry's name says.
#[derive(Clone, Default)]
pub(super) struct Label {
    pub platform: Option<Platform>,
    /// Several for a team's work; none for the platform's own file.
    pub students: Vec<Student>,
    pub is_late: bool,
    pub role: Role,
    pub upload: Option<Upload>,
    pub time: Option<Moment>,
    /// The name under which the platform hands a file back to the same student.
    pub feedback_name: Option<String>,
}

/// An entry's place in time, where a student may have handed in several versions.
#[derive(Clone)]
pub(super) struct Upload {
    /// It grows with time, if compared by its length first.
    pub order: String,
    /// Set if it replaces all earlier entries with the same, and not just one file.
    pub series: Option<String>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Role {
    #[default]
    Work,
    /// A file that its student gave this name, before the platform put theirs in front.
    Renamed(String),
    Receipt,
}

/// What is known of a download as a whole.
pub(super) struct Platforms {
    is_canvas: bool,
    /// The title that begins each of Blackboard's names.
    title: String,
    submitted: Option<BTreeMap<String, Label>>,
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
        let head = |entry: &PathBuf| Some(BLACKBOARD.captures(&name_of(entry))?["head"].to_owned());
        let heads: BTreeSet<_> = entries.iter().filter_map(head).collect();
        Ok(Self {
            is_canvas: !has_common_prefix_only(entries, is_program),
            title: common_title(&Vec::from_iter(&heads)).to_owned(),
            submitted: gradescope::submitted(folder)?,
            slug: classroom_slug(folder, entries),
        })
    }

    /// `None` if no platform named the entry.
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
        Some(Label {
            platform: Some(Platform::Blackboard),
            students: vec![Student { name: user.to_owned(), id: Some(user.to_owned()) }],
            role: parts
                .name("file")
                .map_or(Role::Receipt, |file| Role::Renamed(file.as_str().into())),
            upload: Some(Upload { order: time.to_owned(), series: Some(head.to_owned()) }),
            time: time.parse().ok(),
            ..Label::default()
        })
    }

    fn gradescope(&self, entry: &Path) -> Option<Label> {
        let (submitted, name) = (self.submitted.as_ref()?, name_of(entry));
        if name == gradescope::METADATA {
            Some(Label::default())
        } else {
            submitted.get(&name).cloned()
        }
    }

    fn classroom(&self, entry: &Path) -> Option<Label> {
        let name = name_of(entry).strip_prefix(self.slug.as_ref()?)?.to_owned();
        let students = vec![Student { name, id: None }];
        Some(Label { platform: Some(Platform::Classroom), students, ..Label::default() })
    }
}

fn part(parts: &Captures, name: &str) -> Option<String> {
    parts.name(name).map(|part| part.as_str().to_owned()).filter(|part| !part.is_empty())
}

fn label_from(platform: Platform, parts: &Captures, entry: &Path) -> Label {
    let file = if entry.is_dir() { None } else { part(parts, "file") };
    Label {
        platform: Some(platform),
        students: vec![Student { name: parts["name"].to_owned(), id: part(parts, "id") }],
        is_late: part(parts, "late").is_some(),
        role: file.map_or(Role::Work, Role::Renamed),
        ..Label::default()
    }
}

/// Moodle splits a name at its underscores, and goes by the id alone.
fn moodle(entry: &Path) -> Option<Label> {
    let name = name_of(entry);
    let parts = MOODLE.captures(&name)?;
    let shown = files::safe_name(&parts["name"]).replace(['_', '-'], " ");
    let feedback_name =
        part(&parts, "id").map(|id| format!("{shown}_{id}_assignsubmission_file_{FEEDBACK_FILE}"));
    Some(Label { feedback_name, ..label_from(Platform::Moodle, &parts, entry) })
}

/// Canvas takes the first two numbers in a name for the user and the attachment.
fn canvas(entry: &Path) -> Option<Label> {
    let name = name_of(entry);
    let parts = CANVAS.iter().find_map(|pattern| pattern.captures(&name))?;
    let letters: String = parts["name"].chars().filter(|c| c.is_alphabetic()).take(60).collect();
    let attachment = part(&parts, "attachment");
    // Canvas shows the feedback under the name of the student's upload, so it must be of that kind.
    let feedback_file = match files::extension(entry).as_str() {
        "zip" => Some("feedback.zip"),
        "pdf" | "doc" | "docx" | "odt" | "exe" | "jar" | "class" => None,
        _ => (!archive::is_archive(entry)).then_some(FEEDBACK_FILE),
    };
    let label = Label {
        feedback_name: (attachment.as_ref().zip(feedback_file))
            .map(|(number, file)| format!("{letters}_{}_{number}_{file}", &parts["id"])),
        upload: attachment.map(|order| Upload { order, series: None }),
        ..label_from(Platform::Canvas, &parts, entry)
    };
    (!entry.is_dir()).then_some(label)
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
