//! A student with all that they handed in.

use std::collections::BTreeMap;

use super::hand_in::HandIn;
use super::platforms::Platform;
use super::student::{Aliases, Student};

#[derive(Clone, Default)]
pub(super) struct Participant {
    pub student: Student,
    pub platform: Option<Platform>,
    /// The attempts that may be graded, the oldest first. An absent student has one empty attempt.
    pub attempts: Vec<HandIn>,
    /// The name under which the platform hands a file back to them.
    pub feedback_name: Option<String>,
    /// Their place among the roster's students.
    pub roster_place: Option<usize>,
    /// Their other ids, and their name in the download.
    pub aliases: Vec<String>,
    /// Why the files that were taken for theirs may not be all of their work.
    pub doubt: Option<String>,
    /// All that they handed in is a document, such as `README.md`, so they may be no student.
    pub may_be_stray: bool,
}

impl Participant {
    pub fn absent(student: Student) -> Self {
        Self { student, attempts: vec![HandIn::default()], ..Self::default() }
    }

    pub fn is_absent(&self) -> bool {
        self.attempts.iter().all(HandIn::is_empty)
    }
}

/// Namesakes are told apart by their ids, or else by a number.
pub(super) fn make_names_distinct(class: &mut [Participant]) {
    let mut namesakes = BTreeMap::<String, usize>::new();
    for Participant { student, .. } in &*class {
        *namesakes.entry(student.name.clone()).or_default() += 1;
    }
    let mut taken = BTreeMap::<String, usize>::new();
    for Participant { student, .. } in class {
        if namesakes[&student.name] > 1
            && let Some(id) = &student.id
        {
            student.name = format!("{} ({id})", student.name);
        }
        let count = taken.entry(student.name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            student.name = format!("{} #{count}", student.name);
        }
    }
}

/// By name, for those who have any.
pub(super) fn aliases(class: &[Participant]) -> Aliases {
    let with_any = class.iter().filter(|it| !it.aliases.is_empty());
    with_any.map(|it| (it.student.name.clone(), it.aliases.clone())).collect()
}
