//! All that a teacher decides about one round of grading.

use std::path::PathBuf;

use super::deadline::Deadline;
use super::gradebook::Shard;
use super::roster::Roster;
use super::settings::ClassSettings;
use crate::base::model::ProgramSpec;
use crate::engine::problem::{Problem, Selection};

pub(crate) struct Assignment {
    pub settings: ClassSettings,
    pub problems: Vec<AssignedProblem>,
    pub submissions: PathBuf,
    pub roster: Option<Roster>,
    pub deadline: Deadline,
    pub out: PathBuf,
    /// The teacher's own files, which may lie among the submissions.
    pub own_files: Vec<PathBuf>,
    pub shard: Option<Shard>,
    /// Ignore stored results.
    pub rejudge: bool,
}

pub(crate) struct AssignedProblem {
    pub problem: Problem,
    pub selection: Selection,
    /// Where the inputs of a cross-check come from, in place of the problem's description.
    pub generator: Option<ProgramSpec>,
    /// What full marks are worth. `None` means the problem's own points.
    pub weight: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum AttemptChoice {
    #[default]
    Latest,
    /// For each problem, after any late penalty.
    Best,
}
