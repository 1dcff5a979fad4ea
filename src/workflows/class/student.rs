//! Who handed something in, and how a teacher names them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::base::text;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Student {
    /// No two in a class are alike: namesakes have their ids added.
    #[serde(rename = "student")]
    pub name: String,
    /// Their number on the roster or the course platform, where there is one.
    #[serde(rename = "student_id", skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// By a student's name, what else they are known by.
pub(super) type Aliases = BTreeMap<String, Vec<String>>;

/// Something that the teacher should look at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Notice {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    pub text: String,
}

impl Notice {
    pub(super) fn new(text: impl AsRef<str>) -> Self {
        Self { student: None, text: text::escape(text.as_ref()) }
    }

    pub(super) fn about(student: &str, text: impl AsRef<str>) -> Self {
        Self { student: Some(student.to_owned()), ..Self::new(text) }
    }
}

/// A name's words, whatever their letter case and however their accents are stored.
pub(super) fn words(name: &str) -> Vec<String> {
    let composed: String = name.nfkc().collect();
    let words = composed.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Removes the accents of Latin letters only. In other scripts a mark may be a vowel.
pub(super) fn without_accents(name: &str) -> String {
    name.nfd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect()
}

pub(super) fn plain_words(name: &str) -> Vec<String> {
    words(&without_accents(name))
}

/// What two spellings of one id share. A spreadsheet may write `007` as `7` or `7.0`.
pub(super) fn id_key(id: &str) -> String {
    let id: String = id.trim().nfc().collect::<String>().to_lowercase();
    let digits = id.strip_suffix(".0").unwrap_or(&id);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { format!("{:0>1}", digits.trim_start_matches('0')) } else { id }
}

/// The place of the one student whom a teacher means by a name or an id.
pub(super) fn find(
    students: &[&Student],
    aliases: &Aliases,
    called: &str,
) -> Result<usize, String> {
    let sorted = |name: &str| {
        let mut words = plain_words(name);
        words.sort();
        words
    };
    let (id, name) = (id_key(called), sorted(called));
    let has_id = |it: &Student| it.id.as_deref().is_some_and(|it| id_key(it) == id);
    let has_name = |it: &Student| {
        let suffix = it.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
        [&it.name, it.name.trim_end_matches(&suffix)].into_iter().any(|it| sorted(it) == name)
    };
    let has_alias =
        |it: &Student| aliases.get(&it.name).into_iter().flatten().any(|alias| id_key(alias) == id);
    let tests: [&dyn Fn(&Student) -> bool; 4] =
        [&has_id, &|it| it.name == called, &has_name, &has_alias];
    for is_meant in tests {
        let found: Vec<_> =
            (0..students.len()).filter(|place| is_meant(students[*place])).collect();
        match found[..] {
            [] => {}
            [place] => return Ok(place),
            _ => {
                let names: Vec<_> = found.iter().map(|place| &students[*place].name).collect();
                return Err(format!(
                    "`{called}` matches several students: {}",
                    text::some_of(&names)
                ));
            }
        }
    }
    let hint = text::did_you_mean(called, students.iter().map(|student| student.name.as_str()));
    Err(format!("no student has the name or id `{called}`{hint}"))
}
