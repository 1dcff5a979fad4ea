//! Finding the roster's row for someone who handed work in. In doubt none is found: a guess would
//! give one student another's grade.

use std::collections::{BTreeSet, HashMap};

use super::Roster;
use super::layout::{Kind, Layout};
use super::listed::Listed;
use super::sheet::Sheet;
use crate::workflows::class::participant::Participant;
use crate::workflows::class::platforms::Platform;
use crate::workflows::class::student::{id_key, plain_words, words};

const TEAM_TITLES: [&str; 2] = ["group", "team"];

/// Places among the listed students, by something that they are known by.
#[derive(Default)]
struct Index(HashMap<String, BTreeSet<usize>>);

pub(super) struct Lookup<'a> {
    sheet: &'a Sheet,
    layout: &'a Layout,
    students: &'a [Listed],
    by_own_id: Index,
    by_any_id: Index,
    by_name: Index,
    by_plain_name: Index,
    by_team: Index,
}

/// With places among the listed students.
pub(super) enum Match {
    Student(usize),
    /// The name is another, as it is for a group's work in Canvas.
    ByIdAlone(usize),
    Team(Vec<usize>),
    /// With those that it could be.
    Unclear(Vec<usize>),
}

impl Match {
    pub fn places(&self) -> &[usize] {
        match self {
            Self::Student(place) | Self::ByIdAlone(place) => std::slice::from_ref(place),
            Self::Team(places) => places,
            Self::Unclear(_) => &[],
        }
    }

    fn among(places: Vec<usize>) -> Self {
        let places = Vec::from_iter(BTreeSet::from_iter(places));
        if let [place] = places[..] { Self::Student(place) } else { Self::Unclear(places) }
    }
}

impl Index {
    fn add(&mut self, keys: impl IntoIterator<Item = String>, place: usize) {
        for key in keys.into_iter().filter(|key| !key.is_empty()) {
            self.0.entry(key).or_default().insert(place);
        }
    }

    fn get(&self, keys: impl IntoIterator<Item = String>) -> Vec<usize> {
        let found = keys.into_iter().filter_map(|key| self.0.get(&key)).flatten();
        found.copied().collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// A name's words in any order, and run together with any of them first, as in `leeann`.
fn keys_to_list(mut words: Vec<String>) -> Vec<String> {
    let turned = |first: usize| [&words[first..], &words[..first]].concat().concat();
    let mut keys: Vec<_> = (0..words.len().min(8)).map(turned).collect();
    words.sort();
    keys.push(words.join(" "));
    keys
}

fn keys_to_seek(mut words: Vec<String>) -> [String; 2] {
    let together = words.concat();
    words.sort();
    [together, words.join(" ")]
}

impl<'a> Lookup<'a> {
    pub fn new(Roster { sheet, layout, students, .. }: &'a Roster) -> Self {
        let [by_own_id, by_any_id, by_name, by_plain_name, by_team] = Default::default();
        let mut lookup =
            Self { sheet, layout, students, by_own_id, by_any_id, by_name, by_plain_name, by_team };
        // A worksheet's title for it may be in any language.
        let team_columns: Vec<_> = match layout.kind {
            Kind::Moodle => layout.free_columns().collect(),
            _ => Vec::from_iter(layout.column(&TEAM_TITLES)),
        };
        for (place, Listed { row, student, ids }) in students.iter().enumerate() {
            let logins = ids.iter().filter_map(|id| Some(id.split_once('@')?.0));
            lookup.by_own_id.add(student.id.as_deref().map(id_key), place);
            lookup.by_any_id.add(ids.iter().map(String::as_str).chain(logins).map(id_key), place);
            lookup.by_name.add(keys_to_list(words(&student.name)), place);
            lookup.by_plain_name.add(keys_to_list(plain_words(&student.name)), place);
            let teams =
                team_columns.iter().map(|column| words(sheet.rows[*row].get(*column)).concat());
            lookup.by_team.add(teams, place);
        }
        lookup
    }

    pub fn is_from_same_platform(&self, work: &Participant) -> bool {
        matches!(
            (self.layout.kind, work.platform),
            (Kind::Moodle, Some(Platform::Moodle)) | (Kind::Canvas, Some(Platform::Canvas))
        )
    }

    fn with_name(&self, work: &Participant) -> Vec<usize> {
        let name = &work.student.name;
        let exact = self.by_name.get(keys_to_seek(words(name)));
        if exact.is_empty() {
            self.by_plain_name.get(keys_to_seek(plain_words(name)))
        } else {
            exact
        }
    }

    fn with_id(&self, id: &str, work: &Participant) -> Vec<usize> {
        let index =
            if self.is_from_same_platform(work) { &self.by_own_id } else { &self.by_any_id };
        index.get([id_key(id)])
    }

    /// Whether the work's name and the row's could be one person's.
    fn names_agree(&self, work: &Participant, place: usize) -> bool {
        let (listed, handed_in) = (&self.students[place], plain_words(&work.student.name));
        let is_nameless =
            self.layout.names.is_empty() || work.student.id.as_ref() == Some(&work.student.name);
        // Under blind marking, Moodle's name is the word in its identifier.
        let identifier =
            self.sheet.rows[listed.row].get(0).trim_end_matches(|c: char| c.is_ascii_digit());
        let is_blind = self.layout.kind == Kind::Moodle && plain_words(identifier) == handed_in;
        // Canvas runs a name's words together, and may drop what is not ASCII.
        let together = handed_in.concat();
        let is_part = |word: &String| match work.platform {
            Some(Platform::Canvas) => together.contains(word) || !word.is_ascii(),
            _ => handed_in.contains(word),
        };
        let listed_words =
            [words(&listed.student.name), plain_words(&listed.student.name)].concat();
        is_nameless || is_blind || listed_words.iter().any(|word| word.len() > 1 && is_part(word))
    }

    /// Whether the roster has the download's kind of id. Others may be equal by chance, but then
    /// the names are not.
    pub fn has_ids_of(&self, class: &[Participant]) -> bool {
        let (mut by_id, mut by_name_only) = (0, 0);
        for work in class {
            let Some(id) = &work.student.id else { continue };
            let (places, named) = (self.with_id(id, work), self.with_name(work));
            let agrees = |place: &usize| match named[..] {
                [] => work.platform != Some(Platform::Moodle) || self.names_agree(work, *place),
                _ => named.contains(place),
            };
            if self.is_from_same_platform(work) {
                return true;
            } else if places.iter().any(agrees) {
                by_id += 1;
            } else if !named.is_empty() {
                by_name_only += 1;
            }
        }
        by_id > by_name_only
    }

    pub fn find(&self, work: &Participant, has_its_ids: bool) -> Match {
        let (name, named) = (&work.student.name, self.with_name(work));
        let as_login =
            if work.student.id.is_none() { self.with_id(name, work) } else { Vec::new() };
        let team = self.by_team.get([words(name).concat()]);
        // Before the id, since a team's may be some student's too.
        if named.is_empty() && as_login.is_empty() && !team.is_empty() {
            return Match::Team(team);
        }
        match (&work.student.id, &as_login[..]) {
            (Some(id), _) if has_its_ids => self.find_by_id(work, self.with_id(id, work), named),
            (_, [place]) if named.contains(place) => Match::Student(*place),
            _ => Match::among([as_login, named].concat()),
        }
    }

    fn find_by_id(&self, work: &Participant, places: Vec<usize>, named: Vec<usize>) -> Match {
        match places[..] {
            [place] if named.contains(&place) => Match::Student(place),
            [place] if named.is_empty() && self.names_agree(work, place) => Match::Student(place),
            [place] if named.is_empty() && work.platform != Some(Platform::Moodle) => {
                Match::ByIdAlone(place)
            }
            _ => Match::Unclear([places, named].concat()),
        }
    }
}
