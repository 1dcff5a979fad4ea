//! Joining a download with its roster: the matched take their row's name, the absent are added, and
//! whatever is in doubt is told.

use std::collections::BTreeSet;

use super::Roster;
use super::listed::Listed;
use super::lookup::{Lookup, Match};
use super::sheet::Row;
use super::status::Standing;
use crate::base::error::{Result, bail};
use crate::base::text;
use crate::workflows::class::hand_in::Lateness;
use crate::workflows::class::participant::Participant;
use crate::workflows::class::student::{Notice, Student};

const STATUS_TITLES: [&str; 4] = ["status", "statut", "estado", "stato"];

fn with_id(Student { name, id }: &Student) -> String {
    id.as_ref().map_or(name.clone(), |id| format!("{name} (id {id})"))
}

/// Work called `ann_v2` that matches no row may be a later version of what `ann` handed in.
fn doubt_namesakes(class: &mut [Participant]) {
    let unmatched = class.iter().filter(|it| it.roster_place.is_none() && it.student.id.is_none());
    let unmatched: Vec<_> =
        unmatched.map(|it| (text::words(&it.student.name), it.student.name.clone())).collect();
    for own in class.iter_mut().filter(|it| it.roster_place.is_some()) {
        let names: Vec<_> = own.aliases.iter().map(|name| text::words(name)).collect();
        let holds_name = |(words, _): &&(Vec<String>, _)| {
            let mut names = names.iter().filter(|name| !name.is_empty());
            names.any(|name| words.starts_with(name) || words.ends_with(name))
        };
        if let Some((_, other)) = unmatched.iter().find(holds_name) {
            own.doubt =
                Some(format!("may also have handed in the work of {other}, which matches no row"));
        }
    }
}

impl Roster {
    fn row(&self, place: usize) -> &Row {
        &self.sheet.rows[self.students[place].row]
    }

    fn status(&self, place: usize) -> &str {
        self.layout.column(&STATUS_TITLES).map_or("", |column| self.row(place).get(column))
    }

    /// Gives those in `class` their names from the roster, and adds the absent.
    pub(in crate::workflows::class) fn enrol(
        &self,
        class: &mut Vec<Participant>,
        needs_times: bool,
    ) -> Result<Vec<Notice>> {
        let lookup = Lookup::new(self);
        let has_its_ids = lookup.has_ids_of(class);
        let matches: Vec<_> = class.iter().map(|work| lookup.find(work, has_its_ids)).collect();
        let is_stranger = |found: &Match| match found {
            Match::Unclear(candidates) => has_its_ids || candidates.is_empty(),
            _ => false,
        };
        if matches.iter().all(is_stranger) {
            return self.refuse(class);
        }
        let mut claims = vec![0; self.students.len()];
        matches.iter().flat_map(Match::places).for_each(|place| claims[*place] += 1);
        let (mut notices, mut in_doubt, mut has_strays) = (Vec::new(), BTreeSet::new(), false);
        for (work, found) in std::mem::take(class).into_iter().zip(matches) {
            let mut tell = |fact: String| {
                notices.push(Notice::new(format!("{} {fact}", with_id(&work.student))))
            };
            let fault = match &found {
                Match::Unclear(places) if places.is_empty() => "matches no row".to_owned(),
                Match::Unclear(places) => format!("could be {}", self.lines(places)),
                _ if found.places().iter().any(|place| claims[*place] > 1) => {
                    format!("is not the only work that matches {}", self.lines(found.places()))
                }
                _ => {
                    if let Match::ByIdAlone(place) = found {
                        has_strays = true;
                        tell(format!(
                            "matches {} by id but not by name, so it may be a group's work. It \
                             is unclear",
                            self.lines(&[place])
                        ));
                    }
                    for &place in found.places() {
                        class.push(self.matched(work.clone(), place, needs_times, &mut notices)?);
                    }
                    continue;
                }
            };
            tell(format!("{fault} in the roster, so the grade is not in import.csv"));
            // Work with an id that the roster surely lacks is not that of someone on it.
            let candidates = if let Match::Unclear(places) = found { places } else { Vec::new() };
            has_strays |= !has_its_ids || work.student.id.is_none() || !candidates.is_empty();
            in_doubt.extend(candidates);
            class.push(work);
        }
        doubt_namesakes(class);
        let absent =
            (0..claims.len()).filter(|place| claims[*place] == 0 && !in_doubt.contains(place));
        notices.extend(self.add_absent(class, absent.collect(), has_strays));
        Ok(notices)
    }

    /// With the wrong file, everyone would be absent and get a zero.
    fn refuse<T>(&self, class: &[Participant]) -> Result<T> {
        let handed_in: Vec<_> = class.iter().map(|work| with_id(&work.student)).collect();
        let listed: Vec<_> = self.students.iter().map(|it| with_id(&it.student)).collect();
        bail!(
            "{} does not match these submissions: it lists {}, but the submissions are from {}",
            self.sheet.path,
            text::some_of(&listed),
            text::some_of(&handed_in)
        );
    }

    fn lines(&self, places: &[usize]) -> String {
        let line = |place: &usize| {
            format!("{} on line {}", self.students[*place].student.name, self.row(*place).line)
        };
        text::shorten(&places.iter().map(line).collect::<Vec<_>>().join(" or "), 300)
    }

    /// `has_strays`: some work might be that of one of them.
    fn add_absent(
        &self,
        class: &mut Vec<Participant>,
        places: Vec<usize>,
        has_strays: bool,
    ) -> Vec<Notice> {
        // In any language, a status that those with work have says that there is work.
        let of_present = class.iter().filter_map(|work| Some(self.status(work.roster_place?)));
        let present: BTreeSet<_> =
            of_present.filter(|status| status.contains(char::is_alphabetic)).collect();
        let with_ids = self.students.iter().filter(|listed| listed.student.id.is_some()).count();
        let mut notices = Vec::new();
        for place in places {
            let (Listed { student, ids, .. }, status) = (&self.students[place], self.status(place));
            if student.id.is_none() && with_ids * 2 > self.students.len() {
                notices.push(Notice::new(format!(
                    "{} has no id, so it is not treated as a student",
                    self.lines(&[place])
                )));
                continue;
            }
            let doubt = if present.contains(status) || Standing::of(status).is_submitted {
                Some("is marked as submitted in the roster, but is not in the download")
            } else {
                has_strays.then_some("seems absent, but some unmatched work may be theirs")
            };
            let (roster_place, aliases) = (Some(place), ids.clone());
            class.push(Participant {
                roster_place,
                aliases,
                doubt: doubt.map(str::to_owned),
                ..Participant::absent(student.clone())
            });
        }
        notices
    }

    /// `work` as that of the student at `place`, with what the roster says of its time.
    fn matched(
        &self,
        mut work: Participant,
        place: usize,
        needs_times: bool,
        notices: &mut Vec<Notice>,
    ) -> Result<Participant> {
        let (row, Listed { student, ids, .. }) = (self.row(place), &self.students[place]);
        let Student { name, id } = work.student;
        work.student =
            Student { name: student.name.clone(), id: student.id.clone().or(id.clone()) };
        work.aliases = ids.iter().cloned().chain(id).chain([name]).collect();
        work.roster_place = Some(place);
        let standing = Standing::of(self.status(place));
        if standing.is_draft {
            notices.push(Notice::new(format!(
                "{} left the work as a draft, and it was graded",
                with_id(student)
            )));
        }
        let Some(latest) = work.attempts.last_mut() else { return Ok(work) };
        if standing.lateness != Lateness::Unknown && !latest.is_late() {
            latest.lateness = standing.lateness;
        }
        let time = self.layout.time_column().map_or("", |column| row.get(column));
        if standing.has_extension {
            latest.notes.push("has an extension in the roster".to_owned());
        } else if needs_times && latest.time.is_none() && !["", "-"].contains(&time) {
            latest.time = Some(time.parse().map_err(|why| self.sheet.mistake(row, why))?);
        }
        Ok(work)
    }
}
