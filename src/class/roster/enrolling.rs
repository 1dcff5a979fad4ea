//! Matching those who handed something in with the roster's rows. In doubt nobody is matched: a
//! guess would give one student another's grade.

use std::collections::{BTreeSet, HashMap};

use super::layout::{Kind, Layout};
use super::listed::Listed;
use super::sheet::{Row, Sheet};
use crate::class::hand_in::Lateness;
use crate::class::participant::Participant;
use crate::class::platforms::Platform;
use crate::class::student::{Notice, Student, id_key, plain_words, words};
use crate::error::{Result, bail};
use crate::text;

/// Places among the listed students, by something that they are known by.
#[derive(Default)]
struct Index(HashMap<String, BTreeSet<usize>>);

pub(super) struct Register<'a> {
    sheet: &'a Sheet,
    layout: &'a Layout,
    students: &'a [Listed],
    by_own_id: Index,
    by_any_id: Index,
    by_name: Index,
    by_plain_name: Index,
    by_team: Index,
}

enum Match {
    /// Several for a team.
    Found(Vec<usize>),
    Unclear(Vec<usize>),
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
fn name_keys(mut words: Vec<String>) -> Vec<String> {
    let turned = |first: usize| [&words[first..], &words[..first]].concat().concat();
    let mut keys: Vec<_> = (0..words.len().min(8)).map(turned).collect();
    words.sort();
    keys.push(words.join(" "));
    keys
}

/// The keys under which a name is looked up.
fn own_keys(mut words: Vec<String>) -> [String; 2] {
    let together = words.concat();
    words.sort();
    [together, words.join(" ")]
}

impl<'a> Register<'a> {
    pub fn new(sheet: &'a Sheet, layout: &'a Layout, students: &'a [Listed]) -> Self {
        let [by_own_id, by_any_id, by_name, by_plain_name, by_team] = Default::default();
        let mut register =
            Self { sheet, layout, students, by_own_id, by_any_id, by_name, by_plain_name, by_team };
        let team_column = layout.column(&["group", "team", "gruppe", "groupe", "grupo"]);
        for (place, Listed { row, student, ids }) in students.iter().enumerate() {
            let logins = ids.iter().filter_map(|id| Some(id.split_once('@')?.0));
            register.by_own_id.add(student.id.as_deref().map(id_key), place);
            register.by_any_id.add(ids.iter().map(String::as_str).chain(logins).map(id_key), place);
            register.by_name.add(name_keys(words(&student.name)), place);
            register.by_plain_name.add(name_keys(plain_words(&student.name)), place);
            let team = team_column.map(|column| words(sheet.rows[*row].get(column)).concat());
            register.by_team.add(team, place);
        }
        register
    }

    fn row(&self, place: usize) -> &Row {
        &self.sheet.rows[self.students[place].row]
    }

    fn is_from_same_platform(&self, own: &Participant) -> bool {
        matches!(
            (self.layout.kind, own.platform),
            (Kind::Moodle, Some(Platform::Moodle)) | (Kind::Canvas, Some(Platform::Canvas))
        )
    }

    fn with_name(&self, name: &str) -> Vec<usize> {
        let exact = self.by_name.get(own_keys(words(name)));
        if exact.is_empty() { self.by_plain_name.get(own_keys(plain_words(name))) } else { exact }
    }

    fn with_id(&self, own: &Participant) -> Vec<usize> {
        let Student { name, id } = &own.student;
        let index = if self.is_from_same_platform(own) { &self.by_own_id } else { &self.by_any_id };
        index.get([id_key(id.as_ref().unwrap_or(name))])
    }

    /// `ids_fit` says whether the roster has the download's kind of id.
    fn find(&self, own: &Participant, ids_fit: bool) -> Match {
        let Student { name, id } = &own.student;
        let (by_id, by_name) = (self.with_id(own), self.with_name(name));
        let team = self.by_team.get([words(name).concat()]);
        let mut found = match (&by_id[..], id) {
            // A team's id may be some student's too.
            _ if by_name.is_empty() && !team.is_empty() && (by_id.is_empty() || id.is_some()) => {
                return Match::Found(team);
            }
            (_, Some(_)) if !ids_fit => by_name,
            ([], Some(_)) => return Match::Unclear(by_name),
            ([place], _) if by_name.is_empty() || by_name.contains(place) => by_id,
            _ => [by_id, by_name].concat(),
        };
        found.sort_unstable();
        found.dedup();
        if found.len() == 1 { Match::Found(found) } else { Match::Unclear(found) }
    }

    /// Ids of another kind may agree by chance, but then the names do not.
    fn has_ids_of(&self, class: &[Participant]) -> bool {
        let (mut agreeing, mut by_name_only) = (0, 0);
        for own in class.iter().filter(|own| own.student.id.is_some()) {
            let (by_id, by_name) = (self.with_id(own), self.with_name(&own.student.name));
            if self.is_from_same_platform(own) {
                return true;
            } else if by_id.iter().any(|place| by_name.is_empty() || by_name.contains(place)) {
                agreeing += 1;
            } else if !by_name.is_empty() {
                by_name_only += 1;
            }
        }
        agreeing > by_name_only
    }

    pub fn enrol(&self, class: &mut Vec<Participant>, needs_times: bool) -> Result<Vec<Notice>> {
        let ids_fit = self.has_ids_of(class);
        let matches: Vec<_> = class.iter().map(|own| self.find(own, ids_fit)).collect();
        if !matches.iter().any(|own| matches!(own, Match::Found(_))) {
            self.refuse_strangers(class, &matches)?;
        }
        let mut claims = vec![0; self.students.len()];
        let mut is_in_doubt = vec![false; self.students.len()];
        for own in &matches {
            match own {
                Match::Found(places) => places.iter().for_each(|place| claims[*place] += 1),
                Match::Unclear(places) => {
                    places.iter().for_each(|place| is_in_doubt[*place] = true)
                }
            }
        }
        let mut notices = Vec::new();
        for (own, found) in std::mem::take(class).into_iter().zip(matches) {
            let why = match found {
                Match::Found(places) if places.iter().all(|place| claims[*place] == 1) => {
                    for place in places {
                        class.push(self.seated(own.clone(), place, needs_times)?);
                    }
                    continue;
                }
                Match::Found(places) => {
                    format!("matches {}, but so does other work", self.lines(&places))
                }
                Match::Unclear(places) if places.is_empty() => "matches no row".to_owned(),
                Match::Unclear(places) => format!("could be {}", self.lines(&places)),
            };
            let Student { name, id } = &own.student;
            let id = id.as_ref().map(|id| format!(" (id {id})")).unwrap_or_default();
            notices.push(Notice::new(format!(
                "{name}{id} {why} in the roster, so the grade is not in import.csv"
            )));
            class.push(own);
        }
        for place in (0..self.students.len()).filter(|own| claims[*own] == 0 && !is_in_doubt[*own])
        {
            class.push(self.seated(Participant::absent(Student::default()), place, false)?);
        }
        Ok(notices)
    }

    /// With the wrong file, everyone would be absent and get a zero.
    fn refuse_strangers(&self, class: &[Participant], matches: &[Match]) -> Result<()> {
        let has_same_ids = class.iter().any(|own| self.is_from_same_platform(own));
        let is_stranger = |own: &Match| matches!(own, Match::Unclear(places) if places.is_empty());
        if has_same_ids || matches.iter().all(is_stranger) {
            let shown = |Student { name, id }: &Student| match id {
                Some(id) => format!("{name} ({id})"),
                None => name.clone(),
            };
            let handed_in: Vec<_> = class.iter().map(|own| shown(&own.student)).collect();
            let listed: Vec<_> = self.students.iter().map(|own| shown(&own.student)).collect();
            bail!(
                "{} is not for these submissions: it lists {}, and they are from {}",
                self.sheet.path,
                text::some_of(&listed),
                text::some_of(&handed_in)
            );
        }
        Ok(())
    }

    fn lines(&self, places: &[usize]) -> String {
        let line = |place: &usize| {
            format!("{} on line {}", self.students[*place].student.name, self.row(*place).line)
        };
        text::shorten(&places.iter().map(line).collect::<Vec<_>>().join(" or "), 300)
    }

    /// `own` as the student at `place`, with what the roster says of the time of their work.
    fn seated(&self, mut own: Participant, place: usize, needs_times: bool) -> Result<Participant> {
        let (row, listed) = (self.row(place), &self.students[place].student);
        own.student =
            Student { id: listed.id.clone().or(own.student.id), name: listed.name.clone() };
        own.roster_place = Some(place);
        let Some(latest) = own.attempts.last_mut().filter(|latest| !latest.is_empty()) else {
            return Ok(own);
        };
        let status = self
            .layout
            .column(&["status"])
            .map(|column| words(row.get(column)))
            .unwrap_or_default();
        if status.iter().any(|word| word == "late") {
            latest.lateness = Lateness::Late { days: None };
        } else if status.first().is_some_and(|word| word == "submitted") && !latest.is_late() {
            latest.lateness = Lateness::OnTime;
        }
        let time = self.layout.time_column().map_or("", |column| row.get(column));
        if needs_times && latest.time.is_none() && !["", "-"].contains(&time) {
            latest.time = Some(time.parse().map_err(|why| self.sheet.mistake(row, why))?);
        }
        Ok(own)
    }
}
