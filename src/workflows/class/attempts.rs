//! Sorting one student's entries into attempts, where their platform tells which came later.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::platforms::{Label, Role};
use super::problem_ids::ProblemIds;
use crate::base::files::{self, without_repeat_mark};
use crate::engine::program;

/// An entry of the download.
#[derive(Clone)]
pub(super) struct Piece<'a> {
    pub entry: PathBuf,
    pub label: Label,
    /// Set if the download says which problem it is for.
    pub problem: Option<&'a String>,
}

pub(super) struct Attempt<'a> {
    /// Such as `of 2026-03-01-10-11-12` or `with main-1.c`.
    pub name: String,
    /// With those of earlier attempts that it did not replace.
    pub pieces: Vec<&'a Piece<'a>>,
}

pub(super) struct Sorter<'a> {
    pub problems: &'a ProblemIds,
    /// Whether a program could start in a file.
    pub is_program: &'a dyn Fn(&Path) -> bool,
}

impl Piece<'_> {
    fn own_name(&self) -> &str {
        match &self.label.role {
            Role::Renamed(name) => name,
            Role::Work | Role::Receipt => "",
        }
    }

    fn order(&self) -> (usize, &str) {
        self.label.upload.as_ref().map_or((0, ""), |upload| (upload.order.len(), &upload.order))
    }

    fn attempt_name(&self) -> String {
        match self.label.upload.as_ref().filter(|upload| upload.series.is_some()) {
            Some(upload) => format!("of {}", upload.order),
            None => format!("with {}", self.own_name()),
        }
    }
}

impl Sorter<'_> {
    /// The oldest first. An attempt ends when something that came with it is replaced.
    pub fn attempts<'a>(&self, pieces: &'a [Piece<'a>]) -> Vec<Attempt<'a>> {
        let mut ordered = Vec::from_iter(pieces);
        ordered.sort_by_key(|piece| piece.order());
        let (mut attempts, mut fresh) = (Vec::new(), BTreeSet::new());
        let mut current = BTreeMap::<_, Vec<&Piece>>::new();
        let all = |current: &BTreeMap<_, Vec<_>>| current.values().flatten().copied().collect();
        let mut name = String::new();
        for piece in ordered {
            let series = (piece.problem, self.series(piece, pieces));
            let older = current.get(&series).map(|older| older[0]);
            if let Some(older) = older.filter(|older| older.order() != piece.order()) {
                if fresh.contains(&series) {
                    attempts.push(Attempt { name: older.attempt_name(), pieces: all(&current) });
                    fresh.clear();
                    name = piece.attempt_name();
                }
                current.remove(&series);
            }
            current.entry(series.clone()).or_default().push(piece);
            fresh.insert(series);
        }
        attempts.push(Attempt { name, pieces: all(&current) });
        attempts
    }

    /// What the versions of one thing have in common.
    fn series(&self, piece: &Piece, all: &[Piece]) -> String {
        let Some(upload) = &piece.label.upload else { return String::new() };
        let (name, unmarked) = (piece.own_name(), without_repeat_mark(piece.own_name()));
        match &upload.series {
            Some(series) => series.clone(),
            None if name != unmarked && self.is_version(piece, &unmarked, all) => unmarked,
            None => name.to_owned(),
        }
    }

    /// Canvas calls a second upload of `part.c` `part-1.c`, but so may a student call a file.
    fn is_version(&self, piece: &Piece, unmarked: &str, all: &[Piece]) -> bool {
        let (name, unmarked) = (Path::new(piece.own_name()), Path::new(unmarked));
        let is_id = |name| self.problems.has_stem_of(name);
        let is_for_same_problem = (is_id(unmarked) && !is_id(name))
            || self.problems.of_file(name) == self.problems.of_file(unmarked);
        let has_original = all.iter().any(|other| Path::new(other.own_name()) == unmarked);
        let mentions_it = |other: &Piece| {
            without_repeat_mark(other.own_name()) != without_repeat_mark(piece.own_name())
                && files::read(&other.entry).is_ok_and(|text| text.contains_str(piece.own_name()))
        };
        is_for_same_problem
            && (has_original || program::is_makefile(unmarked) || (self.is_program)(&piece.entry))
            && !all.iter().any(mentions_it)
    }
}
